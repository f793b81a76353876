//! `chime review show`: shows all that is needed to decide on one item.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy},
    commands::mutations::QueuedMutation,
    error::{Code, Error, Result},
    fleet::checks::GateOutcome,
    llm::spend::Usd,
    sys::{text::escape_invisible, words::first_line},
    unattended::{
        review::{self, Item, ItemKind, SealedPatch},
        tasks::{
            decision::Decision,
            result::{Delivery, TaskResult},
            verification::{ReviewVerdict, Verification},
        },
    },
};

const LABEL_WIDTH: usize = 10;

/// Show a patch with its tests, witnesses, warnings, cost and diff, or any other item
#[derive(clap::Args)]
pub struct Show {
    /// The id of the item, or that of a patch's task, proposal or entry
    pub(super) id: String,

    /// Print only the patch, for `git apply`
    #[arg(long)]
    pub(super) diff: bool,
}

/// An item. The fields that its kind does not have are null or empty.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    item: Item,
    /// The whole text of the task.
    text: Option<String>,
    #[serde(flatten)]
    verification: Verification,
    warnings: Vec<String>,
    questions: Vec<String>,
    /// What the attempts asked for and were denied.
    denied: Vec<String>,
    /// Why the task did not succeed, if it did not.
    reason: Option<Error>,
    /// The cost of the attempts in the cycle that made this item.
    cost_usd: Option<Usd>,
    /// The id of the sealed entry.
    entry: Option<String>,
    repository: Option<String>,
    base_commit: Option<String>,
    /// Whether HEAD is no longer the commit that the patch was tested on. Null if the repository cannot be read.
    head_moved: Option<bool>,
    diff: Option<String>,
    delivery: Option<Delivery>,
    decision: Option<Decision>,
    mutation: Option<QueuedMutation>,
    #[serde(skip)]
    has_next_step: bool,
    #[serde(skip)]
    shows_only_diff: bool,
}

impl Capability for Show {
    const NAME: &'static str = "review show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["diff"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Read a patch before you apply it", "chime review show P1"),
        ("Save the patch, to apply it elsewhere", "chime review show P1 --diff"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let history = super::open_history(cx)?;
        let item = review::find(&self.id, &history, cx)?;
        let result = item.record.as_ref().map(|(_, result)| result);
        let patch =
            result.filter(|_| item.kind == ItemKind::Patch).map(|result| SealedPatch::open(result, cx)).transpose()?;
        if self.diff && patch.is_none() {
            let message = format!("{} is not a patch, so it has no diff", item.id);
            return Err(Error::new(Code::Usage, message, "leave out --diff"));
        }
        let mutation_id = item.id.parse().ok().filter(|_| item.kind == ItemKind::Mutation);
        Ok(Report {
            text: result.map(|result| result.draft.text.clone()),
            verification: result
                .filter(|_| patch.is_some())
                .map(|result| result.verification.clone())
                .unwrap_or_default(),
            warnings: result.map(|result| result.warnings.clone()).unwrap_or_default(),
            questions: result.map(|result| result.questions.clone()).unwrap_or_default(),
            denied: result.map(|result| result.denied.clone()).unwrap_or_default(),
            reason: result.and_then(|result| result.reason.clone()),
            cost_usd: result.map(|result| result.cost_usd),
            entry: patch.as_ref().map(|patch| patch.entry_id.to_owned()),
            repository: result.and_then(|result| result.repository.clone()),
            base_commit: result.and_then(|result| result.base_commit.clone()),
            head_moved: patch.as_ref().and_then(|patch| patch.has_head_moved(cx).ok()),
            diff: patch.map(|patch| patch.diff),
            delivery: result.and_then(|result| result.delivery.clone()),
            decision: result.and_then(|result| result.decision.clone()),
            mutation: mutation_id
                .map(|id| history.mutation(id).map(|mutation| QueuedMutation::new(id, mutation)))
                .transpose()?,
            has_next_step: true,
            shows_only_diff: self.diff,
            item,
        })
    }
}

impl Report {
    /// Leaves out the commands to run next, for a caller that offers keys in their place.
    pub(super) fn without_next_step(self) -> Self {
        Self { has_next_step: false, ..self }
    }

