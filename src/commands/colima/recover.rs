use schemars::JsonSchema;
use serde::Serialize;

use super::{Target, lines};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    colima::recover::{self, Recovery},
    error::{Error, Result},
};

/// Settle a compaction that was cut short
///
/// Before the swap it removes chime's files, and after it, goes on with the checks. Either way it starts the VM and
/// the containers that were running. It never goes back to the old disk by itself. Exit 1 if it is settled, but
/// something is not as it was.
#[derive(clap::Args)]
pub struct Recover {
    #[command(flatten)]
    target: Target,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The profile's run, and any of `compact --disk`. Empty if none was cut short.
    recoveries: Vec<Recovery>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Capability for Recover {
    const NAME: &'static str = "colima recover";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Tidy up after a power cut", "chime colima recover")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.target.with_vm(cx, |vm, journals| {
            let mut recoveries = Vec::new();
            let failure = recover::run(vm, journals, &mut recoveries).err();
            Ok(Report { recoveries, failure })
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure
            .clone()
            .map_or_else(|| self.recoveries.iter().all(|it| it.fault().is_none()).into(), Verdict::Incomplete)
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
