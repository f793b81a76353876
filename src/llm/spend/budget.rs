//! The caps. A call's worst case is written down before it is sent, in the transaction that checks them.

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

const TIMEOUT: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_millis(100);

/// `None` is off.
#[derive(Clone, Copy)]
pub struct Caps {
    pub run: Option<Usd>,
    pub hour: Option<Usd>,
    pub task: Option<Usd>,
}

impl Caps {
    pub fn of(settings: &Settings) -> Result<Self> {
        let cap = |setting: &Setting<Option<f64>>| settings.get(setting).map(|cap| cap.map(Usd::from_dollars));
        Ok(Self { run: cap(&CAP_RUN)?, hour: cap(&CAP_HOUR)?, task: cap(&CAP_TASK)? })
    }

    /// With the value of `--max-cost`.
    pub fn with_run(self, flag: Option<Cap>) -> Self {
        Self { run: flag.map_or(self.run, |cap| cap.0.map(Usd::from_dollars)), ..self }
    }
}

/// What a turn and all its subagents spend from, in whichever process they run.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedBudget {
    run: String,
    /// Of each cap, so that the parents can still hear how their subagents ended.
    kept_back: Usd,
    task: Option<String>,
}

impl SharedBudget {
    pub fn new() -> Result<Self> {
        Ok(Self { run: random::token()?[..16].to_owned(), kept_back: Usd::default(), task: None })
    }

    /// For when the parent is no longer there to hear.
    pub fn keeping_nothing_back(self) -> Self {
        Self { kept_back: Usd::default(), ..self }
    }

    pub fn for_task(&self, task: &str) -> Self {
        Self { task: Some(task.to_owned()), ..self.clone() }
    }

    pub fn run(&self) -> &str {
        &self.run
    }
}

/// What a run's calls are booked to.
pub struct CostAttribution {
    pub session: Option<String>,
    pub project: Option<String>,
    pub purse: SharedBudget,
}

pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

/// Dropping it leaves the call charged at its worst case.
pub struct Reservation {
    row: i64,
    worst: Usd,
    _calling: File,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Task,
    Run,
    Hour,
}

enum Admission {
    Booked(Reservation),
    Refused { limit: Limit, error: Error, may_fit_later: bool },
}

/// The spending of one session in one run.
pub struct Budget {
    book: SpendLog,
    caps: Caps,
    payer: CostAttribution,
    spent: Usd,
    last_worst: Usd,
    /// The cap that refused a call.
    pub reached: Option<Limit>,
}

impl Budget {
    pub fn new(book: SpendLog, caps: Caps, payer: CostAttribution) -> Self {
        Self { book, caps, payer, spent: Usd::default(), last_worst: Usd::default(), reached: None }
    }

    pub fn spent(&self) -> Usd {
        self.spent
    }

    pub fn spent_by_all(&self) -> Result<Usd> {
        self.book.spent_by_run(&self.payer.purse.run)
    }

    /// It keeps back enough for one more call, a little longer than the last.
    pub fn purse_for_subagents(&self) -> SharedBudget {
        let purse = self.payer.purse.clone();
        SharedBudget { kept_back: purse.kept_back + self.last_worst + Usd(self.last_worst.0 / 4), ..purse }
    }

    /// Where only the calls that others have under way stand in its way, it waits to see what those cost.
    pub fn reserve(&mut self, backend: &str, model: &str, worst: Usd, cancel: &Cancel) -> Result<Reservation> {
        let started = Instant::now();
        loop {
            match self.admit(backend, model, worst)? {
                Admission::Booked(reservation) => {
                    (self.spent, self.last_worst) = (self.spent + worst, worst);
                    return Ok(reservation);
                }
                Admission::Refused { may_fit_later: true, .. } if started.elapsed() < TIMEOUT => cancel.sleep(PAUSE)?,
                Admission::Refused { limit, error, .. } => {
                    self.reached = Some(limit);
                    return Err(error);
                }
            }
        }
    }

