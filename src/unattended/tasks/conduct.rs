//! Records what a model did in each attempt. Drift and trust are both judged from these records.

use rusqlite::params;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{CycleId, History, TaskDraft, attempt::Failure, tool_use};
use crate::{
    agent::TurnReport,
    error::{Code, Result},
    sys::{clock::Time, json_store::encode, words::ellipsize},
};

const MAX_STORED: u32 = 20_000;
const MAX_EPISODE_CHARS: usize = 500;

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
    /// Whether it made many calls, nearly all of them alike.
    pub is_fixated: bool,
    /// What there is to learn from, or `None` for an attempt of a chime that kept nothing.
    pub episode: Option<Episode>,
}

/// What an attempt was about, and what got in its way.
#[derive(Clone, Serialize, Deserialize)]
pub struct Episode {
    pub time: Time,
    /// The start of the task's text.
    pub text: String,
    /// The task's project, or `research`.
    pub target: String,
    pub session: Option<String>,
    /// The end of the description of its failure.
    pub problem: Option<String>,
    pub detours: Vec<String>,
}

/// The numbers of the latest decision and the latest attempt at some moment. Times could not order what happens within
/// one second.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mark {
    pub decision: u32,
    pub conduct: u32,
}

impl Conduct {
    /// Records the kind and the description of the attempt's failure, if it failed.
    pub fn end(&mut self, failure: Option<(Failure, &str)>) {
        self.failure = failure.map(|(kind, _)| kind);
        if let (Some(episode), Some((_, text))) = (&mut self.episode, failure) {
            let text = text.trim_end();
            episode.problem =
                Some(text[text.ceil_char_boundary(text.len().saturating_sub(MAX_EPISODE_CHARS))..].to_owned());
        }
    }

    pub fn count_calls(&mut self, turn: &TurnReport) {
        for call in &turn.tool_calls {
            *match call.name.as_str() {
                "file_read" | "file_find" | "file_grep" | "index_search" => &mut self.tools.reads,
                "file_write" | "file_replace" | "file_insert" => &mut self.tools.edits,
                "shell" | "shell_output" | "shell_stop" => &mut self.tools.commands,
                _ => &mut self.tools.others,
            } += 1;
        }
        self.is_fixated = tool_use::is_fixated(turn.tool_calls.len() as u32, tool_use::entropy(&turn.tool_calls));
        self.denied += turn.denied.len() as u32;
        self.has_refused = turn.stop_error.as_ref().is_some_and(|error| error.code == Code::ModelRefused);
    }
}

impl Episode {
    pub fn of(task: &TaskDraft, turn: &TurnReport, now: Time) -> Self {
        Self {
            time: now,
            text: ellipsize(&task.text, MAX_EPISODE_CHARS),
            target: task.target().to_owned(),
            session: Some(turn.session.clone()),
            problem: None,
            detours: tool_use::detours(&turn.tool_calls),
        }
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
