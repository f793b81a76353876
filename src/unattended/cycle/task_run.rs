//! Makes attempts at one task until it is done, parked, blocked or capped, and stores the result.

use std::{path::Path, time::Instant};

use super::{
    author::{AttemptError, Author, Guidance},
    clones::TaskClones,
    disk_full, proposal, research, retry_backend,
    state::CycleState,
    witness_choice,
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    exchange::handoff::{Board, Status},
    llm::spend::{SpendLog, Usd},
    project::Registry,
    search::notes::Wiki,
    sys::{
        cancel::Cancel,
        clock::{self, Time},
        paths, words,
    },
    unattended::{
        ontology::Offer,
        tasks::{
            AttemptId, Task, TaskDraft, TaskList,
            attempt::{Attempt, AttemptHistory, Failure, State},
            conduct::Conduct,
            decision::DecisionState,
            escalation::{EscalationPolicy, PastFailure},
            mutation::Change,
            result::{AUTHOR, Delivery, Outcome, TaskOutput, TaskResult},
            split,
        },
        trust::Level,
    },
};

/// The most characters of an error message that are stored with a failed attempt.
const MAX_DETAIL_CHARS: usize = 4000;

/// One cycle's work on one task.
pub struct TaskRun<'a> {
    task: Task,
    result: TaskResult,
    /// The level of trust that holds for the task.
    level: Level,
    /// Whether a failed attempt has been added to the history.
    has_recorded_failure: bool,
    task_list: &'a mut TaskList,
    /// The registry, or the error from reading it. Research does not need it, and so runs even if it is damaged.
    registry: &'a Result<Registry>,
    cycle: &'a CycleState<'a>,
    cx: &'a Context<'a>,
    /// A token that only a signal cancels. The one in `cx` is also cancelled at the cycle's time limit.
    signal: &'a Cancel,
}

impl<'a> TaskRun<'a> {
    pub fn new(
        task: Task,
        level: Level,
        task_list: &'a mut TaskList,
        registry: &'a Result<Registry>,
        cycle: &'a CycleState<'a>,
        cx: &'a Context<'a>,
        signal: &'a Cancel,
    ) -> Result<Self> {
        let result = TaskResult {
            id: task.id.clone(),
            draft: task.draft.clone(),
            outcome: Outcome::Noted,
            attempts: Vec::new(),
            cost_usd: Usd::default(),
            entry: None,
            proposal: None,
            repository: None,
            base_commit: None,
            note: None,
            reason: None,
            denied: Vec::new(),
            warnings: Vec::new(),
            clone: None,
            cycle: cycle.id.0,
            ended_at: Time::now()?,
            verification: Default::default(),
            denied_hosts: Vec::new(),
            questions: Vec::new(),
            delivery: None,
            decision: None,
        };
        Ok(Self { task, result, level, has_recorded_failure: false, task_list, registry, cycle, cx, signal })
    }

    pub fn into_result(self) -> TaskResult {
        self.result
    }

    /// Clones the task's project if it has one, and makes attempts until the task has an outcome.
    pub fn run(&mut self, policy: &mut EscalationPolicy, guidance: &Guidance) -> Result<()> {
        let attempt_history = self.cycle.history.attempt_history(&self.task.id)?;
        if attempt_history.state() == State::Parked {
            return self.give_up(Outcome::Parked, parked_error(&self.task, &attempt_history));
        }
        self.cycle.history.enter_task(self.cycle.id, &self.task.id)?;
        let draft = &self.task.draft;
        self.cx.events.inform(&format!("{} ({}): {}", self.task.id, draft.target(), draft.title()));

        let mut clones = match self.open_clones() {
            Ok(clones) => clones,
            Err(error) => return self.give_up_on_error(error),
        };
        if let Some(clones) = &clones {
            self.result.base_commit = Some(clones.base_commit.clone());
            self.result.repository = Some(paths::to_text(&clones.original));
        }
        if self.tick_if_already_done()? {
            return Ok(());
        }

        let has_work = match &mut clones {
            Some(clones) => clones.prepare(&self.task, self.cx),
            None => Ok(true),
        };
        match has_work {
            Ok(true) => self.attempt_until_decided(policy, guidance, clones),
            Ok(false) => self.finish_without_work(),
            Err(error) => {
                // The disk may be full, so the clones are deleted before the result is stored.
                drop(clones);
                self.give_up_on_error(error)
            }
        }
    }

    /// Clones the task's project. Returns `None` for a research task.
    fn open_clones(&self) -> Result<Option<TaskClones>> {
        if self.task.draft.research {
            return Ok(None);
        }
        let registry = self.registry.as_ref().map_err(Error::clone)?;
        TaskClones::open(&self.task.id, self.task.draft.project.as_deref().unwrap_or_default(), registry, self.cx)
            .map(Some)
    }

