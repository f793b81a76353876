//! Keeps the history of the doctor's scores in `scores.db`.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    config::Settings,
    error::Result,
    sys::{clock::Time, json_store::JsonStore},
};

const FILE_NAME: &str = "scores.db";
const MIGRATIONS: &[&str] = &["
    CREATE TABLE scores (
        path TEXT NOT NULL,
        at INTEGER NOT NULL, -- Unix seconds
        name TEXT NOT NULL,
        score INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX scores_by_time ON scores (at);
    CREATE TABLE days (day TEXT PRIMARY KEY) STRICT; -- those on which chime has recorded all projects by itself
"];

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ScorePoint")]
pub struct Point {
    pub at: Time,
    pub score: u8,
}

/// One project's scores, oldest first.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ScoreTrend")]
pub struct Trend {
    pub name: String,
    pub path: String,
    pub points: Vec<Point>,
}

pub struct Scores(JsonStore);

impl Scores {
    pub fn create(settings: &Settings) -> Result<Self> {
        JsonStore::open_or_create(settings.data_path(FILE_NAME)?, MIGRATIONS).map(Self)
    }

    pub fn open(settings: &Settings) -> Result<Self> {
        JsonStore::open_or_empty(settings.data_path(FILE_NAME)?, MIGRATIONS).map(Self)
    }

    /// Stores scores, each with its project's name and path.
    pub fn add<'a>(&self, scores: impl Iterator<Item = (&'a str, &'a str, u8)>, now: Time) -> Result<()> {
        self.0.in_transaction(|store| {
            for (name, path, score) in scores {
                store.execute(
                    "INSERT INTO scores VALUES (?1, ?2, ?3, ?4)",
                    params![path, now.unix_seconds(), name, score],
                )?;
            }
            Ok(())
        })
    }

    /// Returns whether all projects have been recorded on the local day of `now`.
    pub fn is_day_recorded(&self, now: Time) -> Result<bool> {
        Ok(!self.0.query_rows::<(u8,)>("SELECT 1 FROM days WHERE day = ?1", [now.format_local("%F")])?.is_empty())
    }

    pub fn mark_day_recorded(&self, now: Time) -> Result<()> {
        self.0.execute("INSERT OR IGNORE INTO days VALUES (?1)", [now.format_local("%F")]).map(drop)
    }

    /// Returns the trend of each project that has a score since `time`, under its latest name.
    pub fn since(&self, time: Time) -> Result<Vec<Trend>> {
        let query = "SELECT path, name, at, score FROM scores WHERE at >= ?1 ORDER BY path, at, rowid";
        let mut trends: Vec<Trend> = Vec::new();
        for (path, name, at, score) in self.0.query_rows::<(String, String, i64, u8)>(query, [time.unix_seconds()])? {
            let mut points = trends.pop_if(|last| last.path == path).map(|last| last.points).unwrap_or_default();
            points.push(Point { at: Time::from_unix(at), score });
            trends.push(Trend { name, path, points });
        }
        Ok(trends)
    }
}
