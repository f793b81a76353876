//! Stores cycles, attempts and results in the SQLite file `mind.db`.
//!
//! Records are stored as the same JSON that reports show, so a new field needs a default for older rows.

use rusqlite::{Params, params};
use serde::{Serialize, de::DeserializeOwned};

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

const MAX_STORED_CYCLES: u32 = 10_000;
/// The number of past failures or results that are read, so that planning does not slow down as the history grows.
const MAX_RECENT_ROWS: u32 = 200;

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
", "
    CREATE TABLE conduct (id INTEGER PRIMARY KEY AUTOINCREMENT, cycle INTEGER NOT NULL, repository TEXT, record TEXT NOT NULL) STRICT;
    CREATE INDEX conduct_by_repository ON conduct (repository);
    CREATE TABLE drift (id INTEGER PRIMARY KEY, record TEXT NOT NULL) STRICT; -- the id is the cycle's
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        result INTEGER NOT NULL UNIQUE,
        repository TEXT,
        state TEXT NOT NULL,
        is_settled INTEGER NOT NULL DEFAULT 0 -- once the board, the ledger and the task list have it too
    ) STRICT;
    CREATE INDEX waiting_proposals ON results (id) WHERE is_success AND record ->> 'entry' IS NOT NULL 
        AND coalesce(record ->> '$.decision.state', 'undone') = 'undone';
    CREATE TABLE feedback (task TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT; -- until the task next succeeds
    CREATE TABLE handled (key TEXT PRIMARY KEY) STRICT; -- dismissed items, and findings that a cycle has queued
", "
    ALTER TABLE cycles ADD COLUMN task TEXT; -- the one being worked on
    CREATE TABLE entities (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        record TEXT NOT NULL,
        content TEXT, -- of a plan or a learned skill, until it is killed
        trial_start INTEGER NOT NULL DEFAULT 0 -- the last use before its latest trial
    ) STRICT;
    CREATE TABLE moves (id INTEGER PRIMARY KEY, entity INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
    CREATE INDEX moves_by_entity ON moves (entity);
    CREATE TABLE uses (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        entity INTEGER NOT NULL,
        account TEXT NOT NULL,
        task TEXT NOT NULL,
        is_withheld INTEGER NOT NULL,
        record TEXT NOT NULL,
        UNIQUE (entity, account)
    ) STRICT;
    CREATE INDEX uses_by_entity ON uses (entity, is_withheld);
    CREATE INDEX uses_by_task ON uses (task);
    CREATE TABLE relations (
        entity INTEGER NOT NULL,
        relation TEXT NOT NULL,
        target TEXT NOT NULL, -- the id of an entity or a task
        title TEXT NOT NULL,
        PRIMARY KEY (entity, relation, target)
    ) STRICT;
    CREATE TABLE engines (name TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
"];

/// A stored cycle. `metrics` is missing until its flush phase.
pub struct CycleRow<M> {
    pub id: u32,
    pub started_at: Time,
    /// The phase that the cycle is in, or was killed in.
    pub phase: Option<String>,
    pub metrics: Option<M>,
}

/// A connection to `mind.db`. More of its methods are beside the records that they store, as in `mutation.rs`.
pub struct History {
    pub(in crate::unattended) store: JsonStore,
}

impl History {
    /// Opens the database, creating the file if it does not exist.
    pub fn create(settings: &Settings) -> Result<Self> {
        Ok(Self { store: JsonStore::open_or_create(super::file("mind.db", settings)?, MIGRATIONS)? })
    }

    /// Opens the database without creating it. If there is no file, the history is empty and changes are not saved.
    pub fn open(settings: &Settings) -> Result<Self> {
        Ok(Self { store: JsonStore::open_or_empty(super::file("mind.db", settings)?, MIGRATIONS)? })
    }

    /// Returns the number of the latest cycle, or 0 if there has been none.
    pub fn last_cycle(&self) -> Result<u32> {
        let rows = self.store.query_rows::<(u32,)>("SELECT coalesce(max(id), 0) FROM cycles", [])?;
        Ok(rows.first().map_or(0, |row| row.0))
    }

    /// Records that `cycle` is in `phase`, so that a later cycle can report where it was killed.
    pub fn enter_phase(&self, cycle: CycleId, phase: &str, now: Time) -> Result<()> {
        let sql =
            "INSERT INTO cycles (id, at, phase) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET phase = ?3, task = NULL";
        self.store.execute(sql, params![cycle.0, now.unix_seconds(), phase])?;
        Ok(())
    }

    /// Records that `cycle` works on this task, until its next task or phase.
    pub fn enter_task(&self, cycle: CycleId, task_id: &str) -> Result<()> {
        self.store.execute("UPDATE cycles SET task = ?2 WHERE id = ?1", params![cycle.0, task_id]).map(drop)
    }

    pub fn current_task(&self, cycle: u32) -> Result<Option<String>> {
        let rows = self.store.query_rows::<(Option<String>,)>("SELECT task FROM cycles WHERE id = ?1", [cycle])?;
        Ok(rows.into_iter().next().and_then(|row| row.0))
    }

    /// Saves a cycle's metrics, and deletes the oldest cycles beyond the limit.
    pub fn save_metrics(&self, cycle: CycleId, metrics: &impl Serialize) -> Result<()> {
        self.store.in_transaction(|store| {
            store.execute("UPDATE cycles SET figures = ?2 WHERE id = ?1", params![cycle.0, encode(metrics)?])?;
            let last_forgotten = cycle.0.saturating_sub(MAX_STORED_CYCLES);
            store.execute("DELETE FROM cycles WHERE id <= ?1", [last_forgotten])?;
            store.execute("DELETE FROM drift WHERE id <= ?1", [last_forgotten])?;
            Ok(())
        })
    }

    /// Returns at most `limit` cycles up to the number `last`, newest first.
    pub fn cycles<M: DeserializeOwned>(&self, last: u32, limit: u32) -> Result<Vec<CycleRow<M>>> {
        let query = "SELECT id, at, phase, figures FROM cycles WHERE id <= ?1 ORDER BY id DESC LIMIT ?2";
        let to_row = |(id, at, phase, metrics): (u32, i64, _, Option<String>)| {
            let metrics = metrics.map(|json| self.store.decode(&json)).transpose()?;
            Ok(CycleRow { id, started_at: Time::from_unix(at), phase, metrics })
        };
        self.store.query_rows(query, [last, limit])?.into_iter().map(to_row).collect()
    }

    /// Marks a cycle as ended, and stores its final metrics.
    pub fn finish_cycle_with_metrics(&self, cycle: CycleId, metrics: &impl Serialize) -> Result<()> {
        self.store
            .execute("UPDATE cycles SET phase = NULL, figures = ?2 WHERE id = ?1", params![cycle.0, encode(metrics)?])
            .map(drop)
    }

    /// Marks a killed cycle as ended.
    pub fn finish_cycle(&self, cycle: CycleId) -> Result<()> {
        self.store.execute("UPDATE cycles SET phase = NULL WHERE id = ?1", [cycle.0])?;
        Ok(())
    }

    /// Returns each unfinished cycle with the phase that it is in, or was killed in.
    pub fn unfinished_cycles(&self) -> Result<Vec<(CycleId, String)>> {
        let rows = self.store.query_rows("SELECT id, phase FROM cycles WHERE phase IS NOT NULL ORDER BY id", [])?;
        Ok(rows.into_iter().map(|(id, phase): (u32, String)| (Id(id), phase)).collect())
    }

    /// Records `now` for each task that has not been seen before, so that every task has an age.
    pub fn record_first_seen<'a>(&self, tasks: impl IntoIterator<Item = &'a Task>, now: Time) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO tasks (id, first_seen) VALUES (?1, ?2)";
        self.store.in_transaction(|store| {
            for task in tasks {
                store.execute(sql, params![task.id, now.unix_seconds()])?;
            }
            Ok(())
        })
    }

    pub fn first_seen(&self, task_id: &str) -> Result<Option<Time>> {
        let rows = self.store.query_rows("SELECT first_seen FROM tasks WHERE id = ?1", [task_id])?;
        Ok(rows.first().map(|(seconds,): &(i64,)| Time::from_unix(*seconds)))
    }

    /// Returns how often the task has succeeded or been cleared. Only the attempts of the current epoch count.
    fn epoch(&self, task_id: &str) -> Result<u32> {
        let rows = self.store.query_rows::<(u32,)>("SELECT epoch FROM tasks WHERE id = ?1", [task_id])?;
        Ok(rows.first().map_or(0, |row| row.0))
    }

    /// Returns the ended attempts that match an SQL condition, oldest first.
    fn attempts_where(&self, condition: &str, values: impl Params) -> Result<Vec<Attempt>> {
        let query = format!("SELECT id, record FROM attempts WHERE NOT is_open AND {condition} ORDER BY id");
        let rows = self.store.query_records::<'A', _>(&query, values)?;
        Ok(rows.into_iter().map(|(_, attempt)| attempt).collect())
    }

    /// Returns the attempts at a task since it last succeeded or was cleared.
    pub fn attempt_history(&self, task_id: &str) -> Result<AttemptHistory> {
        let epoch = self.epoch(task_id)?;
        let attempts = self.attempts_where("task = ?1 AND epoch = ?2", params![task_id, epoch])?;
        Ok(AttemptHistory { account: format!("{task_id}/{epoch}"), attempts })
    }

    /// Returns every ended attempt at a task, including cleared ones.
    pub fn all_attempts(&self, task_id: &str) -> Result<Vec<Attempt>> {
        self.attempts_where("task = ?1", [task_id])
    }

    /// Returns the ended attempts that started at or after `time`, or all of them for `None`.
    pub fn attempts_since(&self, time: Option<Time>) -> Result<Vec<Attempt>> {
        self.attempts_where("at >= ?1", [time.map_or(i64::MIN, Time::unix_seconds)])
    }

    /// Returns the most recent failures of a model's work that have not been cleared, newest first.
    pub fn past_failures(&self) -> Result<Vec<PastFailure>> {
        let query = "SELECT task, lesson, record FROM attempts WHERE lesson IS NOT NULL ORDER BY id DESC LIMIT ?1";
        let mut failures = Vec::new();
        for (task_id, text, record) in self.store.query_rows::<(String, String, String)>(query, [MAX_RECENT_ROWS])? {
            let attempt: Attempt = self.store.decode(&record)?;
            failures.push(PastFailure { task_id, text, tier: attempt.tier });
        }
        Ok(failures)
    }

    /// Resets a task, so that its failures and its spending so far stop counting.
    pub fn clear(&self, task_id: &str) -> Result<()> {
        self.store.in_transaction(|store| {
            store.execute("UPDATE attempts SET lesson = NULL WHERE task = ?1", [task_id])?;
            store.execute("UPDATE tasks SET epoch = epoch + 1 WHERE id = ?1", [task_id])?;
            Ok(())
        })
    }

    /// Stores an attempt as open, so that the next cycle finds it if this one is killed.
    pub fn begin_attempt(&self, task_id: &str, attempt: &Attempt) -> Result<AttemptId> {
        let sql = "INSERT INTO attempts (task, epoch, at, is_open, record) VALUES (?1, ?2, ?3, 1, ?4)";
        let epoch = self.epoch(task_id)?;
        self.store.insert(sql, params![task_id, epoch, attempt.started_at.unix_seconds(), encode(attempt)?])
    }

    /// Returns each attempt that was begun and not ended, with the id of its task.
    pub fn open_attempts(&self) -> Result<Vec<(AttemptId, String, Attempt)>> {
        let rows = self
            .store
            .query_rows::<(u32, String, String)>("SELECT id, task, record FROM attempts WHERE is_open", [])?;
        rows.into_iter().map(|(id, task_id, record)| Ok((Id(id), task_id, self.store.decode(&record)?))).collect()
    }

    /// Closes an attempt. If the model's work failed, `task_text` is saved for `past_failures`.
    pub fn end_attempt(&self, id: AttemptId, attempt: &Attempt, task_text: &str) -> Result<()> {
        let failed_text = attempt.failure.is_some_and(Failure::is_model_failure).then_some(task_text);
        let sql = "UPDATE attempts SET is_open = 0, lesson = ?2, record = ?3 WHERE id = ?1";
        self.store.execute(sql, params![id.0, failed_text, encode(attempt)?])?;
        Ok(())
    }

    pub fn delete_attempt(&self, id: AttemptId) -> Result<()> {
        self.store.execute("DELETE FROM attempts WHERE id = ?1", [id.0])?;
        Ok(())
    }

    /// Stores an unsettled result and its output. If the result's last attempt is still open, pass its id as
    /// `open_attempt` to end it in the same transaction.
    pub fn save_result(
        &self,
        result: &TaskResult,
        output: Option<&TaskOutput>,
        open_attempt: Option<AttemptId>,
    ) -> Result<()> {
        self.store.in_transaction(|store| {
            if let Some(id) = open_attempt
                && let Some(attempt) = result.attempts.last()
            {
                self.end_attempt(id, attempt, &result.draft.text)?;
            }

            let is_success = result.outcome.is_success();
            let output = output.map(encode).transpose()?;
            store.execute("UPDATE tasks SET epoch = epoch + ?2 WHERE id = ?1", params![result.id, is_success])?;
            store.execute("DELETE FROM feedback WHERE task = ?1 AND ?2", params![result.id, is_success])?;
            let sql = "INSERT INTO results (task, at, is_success, record, product) VALUES (?1, ?2, ?3, ?4, ?5)";
            let ended_at = result.ended_at.unix_seconds();
            store.execute(sql, params![result.id, ended_at, is_success, encode(result)?, output])?;
            Ok(())
        })
    }

    /// Returns the results that are stored, but are not yet both written to the chronicle and published.
    pub fn unsettled_results(&self) -> Result<Vec<(ResultId, TaskResult)>> {
        self.store.query_records("SELECT id, record FROM results WHERE NOT is_settled ORDER BY id", [])
    }

    /// Returns the proposal or note that an unsettled result has to publish, if any.
    pub fn output(&self, id: ResultId) -> Result<Option<TaskOutput>> {
        let query = "SELECT id, product FROM results WHERE id = ?1 AND product IS NOT NULL";
        Ok(self.store.query_records::<'R', _>(query, [id.0])?.pop().map(|(_, output)| output))
    }

    /// Marks a result as written and published, updates its record, and drops its stored output.
    pub fn settle(&self, id: ResultId, result: &TaskResult) -> Result<()> {
        let sql = "UPDATE results SET is_settled = 1, product = NULL, record = ?2 WHERE id = ?1";
        self.store.execute(sql, params![id.0, encode(result)?])?;
        Ok(())
    }

    /// Returns the results that `clauses` selects, which is the SQL that follows `WHERE`.
    fn results_where(&self, clauses: &str, values: impl Params) -> Result<Vec<TaskResult>> {
        let rows =
            self.store.query_records::<'R', _>(&format!("SELECT id, record FROM results WHERE {clauses}"), values)?;
        Ok(rows.into_iter().map(|(_, result)| result).collect())
    }

    pub fn last_result(&self, task_id: &str) -> Result<Option<TaskResult>> {
        Ok(self.last_record(task_id)?.map(|(_, result)| result))
    }

    /// Returns the latest `limit` results, newest first.
    pub fn latest_results(&self, limit: u32) -> Result<Vec<TaskResult>> {
        self.results_where("1 ORDER BY id DESC LIMIT ?1", [limit])
    }

    pub fn results_since(&self, time: Time) -> Result<Vec<TaskResult>> {
        self.results_where("at >= ?1 ORDER BY id", [time.unix_seconds()])
    }

    /// Returns the most recent results whose attempts ended in success or in parking, newest first.
    pub fn finished_results(&self) -> Result<Vec<TaskResult>> {
        let condition = "(is_success OR record ->> 'outcome' = 'parked') AND record ->> 'attempts' != '[]'";
        self.results_where(&format!("{condition} ORDER BY id DESC LIMIT ?1"), [MAX_RECENT_ROWS])
    }

    /// Returns the imported tasks that were completed, whether or not they are still on the list.
    pub fn completed_imports(&self) -> Result<Vec<TaskDraft>> {
        let results = self.results_where("is_success AND record ->> 'source' IS NOT NULL", [])?;
        Ok(results.into_iter().map(|result| result.draft).collect())
    }

    /// Records how often `scheduler` starts a cycle. Pass `None` once its job is removed.
    pub fn set_schedule(&self, scheduler: &str, every_seconds: Option<u32>, now: Time) -> Result<()> {
        if let Some(seconds) = every_seconds {
            let sql = "REPLACE INTO schedules VALUES (?1, ?2, ?3)";
            self.store.execute(sql, params![scheduler, now.unix_seconds(), seconds])?;
        } else {
            self.store.execute("DELETE FROM schedules WHERE scheduler = ?1", [scheduler])?;
        }
        Ok(())
    }

    /// Returns when the most frequent schedule was installed, and its interval in seconds.
    pub fn shortest_schedule(&self) -> Result<Option<(Time, i64)>> {
        let rows = self.store.query_rows("SELECT at, seconds FROM schedules ORDER BY seconds LIMIT 1", [])?;
        Ok(rows.first().map(|(installed_at, seconds): &(i64, i64)| (Time::from_unix(*installed_at), *seconds)))
    }
}
