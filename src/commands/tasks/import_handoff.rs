use super::imported::{Report, Skipped};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    exchange::handoff::{Board, Entry, Status},
    project::Registry,
    unattended::{
        cycle,
        tasks::{Source, TaskDraft},
    },
};

/// Queue the board's accepted proposals that name a project, once each; never those of `chime run` itself
#[derive(clap::Args)]
pub struct ImportHandoff {}

impl Capability for ImportHandoff {
    const NAME: &'static str = "tasks import handoff";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Build what was agreed", "chime tasks import handoff")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let threads = Board::new(cx.settings, cx.cancel)?.threads()?.into_iter();
        let accepted = threads.filter(|thread| thread.status == Status::Accepted).filter_map(|thread| thread.proposal);
        let (mut wishes, mut skipped) = (Vec::new(), Vec::new());
        let registry = Registry::read(cx.settings)?;
        for proposal in accepted.filter(|it| it.ledger_entry().is_none() && !it.text("project").trim().is_empty()) {
            match wish(&proposal, &registry, cx) {
                Ok(wish) => wishes.push(wish),
                Err(error) => skipped.push(Skipped { name: proposal.id().to_owned(), error }),
            }
        }
        cx.cancel.check().and_then(|()| Report::by_queueing(wishes, skipped, cx))
    }
}

fn wish(proposal: &Entry, registry: &Registry, cx: &Context) -> Result<TaskDraft> {
    let files =
        Some(proposal.files().join(", ")).filter(|files| !files.is_empty()).map(|files| format!("Files: {files}"));
    let parts = [proposal.text("title").trim(), proposal.text("body").trim(), files.as_deref().unwrap_or_default()];
    let text = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n");
    let wish = TaskDraft::new(&text)?;
    let project = registry.project(proposal.text("project").trim(), cx.settings, cx.cancel)?;
    cycle::repository_of(&project, cx)?;
    let source = Some(Source::Handoff(proposal.id().to_owned()));
    Ok(TaskDraft { project: Some(super::reference(&project)), source, ..wish })
}
