//! `chime handoff close`: closes a proposal on the board.

use super::propose::Report;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    exchange::handoff::{Board, Status},
};

/// Close a proposal; later reviews do not reopen it
#[derive(clap::Args)]
pub struct Close {
    /// The proposal's id, such as P1
    id: String,

    /// The proposal's outcome
    #[arg(ignore_case = true)]
    outcome: Outcome,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Outcome {
    Merged,
    Rejected,
    Done,
}

impl Capability for Close {
    const NAME: &'static str = "handoff close";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Record that the work has landed", "chime handoff close P1 merged")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let status = match self.outcome {
            Outcome::Merged => Status::Merged,
            Outcome::Rejected => Status::Rejected,
            Outcome::Done => Status::Done,
        };
        let (proposal, before) = Board::new(cx.settings, cx.cancel)?.close(&self.id, status)?;
        if before.is_closed() && before != status {
            cx.events.warn(&format!("{} was already closed as {before}", proposal.id()));
        }
        Ok(Report { id: proposal.id().to_owned(), proposal })
    }
}
