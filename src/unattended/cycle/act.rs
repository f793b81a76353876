//! Works on each task until it is done, parked, blocked or capped.

use super::{
    CycleState,
    author::{AttemptError, Author},
    clones::TaskClones,
    machine, proposal, research, witness,
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    exchange::handoff::{Board, Status},
    llm::spend::{SpendLog, Usd},
    project::Registry,
    search::notes::Wiki,
    sys::{cancel::Cancel, clock::Time, paths, words},
    unattended::tasks::{
        Task, TaskDraft, TaskList,
        attempt::{Attempt, AttemptHistory, Failure, State},
        escalation::{EscalationPolicy, PastFailure},
        mutation::Change,
        result::{AUTHOR, Outcome, TaskOutput, TaskResult},
        split,
    },
};

const DETAIL_CHARS: usize = 4000;

/// `cx` is cancelled at the time limit too, and `outer` only by a signal.
pub fn all(
    due: &[Task],
    mut ladder: Option<EscalationPolicy>,
    shift: &CycleState,
    results: &mut Vec<TaskResult>,
    cx: &Context,
    outer: &Cancel,
) -> Result<((), String)> {
    let before = results.len();
    if due.is_empty() {
        return outer.check().map(|()| ((), super::tally(&[])));
    }
    let mut inbox = TaskList::read(cx.settings)?;
    let registry = Registry::read(cx.settings);
    // After a cap or a refused key, each further task would meet the same, so none is cloned, checked or sent.
    let mut stop: Option<(Outcome, Error)> = None;
    for planned in due {
        outer.check()?;
        if stop.is_none() && cx.cancel.requested() {
            stop = Some((Outcome::Capped, out_of_time()));
        }
        // The person may have changed, ticked or removed it meanwhile.
        inbox.refresh(cx.settings)?;
        let Some(task) = inbox.get(&planned.id).filter(|task| !task.is_done).cloned() else { continue };
        let result = blank(&task, shift)?;
        let mut work =
            TaskRun { result, has_news: false, task, inbox: &mut inbox, registry: &registry, shift, cx, outer };
        match (work.task.problem(), stop.clone(), &mut ladder) {
            (Some(problem), ..) => work.give_up(Outcome::Blocked, problem)?,
            (None, Some((outcome, reason)), _) => work.give_up(outcome, reason)?,
            (None, None, Some(ladder)) => work.climb(ladder)?,
            (None, None, None) => continue,
        }
        let TaskResult { outcome, reason, .. } = &work.result;
        let stops_all = |reason: &Error| *outcome == Outcome::Capped || reason.code == Code::NoCredential;
        stop = stop.or(reason.clone().filter(stops_all).map(|reason| (*outcome, reason)));
        results.push(work.result);
    }
    outer.check().map(|()| ((), super::tally(&results[before..])))
}

fn out_of_time() -> Error {
    Error::new(Code::TimeLimit, "the cycle reached its time limit", "the next goes on; or raise --time-limit")
}

fn blank(task: &Task, shift: &CycleState) -> Result<TaskResult> {
    Ok(TaskResult {
        id: task.id.clone(),
        wish: task.draft.clone(),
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
        cycle: shift.cycle.0,
        ended_at: Time::now()?,
    })
}

struct TaskRun<'a> {
    task: Task,
    result: TaskResult,
    /// An attempt was recorded.
    has_news: bool,
    inbox: &'a mut TaskList,
    /// Only a project's task needs it, so research goes on though it is damaged.
    registry: &'a Result<Registry>,
    shift: &'a CycleState<'a>,
    cx: &'a Context<'a>,
    outer: &'a Cancel,
}

