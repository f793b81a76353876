//! Opens one of chime's SQLite files, and applies its schema migrations.

use std::{fs::File, os::unix::fs::OpenOptionsExt, path::Path, time::Duration};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::store;
use crate::error::{Code, Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// Opens or creates a database, runs `pragmas`, and applies the migrations that it lacks.
///
/// The file's `user_version` is the number of migrations applied so far. Fails if a later chime has applied more.
pub fn open(
    path: &Path,
    pragmas: &str,
    migrations: &[&str],
    to_error: impl Fn(rusqlite::Error) -> Error,
) -> Result<Connection> {
    store::create_folder_for(path)?;
    // SQLite would create the file world-readable. An existing file must not be opened here, because closing it would
    // release the locks that SQLite holds on it in this process.
    let _ = File::options().write(true).create_new(true).mode(0o600).open(path);

    let mut database = Connection::open(path).map_err(&to_error)?;
    database.busy_timeout(LOCK_TIMEOUT).map_err(&to_error)?;
    database.execute_batch(pragmas).map_err(&to_error)?;

    let found_version = migrate(&mut database, migrations).map_err(&to_error)?;
    if found_version > migrations.len() {
        return Err(Error::new(Code::BadFile, format!("a later chime wrote {}", path.display()), "upgrade chime"));
    }
    Ok(database)
}

/// Applies the missing migrations, and returns the version that the database had before.
fn migrate(database: &mut Connection, migrations: &[&str]) -> rusqlite::Result<usize> {
    let found_version = user_version(database)?;
    if found_version < migrations.len() {
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another chime may have migrated the file before the transaction began.
        let applied = user_version(&transaction)?;
        for (version, migration) in (1..).zip(migrations).skip(applied) {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", version)?;
        }
        transaction.commit()?;
    }
    Ok(found_version)
}

fn user_version(database: &Connection) -> rusqlite::Result<usize> {
    database.pragma_query_value(None, "user_version", |row| row.get::<_, u16>(0)).map(usize::from)
}

/// Has SQLite look for damage in a file. It is opened for writing, as SQLite must finish what a crash left.
pub fn check(path: &Path) -> Result<()> {
    let quick_check = || {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        database.busy_timeout(LOCK_TIMEOUT)?;
        database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))
    };
    match quick_check() {
        Ok(answer) if answer == "ok" => Ok(()),
        Err(cause) if !is_corruption(&cause) => {
            let message = format!("cannot read {}: {cause}", path.display());
            Err(Error::new(Code::Io, message, "check the disk and the file's permissions"))
        }
        _ => {
            let hint = "move that file aside; an index is then built again, and a record starts from nothing";
            Err(Error::new(Code::BadFile, format!("{} is damaged", path.display()), hint))
        }
    }
}

/// Returns whether an error means that the file is corrupt or is not a database.
pub fn is_corruption(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt))
}
