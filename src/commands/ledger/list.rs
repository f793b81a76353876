//! `chime ledger list`: verifies an inbox and shows the state of each proposal.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{InboxArgs, Source, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    exchange::ledger::{ApprovalState, Inbox, InboxRow, Kind, Resolution},
    sys::words::{abbreviated_list, count, ellipsize},
};

/// Verify a handoff inbox (a folder of ledger entries) and show what is pending; exit 1 if one is refused
#[derive(clap::Args)]
pub struct List {
    /// The folder, or several that mirror each other [default: CHIME_HANDOFF_DIR, else handoffDir]
    #[arg(value_name = "DIR", conflicts_with = "outbox", value_hint = clap::ValueHint::DirPath)]
    dirs: Vec<PathBuf>,

    #[command(flatten)]
    verify_args: VerifyArgs,

    #[command(flatten)]
    inbox_args: InboxArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    folders: Folders,
    /// The number of entries.
    count: usize,
    /// Whether every file of the inbox verifies.
    all_ok: bool,
    entries: Vec<InboxRow>,
    resolution: Resolution,
    source: Source,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Folders {
    One { dir: String },
    Mirrors { dirs: Vec<String> },
}

impl Capability for List {
    const NAME: &'static str = "ledger list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See what is waiting in an inbox", "chime ledger list ~/handoff")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let inbox_args = InboxArgs { dir: [self.dirs, self.inbox_args.dir].concat(), ..self.inbox_args };
        let (folders, source) = inbox_args.folders(cx)?;
        let inbox = Inbox::read(&folders, &self.verify_args.policy(None, cx)?, cx.cancel)?;

        let partly_sealed: Vec<&str> = inbox
            .entries
            .iter()
            .filter(|row| row.ok && !row.unsealed_fields.is_empty())
            .map(|row| row.file.as_str())
            .collect();
        if !partly_sealed.is_empty() {
            cx.events.warn(&format!(
                "there are keys outside the seal, which anyone may have written, in {}",
                abbreviated_list(&partly_sealed)
            ));
        }

        // cw counts an unreadable mirror as an entry, but does not count a single unreadable folder.
        let count = match folders.as_slice() {
            [_] => inbox.entries.iter().filter(|row| row.unreadable_folder().is_none()).count(),
            _ => inbox.entries.len(),
        };
        let folders = match folders.as_slice() {
            [only] => Folders::One { dir: only.name.clone() },
            _ => Folders::Mirrors { dirs: folders.into_iter().map(|folder| folder.name).collect() },
        };
        Ok(Report {
            folders,
            count,
            all_ok: inbox.is_ok(),
            resolution: inbox.resolve(),
            entries: inbox.entries,
            source,
        })
    }
}

pub(super) fn styled_state(state: ApprovalState) -> Line {
    match state {
        ApprovalState::Pending => "pending".warn(),
        ApprovalState::Contested => "contested".bad(),
        ApprovalState::Approved => "approved".good(),
        ApprovalState::Rejected => "rejected".faint(),
    }
}

/// Returns a table cell for an entry's value, shortened because a value may have any length.
fn cell(text: &Option<String>) -> Line {
    text.as_deref().map_or("-".plain(), |text| ellipsize(text, 100).plain())
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.all_ok.into()
    }

    fn text(&self, page: &mut Page) {
        let mut proposals: Vec<_> = self.resolution.proposals.iter().collect();
        proposals.sort_by_key(
            |proposal| if proposal.is_self_approved { ApprovalState::Pending } else { proposal.resolution },
        );
        let cells = proposals.iter().map(|proposal| {
            let entry = &self.entries[proposal.position];
            let state =
                if proposal.is_self_approved { "self-approved".warn() } else { styled_state(proposal.resolution) };
            [state, proposal.id.plain(), cell(&entry.from), cell(&entry.to), cell(&entry.title)]
        });
        page.table(["STATE", "ID", "FROM", "TO", "TITLE"], cells);

        let is_in_inbox = |target: &str| {
            self.resolution.proposals.binary_search_by(|proposal| proposal.id.as_str().cmp(target)).is_ok()
        };
        let other_reviews = self
            .entries
            .iter()
            .filter(|row| row.is_verified(Kind::Review) && !row.target.as_deref().is_some_and(is_in_inbox));
        page.gap();
        page.table(
            ["VERDICT", "ID", "FROM", "OTHER TARGET"],
            other_reviews.map(|row| [&row.verdict, &row.id, &row.from, &row.target].map(cell)),
        );

        let refused = || self.entries.iter().filter_map(|row| Some((row, row.failed_checks.first()?)));
        page.gap();
        for (entry, failure) in refused() {
            page.line("refused  ".bad() + page.path(&entry.path).strong());
            page.item("  ", &failure.to_string());
        }
        let Resolution { pending, approved, rejected, contested, .. } = self.resolution;
        let self_approved = proposals.iter().filter(|proposal| proposal.is_self_approved).count();
        let pending = pending + self_approved;
        let approved = approved - self_approved;
        page.gap();
        page.paragraph(&format!(
            "{}: {pending} pending, {contested} contested, {approved} approved, {rejected} rejected. Refused: {}.",
            count(proposals.len(), "proposal"),
            refused().count(),
        ));
    }
}