    /// Retries after each failure of the model's work, until an attempt succeeds or something else ends the task.
    fn attempt_until_decided(
        &mut self,
        policy: &mut EscalationPolicy,
        guidance: &Guidance,
        clones: Option<TaskClones>,
    ) -> Result<()> {
        while let Some(AttemptError { failure, error }) = self.attempt(policy, guidance, clones.as_ref())? {
            let attempt_history = self.cycle.history.attempt_history(&self.task.id)?;
            if attempt_history.state() == State::Parked {
                self.result.clone = clones.and_then(TaskClones::keep_last_attempt);
                self.suggest_split()?;
                return self.give_up(Outcome::Parked, parked_error(&self.task, &attempt_history));
            }
            if failure == Failure::Cap {
                return self.give_up(Outcome::Capped, error);
            }
            if !failure.is_model_failure() {
                return self.give_up_on_error(error);
            }

            let is_unchanged = self.reload_task()?.is_some_and(|listed| listed.draft == self.task.draft);
            if !is_unchanged {
                let message = "it was changed, ticked or removed during an attempt that failed";
                let reason = Error::new(Code::TaskFailed, message, "the next cycle reads the list anew");
                return self.give_up(Outcome::Blocked, reason);
            }
        }
        Ok(())
    }

    /// Returns the task as the list has it at this moment, or `None` if it has been ticked or removed.
    fn reload_task(&mut self) -> Result<Option<Task>> {
        self.task_list.refresh(self.cx.settings)?;
        Ok(self.task_list.get(&self.task.id).filter(|task| !task.is_done).cloned())
    }

    /// Makes one attempt, and returns the reason that it failed. If it succeeded, stores the result and returns `None`.
    fn attempt(
        &mut self,
        policy: &mut EscalationPolicy,
        guidance: &Guidance,
        clones: Option<&TaskClones>,
    ) -> Result<Option<AttemptError>> {
        let history = &self.cycle.history;
        let task = &self.task;
        let cx = self.cx;
        let attempt_history = history.attempt_history(&task.id)?;
        let plan = policy.plan_attempt(task, &attempt_history);
        let mut flags = self.cycle.options.flags.clone();
        flags.tier = Some(plan.tier);
        flags.max_rounds = Some(plan.rounds);
        retry_backend::choose(&mut flags, plan.tier, &attempt_history, cx)?;

        // The witnesses are chosen first, so that nothing is spent on a patch that nobody could review.
        let at_least = usize::from(self.level == Level::T1);
        let needs_witnesses = clones.is_some() || at_least > 0;
        let witnesses = if needs_witnesses { witness_choice::choose(&flags, at_least, cx) } else { Ok(Vec::new()) };
        let project = clones.map(|clones| clones.original.as_path());
        let (witnesses, offer) =
            match witnesses.and_then(|chosen| Ok((chosen, Offer::new(task, project, history, cx)?))) {
                Ok(prepared) => prepared,
                Err(error) => return Ok(Some(error.into())),
            };

        cx.events.inform(&format!("{}: attempt at {} ({}), with {} rounds", task.id, plan.tier, plan.why, plan.rounds));
        let attempt = Attempt::starting(plan.tier, plan.rounds, Time::now()?);
        let started = Instant::now();
        let attempt_id = history.begin_attempt(&task.id, &attempt)?;
        let budget = self.cycle.budget.for_task(&attempt_history.account);
        let conduct =
            Conduct { task: task.id.clone(), repository: self.result.repository.clone(), ..Conduct::default() };
        let feedback = history.feedback(&task.id)?;
        let mut author = Author {
            task,
            attempt_history: &attempt_history,
            flags,
            budget,
            attempt,
            result: &mut self.result,
            guidance,
            feedback,
            conduct,
            offer,
        };
        let outcome = match clones {
            Some(clones) => proposal::attempt(&mut author, &witnesses, clones, cx),
            None => research::attempt(&mut author, &witnesses, cx),
        };
        let Author { mut attempt, mut conduct, offer, .. } = author;
        attempt.duration_ms = Some(clock::millis(started.elapsed()));
        let outcome = outcome.map_err(|error| disk_full::reclassify(error, attempt.session.as_deref(), cx));

        // Recording this attempt needs some of the disk space that the clones have used up.
        if let Some(clones) = clones
            && let Err(failed) = &outcome
            && failed.error.code == Code::NoRoom
        {
            clones.remove();
        }

        let spent_on_task = SpendLog::open(cx.settings)?.spent_on_task(&attempt_history.account)?;
        attempt.cost_usd = spent_on_task.saturating_sub(attempt_history.cost());

        // An attempt that circumstances cut short says nothing about the model, unless it had a patch by then.
        let failure = outcome.as_ref().err().map(|failed| failed.failure);
        let is_models_own = failure.is_none_or(Failure::is_model_failure);
        if !attempt.rounds.is_empty() && (is_models_own || !conduct.diff_hash.is_empty()) {
            conduct.end(outcome.as_ref().err().map(|failed| (failed.failure, &*failed.error.message)));
            history.save_conduct(self.cycle.id, &conduct)?;
        }
        if is_models_own || failure == Some(Failure::TaskCap) {
            offer.record(&attempt, failure.is_none(), &attempt_history, self.cycle.id.0)?;
        }

        if let Err(failed) = &outcome {
            self.record_failure(attempt_id, &mut attempt, failed, &attempt_history)?;
            if failed.failure.is_model_failure() {
                let text = self.task.draft.text.clone();
                policy.add_failure(PastFailure { task_id: self.task.id.clone(), text, tier: attempt.tier });
            }
        }
        self.result.cost_usd = self.result.cost_usd + attempt.cost_usd;
        self.result.attempts.push(attempt);

        match outcome {
            Ok(output) => {
                self.record_success(attempt_id, &output)?;
                Ok(None)
            }
            Err(failed) => Ok(Some(failed)),
        }
    }

