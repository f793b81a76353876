//! Which tasks a cycle takes up, in which order, at which tier and with how much money.

use schemars::JsonSchema;
use serde::Serialize;

use super::{CycleState, verify};
use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::Context,
    config::{CODE_MAX_ITERATIONS, ROUTER, Settings},
    error::Result,
    llm::{
        Tier,
        spend::{Caps, Usd},
    },
    sys::{
        clock::Time,
        words::{count, some_of},
    },
    unattended::tasks::{History, Task, TaskList, attempt::State, escalation::EscalationPolicy},
};

#[derive(Default)]
pub struct DueTasks {
    /// Those with the fewest attempts first, so that one hard task cannot use up every cycle.
    pub due: Vec<Task>,
    pub parked: Vec<String>,
}

#[derive(Default)]
pub struct Plan {
    /// `None` if no task needs a model.
    pub ladder: Option<EscalationPolicy>,
    pub tasks: Vec<Planned>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Planned {
    pub id: String,
    pub text: String,
    pub tier: Tier,
    pub why: String,
    pub max_rounds: usize,
    /// The most that its own cap and the cycle's leave it. Null if both are off.
    pub budget_usd: Option<Usd>,
}

pub fn ladder(flags: &ModelFlags, history: &History, settings: &Settings) -> Result<EscalationPolicy> {
    let rounds = flags.max_rounds.map_or_else(|| settings.get(&CODE_MAX_ITERATIONS), Ok)?;
    Ok(EscalationPolicy::new(flags.tier, settings.get(&ROUTER)?, rounds, history.lessons()?))
}

fn open_tasks(inbox: &TaskList, cx: &Context) -> Vec<Task> {
    inbox.remarks().iter().for_each(|remark| cx.events.warn(remark));
    inbox.open_tasks().cloned().collect()
}

impl DueTasks {
    pub fn assess(shift: &CycleState, cx: &Context) -> Result<(Self, String)> {
        let now = Time::now()?;
        let open = TaskList::change(cx.settings, cx.cancel, |inbox| Ok(open_tasks(inbox, cx)))?;
        shift.history.notice(&open, now)?;
        let agenda = Self::of(open, shift)?;
        let detail = format!("{} due, {} parked", count(agenda.due.len(), "task"), agenda.parked.len());
        Ok((agenda, detail))
    }

    pub fn read(shift: &CycleState, cx: &Context) -> Result<Self> {
        Self::of(open_tasks(&TaskList::read(cx.settings)?, cx), shift)
    }

    fn of(open: Vec<Task>, shift: &CycleState) -> Result<Self> {
        let (only, mut due, mut parked) = (shift.options.only.as_ref(), Vec::new(), Vec::new());
        for task in open.into_iter().filter(|task| only.is_none_or(|id| *id == task.id)) {
            match shift.history.standing(&task.id)? {
                standing if standing.state() == State::Parked && only.is_none() => parked.push(task.id),
                standing => due.push((standing.attempts.len(), task)),
            }
        }
        due.sort_by_key(|(attempts, _)| *attempts);
        Ok(Self { due: due.into_iter().map(|(_, task)| task).collect(), parked })
    }

    /// It fails if a task needs a model or a sandbox, and there is none.
    pub fn plan(&self, shift: &CycleState, cx: &Context) -> Result<(Plan, String)> {
        let (flags, tasks) = (&shift.options.flags, || self.due.iter().filter(|task| task.problem().is_none()));
        if tasks().next().is_none() {
            return Ok((Plan::default(), "no task for a model".to_owned()));
        }
        ModelSetup::ready_to_code(flags.clone(), cx)?;
        if tasks().any(|task| !task.draft.research) {
            verify::require_sandbox(cx)?;
        }
        let (ladder, caps) =
            (ladder(flags, &shift.history, cx.settings)?, Caps::of(cx.settings)?.with_run(flags.max_cost));
        let planned = |task: &Task| {
            let standing = shift.history.standing(&task.id)?;
            let rung = ladder.next(task, &standing);
            Ok(Planned {
                id: task.id.clone(),
                text: task.draft.text.clone(),
                tier: rung.tier,
                why: rung.why,
                max_rounds: rung.rounds,
                budget_usd: caps.task.map(|cap| cap.less(standing.cost())).into_iter().chain(caps.run).min(),
            })
        };
        let tasks = tasks().map(planned).collect::<Result<Vec<_>>>()?;
        let detail = some_of(&Vec::from_iter(tasks.iter().map(|task| format!("{} at {}", task.id, task.tier))));
        Ok((Plan { ladder: Some(ladder), tasks }, detail))
    }
}
