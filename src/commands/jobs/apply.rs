//! `chime jobs apply`: applies the changes in a job's copy to the project.

use std::path::PathBuf;

use crate::{
    agent::{
        delegation::{
            access, patch,
            view::{JobDetail, JobReport},
        },
        jobs::{JobId, PatchState},
    },
    capability::{Action, Capability, Context, Effect, SubagentRule, ToolPolicy},
    error::Result,
};

/// Apply the changes in a job's copy to the project, as a step that `chime undo` can revert
///
/// Changes to different parts of the same file are merged. If there is a conflict, nothing is applied and the exit code
/// is 1.
#[derive(clap::Args)]
pub struct Apply {
    /// The job, such as J3
    id: JobId,

    /// Skip this file, for example after merging it by hand; relative to the project's root, and repeatable
    #[arg(long, value_name = "FILE")]
    except: Vec<PathBuf>,
}

impl Capability for Apply {
    const NAME: &'static str = "jobs apply";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Apply a job's changes", "chime jobs apply J3")];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let job = access::job_to_view(id, &store, cx)?;
        if cx.rights.is_some_and(|rights| rights.path_policy.root != job.spec.root) {
            cx.authorize(Action::ActAsUser, "change another folder", &format!("chime jobs apply {id}"))?;
        }

        let lock = store.lock_idle(id, "its patch is not ready", cx.cancel)?;
        let job = patch::apply(&lock.job, &self.except, &store, cx)?;
        let is_applied = job.progress.patch_state() == Some(PatchState::Applied);
        let notice = JobDetail::of(&job, cx)?.changes().unwrap_or_default();
        Ok(JobReport::notice(&job, notice, cx)?.with_verdict(is_applied.into()))
    }
}
