//! `chime tasks import handoff`: queues a task for each accepted proposal on the board.

use super::import_report::{Report, Skipped, queue_new};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    exchange::handoff::{Board, Entry, Status},
    project::Registry,
    unattended::imports::project_reference,
    unattended::{
        cycle,
        tasks::{Source, TaskDraft},
    },
};

/// Queue each accepted proposal on the board that names a project, unless it was queued before or `chime run` made it
#[derive(clap::Args)]
pub struct ImportHandoff {}

impl Capability for ImportHandoff {
    const NAME: &'static str = "tasks import handoff";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Queue the work that was agreed on the board", "chime tasks import handoff")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let threads = Board::new(cx.settings, cx.cancel)?.threads()?.into_iter();
        let accepted = threads.filter(|thread| thread.status == Status::Accepted).filter_map(|thread| thread.proposal);
        let registry = Registry::read(cx.settings)?;

        let mut drafts = Vec::new();
        let mut skipped = Vec::new();
        for proposal in accepted {
            let is_from_run = proposal.ledger_entry().is_some();
            if is_from_run || proposal.text("project").trim().is_empty() {
                continue;
            }
            match draft_for(&proposal, &registry, cx) {
                Ok(draft) => drafts.push(draft),
                Err(error) => skipped.push(Skipped { name: proposal.id().to_owned(), error }),
            }
        }

        cx.cancel.check()?;
        queue_new(drafts, skipped, cx)
    }
}

/// Makes a task from a proposal's title, body and files. Fails if a cycle could not work on its project.
fn draft_for(proposal: &Entry, registry: &Registry, cx: &Context) -> Result<TaskDraft> {
    let files = proposal.files().join(", ");
    let files_line = if files.is_empty() { String::new() } else { format!("Files: {files}") };
    let mut parts = vec![proposal.text("title").trim(), proposal.text("body").trim(), &files_line];
    parts.retain(|part| !part.is_empty());
    let draft = TaskDraft::new(&parts.join("\n"))?;

    let project = registry.project(proposal.text("project").trim(), cx.settings, cx.cancel)?;
    cycle::repository_of(&project, cx)?;
    let source = Some(Source::Handoff(proposal.id().to_owned()));
    Ok(TaskDraft { project: Some(project_reference(&project)), source, ..draft })
}
