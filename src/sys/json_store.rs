//! A SQLite file whose rows hold JSON, with a few columns to find them by.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};
use serde::{Serialize, de::DeserializeOwned};

use super::{database, id::Id, paths};
use crate::error::{Code, Error, Result};

pub struct JsonStore {
    database: Connection,
    path: PathBuf,
}

impl JsonStore {
    pub fn create(path: PathBuf, migrations: &[&str]) -> Result<Self> {
        Ok(Self { database: database::open(&path, "", migrations, |cause| failed(&path, &cause))?, path })
    }

    /// Where there is no file yet it makes none, so nothing may be added.
    pub fn open(path: PathBuf, migrations: &[&str]) -> Result<Self> {
        if paths::exists(&path)? {
            return Self::create(path, migrations);
        }
        let empty = Connection::open_in_memory().and_then(|it| it.execute_batch(&migrations.concat()).map(|()| it));
        Ok(Self { database: empty.map_err(|cause| failed(&path, &cause))?, path })
    }

    /// In one transaction, during which nobody else writes.
    pub fn at_once<T>(&self, change: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let failed = |cause| failed(&self.path, &cause);
        let transaction = Transaction::new_unchecked(&self.database, TransactionBehavior::Immediate).map_err(failed)?;
        let outcome = change(self)?;
        transaction.commit().map_err(failed).map(|()| outcome)
    }

    /// Gives how many rows it changed.
    pub fn run(&self, sql: &str, values: impl Params) -> Result<usize> {
        self.database.execute(sql, values).map_err(|cause| failed(&self.path, &cause))
    }

    pub fn insert<const LETTER: char>(&self, sql: &str, values: impl Params) -> Result<Id<LETTER>> {
        self.run(sql, values).map(|_| Id(self.database.last_insert_rowid() as u32))
    }

    pub fn rows<T>(&self, query: &str, values: impl Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        let rows = || -> rusqlite::Result<_> {
            self.database.prepare(query)?.query_map(values, |row| T::try_from(row))?.collect()
        };
        rows().map_err(|cause| failed(&self.path, &cause))
    }

    /// For a query of an id and one column of JSON.
    pub fn records<const LETTER: char, T: DeserializeOwned>(
        &self,
        query: &str,
        values: impl Params,
    ) -> Result<Vec<(Id<LETTER>, T)>> {
        let rows = self.rows(query, values)?.into_iter();
        rows.map(|(id, record): (u32, String)| Ok((Id(id), self.decode(&record)?))).collect()
    }

    pub fn decode<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        serde_json::from_str(json).map_err(|cause| {
            let message = format!("a row of {} is damaged: {cause}", self.path.display());
            Error::new(Code::BadFile, message, "upgrade chime if a later one wrote it, or move that file aside")
        })
    }
}

/// It fails only for a path that is not UTF-8.
pub fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|cause| Error::new(Code::Usage, format!("cannot record that: {cause}"), "rename that folder"))
}

fn failed(path: &Path, cause: &rusqlite::Error) -> Error {
    let message = format!("cannot use {}: {cause}", path.display());
    if database::is_damage(cause) {
        Error::new(Code::BadFile, message, "move that file aside; its record then starts from nothing")
    } else {
        Error::new(Code::Io, message, "check the disk and the file's permissions")
    }
}