impl TaskRun<'_> {
    fn climb(&mut self, ladder: &mut EscalationPolicy) -> Result<()> {
        let (history, cx) = (&self.shift.history, self.cx);
        let standing = history.standing(&self.task.id)?;
        if standing.state() == State::Parked {
            return self.give_up(Outcome::Parked, why_parked(&self.task, &standing));
        }
        cx.events.inform(&format!("{} ({}): {}", self.task.id, self.task.draft.place(), self.task.draft.title()));
        let open = || TaskClones::open(&self.task, self.registry.as_ref().map_err(Error::clone)?, cx);
        let mut site = match (!self.task.draft.research).then(open).transpose() {
            Ok(site) => site,
            Err(error) => return self.hindered(error),
        };
        self.result.base_commit = site.as_ref().map(|site| site.base_commit.clone());
        self.result.repository = site.as_ref().map(|site| paths::text(&site.original));
        if self.is_done_already()? {
            return Ok(());
        }
        match site.as_mut().map(|site| site.prepare(&self.task, cx)).transpose() {
            Ok(Some(false)) => return self.needs_no_work(),
            Err(error) => {
                drop(site);
                return self.hindered(error);
            }
            Ok(_) => {}
        }
        loop {
            let Some(AttemptError { failure, error }) = self.attempt(ladder, site.as_ref())? else { return Ok(()) };
            let standing = history.standing(&self.task.id)?;
            match failure {
                _ if standing.state() == State::Parked => {
                    self.result.clone = site.and_then(|site| site.keep());
                    self.suggest_split()?;
                    return self.give_up(Outcome::Parked, why_parked(&self.task, &standing));
                }
                _ if failure.is_of_ability() && self.as_listed()?.is_some_and(|it| it.draft == self.task.draft) => {}
                _ if failure.is_of_ability() => {
                    let message = "it was changed, ticked or removed during an attempt that failed";
                    return self.give_up(
                        Outcome::Blocked,
                        Error::new(Code::TaskFailed, message, "the next cycle reads the list anew"),
                    );
                }
                Failure::Cap => return self.give_up(Outcome::Capped, error),
                _ => return self.hindered(error),
            }
        }
    }

    /// `None` once it is no longer open.
    fn as_listed(&mut self) -> Result<Option<Task>> {
        self.inbox.refresh(self.cx.settings)?;
        Ok(self.inbox.get(&self.task.id).filter(|task| !task.is_done).cloned())
    }

    /// `None` if it succeeded, and then its result is stored.
    fn attempt(&mut self, ladder: &mut EscalationPolicy, site: Option<&TaskClones>) -> Result<Option<AttemptError>> {
        let (history, task, cx) = (&self.shift.history, &self.task.clone(), self.cx);
        let standing = history.standing(&task.id)?;
        let rung = ladder.next(task, &standing);
        let mut flags = self.shift.options.flags.clone();
        (flags.tier, flags.max_rounds) = (Some(rung.tier), Some(rung.rounds));
        let witnesses = match site.map(|_| witness::choose(&flags, cx)).transpose() {
            Ok(witnesses) => witnesses.unwrap_or_default(),
            Err(error) => return Ok(Some(error.into())),
        };
        cx.events.inform(&format!("{}: attempt at {} ({}), with {} rounds", task.id, rung.tier, rung.why, rung.rounds));
        let attempt = Attempt {
            tier: rung.tier,
            failure: None,
            detail: None,
            model: None,
            max_rounds: rung.rounds,
            cost_usd: Usd::default(),
            session: None,
            started_at: Time::now()?,
        };
        let (id, purse) = (history.begin(&task.id, &attempt)?, self.shift.purse.for_task(&standing.account));
        let mut author = Author { task, standing: &standing, flags, purse, attempt, result: &mut self.result };
        let made = match site {
            Some(site) => proposal::make(&mut author, &witnesses, site, cx),
            None => research::make(&mut author, cx),
        };
        let made = made.map_err(|setback| machine::unless_disk_is_full(setback, author.attempt.session.as_deref(), cx));
        // The record of this attempt needs some of the room that the clones have used up.
        if let Some(site) = site.filter(|_| made.as_ref().is_err_and(|setback| setback.error.code == Code::NoRoom)) {
            site.remove();
        }
        let mut attempt = author.attempt;
        attempt.cost_usd = SpendLog::open(cx.settings)?.spent_on_task(&standing.account)?.less(standing.cost());
        if let Err(AttemptError { failure, error }) = &made {
            let is_late = error.code == Code::Interrupted && !self.outer.requested();
            attempt.failure = Some(if is_late { Failure::TimeLimit } else { *failure });
            attempt.detail = (error.code != Code::Interrupted).then(|| words::shortened(&error.message, DETAIL_CHARS));
            cx.events.inform(&format!("{}: {failure}: {}", task.id, words::first_line(&error.message, 200)));
            // Else a night at a cap or in an outage would fill the record with attempts that never were.
            let is_repeat = standing.attempts.last().is_some_and(|last| last.failure == attempt.failure);
            if is_repeat && !failure.is_of_ability() && attempt.cost_usd == Usd::default() {
                history.forget(id)?;
            } else {
                history.end(id, &attempt, &task.draft.text)?;
                self.has_news = true;
            }
            if failure.is_of_ability() {
                ladder.learn(PastFailure { task: task.id.clone(), text: task.draft.text.clone(), tier: attempt.tier });
            }
        }
        self.result.cost_usd = self.result.cost_usd + attempt.cost_usd;
        self.result.attempts.push(attempt);
        let Ok(product) = made else { return Ok(made.err()) };
        match &product {
            TaskOutput::Proposal(proposal) => {
                let file = cx.settings.data_path("outbox")?.join(format!("{}.json", proposal.seal()?.id));
                (self.result.outcome, self.result.entry) = (Outcome::Proposed, Some(paths::text(&file)));
            }
            TaskOutput::Note { name, .. } => self.result.note = Some(paths::text(&Wiki::new(cx.settings)?.path(name))),
        }
        if let Some(now) = self.as_listed().ok().flatten().filter(|now| now.draft != task.draft) {
            let so = if now.draft.is_much_like(&task.draft) { "it is ticked all the same" } else { "it stays open" };
            self.result.warnings.push(format!("the task was reworded meanwhile, and this answers its old words; {so}"));
        }
        self.result.ended_at = Time::now()?;
        history.conclude(&self.result, Some(&product), Some(id)).map(|()| None)
    }

    /// An editor that had the list open may have saved it without chime's tick. After a rejection it is meant.
    fn is_done_already(&mut self) -> Result<bool> {
        let is_same = |last: &TaskResult| {
            let is_there = last.entry.iter().chain(&last.note).all(|file| std::path::Path::new(file).exists());
            let is_pending = || self.shift.history.unsettled().is_ok_and(|all| all.iter().any(|it| it.1.id == last.id));
            // Research has no commit to tell that the world has moved on.
            let is_current = !last.wish.research || self.result.ended_at.days_since(last.ended_at) == 0;
            last.outcome.is_success()
                && (&last.wish.text, &last.base_commit) == (&self.task.draft.text, &self.result.base_commit)
                && is_current
                && (is_there || is_pending())
        };
        let Some(last) = self.shift.history.last_result(&self.task.id)?.filter(is_same) else { return Ok(false) };
        let board = Board::new(self.cx.settings, self.cx.cancel)?;
        if last.proposal.as_ref().is_some_and(|id| board.thread(id).is_ok_and(|it| it.status == Status::Rejected)) {
            return Ok(false);
        }
        self.cx.events.inform(&format!("{} was done in cycle {}, so it is only ticked", last.id, last.cycle));
        self.result = TaskResult { attempts: Vec::new(), cost_usd: Usd::default(), ..last };
        let Task { id, draft: wish, .. } = &self.task;
        TaskList::change(self.cx.settings, self.cx.cancel, |inbox| {
            inbox.tick(id, wish);
            Ok(true)
        })
    }

    fn needs_no_work(&mut self) -> Result<()> {
        self.result.warnings.push("HEAD no longer has that finding, so nothing was done".to_owned());
        self.shift.history.conclude(&self.result, None, None)
    }

    fn hindered(&mut self, error: Error) -> Result<()> {
        self.outer.check()?;
        match error.code {
            Code::Interrupted => self.give_up(Outcome::Capped, out_of_time()),
            _ => self.give_up(Outcome::Blocked, error),
        }
    }

    /// One that stands as it did in the last cycle is not recorded again.
    fn give_up(&mut self, outcome: Outcome, reason: Error) -> Result<()> {
        let last = self.shift.history.last_result(&self.task.id)?;
        let is_same = |last: TaskResult| {
            last.outcome == outcome
                && (outcome != Outcome::Blocked || last.reason.is_some_and(|it| it.message == reason.message))
        };
        let is_news = self.has_news || !last.is_some_and(is_same);
        (self.result.outcome, self.result.reason, self.result.ended_at) = (outcome, Some(reason), Time::now()?);
        if is_news { self.shift.history.conclude(&self.result, None, None) } else { Ok(()) }
    }

    fn suggest_split(&self) -> Result<()> {
        let Task { id, draft: wish, .. } = &self.task;
        let Some(split) = split::by_rule(&wish.text).filter(|split| !split.parts.is_empty()) else { return Ok(()) };
        let parts = split.parts.into_iter().map(|text| TaskDraft { text, source: None, ..wish.clone() }).collect();
        let change = Change::Split { of: wish.text.clone(), replaces: Some(id.clone()), parts };
        let reason = Some(format!("{id} is parked, and looks like several tasks"));
        if let Err(error) = self.shift.history.propose(change, reason, AUTHOR, Time::now()?) {
            self.cx.events.warn(&format!("a split of {id} could not be queued: {error}"));
        }
        Ok(())
    }
}

fn why_parked(task: &Task, standing: &AttemptHistory) -> Error {
    let last = standing.attempts.last();
    let detail = words::first_line(last.and_then(|it| it.detail.as_deref()).unwrap_or_default(), 300);
    let (code, why) = match last.and_then(|attempt| attempt.failure) {
        Some(Failure::TaskCap) => (Code::SpendingCap, "it reached its cap".to_owned()),
        _ => (Code::TaskFailed, format!("it failed {}", words::count(standing.failures().count(), "time"))),
    };
    let hint = format!(
        "`chime tasks show {0}` has each attempt; mend the cause or reword it, then `chime escalations clear {0}`",
        task.id
    );
    Error::new(code, format!("{why}: {detail}"), hint)
}
