//! Runs the assess and plan phases, which decide the tasks of a cycle, their order, and each one's tier and budget.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{state::CycleState, verify};
use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::Context,
    config::{CODE_MAX_ITERATIONS, ROUTER, Settings},
    error::{Error, Result},
    llm::{
        Tier,
        spend::{Caps, Usd},
    },
    project::Registry,
    sys::{
        clock::Time,
        words::{abbreviated_list, count},
    },
    unattended::{
        imports,
        tasks::{History, Task, TaskList, attempt::State, escalation::EscalationPolicy, result::Outcome},
        trust::{Level, Trust},
    },
};

/// The open tasks, divided into those to work on and those to skip.
#[derive(Default)]
pub struct DueTasks {
    /// The tasks to work on. Those with the fewest attempts come first, so that one hard task cannot use up every
    /// cycle.
    pub due: Vec<Task>,
    /// The ids of the tasks that are skipped because they are parked.
    pub parked: Vec<String>,
    /// The ids of the tasks that their level of trust holds back: all at T0, and all but one at T1.
    pub held: Vec<String>,
    /// The error to report if T0 keeps the cycle from any work.
    pub lock: Option<Error>,
}

/// The output of the plan phase.
#[derive(Default)]
pub struct Plan {
    /// The policy for planning attempts, or `None` if no task needs a model.
    pub policy: Option<EscalationPolicy>,
    pub tasks: Vec<PlannedTask>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Planned")]
pub struct PlannedTask {
    pub id: String,
    pub text: String,
    pub tier: Tier,
    /// The reason for the tier.
    pub why: String,
    pub max_rounds: usize,
    /// The most that the task may spend under its own cap and the cycle's cap. Null if both are off.
    pub budget_usd: Option<Usd>,
}

/// Builds the escalation policy from the flags, the settings and recent failures.
pub fn escalation_policy(flags: &ModelFlags, history: &History, settings: &Settings) -> Result<EscalationPolicy> {
    let rounds = match flags.max_rounds {
        Some(rounds) => rounds,
        None => settings.get(&CODE_MAX_ITERATIONS)?,
    };
    Ok(EscalationPolicy::new(flags.tier, settings.get(&ROUTER)?, rounds, history.past_failures()?))
}

/// Returns the open tasks, after showing the list's warnings to the user.
fn open_tasks(task_list: &TaskList, cx: &Context) -> Vec<Task> {
    for warning in task_list.warnings() {
        cx.events.warn(warning);
    }
    task_list.open_tasks().cloned().collect()
}

impl DueTasks {
    /// Runs the assess phase. It reads the open tasks, writes their ids into the list, and records when each was first
    /// seen.
    pub fn assess(cycle: &CycleState, cx: &Context) -> Result<(Self, String)> {
        let now = Time::now()?;
        if cycle.options.only_task.is_none() {
            imports::queue_trusted_findings(&cycle.history, cx)?;
        }
        let open = TaskList::edit(cx.settings, cx.cancel, |task_list| Ok(open_tasks(task_list, cx)))?;
        cycle.history.record_first_seen(&open, now)?;
        let tasks = Self::from_open_tasks(open, cycle, cx)?;
        let detail = format!("{} due, {} parked", count(tasks.due.len(), "task"), tasks.parked.len());
        Ok((tasks, detail))
    }

    /// Finds the same tasks as `assess`, but changes nothing.
    pub fn read(cycle: &CycleState, cx: &Context) -> Result<Self> {
        Self::from_open_tasks(open_tasks(&TaskList::read(cx.settings)?, cx), cycle, cx)
    }

    fn from_open_tasks(open: Vec<Task>, cycle: &CycleState, cx: &Context) -> Result<Self> {
        let only_task = cycle.options.only_task.as_ref();
        let mut due = Vec::new();
        let mut parked = Vec::new();
        for task in open.into_iter().filter(|task| only_task.is_none_or(|id| *id == task.id)) {
            let attempt_history = cycle.history.attempt_history(&task.id)?;
            // A parked task that the user asked for stays due, so that the act phase reports why it is parked.
            if attempt_history.state() == State::Parked && only_task.is_none() {
                parked.push(task.id);
            } else {
                due.push((attempt_history.attempts.len(), task));
            }
        }
        due.sort_by_key(|(attempts, _)| *attempts);
        let mut tasks = Self { parked, ..Self::default() };
        tasks.admit(due.into_iter().map(|(_, task)| task), &cycle.history, cx)?;
        Ok(tasks)
    }

    /// Makes those tasks due that their level of trust allows, and holds back the others.
    fn admit(&mut self, tasks: impl Iterator<Item = Task>, history: &History, cx: &Context) -> Result<()> {
        let (trust, registry) = (Trust::read(cx.settings), Registry::read(cx.settings));
        let mut supervised_scopes = HashSet::new();
        for task in tasks {
            let (level, scope) = trust.of_task(&task.draft, &registry, cx);
            let was_blocked = history.last_result(&task.id)?.is_some_and(|result| result.outcome == Outcome::Blocked);
            match level {
                Level::T0 => {
                    self.lock.get_or_insert_with(|| trust.lock_error(scope.as_deref()));
                    self.held.push(task.id);
                }
                // A task that cannot be worked on must not use up the one place.
                Level::T1 if task.problem().is_none() && !was_blocked && !supervised_scopes.insert(scope) => {
                    self.held.push(task.id)
                }
                _ => self.due.push(task),
            }
        }
        if self.due.is_empty() && trust.level(None) == Level::T0 {
            self.lock.get_or_insert_with(|| trust.lock_error(None));
        }
        Ok(())
    }

    /// Runs the plan phase. Fails if a task needs a model or a sandbox and there is none.
    pub fn plan(&self, cycle: &CycleState, cx: &Context) -> Result<(Plan, String)> {
        let flags = &cycle.options.flags;
        let runnable: Vec<&Task> = self.due.iter().filter(|task| task.problem().is_none()).collect();
        if runnable.is_empty() {
            return Ok((Plan::default(), "no task for a model".to_owned()));
        }
        ModelSetup::resolve_for_coding(flags.clone(), cx)?;
        if runnable.iter().any(|task| !task.draft.research) {
            verify::require_sandbox(cx)?;
        }

        let policy = escalation_policy(flags, &cycle.history, cx.settings)?;
        let caps = Caps::from_settings(cx.settings)?.with_max_cost(flags.max_cost);
        let mut tasks = Vec::new();
        for task in runnable {
            let attempt_history = cycle.history.attempt_history(&task.id)?;
            let next_attempt = policy.plan_attempt(task, &attempt_history);
            let task_budget = caps.task.map(|cap| cap.saturating_sub(attempt_history.cost()));
            tasks.push(PlannedTask {
                id: task.id.clone(),
                text: task.draft.text.clone(),
                tier: next_attempt.tier,
                why: next_attempt.why,
                max_rounds: next_attempt.rounds,
                budget_usd: [task_budget, caps.run].into_iter().flatten().min(),
            });
        }

        let summaries: Vec<String> = tasks.iter().map(|task| format!("{} at {}", task.id, task.tier)).collect();
        Ok((Plan { policy: Some(policy), tasks }, abbreviated_list(&summaries)))
    }
}
