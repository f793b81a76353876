//! `chime handoff list`: lists the proposals on the board.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, PanelRule, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    exchange::handoff::{AgentName, Board, Consensus, Entry},
    sys::{paths, words::ellipsize},
};

/// List the open handoffs, which are proposals on the local board
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    open_or_all: OpenOrAllArgs,

    /// Include merged, rejected and done proposals, as --all does
    #[arg(long, conflicts_with = "open")]
    closed: bool,

    /// List only proposals addressed to this agent or to all
    #[arg(long, value_name = "AGENT")]
    to: Option<AgentName>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The proposals, oldest first.
    proposals: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    proposal: Entry,
    consensus: Consensus,
}

impl Capability for List {
    const NAME: &'static str = "handoff list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().panel(PanelRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See what is waiting for one agent", "chime handoff list --to codex")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let include_closed = self.open_or_all.includes_finished().unwrap_or(self.closed);
        let is_wanted = |proposal: &Entry| {
            let addressee = proposal.addressee();
            let is_addressed =
                self.to.as_ref().is_none_or(|agent| addressee == *agent || addressee == AgentName::everyone());
            is_addressed && (include_closed || !proposal.status().is_closed())
        };

        let mut proposals = Vec::new();
        for thread in Board::new(cx.settings, cx.cancel)?.threads()? {
            if let Some(proposal) = thread.proposal.filter(is_wanted) {
                proposals.push(Row { proposal: proposal.without("consensus"), consensus: thread.consensus });
            }
        }
        Ok(Report { proposals })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.proposals.is_empty() {
            return page.paragraph("no open handoffs: add one with `chime handoff propose --title TITLE`");
        }
        let cells = self.proposals.iter().map(|Row { proposal, consensus }| {
            let [from, to, project, title] =
                ["from", "to", "project", "title"].map(|key| ellipsize(proposal.text(key), 100));
            let title =
                if project.is_empty() { title } else { format!("{}: {title}", paths::file_name(project.as_ref())) };
            let votes = format!("+{} -{}", consensus.approve, consensus.request_changes);
            [
                proposal.id().strong(),
                super::styled_status(proposal.status()),
                votes.plain(),
                from.plain(),
                to.plain(),
                title.plain(),
            ]
        });
        page.table(["ID", "STATUS", "VOTES", "FROM", "TO", "TITLE"], cells);
    }
}
