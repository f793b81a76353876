//! `chime handoff propose`: adds a proposal to the board.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, PanelRule, Render, Styled, ToolPolicy},
    commands::text_args,
    error::Result,
    exchange::handoff::{AgentName, Board, Entry, ProposalDraft},
    fleet::selection,
    sys::clock::Time,
};

/// Put a proposal on the local board, for other agents to review
#[derive(clap::Args)]
pub struct Propose {
    /// A one-line summary of the work
    #[arg(long, value_parser = super::parse_non_empty)]
    title: String,

    /// The reason for the work
    #[arg(long, allow_hyphen_values = true, value_parser = text_args::parse)]
    rationale: Option<String>,

    /// The files that the work touches, separated by commas
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    files: Vec<String>,

    /// A suggested branch
    #[arg(long)]
    branch: Option<String>,

    /// The proposal's project, as a registry name or a path
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,

    /// The proposal's author; names are not authenticated [default: CHIME_AGENT, else the login name. A tool's caller
    /// has its own]
    #[arg(long, value_name = "AGENT")]
    from: Option<AgentName>,

    /// The agent that the proposal is for
    #[arg(long, value_name = "AGENT", default_value = "all")]
    to: AgentName,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    pub(super) id: String,
    pub(super) proposal: Entry,
}

impl Capability for Propose {
    const NAME: &'static str = "handoff propose";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().panel(PanelRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Ask another agent for a review",
        "chime handoff propose --title 'Retry uploads' --files src/upload.rs --to codex",
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let resolve_project = |written: PathBuf| selection::resolve_project(Some(&written), cx, |_| false);
        let draft = ProposalDraft {
            from: super::author(self.from, "chime handoff propose", cx)?,
            to: self.to,
            title: self.title,
            rationale: super::non_empty(self.rationale),
            files: self.files.into_iter().filter_map(|file| super::non_empty(Some(file))).collect(),
            branch: super::non_empty(self.branch),
            project: self.project.map(resolve_project).transpose()?.map(|project| project.into_selector()),
            ledger_link: None,
        };
        let proposal = Board::new(cx.settings, cx.cancel)?.propose(draft, Time::now()?)?;
        Ok(Report { id: proposal.id().to_owned(), proposal })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.item(
            self.id.strong() + "  " + super::styled_status(self.proposal.status()) + "  ",
            self.proposal.text("title"),
        );
    }
}
