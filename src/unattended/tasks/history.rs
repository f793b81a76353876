//! `mind.db`: cycles, attempts and results. They are stored as reports show them, so a new field needs a default.

use rusqlite::{Params, params};
use serde::Serialize;

use super::{
    Task, TaskDraft,
    attempt::{Attempt, AttemptHistory, Failure},
    escalation::PastFailure,
    result::{TaskOutput, TaskResult},
};
use crate::{
    config::Settings,
    error::Result,
    sys::{
        clock::Time,
        id::Id,
        json_store::{JsonStore, encode},
    },
};

pub type CycleId = Id<'C'>;
pub type AttemptId = Id<'A'>;
pub type ResultId = Id<'R'>;

const KEPT_CYCLES: u32 = 10_000;
/// So that planning takes no longer as the history grows.
const RECENT: u32 = 200;

const MIGRATIONS: &[&str] = &["
    CREATE TABLE cycles (
        id INTEGER PRIMARY KEY,
        at INTEGER NOT NULL, -- Unix seconds, here and below
        phase TEXT, -- the one under way
        figures TEXT
    ) STRICT;
    CREATE INDEX unfinished_cycles ON cycles (id) WHERE phase IS NOT NULL;
    CREATE TABLE tasks (
        id TEXT PRIMARY KEY,
        first_seen INTEGER NOT NULL,
        epoch INTEGER NOT NULL DEFAULT 0 -- one more with each success and each clear
    ) STRICT;
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task TEXT NOT NULL,
        epoch INTEGER NOT NULL,
        at INTEGER NOT NULL,
        is_open INTEGER NOT NULL,
        lesson TEXT, -- the task's text, after a failure of ability that was not cleared
        record TEXT NOT NULL
    ) STRICT;
    CREATE INDEX attempts_by_task ON attempts (task, epoch);
    CREATE INDEX attempts_by_time ON attempts (at);
    CREATE INDEX open_attempts ON attempts (id) WHERE is_open;
    CREATE INDEX lessons ON attempts (id) WHERE lesson IS NOT NULL;
    CREATE TABLE results (
        id INTEGER PRIMARY KEY,
        task TEXT NOT NULL,
        at INTEGER NOT NULL,
        is_success INTEGER NOT NULL,
        is_settled INTEGER NOT NULL DEFAULT 0,
        record TEXT NOT NULL,
        product TEXT -- until it is published
    ) STRICT;
    CREATE INDEX results_by_task ON results (task);
    CREATE INDEX results_by_time ON results (at);
    CREATE INDEX unsettled_results ON results (id) WHERE NOT is_settled;
    CREATE TABLE mutations (id INTEGER PRIMARY KEY AUTOINCREMENT, is_pending INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
    CREATE INDEX pending_mutations ON mutations (id) WHERE is_pending;
    CREATE TABLE schedules (scheduler TEXT PRIMARY KEY, at INTEGER NOT NULL, seconds INTEGER NOT NULL) STRICT;
"];

pub struct History(pub(super) JsonStore);

impl History {
    pub fn create(settings: &Settings) -> Result<Self> {
        JsonStore::create(super::file("mind.db", settings)?, MIGRATIONS).map(Self)
    }

    pub fn open(settings: &Settings) -> Result<Self> {
        JsonStore::open(super::file("mind.db", settings)?, MIGRATIONS).map(Self)
    }

    pub fn last_cycle(&self) -> Result<u32> {
        Ok(self.0.rows::<(u32,)>("SELECT coalesce(max(id), 0) FROM cycles", [])?.first().map_or(0, |row| row.0))
    }

    pub fn enter(&self, cycle: CycleId, phase: &str, now: Time) -> Result<()> {
        let sql = "INSERT INTO cycles (id, at, phase) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET phase = ?3";
        self.0.run(sql, params![cycle.0, now.unix_seconds(), phase]).map(drop)
    }

    pub fn keep_figures(&self, cycle: CycleId, figures: &impl Serialize) -> Result<()> {
        self.0.at_once(|it| {
            it.run("UPDATE cycles SET figures = ?2 WHERE id = ?1", params![cycle.0, encode(figures)?])?;
            it.run("DELETE FROM cycles WHERE id <= ?1", [cycle.0.saturating_sub(KEPT_CYCLES)]).map(drop)
        })
    }

    pub fn leave(&self, cycle: CycleId) -> Result<()> {
        self.0.run("UPDATE cycles SET phase = NULL WHERE id = ?1", [cycle.0]).map(drop)
    }

    /// Each with the phase that it is in, or was killed in.
    pub fn unfinished_cycles(&self) -> Result<Vec<(CycleId, String)>> {
        let rows = self.0.rows("SELECT id, phase FROM cycles WHERE phase IS NOT NULL ORDER BY id", [])?;
        Ok(rows.into_iter().map(|(id, phase): (u32, String)| (Id(id), phase)).collect())
    }

    /// So that each has an age.
    pub fn notice<'a>(&self, tasks: impl IntoIterator<Item = &'a Task>, now: Time) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO tasks (id, first_seen) VALUES (?1, ?2)";
        self.0.at_once(|it| {
            tasks.into_iter().try_for_each(|task| it.run(sql, params![task.id, now.unix_seconds()]).map(drop))
        })
    }

    pub fn first_seen(&self, task: &str) -> Result<Option<Time>> {
        let rows = self.0.rows("SELECT first_seen FROM tasks WHERE id = ?1", [task])?;
        Ok(rows.first().map(|(seconds,): &(i64,)| Time::from_unix(*seconds)))
    }

    fn epoch(&self, task: &str) -> Result<u32> {
        Ok(self.0.rows::<(u32,)>("SELECT epoch FROM tasks WHERE id = ?1", [task])?.first().map_or(0, |row| row.0))
    }

    fn attempts(&self, condition: &str, values: impl Params) -> Result<Vec<Attempt>> {
        let query = format!("SELECT id, record FROM attempts WHERE NOT is_open AND {condition} ORDER BY id");
        Ok(self.0.records::<'A', _>(&query, values)?.into_iter().map(|(_, attempt)| attempt).collect())
    }

    pub fn standing(&self, task: &str) -> Result<AttemptHistory> {
        let epoch = self.epoch(task)?;
        let attempts = self.attempts("task = ?1 AND epoch = ?2", params![task, epoch])?;
        Ok(AttemptHistory { account: format!("{task}/{epoch}"), attempts })
    }

    pub fn attempts_at(&self, task: &str) -> Result<Vec<Attempt>> {
        self.attempts("task = ?1", [task])
    }

    pub fn attempts_since(&self, time: Option<Time>) -> Result<Vec<Attempt>> {
        self.attempts("at >= ?1", [time.map_or(i64::MIN, Time::unix_seconds)])
    }

    pub fn lessons(&self) -> Result<Vec<PastFailure>> {
        let query = "SELECT task, lesson, record FROM attempts WHERE lesson IS NOT NULL ORDER BY id DESC LIMIT ?1";
        let lesson = |(task, text, record): (String, String, String)| {
            Ok(PastFailure { task, text, tier: self.0.decode::<Attempt>(&record)?.tier })
        };
        self.0.rows(query, [RECENT])?.into_iter().map(lesson).collect()
    }

    /// Its failures and its spending no longer count.
    pub fn clear(&self, task: &str) -> Result<()> {
        self.0.at_once(|it| {
            it.run("UPDATE attempts SET lesson = NULL WHERE task = ?1", [task])?;
            it.run("UPDATE tasks SET epoch = epoch + 1 WHERE id = ?1", [task]).map(drop)
        })
    }

    pub fn begin(&self, task: &str, attempt: &Attempt) -> Result<AttemptId> {
        let sql = "INSERT INTO attempts (task, epoch, at, is_open, record) VALUES (?1, ?2, ?3, 1, ?4)";
        self.0.insert(sql, params![task, self.epoch(task)?, attempt.started_at.unix_seconds(), encode(attempt)?])
    }

    /// Each with its task.
    pub fn open_attempts(&self) -> Result<Vec<(AttemptId, String, Attempt)>> {
        let rows = self.0.rows("SELECT id, task, record FROM attempts WHERE is_open", [])?.into_iter();
        rows.map(|(id, task, record): (u32, String, String)| Ok((Id(id), task, self.0.decode(&record)?))).collect()
    }

    pub fn end(&self, id: AttemptId, attempt: &Attempt, text: &str) -> Result<()> {
        let lesson = attempt.failure.is_some_and(Failure::is_of_ability).then_some(text);
        let sql = "UPDATE attempts SET is_open = 0, lesson = ?2, record = ?3 WHERE id = ?1";
        self.0.run(sql, params![id.0, lesson, encode(attempt)?]).map(drop)
    }

    pub fn forget(&self, id: AttemptId) -> Result<()> {
        self.0.run("DELETE FROM attempts WHERE id = ?1", [id.0]).map(drop)
    }

    /// With the end of its last attempt, if that is still `open`.
    pub fn conclude(&self, result: &TaskResult, product: Option<&TaskOutput>, open: Option<AttemptId>) -> Result<()> {
        self.0.at_once(|it| {
            if let Some((id, attempt)) = open.zip(result.attempts.last()) {
                self.end(id, attempt, &result.wish.text)?;
            }
            let (is_success, product) = (result.outcome.is_success(), product.map(encode).transpose()?);
            it.run("UPDATE tasks SET epoch = epoch + ?2 WHERE id = ?1", params![result.id, is_success])?;
            let sql = "INSERT INTO results (task, at, is_success, record, product) VALUES (?1, ?2, ?3, ?4, ?5)";
            let at = result.ended_at.unix_seconds();
            it.run(sql, params![result.id, at, is_success, encode(result)?, product]).map(drop)
        })
    }

    pub fn unsettled(&self) -> Result<Vec<(ResultId, TaskResult)>> {
        self.0.records("SELECT id, record FROM results WHERE NOT is_settled ORDER BY id", [])
    }

    pub fn product(&self, id: ResultId) -> Result<Option<TaskOutput>> {
        let query = "SELECT id, product FROM results WHERE id = ?1 AND product IS NOT NULL";
        Ok(self.0.records::<'R', _>(query, [id.0])?.pop().map(|(_, product)| product))
    }

    pub fn settle(&self, id: ResultId, result: &TaskResult) -> Result<()> {
        let sql = "UPDATE results SET is_settled = 1, product = NULL, record = ?2 WHERE id = ?1";
        self.0.run(sql, params![id.0, encode(result)?]).map(drop)
    }

    fn results(&self, rest: &str, values: impl Params) -> Result<Vec<TaskResult>> {
        let rows = self.0.records::<'R', _>(&format!("SELECT id, record FROM results WHERE {rest}"), values)?;
        Ok(rows.into_iter().map(|(_, result)| result).collect())
    }

    pub fn last_result(&self, task: &str) -> Result<Option<TaskResult>> {
        Ok(self.results("task = ?1 ORDER BY id DESC LIMIT 1", [task])?.pop())
    }

    pub fn results_since(&self, time: Time) -> Result<Vec<TaskResult>> {
        self.results("at >= ?1 ORDER BY id", [time.unix_seconds()])
    }

    /// The latest of those that ended a task's attempts, one way or the other.
    pub fn finished(&self) -> Result<Vec<TaskResult>> {
        let rest = "(is_success OR record ->> 'outcome' = 'parked') AND record ->> 'attempts' != '[]'";
        self.results(&format!("{rest} ORDER BY id DESC LIMIT ?1"), [RECENT])
    }

    /// The imported tasks that were done, whether or not their lines are still there.
    pub fn imported(&self) -> Result<Vec<TaskDraft>> {
        let done = self.results("is_success AND record ->> 'source' IS NOT NULL", [])?;
        Ok(done.into_iter().map(|result| result.wish).collect())
    }

    /// `None` once it is removed.
    pub fn expect_cycles(&self, scheduler: &str, every_seconds: Option<u32>, now: Time) -> Result<()> {
        let changed = match every_seconds {
            Some(seconds) => self
                .0
                .run("REPLACE INTO schedules VALUES (?1, ?2, ?3)", params![scheduler, now.unix_seconds(), seconds]),
            None => self.0.run("DELETE FROM schedules WHERE scheduler = ?1", [scheduler]),
        };
        changed.map(drop)
    }

    /// Since when, and how many seconds apart.
    pub fn expected_cycles(&self) -> Result<Option<(Time, i64)>> {
        let rows = self.0.rows("SELECT at, seconds FROM schedules ORDER BY seconds LIMIT 1", [])?;
        Ok(rows.first().map(|(at, seconds): &(i64, i64)| (Time::from_unix(*at), *seconds)))
    }
}
