//! Stores JSON records in a SQLite file, with a few ordinary columns to look them up by.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};
use serde::{Serialize, de::DeserializeOwned};

use super::{database, id::Id, paths};
use crate::error::{Code, Error, Result};

/// A connection to a SQLite file of JSON records. Its errors name the file.
pub struct JsonStore {
    database: Connection,
    path: PathBuf,
}

impl JsonStore {
    /// Opens the file and migrates it, creating it if it is missing.
    pub fn open_or_create(path: PathBuf, migrations: &[&str]) -> Result<Self> {
        let database = database::open(&path, "", migrations, |cause| database_error(&path, cause))?;
        Ok(Self { database, path })
    }

    /// Opens the file if it exists. Otherwise returns an empty in-memory store, so callers must not insert rows.
    pub fn open_or_empty(path: PathBuf, migrations: &[&str]) -> Result<Self> {
        if paths::exists(&path)? {
            return Self::open_or_create(path, migrations);
        }
        let to_error = |cause| database_error(&path, cause);
        let database = Connection::open_in_memory().map_err(to_error)?;
        database.execute_batch(&migrations.concat()).map_err(to_error)?;
        Ok(Self { database, path })
    }

    /// Runs `change` in one transaction, which blocks other writers. Within another transaction, it is part of that.
    pub fn in_transaction<T>(&self, change: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        if !self.database.is_autocommit() {
            return change(self);
        }
        let to_error = |cause| database_error(&self.path, cause);
        let transaction =
            Transaction::new_unchecked(&self.database, TransactionBehavior::Immediate).map_err(to_error)?;
        let outcome = change(self)?;
        transaction.commit().map_err(to_error)?;
        Ok(outcome)
    }

    /// Executes a statement, and returns the number of rows that it changed.
    pub fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.database.execute(sql, params).map_err(|cause| database_error(&self.path, cause))
    }

    /// Executes an `INSERT`, and returns the id of the new row.
    pub fn insert<const LETTER: char>(&self, sql: &str, params: impl Params) -> Result<Id<LETTER>> {
        self.execute(sql, params)?;
        Ok(Id(self.database.last_insert_rowid() as u32))
    }

    /// Runs a query, and converts each row to a `T`, such as a tuple of its columns.
    pub fn query_rows<T>(&self, query: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        let to_error = |cause| database_error(&self.path, cause);
        let mut statement = self.database.prepare(query).map_err(to_error)?;
        let rows = statement.query_map(params, |row| T::try_from(row)).map_err(to_error)?;
        rows.map(|row| row.map_err(to_error)).collect()
    }

    /// Runs a query that selects an id and one column of JSON, and decodes the JSON.
    pub fn query_records<const LETTER: char, T: DeserializeOwned>(
        &self,
        query: &str,
        params: impl Params,
    ) -> Result<Vec<(Id<LETTER>, T)>> {
        let rows: Vec<(u32, String)> = self.query_rows(query, params)?;
        rows.into_iter().map(|(id, json)| Ok((Id(id), self.decode(&json)?))).collect()
    }

    /// Parses the JSON of a stored record.
    pub fn decode<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        serde_json::from_str(json).map_err(|cause| {
            let message = format!("a row of {} is damaged: {cause}", self.path.display());
            Error::new(Code::BadFile, message, "upgrade chime if a later one wrote it, or move that file aside")
                .with_source(cause)
        })
    }
}

/// Serialises a record. This fails only if the record holds a path that is not UTF-8.
pub fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|cause| {
        Error::new(Code::Usage, format!("cannot record that: {cause}"), "rename that folder").with_source(cause)
    })
}

fn database_error(path: &Path, cause: rusqlite::Error) -> Error {
    let message = format!("cannot use {}: {cause}", path.display());
    let error = if database::is_corruption(&cause) {
        Error::new(Code::BadFile, message, "move that file aside; its record then starts from nothing")
    } else {
        Error::new(Code::Io, message, "check the disk and the file's permissions")
    };
    error.with_source(cause)
}