    fn show_checks(&self, result: &TaskResult, page: &mut Page) {
        page.block(label("summary"), self.verification.summary.as_deref().unwrap_or_default());
        if let Some(gate) = &self.verification.gate {
            let before = if gate.on_head == GateOutcome::Pass { "" } else { "; it failed before this change" };
            page.item(label("gate"), &format!("`{}`: {}{before}", gate.command, gate.outcome));
        }
        page.styled_item(label("tests"), super::tests_line(result));
        for witness in &self.verification.witnesses {
            let verdict = match witness.verdict {
                Some(ReviewVerdict::Approve) => "approves".good(),
                Some(ReviewVerdict::Reject) => "rejects".bad(),
                None => "gave no verdict".warn(),
            };
            page.line(
                label("witness")
                    + witness.model.plain()
                    + " "
                    + verdict
                    + format!("  session {}", witness.session).faint(),
            );
            let remarks: Vec<&str> =
                witness.remarks.lines().filter(|line| !line.trim().is_empty() && !line.contains("VERDICT:")).collect();
            page.block(label(""), &remarks.join("\n"));
        }
        let head = match self.head_moved {
            Some(false) => "has not moved since the patch was made".plain(),
            Some(true) => "has moved since the patch was checked".warn(),
            None => "cannot be read".bad(),
        };
        page.styled_item(label("HEAD"), head);
        if let Some(Delivery { branch, pull_request, problem, .. }) = &self.delivery {
            page.block(
                label("branch"),
                &[branch, pull_request, problem].into_iter().flatten().cloned().collect::<Vec<_>>().join("\n"),
            );
        }
    }

    fn next_step(&self) -> Option<String> {
        let id = &self.item.id;
        Some(match (self.item.kind, &self.item.record) {
            (ItemKind::Patch, Some((_, result))) if result.is_waiting() => {
                format!("`chime review apply {id}`, `reject` or `retry`")
            }
            (ItemKind::Patch | ItemKind::Mutation, _) => return None,
            (ItemKind::Question, None) => format!("`chime jobs show {id}`, and `chime jobs reply {id} TEXT`"),
            (ItemKind::Question, _) => format!("`chime review retry {id} --comment ANSWER`, or `reject` to dismiss it"),
            (ItemKind::DeniedHost, _) => {
                format!("`chime review apply {id}` lets every agent reach it; `reject` dismisses it")
            }
            (ItemKind::Parked, _) => format!("`chime review retry {id} --comment TEXT`, or `reject` to dismiss it"),
        })
    }
}

fn label(text: &str) -> Line {
    "  ".plain() + text.faint().padded(LABEL_WIDTH)
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.shows_only_diff {
            return page.untrusted_text(self.diff.as_deref().unwrap_or_default());
        }
        if let Some(mutation) = &self.mutation {
            return mutation.text(page);
        }
        let item = &self.item;
        page.item(item.id.strong() + "  " + item.kind.to_string().accent() + "  ", &item.title);
        if let Some((_, result)) = &item.record {
            page.item(label("task"), &format!("{} in {}", result.id, page.path(result.draft.target())));
            if result.draft.text != item.title {
                page.block(label(""), &result.draft.text);
            }
            if item.kind == ItemKind::Patch {
                self.show_checks(result, page);
            }
            page.block(label("why"), result.reason.as_ref().map_or("", |reason| &reason.message));
            page.block(label("asks"), &result.questions.join("\n"));
            for warning in result.warnings.iter().chain(&result.denied) {
                page.styled_item(label("warning"), first_line(warning, 500).warn());
            }
            page.item(label("cost"), &format!("{} ({})", result.cost_usd, result.attempts_summary()));
        }
        if let Some(Decision { state, comment, .. }) = &self.decision {
            page.block(label("decision"), &format!("{state}\n{}", comment.as_deref().unwrap_or_default()));
        }
        if let Some(diff) = &self.diff {
            page.gap();
            show_diff(diff, page);
        }
        if let Some(next_step) = self.next_step().filter(|_| self.has_next_step) {
            page.gap();
            page.item("next: ".faint(), &next_step);
        }
    }
}

/// Shows a diff with its hidden characters made visible, since this text is what the user approves.
fn show_diff(diff: &str, page: &mut Page) {
    let mut is_in_hunks = false;
    let mut is_in_binary = false;
    for line in diff.split_terminator('\n') {
        if line.starts_with("diff --git ") {
            (is_in_hunks, is_in_binary) = (false, false);
        }
        if is_in_binary || (!is_in_hunks && ["index ", "--- ", "+++ "].iter().any(|start| line.starts_with(start))) {
            continue;
        }
        is_in_hunks |= line.starts_with("@@");
        is_in_binary = !is_in_hunks && line == "GIT binary patch";
        let text = escape_invisible(&line.replace('\t', "    "));
        page.line(match line.chars().next() {
            _ if !is_in_hunks => text.strong(),
            Some('+') => text.good(),
            Some('-') => text.bad(),
            Some('@' | '\\') => text.faint(),
            _ => text.plain(),
        });
    }
}
