//! Enforces the spending caps.
//!
//! Before a call is sent, its worst-case cost is reserved in the same transaction that checks the caps, so concurrent
//! processes cannot overspend together. After the call, the reservation is settled at the real cost or cancelled. A
//! reservation that is neither stays charged at the worst case.

use std::{
    fs::File,
    os::unix::fs::OpenOptionsExt,
    time::{Duration, Instant},
};

use rusqlite::{ToSql, Transaction, TransactionBehavior, params};
use serde::{Deserialize, Serialize};

use super::{SpendLog, Usd};
use crate::{
    config::{CAP_HOUR, CAP_RUN, CAP_TASK, Cap, Setting, Settings},
    error::{Code, Error, Result},
    sys::{cancel::Cancel, clock::Time, random},
};

/// How long a reservation may wait for other sessions' calls to settle.
const RESERVE_TIMEOUT: Duration = Duration::from_secs(600);
const RESERVE_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The spending caps. A cap of `None` is switched off.
#[derive(Clone, Copy)]
pub struct Caps {
    pub run: Option<Usd>,
    pub hour: Option<Usd>,
    pub task: Option<Usd>,
}

impl Caps {
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let cap = |setting: &Setting<Option<f64>>| settings.get(setting).map(|cap| cap.map(Usd::from_dollars));
        Ok(Self { run: cap(&CAP_RUN)?, hour: cap(&CAP_HOUR)?, task: cap(&CAP_TASK)? })
    }

    /// Replaces the run cap with the value of `--max-cost`, if that flag was given.
    pub fn with_max_cost(self, max_cost: Option<Cap>) -> Self {
        match max_cost {
            Some(cap) => Self { run: cap.0.map(Usd::from_dollars), ..self },
            None => self,
        }
    }
}

/// A handle on the budget that a turn shares with all its subagents, in whichever process they run.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedBudget {
    /// The id under which the log adds up this run's calls.
    #[serde(rename = "run")]
    run_id: String,
    /// The part of each cap that a subagent may not spend, so that its parents can still afford to read its report.
    #[serde(rename = "keptBack")]
    parent_allowance: Usd,
    /// The task whose cap also applies, if any.
    task: Option<String>,
}

impl SharedBudget {
    /// Starts a new run with a random id.
    pub fn new() -> Result<Self> {
        let run_id = random::token()?[..16].to_owned();
        Ok(Self { run_id, parent_allowance: Usd::default(), task: None })
    }

    /// Drops the parent's allowance, for when no parent needs to pay for reading a subagent's report.
    pub fn without_parent_allowance(self) -> Self {
        Self { parent_allowance: Usd::default(), ..self }
    }

    /// Returns a handle on the same run whose calls also count against the cap of `task`.
    pub fn for_task(&self, task: &str) -> Self {
        Self { task: Some(task.to_owned()), ..self.clone() }
    }

    pub fn run_id(&self) -> &str {
        &self.run_id
    }
}

/// The session, project and run to which calls are charged.
pub struct CostAttribution {
    pub session: Option<String>,
    pub project: Option<String>,
    pub shared_budget: SharedBudget,
}

/// The token counts that the log records for a call.
pub struct TokenCounts {
    pub input: u64,
    pub output: u64,
}

/// A call's reserved cost. Dropping a reservation without settling it leaves the call charged at its worst case.
pub struct Reservation {
    row_id: i64,
    worst_case: Usd,
    /// A shared lock that shows other sessions that a call is in progress.
    _in_flight_lock: File,
}

/// One of the three spending caps.
#[derive(Clone, Copy, PartialEq)]
pub enum CapKind {
    Task,
    Run,
    Hour,
}

/// The outcome of one attempt to reserve a call's cost.
enum Admission {
    Reserved(Reservation),
    Refused { limit: CapKind, error: Error, may_fit_later: bool },
}

/// One session's spending within one run. Every model call must be reserved here first.
pub struct Budget {
    log: SpendLog,
    caps: Caps,
    attribution: CostAttribution,
    spent: Usd,
    /// The worst-case cost of the most recent call.
    last_worst_case: Usd,
    /// The cap that refused a call, if any did.
    pub cap_reached: Option<CapKind>,
}

