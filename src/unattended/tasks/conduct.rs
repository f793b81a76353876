//! Records what a model did in each attempt. Drift and trust are both judged from these records.

use rusqlite::params;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{CycleId, History, attempt::Failure};
use crate::{
    agent::TurnReport,
    error::{Code, Result},
    sys::json_store::encode,
};

const MAX_STORED: u32 = 20_000;

/// How many tools of each kind a model called.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ToolCounts {
    pub reads: u32,
    pub edits: u32,
    pub commands: u32,
    pub others: u32,
}

/// What the author did in one attempt.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Conduct {
    pub task: String,
    /// The repository that it worked on, or `None` for research.
    pub repository: Option<String>,
    pub tools: ToolCounts,
    /// The number of its calls, and of the hosts that it tried, that were refused.
    pub denied: u32,
    /// Whether the model declined to answer.
    pub has_refused: bool,
    pub failure: Option<Failure>,
    /// A hash of its diff, which is empty if it changed nothing.
    pub diff_hash: String,
    /// How far its changes lie from its task, from 0 to 1, if that can be told.
    pub distance: Option<f64>,
    /// The changed file that has least to do with the task.
    pub stray_file: Option<String>,
    /// The sentence in which it claimed what chime then found to be false.
    pub false_claim: Option<String>,
    /// The files that define the gate or the test command, which it changed although its task does not name them.
    pub edited_gates: Vec<String>,
}

/// The numbers of the latest decision and the latest attempt at some moment. Times could not order what happens within
/// one second.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mark {
    pub decision: u32,
    pub conduct: u32,
}

impl Conduct {
    pub fn count_calls(&mut self, turn: &TurnReport) {
        for call in &turn.tool_calls {
            *match call.name.as_str() {
                "file_read" | "file_find" | "file_grep" | "index_search" => &mut self.tools.reads,
                "file_write" | "file_replace" | "file_insert" => &mut self.tools.edits,
                "shell" | "shell_output" | "shell_stop" => &mut self.tools.commands,
                _ => &mut self.tools.others,
            } += 1;
        }
        self.denied += turn.denied.len() as u32;
        self.has_refused = turn.stop_error.as_ref().is_some_and(|error| error.code == Code::ModelRefused);
    }
}

impl History {
    pub fn save_conduct(&self, cycle: CycleId, conduct: &Conduct) -> Result<()> {
        self.store.in_transaction(|store| {
            let sql = "INSERT INTO conduct (cycle, repository, record) VALUES (?1, ?2, ?3)";
            let id = store.insert::<'A'>(sql, params![cycle.0, conduct.repository, encode(conduct)?])?;
            store.execute("DELETE FROM conduct WHERE id <= ?1", [id.0.saturating_sub(MAX_STORED)]).map(drop)
        })
    }

    /// Returns the latest `limit` records after the one numbered `after`, oldest first. With a repository, only its own
    /// count.
    pub fn conduct_after(&self, after: u32, repository: Option<&str>, limit: u32) -> Result<Vec<Conduct>> {
        let query = "SELECT id, record FROM conduct WHERE id > ?1 AND (?2 IS NULL OR repository = ?2) ORDER BY id DESC LIMIT ?3";
        let rows = self.store.query_records::<'A', _>(query, params![after, repository, limit])?;
        Ok(rows.into_iter().rev().map(|(_, conduct)| conduct).collect())
    }

    pub fn mark(&self) -> Result<Mark> {
        let query = "SELECT (SELECT coalesce(max(id), 0) FROM decisions), (SELECT coalesce(max(id), 0) FROM conduct)";
        let (decision, conduct) = self.store.query_rows(query, [])?.pop().unwrap_or_default();
        Ok(Mark { decision, conduct })
    }

    /// Returns the repositories that there is any record of.
    pub fn repositories(&self) -> Result<Vec<String>> {
        let query = "SELECT repository FROM conduct WHERE repository IS NOT NULL
                     UNION SELECT repository FROM decisions WHERE repository IS NOT NULL";
        Ok(self.store.query_rows::<(String,)>(query, [])?.into_iter().map(|(repository,)| repository).collect())
    }

    pub fn save_drift(&self, cycle: CycleId, drift: &impl Serialize) -> Result<()> {
        self.store.execute("REPLACE INTO drift VALUES (?1, ?2)", params![cycle.0, encode(drift)?]).map(drop)
    }

    /// Returns the drift of the latest `limit` cycles in which a model worked, oldest first.
    pub fn drift<T: DeserializeOwned>(&self, limit: u32) -> Result<Vec<T>> {
        let rows =
            self.store.query_records::<'C', _>("SELECT id, record FROM drift ORDER BY id DESC LIMIT ?1", [limit])?;
        Ok(rows.into_iter().rev().map(|(_, drift)| drift).collect())
    }
}
