//! One cycle of unattended work. Each result is stored before it is ticked or published, and both of those can be done
//! twice, so a cycle may be killed at any point.

mod act;
mod author;
mod check_coverage;
mod check_startup;
mod clones;
mod housekeeping;
mod linked_dependencies;
mod machine;
mod missing_dependency;
mod phase;
mod plan;
mod proposal;
mod publish;
mod research;
mod verify;
mod witness;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    check_coverage::remarks as remarks_on_gates,
    clones::repository_of,
    phase::Timed,
    plan::{Planned, ladder},
};
use self::{
    phase::{Phase, Phases},
    plan::{DueTasks, Plan},
};
use super::tasks::{
    CycleId, History, Task,
    heartbeat::Heartbeat,
    result::{Outcome, TaskResult},
};
use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::{Context, NonInteractive},
    config::RUN_TIME_LIMIT,
    error::{Error, Result},
    llm::spend::{SharedBudget, SpendLog, Usd},
    sys::{clock::Time, id::Id},
};

const CHORE_LIMIT: Duration = Duration::from_secs(300);

pub struct Options {
    pub flags: ModelFlags,
    /// The one task to take up.
    pub only: Option<String>,
    pub every: Option<Duration>,
    pub time_limit: Option<Duration>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Cycle")]
pub struct Report {
    pub cycle: u32,
    pub phases: Vec<Timed>,
    /// With any that a killed cycle had finished and not published.
    pub tasks: Vec<TaskResult>,
    pub plan: Vec<Planned>,
    /// The tasks that were parked before, and were passed over.
    pub parked: Vec<String>,
    pub cost_usd: Usd,
    /// Of a phase.
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// What the phases of one cycle share.
struct CycleState<'a> {
    cycle: CycleId,
    history: History,
    options: &'a Options,
    purse: SharedBudget,
}

impl<'a> CycleState<'a> {
    fn new(history: History, options: &'a Options, cx: &Context) -> Result<Self> {
        let last = history.last_cycle()?.max(Heartbeat::read(cx.settings)?.map_or(0, |it| it.cycle));
        Ok(Self { cycle: Id(last + 1), history, options, purse: SharedBudget::new()? })
    }
}

/// What a cycle would take up. It fails where one could call no model, and changes nothing.
pub fn preview(options: &Options, cx: &Context) -> Result<Report> {
    let shift = CycleState::new(History::open(cx.settings)?, options, cx)?;
    ModelSetup::ready_to_code(options.flags.clone(), cx)?;
    let agenda = DueTasks::read(&shift, cx)?;
    agenda.due.iter().filter_map(Task::problem).for_each(|it| cx.events.warn(&format!("{it}; {}", it.hint)));
    check_coverage::remarks(&agenda.due, cx).iter().for_each(|remark| cx.events.warn(remark));
    let plan = agenda.plan(&shift, cx)?.0.tasks;
    Ok(Report { cycle: shift.cycle.0, plan, parked: agenda.parked, ..Report::default() })
}

/// The caller holds the lock that lets one run at a time.
pub fn run(options: &Options, cx: &Context) -> Result<Report> {
    let cx = &cx.with_prompt(&NonInteractive);
    let shift = &CycleState::new(History::create(cx.settings)?, options, cx)?;
    let time_limit = options.time_limit.map_or_else(|| cx.settings.get(&RUN_TIME_LIMIT), Ok)?;
    let (mut phases, mut report) = (Phases::new(shift, cx), Report { cycle: shift.cycle.0, ..Report::default() });
    phases.run(Phase::Housekeeping, CHORE_LIMIT, |cx| housekeeping::tidy(shift, cx));
    report.tasks = phases.run(Phase::Wake, CHORE_LIMIT, |cx| housekeeping::wake(shift, cx)).unwrap_or_default();
    let agenda = phases.run(Phase::Assess, CHORE_LIMIT, |cx| DueTasks::assess(shift, cx)).unwrap_or_default();
    let plan = phases.run(Phase::Plan, CHORE_LIMIT, |cx| agenda.plan(shift, cx));
    let due = if plan.is_some() { agenda.due.as_slice() } else { &[] };
    let Plan { ladder, tasks } = plan.unwrap_or_default();
    phases.run(Phase::Act, time_limit, |inner| act::all(due, ladder, shift, &mut report.tasks, inner, cx.cancel));
    (report.plan, report.parked) = (tasks, agenda.parked);
    let is_written = phases.run(Phase::Write, CHORE_LIMIT, |cx| publish::write(&shift.history, cx)).is_some();
    let (figures, problem) = (phases.timed().to_vec(), phases.problem());
    phases.run(Phase::Flush, CHORE_LIMIT, |cx| {
        let spent = SpendLog::existing(cx.settings)?.map(|book| book.spent_by_run(shift.purse.run()));
        report.cost_usd = spent.transpose()?.unwrap_or_default();
        flush(shift, &figures, problem, &report, cx)
    });
    let published = phases.run(Phase::Commit, CHORE_LIMIT, |cx| publish::commit(&shift.history, is_written, cx));
    for result in published.into_iter().flatten() {
        let same = report.tasks.iter_mut().find(|it| (&it.id, it.cycle) == (&result.id, result.cycle));
        same.into_iter().for_each(|it| it.proposal.clone_from(&result.proposal));
    }
    shift.history.leave(shift.cycle)?;
    (report.phases, report.failure) = phases.end();
    Ok(report)
}

fn flush(
    shift: &CycleState,
    phases: &[Timed],
    problem: Option<String>,
    report: &Report,
    cx: &Context,
) -> Result<((), String)> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Figures<'a> {
        phases: &'a [Timed],
        outcomes: Vec<Outcome>,
        cost_usd: Usd,
    }
    let outcomes = report.tasks.iter().map(|task| task.outcome).collect();
    shift.history.keep_figures(shift.cycle, &Figures { phases, outcomes, cost_usd: report.cost_usd })?;
    let every_seconds = shift.options.every.map(|every| every.as_secs().clamp(1, u32::MAX.into()) as u32);
    let heartbeat = Heartbeat { cycle: shift.cycle.0, time: Time::now()?, every_seconds, problem };
    heartbeat.write(&tally(&report.tasks), report.cost_usd, cx.settings)?;
    Ok(((), format!("the heartbeat, and a cost of {}", report.cost_usd)))
}

/// Such as "2 proposed, 1 parked".
pub fn tally(results: &[TaskResult]) -> String {
    let all = [Outcome::Proposed, Outcome::Noted, Outcome::Parked, Outcome::Blocked, Outcome::Capped];
    let counts = all.map(|outcome| (results.iter().filter(|result| result.outcome == outcome).count(), outcome));
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, outcome)| format!("{count} {outcome}"));
    Some(Vec::from_iter(counts).join(", ")).filter(|tally| !tally.is_empty()).unwrap_or("nothing done".to_owned())
}
