//! `chime missions close`: closes a mission.

use super::report::MissionReport;
use crate::{
    agent::{
        delegation::access,
        jobs::{Closed, JobFilter, MissionId, MissionOutcome, PatchState, State},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    sys::clock::Time,
};

/// Close a mission, so that no more jobs run under it; fails while one of its jobs is running
#[derive(clap::Args)]
pub struct Close {
    /// The mission, such as M1
    id: MissionId,

    /// The mission's outcome
    #[arg(default_value = "done", ignore_case = true)]
    outcome: MissionOutcome,
}

impl Capability for Close {
    const NAME: &'static str = "missions close";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Close a mission as done", "chime missions close M1"),
        ("Close a mission as abandoned", "chime missions close M1 abandoned"),
    ];
    type Report = MissionReport;

    fn run(self, cx: &Context) -> Result<MissionReport> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let now = Time::now()?;
        store.change_mission(id, |mission, live| {
            if let Some(job) = live.first() {
                let hint = format!("run `chime jobs wait {0}` or `chime jobs stop {0}` first", job.id);
                return Err(job.wrong_state_error(&format!("{id} stays open"), hint));
            }
            // Closing again with the same outcome keeps the original time.
            if mission.closed.is_none_or(|closed| closed.outcome != self.outcome) {
                mission.closed = Some(Closed { outcome: self.outcome, time: now });
            }
            Ok(())
        })?;

        for job in store.jobs(JobFilter::Mission(id))? {
            if job.progress.state == State::Waiting {
                store.update(job.id, |progress| progress.move_to(State::Stopped))?;
                cx.events.warn(&format!("{} was never answered, and is stopped", job.id));
            }
            if matches!(job.progress.patch_state(), Some(PatchState::Ready | PatchState::Conflict)) {
                cx.events.warn(&format!("the changes of {} were never applied", job.id));
            }
        }
        MissionReport::read(id, &store, cx)
    }
}
