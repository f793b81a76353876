//! `chime jobs discard`: deletes a job's copy without applying its changes.

use crate::{
    agent::{
        delegation::{access, patch, view::JobReport},
        jobs::{JobId, PatchState, PatchStatus},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
};

/// Delete a job's copy without applying its changes; `jobs show --diff` still prints the patch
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
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Free the disk space of a job's copy", "chime jobs discard J3")];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let lock = store.lock_idle(self.id, "it is using its copy", cx.cancel)?;
        let copy = store.copy(&lock.job);
        let notice = if copy.exists().unwrap_or(true) { "its copy is deleted" } else { "it has no copy" };
        if let Err(error) = patch::collect(&lock.job, &store, cx) {
            cx.events.warn(&format!("its patch is only as it was last saved: {error}"));
        }

        let job = store.update(self.id, |progress| {
            if matches!(progress.patch_state(), Some(PatchState::Ready | PatchState::Conflict)) {
                progress.patch = Some(PatchStatus::new(PatchState::Discarded));
            }
        })?;
        copy.remove();
        JobReport::notice(&job, notice, cx)
    }
}
