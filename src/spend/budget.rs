//! The caps. A call's worst case is written down before it is sent, in the transaction that checks them.

use rusqlite::{TransactionBehavior, params};

use super::{Book, Usd};
use crate::{
    config::{CAP_HOUR, CAP_RUN, CAP_TASK, Cap, Setting, Settings},
    error::{Code, Error, Result},
    sys::clock::Time,
};

/// `None` is off.
#[derive(Clone, Copy)]
pub struct Caps {
    pub run: Option<Usd>,
    pub hour: Option<Usd>,
    pub task: Option<Usd>,
}

impl Caps {
    pub fn of(settings: &Settings) -> Result<Self> {
        let cap = |setting| settings.cap(setting).map(|cap| cap.map(Usd::from_dollars));
        Ok(Self { run: cap(&CAP_RUN)?, hour: cap(&CAP_HOUR)?, task: cap(&CAP_TASK)? })
    }

    /// With the value of `--max-cost`.
    pub fn with_run(self, flag: Option<Cap>) -> Self {
        Self { run: flag.map_or(self.run, |cap| cap.0.map(Usd::from_dollars)), ..self }
    }
}

/// What a run's calls are booked to.
#[derive(Default)]
pub struct Payer {
    pub session: Option<String>,
    pub project: Option<String>,
    pub task: Option<String>,
}

pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

/// Dropping it leaves the call charged at its worst case.
pub struct Reservation {
    row: i64,
    worst: Usd,
}

/// The spending of one run.
pub struct Budget {
    book: Book,
    caps: Caps,
    payer: Payer,
    spent: Usd,
}

impl Budget {
    pub fn new(book: Book, caps: Caps, payer: Payer) -> Self {
        Self { book, caps, payer, spent: Usd::default() }
    }

    pub fn spent(&self) -> Usd {
        self.spent
    }

    pub fn reserve(&mut self, backend: &str, model: &str, worst: Usd) -> Result<Reservation> {
        let now = Time::now()?.unix_seconds();
        let row = self.insert_if_allowed(now, backend, model, worst).map_err(|cause| self.book.failed(&cause))??;
        self.spent = self.spent + worst;
        Ok(Reservation { row, worst })
    }

    fn insert_if_allowed(&mut self, now: i64, backend: &str, model: &str, worst: Usd) -> rusqlite::Result<Result<i64>> {
        let Payer { session, project, task } = &self.payer;
        let change = self.book.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let sum = "SELECT coalesce(sum(nano_usd), 0) FROM calls WHERE";
        let in_hour = change.query_row(&format!("{sum} at > ?1"), [now - 3600], |row| row.get(0))?;
        let on_task = change.query_row(&format!("{sum} task = ?1"), [task], |row| row.get(0))?;
        let limits = [
            (&CAP_RUN, self.caps.run, self.spent, if session.is_some() { "in this turn" } else { "in this run" }),
            (&CAP_HOUR, self.caps.hour, Usd(in_hour), "in the last hour"),
            (&CAP_TASK, self.caps.task.filter(|_| task.is_some()), Usd(on_task), "on this task"),
        ];
        for (setting, cap, spent, span) in limits {
            if let Some(cap) = cap.filter(|cap| worst > Usd(0) && spent + worst > *cap) {
                let message = format!("the next call could cost {worst}, and {spent} of {cap} is spent {span}");
                return Ok(Err(Error::new(Code::SpendingCap, message, how_to_raise(setting, session.is_some()))));
            }
        }
        change.execute(
            "INSERT INTO calls (at, backend, model, session, project, task, nano_usd) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            params![now, backend, model, session, project, task, worst.0],
        )?;
        let row = change.last_insert_rowid();
        change.commit().map(|()| Ok(row))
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

fn how_to_raise(cap: &Setting, is_session: bool) -> String {
    let flag = if cap.key == CAP_RUN.key { "--max-cost, " } else { "" };
    let saving = if is_session { ", and a long chat costs less after /compact" } else { "" };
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
            let payer = Payer { task: task.map(str::to_owned), ..Payer::default() };
            let mut budget = Budget::new(Book::at(folder.path().join("spend.db")).unwrap(), caps, payer);
            budget.reserve("backend", "model", Usd::from_dollars(3.0)).map(drop).map_err(|error| error.hint)
        };
        assert!([Some("a"), Some("b"), None, None].into_iter().all(|task| attempt(task).is_ok()));
        assert!(attempt(Some("a")).unwrap_err().contains("CHIME_CAP_TASK_USD"));
    }
}
