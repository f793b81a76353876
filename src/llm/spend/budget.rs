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

use super::{CapKind, Caps, SpendLog, Usd, caps::how_to_raise};
use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, clock::Time, random},
};

/// How long a reservation may wait for other sessions' calls to settle.
const RESERVE_TIMEOUT: Duration = Duration::from_secs(600);
const RESERVE_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The source of the calls that answer peers, which have a cap of their own.
pub const PEER_SOURCE: &str = "peer";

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
    /// The kind of work, unless the call is for a task: `chat`, `code`, `index` or `peer`.
    pub source: &'static str,
    pub shared_budget: SharedBudget,
}

/// The token counts that the log records for a call.
pub struct TokenCounts {
    pub input: u64,
    /// The part of the input that was read from a cache.
    pub cached: u64,
    pub output: u64,
}

/// The worst-case cost of a call at the lowest and the highest output limit that it could be sent with.
#[derive(Clone, Copy, Default)]
pub struct CostRange {
    pub least: Usd,
    pub most: Usd,
}

impl CostRange {
    /// Returns how far `amount` reaches from the least cost towards the most, from 0 to 1.
    pub fn fraction_covered_by(self, amount: Usd) -> f64 {
        if amount >= self.most {
            return 1.0;
        }
        amount.saturating_sub(self.least).dollars() / self.most.saturating_sub(self.least).dollars()
    }
}

/// A call's reserved cost. Dropping a reservation without settling it leaves the call charged at its worst case.
pub struct Reservation {
    row_id: i64,
    worst_case: Usd,
    /// A shared lock that shows other sessions that a call is in progress.
    _in_flight_lock: File,
}

impl Reservation {
    pub fn amount(&self) -> Usd {
        self.worst_case
    }
}

/// The outcome of one attempt to reserve a call's cost.
enum Admission {
    Reserved {
        reservation: Reservation,
        limited_by: Option<CapKind>,
    },
    /// More will fit once other sessions' calls have settled.
    Wait,
    Refused {
        limit: CapKind,
        error: Error,
    },
}

/// One session's spending within one run. Every model call must be reserved here first.
pub struct Budget {
    log: SpendLog,
    caps: Caps,
    /// The run's cap before the user raised it.
    initial_run_cap: Option<Usd>,
    attribution: CostAttribution,
    spent: Usd,
    /// The cost range of the most recent call.
    last_cost: CostRange,
    /// The cap that refused the most recent call or lowered its output limit, if any did.
    cap_reached: Option<CapKind>,
}

impl Budget {
    pub fn new(log: SpendLog, caps: Caps, attribution: CostAttribution) -> Self {
        Self {
            log,
            caps,
            initial_run_cap: caps.run,
            attribution,
            spent: Usd::default(),
            last_cost: CostRange::default(),
            cap_reached: None,
        }
    }

    /// Returns the cost of the calls made through this value, counting unsettled ones at their worst case.
    pub fn spent(&self) -> Usd {
        self.spent
    }

    /// Returns the cap that refused the most recent call or lowered its output limit, if any did.
    pub fn cap_reached(&self) -> Option<CapKind> {
        self.cap_reached
    }

    /// Returns the cost of the whole run, including its subagents.
    pub fn spent_by_run(&self) -> Result<Usd> {
        self.log.spent_by_run(&self.attribution.shared_budget.run_id)
    }

    /// Returns the handle to give to subagents. It holds back enough for this session to make one more call, a quarter
    /// more expensive than its last.
    pub fn share_with_subagents(&self) -> SharedBudget {
        let mut shared = self.attribution.shared_budget.clone();
        // Where a cap is already tight, holding back a full reply's cost would leave the subagents nothing.
        let next_call = if self.cap_reached.is_some() { self.last_cost.least } else { self.last_cost.most };
        shared.parent_allowance = shared.parent_allowance + next_call + Usd(next_call.0 / 4);
        shared
    }

    /// Returns an id that stays the same for a whole conversation, which providers use to find its cached prompt.
    pub fn conversation_id(&self) -> &str {
        self.attribution.session.as_deref().unwrap_or(&self.attribution.shared_budget.run_id)
    }

    /// Returns the run's cap, and the amount by which it should rise for the run to go on: as much again, or more if
    /// the next call needs it. Returns `None` if the cap is off, or is 0 and so forbids all spending.
    pub fn run_cap_and_increase(&self) -> Option<(Usd, Usd)> {
        let cap = self.caps.run.filter(|cap| *cap > Usd(0))?;
        Some((cap, self.initial_run_cap?.max(self.last_cost.most)))
    }

    pub fn set_run_cap(&mut self, cap: Usd) {
        self.caps.run = Some(cap);
    }

    /// Reserves a call's worst-case cost, or fails if that would exceed a cap.
    pub fn reserve(&mut self, backend: &str, model: &str, worst_case: Usd, cancel: &Cancel) -> Result<Reservation> {
        self.reserve_up_to(backend, model, CostRange { least: worst_case, most: worst_case }, cancel)
    }

