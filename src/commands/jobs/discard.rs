use crate::{
    agent::{
        delegation::{access, patch, view::Report},
        jobs::{JobId, PatchState, PatchStatus},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
};

/// Delete a job's copy without applying it; `jobs show --diff` still has its patch
#[derive(clap::Args)]
pub struct Discard {
    /// The job, such as J3
    id: JobId,
}

impl Capability for Discard {
    const NAME: &'static str = "jobs discard";
    const ALIASES: &'static [&'static str] = &["remove"];
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Get the disk space back", "chime jobs discard J3")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let records = access::records(cx)?;
        let claim = records.claim(self.id, "it is using its copy", cx.cancel)?;
        let copy = records.copy(&claim.job);
        let notice = if copy.exists().unwrap_or(true) { "its copy is deleted" } else { "it has no copy" };
        if let Err(error) = patch::collect(&claim.job, &records, cx) {
            cx.events.warn(&format!("its patch is only as it was last saved: {error}"));
        }
        let job = records.update(self.id, |progress| {
            if matches!(progress.patch_state(), Some(PatchState::Ready | PatchState::Conflict)) {
                progress.patch = Some(PatchStatus::new(PatchState::Discarded));
            }
        })?;
        copy.remove();
        Report::notice(&job, notice, cx)
    }
}
