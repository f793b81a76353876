use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{inputs::Place, list};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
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
    place: Place,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    id: String,
    file: String,
    /// Whether every file of the inbox verifies. If not, a review may be missing here.
    all_ok: bool,
    /// What the seal covers, with its id and digest. Null if it is refused.
    entry: Option<Values>,
    /// For a proposal, without the author's own approvals.
    resolution: Option<ApprovalState>,
    /// The intact reviews of it, oldest first.
    reviews: Vec<Values>,
    failed_checks: Vec<Failure>,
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
        let (inbox, id) = (self.place.holding(self.id.trim(), cx).inbox(&Policy::default(), cx)?, self.id.trim());
        let (entry, file) = inbox.open(id, cx.cancel)?;
        if entry.is_ok() && !inbox.is_ok() {
            cx.events.warn(
                "other files of the inbox are refused, so nothing in it counts as approved; see `chime ledger list`",
            );
        }
        let approval = inbox.approval(id);
        let whole = approval.reviews.iter().map(|review| review.listed.reopen(cx.cancel));
        let mut reviews: Vec<Values> = whole.filter_map(|review| Entry::sealed_values(&review)).collect();
        reviews.sort_by_cached_key(|review| text(review, "createdAt"));
        Ok(Report {
            id: id.to_owned(),
            file: paths::text(&file),
            all_ok: inbox.is_ok(),
            entry: entry.sealed_values(),
            resolution: (entry.kind() == Some(Kind::Proposal)).then_some(approval.resolution),
            reviews,
            failed_checks: Vec::from_iter(entry.failure),
            unsealed_fields: entry.unsealed,
        })
    }
}

/// The format does not fix the types of its values, so any that is not text is shown as JSON.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn text(values: &Values, key: &str) -> Option<String> {
    values.get(key).filter(|value| !value.is_null()).map(plain).filter(|text| !text.is_empty())
}

fn items(values: &Values, key: &str) -> Vec<String> {
    values
        .get(key)
        .and_then(Value::as_array)
        .map_or_else(|| Vec::from_iter(text(values, key)), |list| list.iter().map(plain).collect())
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.entry.is_some().into()
    }

    fn text(&self, page: &mut Page) {
        self.failed_checks
            .iter()
            .for_each(|failure| page.item("refused  ".bad() + self.id.strong() + "  ", &failure.to_string()));
        let Some(entry) = &self.entry else { return };
        let joined = |items: &[String]| Some(items.join(", ")).filter(|text| !text.is_empty());
        page.line(self.id.strong() + "  " + self.resolution.map_or("review".plain(), list::tinted));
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
        items(entry, "findings").iter().for_each(|finding| page.block("  - ", finding));
        for review in &self.reviews {
            let [verdict, from, id] = ["verdict", "from", "id"].map(|key| text(review, key).unwrap_or_default());
            page.gap();
            page.line(verdict.strong() + format!(" by {from}  ") + id.faint());
            items(review, "findings").iter().for_each(|finding| page.block("  - ", finding));
        }
        if let Some(diff) = text(entry, "suggestedDiff") {
            page.gap();
            diff.split_terminator('\n').for_each(|line| page.line("| ".faint() + line.replace('\t', "    ")));
        }
    }
}
