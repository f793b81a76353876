//! Reads and writes `trust.json`, which holds the levels and the journal of their changes.
//!
//! Both are in one file, so that one rename changes them together.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    capability::Context,
    config::Settings,
    error::{Code, Error, Result},
    sys::{clock::Time, shell::quote, store::LockedFile, text, words::display_as_json},
    unattended::tasks::{self, conduct::Mark},
};

const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[schemars(rename = "TrustLevel")]
#[value(rename_all = "UPPER")]
pub enum Level {
    /// Locked: start no task
    #[value(alias = "locked", alias = "0")]
    T0,
    /// Supervised: one task a cycle, always with a witness
    #[value(alias = "supervised", alias = "1")]
    T1,
    /// Unlocked: work through the list, and leave proposals
    #[value(alias = "unlocked", alias = "2")]
    T2,
    /// Trusted: also queue the doctor's findings, and apply its own splits
    #[value(alias = "trusted", alias = "3")]
    T3,
    /// Adaptive: also leave each proposal as a branch
    #[value(alias = "adaptive", alias = "4")]
    T4,
    /// Autonomous: also push that branch, and open a draft pull request
    #[value(alias = "autonomous", alias = "5")]
    T5,
}
display_as_json!(Level);

impl Level {
    const ALL: [Self; 6] = [Self::T0, Self::T1, Self::T2, Self::T3, Self::T4, Self::T5];

