use schemars::JsonSchema;
use serde::Serialize;

use super::{Target, lines, preview};
use crate::{
    capability::{Action, Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        clean::{self, Cleaning},
        plan::Plan,
    },
    error::Result,
    sys::size,
};

/// Give Colima's unused disk space back to the host, with no downtime
///
/// It removes dangling images and unused build cache, then trims the disk. Containers, tagged images and volumes stay.
/// With the VM stopped it skips, and exits 0.
#[derive(clap::Args)]
pub struct Clean {
    /// Only show the plan, as `colima preview` does
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    target: Target,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Report {
    Done(Box<Cleaning>),
    Planned(Box<Plan>),
}

impl Capability for Clean {
    const NAME: &'static str = "colima clean";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Give space back while you work", "chime colima clean")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if self.dry_run {
            return Ok(Report::Planned(preview::light(&self.target, cx)?.into()));
        }
        self.target.with_vm(cx, |vm, journals| {
            // A person's command line is their consent, and a plan takes seconds.
            if cx.caller != Caller::Person {
                let plan = preview::in_short(&preview::light(&self.target, cx)?);
                cx.authorize(Action::DeleteCache, &plan, &vm.profile.command("chime colima clean"))?;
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
                    format!("Profile {} gave {} back to the host", done.profile, size::text(done.sizes.freed_bytes))
                        .strong(),
                );
                page.fields(lines::measured(done.sizes, &done.tidied));
                lines::notes(page, &done.tidied.notes);
            }
        }
    }
}
