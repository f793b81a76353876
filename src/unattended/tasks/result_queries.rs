//! Finds stored results for a review or a report, and changes single fields of them.

use rusqlite::params;
use serde::Serialize;

use super::{History, ResultId, result::TaskResult};
use crate::{
    error::Result,
    sys::{clock::Time, json_store::encode},
};

impl History {
    /// Returns the published proposals that wait for a decision, oldest first.
    pub fn undecided_proposals(&self) -> Result<Vec<(ResultId, TaskResult)>> {
        let query = "SELECT id, record FROM results
                     WHERE is_success AND record ->> 'entry' IS NOT NULL AND is_settled
                     AND coalesce(record ->> '$.decision.state', 'undone') = 'undone' ORDER BY id";
        self.store.query_records(query, [])
    }

    /// Returns the published proposals whose task, board id or ledger id starts with `prefix`, newest first.
    pub fn proposals_starting_with(&self, prefix: &str) -> Result<Vec<(ResultId, TaskResult)>> {
        let query = "SELECT id, record FROM results WHERE is_settled AND record ->> 'entry' IS NOT NULL
                     AND (instr(task, ?1) = 1 OR lower(record ->> 'proposal') = ?1 OR (?1 LIKE 'ldg-_%' AND instr(record ->> 'entry', '/' || ?1)))
                     ORDER BY id DESC";
        self.store.query_records(query, [prefix])
    }

    /// Returns the latest result of each task that has had one since `time`, oldest first.
    pub fn latest_results_since(&self, time: Time) -> Result<Vec<(ResultId, TaskResult)>> {
        // The `+` keeps SQLite from choosing the index by task, with which it would read the whole history.
        let query = "SELECT id, record FROM results
                     WHERE id IN (SELECT max(id) FROM results WHERE at >= ?1 GROUP BY +task) ORDER BY id";
        self.store.query_records(query, [time.unix_seconds()])
    }

    /// Returns a task's latest result, with its id.
    pub fn last_record(&self, task_id: &str) -> Result<Option<(ResultId, TaskResult)>> {
        Ok(self
            .store
            .query_records("SELECT id, record FROM results WHERE task = ?1 ORDER BY id DESC LIMIT 1", [task_id])?
            .pop())
    }

    /// Returns the results of one cycle, which began at `started_at`.
    pub fn results_of_cycle(&self, cycle: u32, started_at: Time) -> Result<Vec<TaskResult>> {
        let query = "SELECT id, record FROM results WHERE at >= ?1 AND record ->> 'cycle' = ?2 ORDER BY id";
        let rows = self.store.query_records::<'R', _>(query, params![started_at.unix_seconds(), cycle])?;
        Ok(rows.into_iter().map(|(_, result)| result).collect())
    }

    /// Sets one field of a stored result, and leaves the others as another process may have changed them.
    pub fn set_result_field(&self, id: ResultId, field: &str, value: &impl Serialize) -> Result<()> {
        let sql = "UPDATE results SET record = json_set(record, '$.' || ?2, json(?3)) WHERE id = ?1";
        self.store.execute(sql, params![id.0, field, encode(value)?])?;
        Ok(())
    }
}
