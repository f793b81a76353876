use super::Record;
use crate::{
    agent::{
        delegation::access,
        jobs::{Closed, Closing, Filter, MissionId, PatchState, State},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    sys::clock::Time,
};

/// Close a mission, after which no job runs under it; none may be running
#[derive(clap::Args)]
pub struct Close {
    /// The mission, such as M1
    id: MissionId,

    /// How it ended
    #[arg(default_value = "done", ignore_case = true)]
    outcome: Closing,
}

impl Capability for Close {
    const NAME: &'static str = "missions close";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("It is achieved", "chime missions close M1"), ("It is given up", "chime missions close M1 abandoned")];
    type Report = Record;

    fn run(self, cx: &Context) -> Result<Record> {
        let (records, id, now) = (access::records(cx)?, self.id, Time::now()?);
        records.change_mission(id, |mission, live| {
            mission.closed = mission
                .closed
                .filter(|it| it.outcome == self.outcome)
                .or(Some(Closed { outcome: self.outcome, time: now }));
            live.first().map_or(Ok(()), |job| {
                let hint = format!("run `chime jobs wait {0}` or `chime jobs stop {0}` first", job.id);
                Err(job.refusal(&format!("{id} stays open"), hint))
            })
        })?;
        for job in records.jobs(Filter::Mission(id))? {
            if job.progress.state == State::Waiting {
                records.update(job.id, |progress| progress.move_to(State::Stopped))?;
                cx.events.warn(&format!("{} was never answered, and is stopped", job.id));
            }
            if matches!(job.progress.patch_state(), Some(PatchState::Ready | PatchState::Conflict)) {
                cx.events.warn(&format!("the changes of {} were never applied", job.id));
            }
        }
        Record::read(id, &records, cx)
    }
}