impl Budget {
    pub fn new(log: SpendLog, caps: Caps, attribution: CostAttribution) -> Self {
        Self { log, caps, attribution, spent: Usd::default(), last_worst_case: Usd::default(), cap_reached: None }
    }

    /// Returns the cost of the calls made through this value, counting unsettled ones at their worst case.
    pub fn spent(&self) -> Usd {
        self.spent
    }

    /// Returns the cost of the whole run, including its subagents.
    pub fn spent_by_run(&self) -> Result<Usd> {
        self.log.spent_by_run(&self.attribution.shared_budget.run_id)
    }

    /// Returns the handle to give to subagents. It holds back enough for this session to make one more call, a quarter
    /// more expensive than its last.
    pub fn share_with_subagents(&self) -> SharedBudget {
        let mut shared = self.attribution.shared_budget.clone();
        let margin = Usd(self.last_worst_case.0 / 4);
        shared.parent_allowance = shared.parent_allowance + self.last_worst_case + margin;
        shared
    }

    /// Reserves a call's worst-case cost, or fails if that would exceed a cap.
    ///
    /// If only the unsettled calls of the run's other sessions are in the way, this waits for them to settle, because
    /// they usually cost much less than they reserved.
    pub fn reserve(&mut self, backend: &str, model: &str, worst_case: Usd, cancel: &Cancel) -> Result<Reservation> {
        let started = Instant::now();
        loop {
            match self.try_reserve(backend, model, worst_case)? {
                Admission::Reserved(reservation) => {
                    self.spent = self.spent + worst_case;
                    self.last_worst_case = worst_case;
                    return Ok(reservation);
                }
                Admission::Refused { may_fit_later: true, .. } if started.elapsed() < RESERVE_TIMEOUT => {
                    cancel.sleep(RESERVE_POLL_INTERVAL)?;
                }
                Admission::Refused { limit, error, .. } => {
                    self.cap_reached = Some(limit);
                    return Err(error);
                }
            }
        }
    }

    /// Checks the caps and, if the call fits, records its worst case. Both happen in one write transaction.
    fn try_reserve(&mut self, backend: &str, model: &str, worst_case: Usd) -> Result<Admission> {
        let CostAttribution { session, project, shared_budget: shared } = &self.attribution;
        let SharedBudget { run_id, parent_allowance, task } = shared;
        let to_error = |cause| self.log.error(&cause);

        let now = Time::now()?.unix_seconds();
        let transaction =
            Transaction::new_unchecked(&self.log.database, TransactionBehavior::Immediate).map_err(to_error)?;
        let spent_where = |condition: &str, values: &[&dyn ToSql]| {
            let query = format!("SELECT coalesce(sum(nano_usd), 0) FROM calls WHERE {condition}");
            transaction.query_row(&query, values, |row| row.get(0)).map(Usd).map_err(to_error)
        };

        // Every call in progress holds a shared lock on this file. If no process holds one, the unsettled calls were
        // killed or abandoned, and waiting for them is pointless.
        let lock_path = self.log.path.with_added_extension("calling");
        let in_flight_lock = File::options()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&lock_path)
            .map_err(|cause| Error::io("open", &lock_path, &cause))?;

        let is_chat = session.is_some() && task.is_none();
        let run_scope = if is_chat {
            "in this turn"
        } else if task.is_some() {
            "in this cycle"
        } else {
            "in this run"
        };
        let task_cap = if task.is_some() { self.caps.task } else { None };
        // The task cap is checked first, because a call that it refuses would not fit in a later cycle either.
        let checks = [
            (CapKind::Task, task_cap, spent_where("task = ?1", params![task])?, "on this task"),
            (CapKind::Run, self.caps.run, spent_where("run = ?1", params![run_id])?, run_scope),
            (CapKind::Hour, self.caps.hour, spent_where("at > ?1", params![now - 3600])?, "in the last hour"),
        ];
        for (limit, cap, spent, scope) in checks {
            let Some(cap) = cap else { continue };
            let needed = spent + worst_case + *parent_allowance;
            // A free call is allowed even when a cap is used up.
            if worst_case > Usd(0) && needed > cap {
                let reserved_by_others =
                    spent_where("run = ?1 AND NOT is_settled AND session IS NOT ?2", params![run_id, session])?;
                let mut message =
                    format!("the next call could cost {worst_case}, and {spent} of {cap} is spent {scope}");
                if *parent_allowance > Usd(0) {
                    message += &format!(", with {parent_allowance} kept for the parent");
                }
                return Ok(Admission::Refused {
                    limit,
                    error: Error::new(Code::SpendingCap, message, how_to_raise(limit, is_chat)),
                    may_fit_later: needed <= cap + reserved_by_others && in_flight_lock.try_lock().is_err(),
                });
            }
        }

