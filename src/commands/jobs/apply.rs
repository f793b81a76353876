use std::path::PathBuf;

use crate::{
    agent::{
        delegation::{
            access, patch,
            view::{Detail, Report},
        },
        jobs::{JobId, PatchState},
    },
    capability::{Action, Capability, Context, Effect, SubagentRule, ToolPolicy},
    error::Result,
};

/// Bring what a job changed in its copy into the project, as a step that undo takes back
///
/// Changes to other parts of the same file are merged. At a conflict nothing is applied, and the exit code is 1.
#[derive(clap::Args)]
pub struct Apply {
    /// The job, such as J3
    id: JobId,

    /// Leave this file as it is, as after merging it by hand; from the project's root, and repeatable
    #[arg(long, value_name = "FILE")]
    except: Vec<PathBuf>,
}

impl Capability for Apply {
    const NAME: &'static str = "jobs apply";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Take its work", "chime jobs apply J3")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, id) = (access::records(cx)?, self.id);
        let job = access::seen(id, &records, cx)?;
        if cx.rights.is_some_and(|rights| rights.path_policy.root != job.spec.root) {
            cx.authorize(Action::ActAsPerson, "change another folder", &format!("chime jobs apply {id}"))?;
        }
        let claim = records.claim(id, "its patch is not ready", cx.cancel)?;
        let job = patch::apply(&claim.job, &self.except, &records, cx)?;
        let is_applied = job.progress.patch_state() == Some(PatchState::Applied);
        Ok(Report::notice(&job, Detail::of(&job, cx)?.changes().unwrap_or_default(), cx)?
            .with_verdict(is_applied.into()))
    }
}