    fn admit(&mut self, backend: &str, model: &str, worst: Usd) -> Result<Admission> {
        let (CostAttribution { session, project, purse: SharedBudget { run, kept_back, task } }, book) =
            (&self.payer, &self.book);
        let (now, failed) = (Time::now()?.unix_seconds(), |cause| book.failed(&cause));
        let change = Transaction::new_unchecked(&book.database, TransactionBehavior::Immediate).map_err(failed)?;
        let sum = |condition: &str, values: &[&dyn ToSql]| {
            let query = format!("SELECT coalesce(sum(nano_usd), 0) FROM calls WHERE {condition}");
            change.query_row(&query, values, |row| row.get(0)).map(Usd).map_err(failed)
        };
        // Each call under way holds a shared lock on it, which tells it from one that was killed.
        let path = book.path.with_added_extension("calling");
        let calling = File::options().append(true).create(true).mode(0o600).open(&path);
        let calling = calling.map_err(|cause| Error::io("open", &path, &cause))?;
        let is_chat = session.is_some() && task.is_none();
        let turn = if is_chat {
            "in this turn"
        } else if task.is_some() {
            "in this cycle"
        } else {
            "in this run"
        };
        // The task's comes first, since a call that it refuses would fit no later cycle either.
        let limits = [
            (Limit::Task, self.caps.task.filter(|_| task.is_some()), sum("task = ?1", params![task])?, "on this task"),
            (Limit::Run, self.caps.run, sum("run = ?1", params![run])?, turn),
            (Limit::Hour, self.caps.hour, sum("at > ?1", params![now - 3600])?, "in the last hour"),
        ];
        for (limit, cap, spent, span) in limits {
            if let Some(cap) = cap.filter(|cap| worst > Usd(0) && spent + worst + *kept_back > *cap) {
                let of_others = sum("run = ?1 AND NOT is_settled AND session IS NOT ?2", params![run, session])?;
                let kept = (*kept_back > Usd(0)).then(|| format!(", with {kept_back} kept for the parent"));
                let kept = kept.unwrap_or_default();
                let message = format!("the next call could cost {worst}, and {spent} of {cap} is spent {span}{kept}");
                return Ok(Admission::Refused {
                    limit,
                    error: Error::new(Code::SpendingCap, message, how_to_raise(limit, is_chat)),
                    may_fit_later: spent + worst + *kept_back <= cap + of_others && calling.try_lock().is_err(),
                });
            }
        }
        calling.lock_shared().map_err(|cause| Error::io("lock", &path, &cause))?;
        let insert = "INSERT INTO calls (at, backend, model, session, project, task, run, nano_usd)
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        change.execute(insert, params![now, backend, model, session, project, task, run, worst.0]).map_err(failed)?;
        let row = change.last_insert_rowid();
        change.commit().map_err(failed).map(|()| Admission::Booked(Reservation { row, worst, _calling: calling }))
    }

    pub fn settle(&mut self, reservation: Reservation, cost: Usd, tokens: Tokens) -> Result<()> {
        let [input, output] = [tokens.input, tokens.output].map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let update =
            "UPDATE calls SET nano_usd = ?2, input_tokens = ?3, output_tokens = ?4, is_settled = 1 WHERE id = ?1";
        self.replace(&reservation, cost, update, params![reservation.row, cost.0, input, output])
    }

    /// For a call that the provider turned away, or never got.
    pub fn cancel(&mut self, reservation: Reservation) -> Result<()> {
        self.replace(&reservation, Usd(0), "DELETE FROM calls WHERE id = ?1", [reservation.row])
    }

    fn replace(
        &mut self,
        reservation: &Reservation,
        cost: Usd,
        sql: &str,
        values: impl rusqlite::Params,
    ) -> Result<()> {
        self.book.database.execute(sql, values).map_err(|cause| self.book.failed(&cause))?;
        self.spent = Usd(self.spent.0 - reservation.worst.0) + cost;
        Ok(())
    }
}

fn how_to_raise(limit: Limit, is_chat: bool) -> String {
    let (cap, flag) = match limit {
        Limit::Task => (&CAP_TASK, ""),
        Limit::Run => (&CAP_RUN, "--max-cost, "),
        Limit::Hour => (&CAP_HOUR, ""),
    };
    let saving = if is_chat { ", and a long chat costs less after /compact" } else { "" };
    format!("raise it with {flag}{} or `chime config set {} USD`; `off` removes the cap{saving}", cap.variable, cap.key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cap_on_a_task_spans_its_attempts_and_no_other_task() {
        let folder = tempfile::tempdir().unwrap();
        let attempt = |task: Option<&str>| {
            let caps = Caps { run: None, hour: None, task: Some(Usd::from_dollars(5.0)) };
            let purse = SharedBudget { task: task.map(str::to_owned), ..SharedBudget::new().unwrap() };
            let payer = CostAttribution { session: None, project: None, purse };
            let mut budget = Budget::new(SpendLog::at(folder.path().join("spend.db")).unwrap(), caps, payer);
            budget
                .reserve("backend", "model", Usd::from_dollars(3.0), &Cancel::default())
                .map(drop)
                .map_err(|error| error.hint)
        };
        assert!([Some("a"), Some("b"), None, None].into_iter().all(|task| attempt(task).is_ok()));
        assert!(attempt(Some("a")).unwrap_err().contains("CHIME_CAP_TASK_USD"));
    }
}