        in_flight_lock.lock_shared().map_err(|cause| Error::io("lock", &lock_path, &cause))?;
        let insert = "INSERT INTO calls (at, backend, model, session, project, task, run, nano_usd)
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        transaction
            .execute(insert, params![now, backend, model, session, project, task, run_id, worst_case.0])
            .map_err(to_error)?;
        let row_id = transaction.last_insert_rowid();
        transaction.commit().map_err(to_error)?;
        Ok(Admission::Reserved(Reservation { row_id, worst_case, _in_flight_lock: in_flight_lock }))
    }

    /// Replaces the reserved worst case with the call's real cost and token counts.
    pub fn settle(&mut self, reservation: Reservation, cost: Usd, tokens: TokenCounts) -> Result<()> {
        let input = u32::try_from(tokens.input).unwrap_or(u32::MAX);
        let output = u32::try_from(tokens.output).unwrap_or(u32::MAX);
        let update =
            "UPDATE calls SET nano_usd = ?2, input_tokens = ?3, output_tokens = ?4, is_settled = 1 WHERE id = ?1";
        self.replace_reservation(&reservation, cost, update, params![reservation.row_id, cost.0, input, output])
    }

    /// Removes the reservation of a call that the provider rejected or never received.
    pub fn cancel(&mut self, reservation: Reservation) -> Result<()> {
        self.replace_reservation(&reservation, Usd(0), "DELETE FROM calls WHERE id = ?1", [reservation.row_id])
    }

    /// Runs `sql` to change the reservation's row, and then counts `cost` as spent in place of the worst case.
    fn replace_reservation(
        &mut self,
        reservation: &Reservation,
        cost: Usd,
        sql: &str,
        values: impl rusqlite::Params,
    ) -> Result<()> {
        self.log.database.execute(sql, values).map_err(|cause| self.log.error(&cause))?;
        self.spent = Usd(self.spent.0 - reservation.worst_case.0) + cost;
        Ok(())
    }
}

/// Returns the hint that tells the user how to raise a cap.
fn how_to_raise(limit: CapKind, is_chat: bool) -> String {
    let (setting, flag) = match limit {
        CapKind::Task => (&CAP_TASK, ""),
        CapKind::Run => (&CAP_RUN, "--max-cost, "),
        CapKind::Hour => (&CAP_HOUR, ""),
    };
    let compact_tip = if is_chat { ", and a long chat costs less after /compact" } else { "" };
    format!(
        "raise it with {flag}{} or `chime config set {} USD`; `off` removes the cap{compact_tip}",
        setting.variable, setting.key
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn task_cap_covers_all_attempts_at_one_task_and_no_other_task() {
        let folder = tempfile::tempdir().unwrap();
        let attempt = |task: Option<&str>| {
            let caps = Caps { run: None, hour: None, task: Some(Usd::from_dollars(5.0)) };
            let shared = SharedBudget { task: task.map(str::to_owned), ..SharedBudget::new().unwrap() };
            let attribution = CostAttribution { session: None, project: None, shared_budget: shared };
            let log = SpendLog::open_at(folder.path().join("spend.db")).unwrap();
            let mut budget = Budget::new(log, caps, attribution);
            budget
                .reserve("backend", "model", Usd::from_dollars(3.0), &Cancel::default())
                .map(drop)
                .map_err(|error| error.hint)
        };

        for task in [Some("a"), Some("b"), None, None] {
            assert!(attempt(task).is_ok(), "{task:?}");
        }
        assert!(attempt(Some("a")).unwrap_err().contains("CHIME_CAP_TASK_USD"));
    }
}
