//! `~/.chime/spend.db`: one row for each call that was sent.

use std::path::PathBuf;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::Usd;
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{clock::Time, database},
};

const RATE_MINUTES: i64 = 15;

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
];

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    Model,
    Day,
    Session,
    Project,
}

crate::sys::words::display_as_json!(Grouping);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Total {
    /// Null for the calls of no session, or of no project.
    pub key: Option<String>,
    pub calls: i64,
    /// Under way, cut off, or answered without a count. Each is charged its worst case.
    pub unsettled_calls: i64,
    pub input_tokens: i64,
    pub output_tokens: i64,
    pub cost_usd: Usd,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Green,
    Amber,
    Red,
}

impl Level {
    pub fn of_rate(a_minute: Usd) -> Self {
        match a_minute.dollars() {
            ..0.10 => Self::Green,
            ..=0.50 => Self::Amber,
            _ => Self::Red,
        }
    }
}

pub struct SpendLog {
    pub(super) database: Connection,
    pub(super) path: PathBuf,
}

impl SpendLog {
    pub fn open(settings: &Settings) -> Result<Self> {
        Self::at(settings.data_path("spend.db")?)
    }

    /// `None` if nothing was ever spent.
    pub fn existing(settings: &Settings) -> Result<Option<Self>> {
        let path = settings.data_path("spend.db")?;
        crate::sys::paths::exists(&path)?.then(|| Self::at(path)).transpose()
    }

    pub(super) fn at(path: PathBuf) -> Result<Self> {
        let database = database::open(&path, "", MIGRATIONS, |cause| failed(&path, &cause))?;
        Ok(Self { database, path })
    }

    pub(super) fn failed(&self, cause: &rusqlite::Error) -> Error {
        failed(&self.path, cause)
    }

    pub fn spent_by_session(&self, session: &str) -> Result<Usd> {
        self.sum("session", session)
    }

    pub fn spent_by_run(&self, run: &str) -> Result<Usd> {
        self.sum("run", run)
    }

    pub fn spent_on_task(&self, task: &str) -> Result<Usd> {
        self.sum("task", task)
    }

    /// For a minute, over the last 15.
    pub fn rate(&self, now: Time) -> Result<Usd> {
        let totals = self.totals(now.unix_seconds() - 60 * RATE_MINUTES + 1, Grouping::Model)?;
        Ok(Usd::from_dollars(totals.iter().map(|total| total.cost_usd).sum::<Usd>().dollars() / RATE_MINUTES as f64))
    }

    fn sum(&self, column: &'static str, key: &str) -> Result<Usd> {
        let query = format!("SELECT coalesce(sum(nano_usd), 0) FROM calls WHERE {column} = ?1");
        self.database.query_row(&query, [key], |row| row.get(0)).map(Usd).map_err(|cause| self.failed(&cause))
    }

    /// Days come in order, in local time, and the rest dearest first.
    pub fn totals(&self, since_unix: i64, grouping: Grouping) -> Result<Vec<Total>> {
        let (key, order) = match grouping {
            Grouping::Model => ("model", "6 DESC, 1"),
            Grouping::Day => ("date(at, 'unixepoch', 'localtime')", "1"),
            Grouping::Session => ("session", "6 DESC, 1"),
            Grouping::Project => ("project", "6 DESC, 1"),
        };
        let query = format!(
            "SELECT {key}, count(*), sum(NOT is_settled), sum(input_tokens), sum(output_tokens), sum(nano_usd)
             FROM calls WHERE at >= ?1 GROUP BY 1 ORDER BY {order}"
        );
        let total = |row: &rusqlite::Row| {
            let (key, calls, unsettled_calls, input_tokens, output_tokens, nano_usd) = row.try_into()?;
            Ok(Total { key, calls, unsettled_calls, input_tokens, output_tokens, cost_usd: Usd(nano_usd) })
        };
        let totals = || self.database.prepare(&query)?.query_map([since_unix], total)?.collect::<rusqlite::Result<_>>();
        totals().map_err(|cause| self.failed(&cause))
    }
}

fn failed(path: &std::path::Path, cause: &rusqlite::Error) -> Error {
    let message = format!("cannot use the record of spending, {}: {cause}", path.display());
    if database::is_damage(cause) {
        Error::new(Code::BadFile, message, "move that file aside; the caps then start from nothing")
    } else {
        Error::new(Code::Io, message, "check the disk and the file's permissions; no model is called without it")
    }
}
