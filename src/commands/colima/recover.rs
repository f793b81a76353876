//! `chime colima recover`: finishes or undoes an interrupted compaction.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ProfileArgs, lines};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    colima::{Recovery, recover},
    error::{Error, Result},
};

/// Finish or undo an interrupted compaction
///
/// If the disk had not been swapped, chime removes its own files. If it had, chime continues with the checks. Either
/// way it starts the VM and the containers that were running. It never returns to the old disk by itself. It exits 1 if
/// the run is recovered but something differs from before.
#[derive(clap::Args)]
pub struct Recover {
    #[command(flatten)]
    profile_args: ProfileArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The recovery of the profile's run, and of each `compact --disk` run. Empty if no run was interrupted.
    recoveries: Vec<Recovery>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Capability for Recover {
    const NAME: &'static str = "colima recover";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Recover after a power cut", "chime colima recover")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.profile_args.with_vm(cx, |vm, journals| {
            let mut recoveries = Vec::new();
            let failure = recover::run(vm, journals, &mut recoveries).err();
            Ok(Report { recoveries, failure })
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match &self.failure {
            Some(error) => Verdict::Incomplete(error.clone()),
            None => self.recoveries.iter().all(|recovery| recovery.mismatch_error().is_none()).into(),
        }
    }

    fn text(&self, page: &mut Page) {
        if self.recoveries.is_empty() && self.failure.is_none() {
            page.line("Nothing to recover.");
        }
        for recovery in &self.recoveries {
            page.gap();
            lines::recovery(page, recovery);
        }
    }
}