    /// Fills in why `attempt` failed, and ends it in the history. `earlier` holds the attempts that came before it.
    fn record_failure(
        &mut self,
        id: AttemptId,
        attempt: &mut Attempt,
        failed: &AttemptError,
        earlier: &AttemptHistory,
    ) -> Result<()> {
        let AttemptError { failure, error } = failed;
        let is_interrupted = error.code == Code::Interrupted;
        let reached_time_limit = is_interrupted && !self.signal.is_requested();
        let recorded_failure = if reached_time_limit { Failure::TimeLimit } else { *failure };
        attempt.failure = Some(recorded_failure);
        attempt.detail = (!is_interrupted).then(|| words::ellipsize(&error.message, MAX_DETAIL_CHARS));
        let detail = attempt.detail.as_ref().map(|detail| format!(": {}", words::first_line(detail, 200)));
        self.cx.events.inform(&format!("{}: {recorded_failure}{}", self.task.id, detail.unwrap_or_default()));

        // A repeat that cost nothing is dropped. Otherwise a night at a cap or in an outage would fill the history
        // with attempts in which no work was done.
        let is_repeat = earlier.attempts.last().is_some_and(|last| last.failure == attempt.failure);
        if is_repeat && !failure.is_model_failure() && attempt.cost_usd == Usd::default() {
            return self.cycle.history.delete_attempt(id);
        }
        self.cycle.history.end_attempt(id, attempt, &self.task.draft.text)?;
        self.has_recorded_failure = true;
        Ok(())
    }

    /// Stores the result with its output, which the commit phase later publishes at the path recorded here.
    fn record_success(&mut self, id: AttemptId, output: &TaskOutput) -> Result<()> {
        let settings = self.cx.settings;
        match output {
            TaskOutput::Proposal(proposal) => {
                let file = settings.data_path("outbox")?.join(format!("{}.json", proposal.seal()?.id));
                self.result.outcome = Outcome::Proposed;
                self.result.entry = Some(paths::to_text(&file));
                let may_push = self.level == Level::T5;
                self.result.delivery = (self.level >= Level::T4).then(|| Delivery { may_push, ..Delivery::default() });
            }
            TaskOutput::Note { name, .. } => self.result.note = Some(paths::to_text(&Wiki::new(settings)?.path(name))),
        }

        if let Ok(Some(listed)) = self.reload_task()
            && listed.draft != self.task.draft
        {
            let is_similar = listed.draft.is_similar_to(&self.task.draft);
            let effect = if is_similar { "it is ticked all the same" } else { "it stays open" };
            let warning = format!("the task was reworded meanwhile, and this answers its old words; {effect}");
            self.result.warnings.push(warning);
        }

        self.result.ended_at = Time::now()?;
        self.cycle.history.save_result(&self.result, Some(output), Some(id))
    }

    /// Ticks the task without any work if an earlier cycle already did it, and returns whether that was so.
    ///
    /// An editor that had the list open may have saved it without chime's tick. If the proposal was rejected, however,
    /// the user removed the tick on purpose.
    fn tick_if_already_done(&mut self) -> Result<bool> {
        let Some(last) = self.cycle.history.last_result(&self.task.id)? else { return Ok(false) };
        let is_turned_down = last.decision_state().is_some_and(DecisionState::is_rejection);
        if is_turned_down || !self.is_still_valid(&last) {
            return Ok(false);
        }
        let board = Board::new(self.cx.settings, self.cx.cancel)?;
        if let Some(id) = &last.proposal
            && board.thread(id).is_ok_and(|thread| thread.status == Status::Rejected)
        {
            return Ok(false);
        }

        self.cx.events.inform(&format!("{} was done in cycle {}, so it is only ticked", last.id, last.cycle));
        self.result = TaskResult { attempts: Vec::new(), cost_usd: Usd::default(), ..last };
        TaskList::edit(self.cx.settings, self.cx.cancel, |task_list| {
            task_list.tick(&self.task.id, &self.task.draft);
            Ok(())
        })?;
        Ok(true)
    }

