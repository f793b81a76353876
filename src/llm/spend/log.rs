//! Opens and queries `~/.chime/spend.db`, the SQLite database that has one row for each model call.

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::Usd;
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{clock::Time, database, paths},
};

/// The period over which the spending rate is averaged.
const RATE_WINDOW_MINUTES: i64 = 15;

const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE calls (
        id INTEGER PRIMARY KEY,
        at INTEGER NOT NULL, -- Unix seconds
        backend TEXT NOT NULL,
        model TEXT NOT NULL,
        session TEXT,
        project TEXT,
        task TEXT,
        nano_usd INTEGER NOT NULL, -- the reservation, until it is settled
        is_settled INTEGER NOT NULL DEFAULT 0,
        input_tokens INTEGER NOT NULL DEFAULT 0,
        output_tokens INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX calls_by_time ON calls (at);
    CREATE INDEX calls_by_task ON calls (task) WHERE task IS NOT NULL;
",
    "
    ALTER TABLE calls ADD COLUMN run TEXT; -- a turn, with all its subagents
    CREATE INDEX calls_by_run ON calls (run) WHERE run IS NOT NULL;
    CREATE INDEX calls_by_session ON calls (session) WHERE session IS NOT NULL;
",
    "ALTER TABLE calls ADD COLUMN source TEXT; -- chat, code or index; a call with a task is `run`'s",
    "ALTER TABLE calls ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0; -- the part of the input read from a cache",
];

/// The property by which calls are grouped.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    Model,
    Day,
    Session,
    Project,
    Task,
    /// The kind of work: chat, code, run, index or peer.
    Source,
}

crate::sys::words::display_as_json!(Grouping);

/// The totals for one group of calls.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Total")]
pub struct GroupTotal {
    /// The model, day, session, project, task or source. Null for calls that have none.
    pub key: Option<String>,
    pub calls: i64,
    /// Calls that are in progress, were cut off, or came with no token count. Each is charged its worst case.
    pub unsettled_calls: i64,
    pub input_tokens: i64,
    /// The part of the input that the provider read from its cache.
    pub cache_read_tokens: i64,
    pub output_tokens: i64,
    pub cost_usd: Usd,
}

/// A traffic-light rating.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Level")]
pub enum AlertLevel {
    Green,
    Amber,
    Red,
}

impl AlertLevel {
    /// Rates an amount of spending per minute.
    pub fn from_spending_rate(per_minute: Usd) -> Self {
        match per_minute.dollars() {
            ..0.10 => Self::Green,
            ..=0.50 => Self::Amber,
            _ => Self::Red,
        }
    }
}

/// A connection to the database of model calls.
pub struct SpendLog {
    pub(super) database: Connection,
    pub(super) path: PathBuf,
}

impl SpendLog {
    /// Opens the log, creating it if necessary.
    pub fn open(settings: &Settings) -> Result<Self> {
        Self::open_at(settings.data_path("spend.db")?)
    }

    /// Opens the log without creating it. Returns `None` if it does not exist yet.
    pub fn open_if_exists(settings: &Settings) -> Result<Option<Self>> {
        let path = settings.data_path("spend.db")?;
        if !paths::exists(&path)? {
            return Ok(None);
        }
        Self::open_at(path).map(Some)
    }

    pub(super) fn open_at(path: PathBuf) -> Result<Self> {
        let database = database::open(&path, "", MIGRATIONS, |cause| database_error(&path, &cause))?;
        Ok(Self { database, path })
    }

    pub(super) fn error(&self, cause: &rusqlite::Error) -> Error {
        database_error(&self.path, cause)
    }

    pub fn spent_by_session(&self, session: &str) -> Result<Usd> {
        self.sum("session", session)
    }

    pub fn spent_by_run(&self, run: &str) -> Result<Usd> {
        self.sum("run", run)
    }

