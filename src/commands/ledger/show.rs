//! `chime ledger show`: shows one entry of an inbox with its reviews.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{inputs::InboxArgs, list};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::review,
    error::Result,
    exchange::ledger::{ApprovalState, Entry, Failure, Kind, Policy},
    sys::paths,
};

type Values = Map<String, Value>;

/// Show one entry of the inbox with its reviews; exit 1 if the entry is refused
#[derive(clap::Args)]
pub struct Show {
    /// The entry's ldg- id
    id: String,

    #[command(flatten)]
    inbox_args: InboxArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    id: String,
    file: String,
    /// Whether every file of the inbox verifies. If not, a review may be missing here.
    all_ok: bool,
    /// The values that the seal covers, with the id and digest. Null if the entry is refused.
    entry: Option<Values>,
    /// For a proposal, the combined verdict of its reviews, without the author's own approvals.
    resolution: Option<ApprovalState>,
    /// The entry's intact reviews, oldest first.
    reviews: Vec<Values>,
    failed_checks: Vec<Failure>,
    /// The keys that the seal does not cover.
    unsealed_fields: Vec<String>,
}

impl Capability for Show {
    const NAME: &'static str = "ledger show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Read a proposal before you review it", "chime ledger show ldg-5c2be369d84d601d")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let id = self.id.trim();
        let inbox = self.inbox_args.with_outbox_fallback(id, cx).inbox(&Policy::default(), cx)?;
        let (entry, file) = inbox.open(id, cx.cancel)?;
        if entry.is_ok() && !inbox.is_ok() {
            cx.events.warn(
                "other files of the inbox are refused, so nothing in it counts as approved; see `chime ledger list`",
            );
        }

        let approval = inbox.approval(id);
        let reopened = approval.reviews.iter().map(|review| review.row.reopen(cx.cancel));
        let mut reviews: Vec<Values> = reopened.filter_map(|review| Entry::sealed_values(&review)).collect();
        reviews.sort_by_cached_key(|review| text(review, "createdAt"));
        Ok(Report {
            id: id.to_owned(),
            file: paths::to_text(&file),
            all_ok: inbox.is_ok(),
            entry: entry.sealed_values(),
            resolution: (entry.kind() == Some(Kind::Proposal)).then_some(approval.resolution),
            reviews,
            failed_checks: entry.failure.into_iter().collect(),
            unsealed_fields: entry.unsealed,
        })
    }
}

/// Returns a string as it is, and any other value as JSON. The format does not fix the types of an entry's values.
fn value_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn text(values: &Values, key: &str) -> Option<String> {
    values.get(key).filter(|value| !value.is_null()).map(value_text).filter(|text| !text.is_empty())
}

/// Returns the items of the array at `key`. Any other value counts as one item, unless it is null or empty.
fn items(values: &Values, key: &str) -> Vec<String> {
    match values.get(key).and_then(Value::as_array) {
        Some(list) => list.iter().map(value_text).collect(),
        None => text(values, key).into_iter().collect(),
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.entry.is_some().into()
    }

    fn text(&self, page: &mut Page) {
        for failure in &self.failed_checks {
            page.item("refused  ".bad() + self.id.strong() + "  ", &failure.to_string());
        }
        let Some(entry) = &self.entry else { return };

        let joined = |items: &[String]| Some(items.join(", ")).filter(|text| !text.is_empty());
        page.line(self.id.strong() + "  " + self.resolution.map_or("review".plain(), list::styled_state));
        let labels = [
            ("title", "title"),
            ("target", "target"),
            ("verdict", "verdict"),
            ("from", "from"),
            ("to", "to"),
            ("created", "createdAt"),
            ("rationale", "rationale"),
        ];
        let lists = [("files", joined(&items(entry, "targetFiles"))), ("not sealed", joined(&self.unsealed_fields))];
        page.fields(labels.map(|(label, key)| (label, text(entry, key))).into_iter().chain(lists));
        review::warn_if_untested(&text(entry, "rationale").unwrap_or_default(), page);
        for finding in items(entry, "findings") {
            page.block("  - ", &finding);
        }

        for review in &self.reviews {
            let [verdict, from, id] = ["verdict", "from", "id"].map(|key| text(review, key).unwrap_or_default());
            page.gap();
            page.line(verdict.strong() + format!(" by {from}  ") + id.faint());
            for finding in items(review, "findings") {
                page.block("  - ", &finding);
            }
        }
        if let Some(diff) = text(entry, "suggestedDiff") {
            page.gap();
            for line in diff.split_terminator('\n') {
                page.line("| ".faint() + line.replace('\t', "    "));
            }
        }
    }
}
