//! `chime colima clean`: prunes Docker and trims the disk while the VM keeps running.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ProfileArgs, lines, preview};
use crate::{
    capability::{Action, Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        clean::{self, CleanReport},
        plan::Plan,
    },
    error::Result,
    sys::size,
};

/// Give Colima's unused disk space back to the host, with no downtime
///
/// This removes dangling images and unused build cache, and then trims the disk. Containers, tagged images and volumes
/// are kept. If the VM is stopped, it does nothing and exits 0.
#[derive(clap::Args)]
pub struct Clean {
    /// Only show the plan, as `colima preview` does
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    profile_args: ProfileArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Report {
    Done(Box<CleanReport>),
    Planned(Box<Plan>),
}

impl Capability for Clean {
    const NAME: &'static str = "colima clean";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Reclaim space without stopping the VM", "chime colima clean")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if self.dry_run {
            return Ok(Report::Planned(preview::plan_clean(&self.profile_args, cx)?.into()));
        }
        self.profile_args.with_vm(cx, |vm, journals| {
            // Typing the command is the user's consent. A plan takes seconds, so it is made only for other callers.
            if cx.caller != Caller::User {
                let summary = preview::summary(&preview::plan_clean(&self.profile_args, cx)?);
                cx.authorize(Action::DeleteCache, &summary, &vm.profile.command("chime colima clean"))?;
            }
            Ok(Report::Done(clean::run(vm, journals)?.into()))
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match self {
            Self::Done(done) => done.failure.clone().into(),
            Self::Planned(plan) => plan.verdict(),
        }
    }

    fn text(&self, page: &mut Page) {
        match self {
            Self::Planned(plan) => plan.text(page),
            Self::Done(done) if let Some(reason) = &done.reason => {
                page.paragraph(&format!("Skipped profile {}: {reason}.", done.profile))
            }
            Self::Done(done) => {
                page.line(
                    format!("Profile {} gave {} back to the host", done.profile, size::format(done.sizes.freed_bytes))
                        .strong(),
                );
                page.fields(lines::cleanup_fields(done.sizes, &done.cleanup));
                lines::notes(page, &done.cleanup.notes);
            }
        }
    }
}
