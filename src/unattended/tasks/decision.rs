//! Stores what the user decided about each proposal, and what they want the next attempt at a task to know.

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{History, ResultId, result::TaskResult};
use crate::{
    error::Result,
    sys::{clock::Time, json_store::encode, words::display_as_json},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DecisionState {
    Applied,
    Rejected,
    /// The proposal was rejected, and its task was reopened.
    Retried,
    /// The proposal was applied, and `chime undo` took it back. It waits again.
    Undone,
    /// The proposal was closed on the board, which any agent can do, and so says nothing of its worth.
    Closed,
}
display_as_json!(DecisionState);

impl DecisionState {
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Rejected | Self::Retried)
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub state: DecisionState,
    pub comment: Option<String>,
    pub decided_at: Time,
}

/// What the user said when they reopened a task.
#[derive(Serialize, Deserialize)]
pub struct Feedback {
    pub comment: String,
    /// The path of the sealed proposal that they turned down, if there was one.
    pub entry: Option<String>,
}

impl History {
    /// Stores a decision as unsettled, in place of any earlier one on the same proposal. `verdict` is what it
    /// counts as for trust and for the ontology.
    pub fn save_decision(
        &self,
        id: ResultId,
        result: &TaskResult,
        decision: &Decision,
        verdict: DecisionState,
    ) -> Result<()> {
        self.store.in_transaction(|store| {
            let sql = "REPLACE INTO decisions (result, repository, state) VALUES (?1, ?2, ?3)";
            store.execute(sql, params![id.0, result.repository, encode(&verdict)?])?;
            self.judge_uses(&result.id, result.cycle, verdict.is_rejection())?;
            self.set_result_field(id, "decision", decision)
        })
    }

    /// Returns the proposals whose decision has not reached the board, the ledger and the task list yet.
    pub fn unsettled_decisions(&self) -> Result<Vec<(ResultId, TaskResult)>> {
        let query = "SELECT id, record FROM results WHERE id IN (SELECT result FROM decisions WHERE NOT is_settled) ORDER BY id";
        self.store.query_records(query, [])
    }

    pub fn settle_decision(&self, id: ResultId) -> Result<()> {
        self.store.execute("UPDATE decisions SET is_settled = 1 WHERE result = ?1", [id.0]).map(drop)
    }

    /// Returns the latest `limit` verdicts after the one numbered `after`, newest first. With a repository, only those
    /// on its proposals count.
    pub fn decisions_after(&self, after: u32, repository: Option<&str>, limit: u32) -> Result<Vec<DecisionState>> {
        let query = "SELECT id, state FROM decisions WHERE id > ?1 AND (?2 IS NULL OR repository = ?2)
                     AND state ->> '$' NOT IN ('closed', 'undone') ORDER BY id DESC LIMIT ?3";
        let rows = self.store.query_records::<'D', _>(query, params![after, repository, limit])?;
        Ok(rows.into_iter().map(|(_, state)| state).collect())
    }

    /// Returns the proposals of the latest `limit` decisions after the one numbered `after`, newest first. Those that
    /// say nothing of the work are left out.
    pub fn decided_after(&self, after: u32, limit: u32) -> Result<Vec<TaskResult>> {
        let query = "SELECT results.id, record FROM decisions JOIN results ON results.id = result
                     WHERE decisions.id > ?1 AND decisions.state ->> '$' != 'closed'
                     ORDER BY decisions.id DESC LIMIT ?2";
        Ok(self.store.query_records::<'R', _>(query, [after, limit])?.into_iter().map(|(_, result)| result).collect())
    }

    pub fn save_feedback(&self, task_id: &str, feedback: &Feedback) -> Result<()> {
        self.store.execute("REPLACE INTO feedback VALUES (?1, ?2)", params![task_id, encode(feedback)?]).map(drop)
    }

    pub fn feedback(&self, task_id: &str) -> Result<Option<Feedback>> {
        let mut rows = self.store.query_rows::<(String,)>("SELECT record FROM feedback WHERE task = ?1", [task_id])?;
        rows.pop().map(|(record,)| self.store.decode(&record)).transpose()
    }

    /// Records that something has been dealt with, and is not to come up again.
    pub fn mark_handled(&self, key: &str) -> Result<()> {
        self.store.execute("INSERT OR IGNORE INTO handled VALUES (?1)", [key]).map(drop)
    }

    /// Returns the rest of each handled key that starts with `prefix`, which must hold no wildcard.
    pub fn handled_under(&self, prefix: &str) -> Result<Vec<String>> {
        let query = "SELECT substr(key, length(?1) + 1) FROM handled WHERE key GLOB ?1 || '*'";
        Ok(self.store.query_rows::<(String,)>(query, [prefix])?.into_iter().map(|(rest,)| rest).collect())
    }

    pub fn is_handled(&self, key: &str) -> Result<bool> {
        Ok(!self.store.query_rows::<(u32,)>("SELECT 1 FROM handled WHERE key = ?1", [key])?.is_empty())
    }
}
