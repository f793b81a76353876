use super::Record;
use crate::{
    capability::{Capability, Context, Effect, Exposure},
    commands::delegation::access,
    error::Result,
    jobs::{Closing, MissionId, PatchState, State},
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
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("It is achieved", "chime missions close M1"), ("It is given up", "chime missions close M1 abandoned")];
    type Report = Record;

    fn run(self, cx: &Context) -> Result<Record> {
        let (records, id, now) = (access::records(cx)?, self.id, Time::now()?);
        records.change_mission(id, |mission, live| {
            mission.closed =
                mission.closed.filter(|(closing, _)| *closing == self.outcome).or(Some((self.outcome, now)));
            live.first().map_or(Ok(()), |job| {
                let hint = format!("run `chime jobs wait {0}` or `chime jobs stop {0}` first", job.id);
                Err(job.refusal(&format!("{id} stays open"), hint))
            })
        })?;
        let mission = Record::read(id, &records, cx)?;
        for job in &mission.jobs {
            match job.patch.as_ref().map(|patch| patch.state) {
                _ if job.state == State::Waiting => cx.events.warn(&format!("{} was never answered", job.id)),
                Some(PatchState::Ready | PatchState::Conflict) => {
                    cx.events.warn(&format!("the changes of {} were never applied", job.id));
                }
                _ => {}
            }
        }
        Ok(mission)
    }
}