    /// Reserves as much of `cost` as the caps have room for, or fails if they have no room for the least.
    ///
    /// If only the unsettled calls of the run's other sessions are in the way, this waits for them to settle, because
    /// they usually cost much less than they reserved.
    pub fn reserve_up_to(
        &mut self,
        backend: &str,
        model: &str,
        cost: CostRange,
        cancel: &Cancel,
    ) -> Result<Reservation> {
        self.last_cost = cost;
        let started = Instant::now();
        loop {
            let may_wait = started.elapsed() < RESERVE_TIMEOUT;
            match self.try_reserve(backend, model, cost, may_wait)? {
                Admission::Reserved { reservation, limited_by } => {
                    self.spent = self.spent + reservation.worst_case;
                    self.cap_reached = limited_by;
                    return Ok(reservation);
                }
                Admission::Wait => cancel.sleep(RESERVE_POLL_INTERVAL)?,
                Admission::Refused { limit, error } => {
                    self.cap_reached = Some(limit);
                    return Err(error);
                }
            }
        }
    }

    /// Returns the error for a reply that was cut short because a cap had room for only `max_tokens`.
    pub fn short_reply_error(&self, max_tokens: u64) -> Error {
        let message = format!("the reply was cut short at {max_tokens} tokens, which is all that the cap had room for");
        let hint = how_to_raise(self.cap_reached.unwrap_or(CapKind::Run), self.is_chat());
        Error::new(Code::SpendingCap, message, hint)
    }

    fn is_chat(&self) -> bool {
        self.attribution.session.is_some() && self.attribution.shared_budget.task.is_none()
    }

    /// Checks the caps and, if the call fits, records its worst case. Both happen in one write transaction.
    fn try_reserve(&self, backend: &str, model: &str, cost: CostRange, may_wait: bool) -> Result<Admission> {
        let CostAttribution { session, project, source, shared_budget: shared } = &self.attribution;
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

        let is_chat = self.is_chat();
        let run_scope = if is_chat {
            "in this turn"
        } else if task.is_some() {
            "in this cycle"
        } else {
            "in this run"
        };
        let task_cap = if task.is_some() { self.caps.task } else { None };
        let peer_cap = self.caps.peer.filter(|_| *source == PEER_SOURCE);
        let spent_on_peers = peer_cap.map(|_| spent_where("at > ?1 AND source = ?2", params![now - 24 * 3600, source]));
        // The task cap is checked first, because a call that it refuses would not fit in a later cycle either. The run
        // cap is last, because raising it is of no use while another cap refuses too.
        let checks = [
            (CapKind::Task, task_cap, spent_where("task = ?1", params![task])?, "on this task"),
            (CapKind::Peer, peer_cap, spent_on_peers.transpose()?.unwrap_or_default(), "on peers in the last day"),
            (CapKind::Hour, self.caps.hour, spent_where("at > ?1", params![now - 3600])?, "in the last hour"),
            (CapKind::Run, self.caps.run, spent_where("run = ?1", params![run_id])?, run_scope),
        ];
        let mut worst_case = cost.most;
        let mut limited_by = None;
        for (limit, cap, spent, scope) in checks {
            let Some(cap) = cap else { continue };
            // This stops at zero, so a free call is allowed even when a cap is used up.
            let room = cap.saturating_sub(spent + *parent_allowance);
            if room >= worst_case {
                continue;
            }

            let reserved_by_others =
                spent_where("run = ?1 AND NOT is_settled AND session IS NOT ?2", params![run_id, session])?;
            let later_room = (cap + reserved_by_others).saturating_sub(spent + *parent_allowance);
            let may_grow = later_room > room && later_room >= cost.least;
            if may_wait && may_grow && in_flight_lock.try_lock().is_err() {
                return Ok(Admission::Wait);
            }
            if room < cost.least {
                let mut message =
                    format!("the next call could cost {}, and {spent} of {cap} is spent {scope}", cost.least);
                if *parent_allowance > Usd(0) {
                    message += &format!(", with {parent_allowance} kept for the parent");
                }
                let error = Error::new(Code::SpendingCap, message, how_to_raise(limit, is_chat));
                return Ok(Admission::Refused { limit, error });
            }
            worst_case = room;
            limited_by = Some(limit);
        }

        in_flight_lock.lock_shared().map_err(|cause| Error::io("lock", &lock_path, &cause))?;
        let insert = "INSERT INTO calls (at, backend, model, session, project, task, run, nano_usd, source)
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
        transaction
            .execute(insert, params![now, backend, model, session, project, task, run_id, worst_case.0, source])
            .map_err(to_error)?;
        let row_id = transaction.last_insert_rowid();
        transaction.commit().map_err(to_error)?;
        let reservation = Reservation { row_id, worst_case, _in_flight_lock: in_flight_lock };
        Ok(Admission::Reserved { reservation, limited_by })
    }

    /// Replaces the reserved worst case with the call's real cost and token counts.
    pub fn settle(&mut self, reservation: Reservation, cost: Usd, tokens: TokenCounts) -> Result<()> {
        let [input, output, cached] =
            [tokens.input, tokens.output, tokens.cached].map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let update =
            "UPDATE calls SET nano_usd = ?2, input_tokens = ?3, output_tokens = ?4, cached_tokens = ?5, is_settled = 1
                      WHERE id = ?1";
        self.replace_reservation(&reservation, cost, update, params![reservation.row_id, cost.0, input, output, cached])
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn task_cap_covers_all_attempts_at_one_task_and_no_other_task() {
        let folder = tempfile::tempdir().unwrap();
        let attempt = |task: Option<&str>| {
            let caps = Caps { run: None, hour: None, peer: None, task: Some(Usd::from_dollars(5.0)) };
            let shared = SharedBudget { task: task.map(str::to_owned), ..SharedBudget::new().unwrap() };
            let attribution = CostAttribution { session: None, project: None, source: "chat", shared_budget: shared };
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