    pub fn above(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    pub fn below(self) -> Option<Self> {
        Self::ALL.get((self as usize).checked_sub(1)?).copied()
    }

    /// Returns the level's name and what it allows.
    pub fn describe(self) -> String {
        let help =
            clap::ValueEnum::to_possible_value(&self).and_then(|value| value.get_help().map(ToString::to_string));
        help.unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Person,
    Chime,
}
display_as_json!(Actor);

/// One change of a level.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TrustChange")]
pub struct JournalEntry {
    pub time: Time,
    /// The root of the repository, or null for the default.
    pub project: Option<String>,
    pub from: Level,
    pub to: Level,
    pub by: Actor,
    pub cause: String,
    /// How far the record went at that time. Only what came later counts for the next change.
    #[schemars(with = "BTreeMap<String, u32>")]
    mark: Mark,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    default: Option<Level>,
    projects: BTreeMap<String, Level>,
    journal: Vec<JournalEntry>,
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

pub struct Trust {
    file: File,
    /// The reason why the record cannot be read. Every level is then T0.
    pub damage: Option<Error>,
}

fn path(settings: &Settings) -> Result<PathBuf> {
    tasks::file("trust.json", settings)
}

fn read_file(settings: &Settings) -> Result<Option<File>> {
    let path = path(settings)?;
    let damaged = |reason: String| {
        let hint = format!("correct it, or move it aside with `mv {0} {0}.bad` and set the levels again", quote(&path));
        Error::new(Code::BadFile, format!("cannot read {}: {reason}", path.display()), hint)
    };
    let Some(text) = text::read(&path).map_err(|error| damaged(error.message))? else { return Ok(None) };
    let file: File = serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
    if file.version > VERSION {
        return Err(damaged("a later chime wrote it".to_owned()));
    }
    Ok(Some(file))
}

impl Trust {
    pub fn read(settings: &Settings) -> Self {
        let empty = File {
            version: VERSION,
            default: None,
            projects: BTreeMap::new(),
            journal: Vec::new(),
            unknown_fields: Map::new(),
        };
        match read_file(settings) {
            Ok(file) => Self { file: file.unwrap_or(empty), damage: None },
            Err(error) => Self { file: empty, damage: Some(error) },
        }
    }

    /// Changes the record under its lock. A damaged file is left alone.
    pub fn edit<T>(cx: &Context, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let lock = LockedFile::acquire(&path(cx.settings)?, cx.cancel)?;
        let mut trust = Self::read(cx.settings);
        if let Some(error) = trust.damage {
            return Err(error);
        }
        let entries_before = trust.file.journal.len();
        let value = change(&mut trust)?;
        if trust.file.journal.len() > entries_before {
            lock.write((serde_json::to_string_pretty(&trust.file).expect("all keys are text") + "\n").as_bytes())?;
        }
        Ok(value)
    }

    pub fn set(&mut self, scope: Option<&str>, to: Level, by: Actor, cause: String, mark: Mark) -> Result<()> {
        let project = scope.map(str::to_owned);
        self.file.journal.push(JournalEntry {
            time: Time::now()?,
            project,
            from: self.level(scope),
            to,
            by,
            cause,
            mark,
        });
        match scope {
            Some(repository) => _ = self.file.projects.insert(repository.to_owned(), to),
            None => self.file.default = Some(to),
        }
        Ok(())
    }

    pub fn level(&self, scope: Option<&str>) -> Level {
        if self.damage.is_some() { Level::T0 } else { self.chosen_level(scope).unwrap_or(Level::T2) }
    }

    fn chosen_level(&self, scope: Option<&str>) -> Option<Level> {
        self.scope_of(scope).and_then(|repository| self.file.projects.get(repository).copied()).or(self.file.default)
    }

    /// Returns whether the user has set a level for this scope or as the default. Until then, chime lowers nothing.
    pub fn is_set(&self, scope: Option<&str>) -> bool {
        self.chosen_level(scope).is_some()
    }

    /// Returns the scope whose level holds for a repository: its own, or else the default.
    pub fn scope_of<'a>(&self, repository: Option<&'a str>) -> Option<&'a str> {
        // A level that only chime has given a repository must not hold it above a default that the user lowers later.
        let holds = |repository: &&str| {
            let is_chosen =
                |entry: &JournalEntry| entry.by == Actor::Person && entry.project.as_deref() == Some(repository);
            let own = self.file.projects.get(*repository);
            own.is_some_and(|own| {
                self.file.default.is_none_or(|default| *own < default) || self.file.journal.iter().any(is_chosen)
            })
        };
        repository.filter(holds)
    }

    /// Returns the default level, and then the level of each repository that has its own.
    pub fn levels(&self) -> impl Iterator<Item = (Option<&str>, Level)> {
        let own = self.file.projects.iter().map(|(repository, level)| (Some(repository.as_str()), *level));
        [(None, self.level(None))].into_iter().chain(own.filter(|(scope, _)| self.scope_of(*scope).is_some()))
    }

    pub fn journal(&self) -> &[JournalEntry] {
        &self.file.journal
    }

    /// Returns the change that gave a repository its present level.
    pub fn last_change(&self, repository: Option<&str>) -> Option<&JournalEntry> {
        let scope = self.scope_of(repository);
        self.file.journal.iter().rfind(|entry| entry.project.as_deref() == scope)
    }

    /// Returns how far the history went when a repository got its present level. `end` is how far it goes now.
    pub fn mark(&self, repository: Option<&str>, end: Mark) -> Mark {
        let mark = self.last_change(repository).map(|entry| entry.mark).unwrap_or_default();
        // A mark past the end is from a history that has been moved aside since.
        if mark.decision > end.decision || mark.conduct > end.conduct { Mark::default() } else { mark }
    }

    /// Returns the error that says why a scope is at T0, and how to lift that.
    pub fn lock_error(&self, scope: Option<&str>) -> Error {
        if let Some(damage) = &self.damage {
            return Error::new(Code::TrustLocked, format!("the level of trust is T0, as chime {damage}"), &damage.hint);
        }
        let cause = self.last_change(scope).map(|entry| format!(" ({})", entry.cause)).unwrap_or_default();
        let message = format!(
            "unattended work{} is locked at T0{cause}",
            scope.map(|path| format!(" in {path}")).unwrap_or_default()
        );
        let flag = scope.map(|path| format!(" --project {}", quote(path))).unwrap_or_default();
        Error::new(
            Code::TrustLocked,
            message,
            format!("`chime trust set T1{flag}` lets it work again, one task a cycle"),
        )
    }
}
