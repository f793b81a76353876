use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{Place, Source, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    exchange::ledger::{ApprovalState, Inbox, Kind, Listed, Resolution},
    sys::words::{count, shortened, some_of},
};

/// Verify a handoff inbox, a folder of entries, and show what is pending; exit 1 if one is refused
#[derive(clap::Args)]
pub struct List {
    /// The folder, or several that mirror each other [default: CHIME_HANDOFF_DIR, else handoffDir]
    #[arg(value_name = "DIR", conflicts_with = "outbox", value_hint = clap::ValueHint::DirPath)]
    dirs: Vec<PathBuf>,

    #[command(flatten)]
    demands: VerifyArgs,

    #[command(flatten)]
    place: Place,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    folders: Folders,
    count: usize,
    all_ok: bool,
    entries: Vec<Listed>,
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
        &[("What is waiting in this inbox?", "chime ledger list ~/handoff")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (folders, source) = Place { dir: [self.dirs, self.place.dir].concat(), ..self.place }.folders(cx)?;
        let inbox = Inbox::read(&folders, &self.demands.policy(None, cx)?, cx.cancel)?;
        let padded: Vec<&str> = inbox
            .entries
            .iter()
            .filter(|it| it.ok && !it.unsealed_fields.is_empty())
            .map(|it| it.file.as_str())
            .collect();
        if !padded.is_empty() {
            cx.events.warn(&format!(
                "there are keys outside the seal, which anyone may have written, in {}",
                some_of(&padded)
            ));
        }
        let (folders, count) = match folders.as_slice() {
            [only] => (
                Folders::One { dir: only.name.clone() },
                inbox.entries.iter().filter(|it| it.unreadable_folder().is_none()).count(),
            ),
            // cw counts an unreadable mirror as an entry, and a single unreadable folder as none.
            _ => (
                Folders::Mirrors { dirs: folders.into_iter().map(|folder| folder.name).collect() },
                inbox.entries.len(),
            ),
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

pub(super) fn tinted(standing: ApprovalState) -> Line {
    match standing {
        ApprovalState::Pending => "pending".warn(),
        ApprovalState::Contested => "contested".bad(),
        ApprovalState::Approved => "approved".good(),
        ApprovalState::Rejected => "rejected".faint(),
    }
}

/// An entry's values may be of any length, and a table is no place to read them whole.
fn cell(text: &Option<String>) -> Line {
    text.as_deref().map_or("-".plain(), |text| shortened(text, 100).plain())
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
            let state = if proposal.is_self_approved { "self-approved".warn() } else { tinted(proposal.resolution) };
            [state, proposal.id.plain(), cell(&entry.from), cell(&entry.to), cell(&entry.title)]
        });
        page.table(["STATE", "ID", "FROM", "TO", "TITLE"], cells);

        let is_here =
            |target: &str| self.resolution.proposals.binary_search_by(|it| it.id.as_str().cmp(target)).is_ok();
        let others =
            self.entries.iter().filter(|it| it.is_verified(Kind::Review) && !it.target.as_deref().is_some_and(is_here));
        page.gap();
        page.table(
            ["VERDICT", "ID", "FROM", "OTHER TARGET"],
            others.map(|it| [&it.verdict, &it.id, &it.from, &it.target].map(cell)),
        );

        let refused = || self.entries.iter().filter_map(|it| Some((it, it.failed_checks.first()?)));
        page.gap();
        for (entry, failure) in refused() {
            page.line("refused  ".bad() + page.path(&entry.path).strong());
            page.item("  ", &failure.to_string());
        }
        let Resolution { pending, approved, rejected, contested, .. } = self.resolution;
        let alone = proposals.iter().filter(|proposal| proposal.is_self_approved).count();
        let (pending, approved) = (pending + alone, approved - alone);
        page.gap();
        page.paragraph(&format!(
            "{}: {pending} pending, {contested} contested, {approved} approved, {rejected} rejected. Refused: {}.",
            count(proposals.len(), "proposal"),
            refused().count(),
        ));
    }
}