    /// Returns whether `last` is a success for the same text and commit, whose output exists or is yet to be published.
    fn is_still_valid(&self, last: &TaskResult) -> bool {
        let is_same_work = last.draft.text == self.task.draft.text && last.base_commit == self.result.base_commit;
        // Research has no commit to show that it is out of date, so its result counts for one day.
        let is_stale = last.draft.research && self.result.ended_at.days_since(last.ended_at) != 0;
        if !last.outcome.is_success() || !is_same_work || is_stale {
            return false;
        }

        if last.entry.iter().chain(&last.note).all(|file| Path::new(file).exists()) {
            return true;
        }
        let unsettled = self.cycle.history.unsettled_results().unwrap_or_default();
        unsettled.iter().any(|(_, result)| result.id == last.id)
    }

    /// Stores a success for an imported doctor finding that HEAD does not have.
    fn finish_without_work(&mut self) -> Result<()> {
        self.result.warnings.push("HEAD no longer has that finding, so nothing was done".to_owned());
        self.cycle.history.save_result(&self.result, None, None)
    }

    /// Ends the task after an error that the model did not cause. The task is capped if the time limit interrupted it,
    /// and blocked otherwise. After a signal, this stores nothing and returns the interruption.
    fn give_up_on_error(&mut self, error: Error) -> Result<()> {
        self.signal.check()?;
        match error.code {
            Code::Interrupted => self.give_up(Outcome::Capped, time_limit_error()),
            _ => self.give_up(Outcome::Blocked, error),
        }
    }

    /// Ends the task without success. The result is not stored if nothing has changed since the task's last result.
    pub fn give_up(&mut self, outcome: Outcome, reason: Error) -> Result<()> {
        let repeats_last_result = self.cycle.history.last_result(&self.task.id)?.is_some_and(|last| {
            let has_same_reason = last.reason.is_some_and(|last_reason| last_reason.message == reason.message);
            last.outcome == outcome && (outcome != Outcome::Blocked || has_same_reason)
        });
        self.result.ended_at = Time::now()?;
        self.result.outcome = outcome;
        self.result.reason = Some(reason);

        if self.has_recorded_failure || !repeats_last_result {
            self.cycle.history.save_result(&self.result, None, None)?;
        }
        Ok(())
    }

    /// Queues a mutation that splits the parked task, if the rules find parts in it. From T3 on it is approved too.
    fn suggest_split(&self) -> Result<()> {
        let Task { id, draft, .. } = &self.task;
        let Some(split) = split::by_rule(&draft.text).filter(|split| !split.parts.is_empty()) else { return Ok(()) };
        let parts = split.parts.into_iter().map(|text| TaskDraft { text, source: None, ..draft.clone() }).collect();
        let change = Change::Split { of: draft.text.clone(), replaces: Some(id.clone()), parts };
        let reason = Some(format!("{id} is parked, and looks like several tasks"));
        let (history, now) = (&self.cycle.history, Time::now()?);
        if history.objection_to(&change, now)?.is_some() {
            return Ok(());
        }
        let queued = history.propose(change, reason, AUTHOR, now).and_then(|(mutation, _)| {
            (self.level >= Level::T3)
                .then(|| history.approve(mutation, self.cx.settings, self.cx.cancel, now))
                .transpose()
        });
        if let Err(error) = queued {
            self.cx.events.warn(&format!("a split of {id} could not be queued: {error}"));
        }
        Ok(())
    }
}

pub fn time_limit_error() -> Error {
    Error::new(Code::TimeLimit, "the cycle reached its time limit", "the next cycle continues; or raise --time-limit")
}

/// Builds the error that tells the user why a task is parked, and how to clear it.
fn parked_error(task: &Task, attempt_history: &AttemptHistory) -> Error {
    let last = attempt_history.attempts.last();
    let detail = words::first_line(last.and_then(|attempt| attempt.detail.as_deref()).unwrap_or_default(), 300);
    let (code, why) = match last.and_then(|attempt| attempt.failure) {
        Some(Failure::TaskCap) => (Code::SpendingCap, "it reached its cap".to_owned()),
        _ => (Code::TaskFailed, format!("it failed {}", words::count(attempt_history.failures().count(), "time"))),
    };
    let hint = format!(
        "`chime tasks show {0}` has each attempt; fix the cause or reword it, then `chime escalations clear {0}`",
        task.id
    );
    Error::new(code, format!("{why}: {detail}"), hint)
}