    pub fn calls_of_run(&self, run: &str) -> Result<u32> {
        self.database
            .query_row("SELECT count(*) FROM calls WHERE run = ?1", [run], |row| row.get(0))
            .map_err(|cause| self.error(&cause))
    }

    pub fn spent_on_task(&self, task: &str) -> Result<Usd> {
        self.sum("task", task)
    }

    /// Returns the average spending per minute over the last 15 minutes.
    pub fn rate_per_minute(&self, now: Time) -> Result<Usd> {
        self.rate_of(now, |_| true)
    }

    /// Does the same as `rate_per_minute` for the calls of `chime run` alone.
    pub fn unattended_rate_per_minute(&self, now: Time) -> Result<Usd> {
        self.rate_of(now, |task| task.key.is_some())
    }

    fn rate_of(&self, now: Time, counts: impl Fn(&&GroupTotal) -> bool) -> Result<Usd> {
        let totals = self.totals(now.unix_seconds() - 60 * RATE_WINDOW_MINUTES + 1, Grouping::Task)?;
        let spent: Usd = totals.iter().filter(counts).map(|total| total.cost_usd).sum();
        Ok(Usd::from_dollars(spent.dollars() / RATE_WINDOW_MINUTES as f64))
    }

    /// Returns the total cost of the calls whose `column` equals `key`.
    fn sum(&self, column: &'static str, key: &str) -> Result<Usd> {
        let query = format!("SELECT coalesce(sum(nano_usd), 0) FROM calls WHERE {column} = ?1");
        self.database.query_row(&query, [key], |row| row.get(0)).map(Usd).map_err(|cause| self.error(&cause))
    }

    /// Totals the calls since `since_unix` by group. Days are in local time and in date order. Other groups are
    /// ordered by cost, highest first.
    pub fn totals(&self, since_unix: i64, grouping: Grouping) -> Result<Vec<GroupTotal>> {
        // In the query below, column 1 is the key and column 6 is the cost.
        let (key, order) = match grouping {
            Grouping::Model => ("model", "6 DESC, 1"),
            Grouping::Day => ("date(at, 'unixepoch', 'localtime')", "1"),
            Grouping::Session => ("session", "6 DESC, 1"),
            Grouping::Project => ("project", "6 DESC, 1"),
            // The column also counts how often the task was begun afresh, as in `t-3fa8c1/2`.
            Grouping::Task => ("substr(task, 1, instr(task || '/', '/') - 1)", "6 DESC, 1"),
            Grouping::Source => ("iif(task IS NULL, source, 'run')", "6 DESC, 1"),
        };
        let query = format!(
            "SELECT {key}, count(*), sum(NOT is_settled), sum(input_tokens), sum(output_tokens), sum(nano_usd), sum(cached_tokens)
             FROM calls WHERE at >= ?1 GROUP BY 1 ORDER BY {order}"
        );
        let read_total = |row: &rusqlite::Row| {
            let (key, calls, unsettled_calls, input_tokens, output_tokens, nano_usd, cache_read_tokens) =
                row.try_into()?;
            Ok(GroupTotal {
                key,
                calls,
                unsettled_calls,
                input_tokens,
                cache_read_tokens,
                output_tokens,
                cost_usd: Usd(nano_usd),
            })
        };

        let to_error = |cause| self.error(&cause);
        let mut statement = self.database.prepare(&query).map_err(to_error)?;
        let rows = statement.query_map([since_unix], read_total).map_err(to_error)?;
        rows.collect::<rusqlite::Result<_>>().map_err(to_error)
    }
}

fn database_error(path: &Path, cause: &rusqlite::Error) -> Error {
    let message = format!("cannot use the record of spending, {}: {cause}", path.display());
    if database::is_corruption(cause) {
        Error::new(Code::BadFile, message, "move that file aside; the caps then start from nothing")
    } else {
        Error::new(Code::Io, message, "check the disk and the file's permissions; no model is called without it")
    }
}
