//! Opens one of chime's SQLite files, and brings it up to date.

use std::{fs::File, os::unix::fs::OpenOptionsExt, path::Path, time::Duration};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::store;
use crate::error::{Code, Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// The file's `user_version` is the number of `migrations` that it has had. `pragmas` run before them.
pub fn open(
    path: &Path,
    pragmas: &str,
    migrations: &[&str],
    failed: impl Fn(rusqlite::Error) -> Error,
) -> Result<Connection> {
    store::create_folder_for(path)?;
    // SQLite would let everyone read it. An existing file is not opened: closing it would drop SQLite's locks.
    let _ = File::options().write(true).create_new(true).mode(0o600).open(path);
    let mut database = Connection::open(path).map_err(&failed)?;
    database.busy_timeout(LOCK_TIMEOUT).and_then(|()| database.execute_batch(pragmas)).map_err(&failed)?;
    if migrate(&mut database, migrations).map_err(&failed)? > migrations.len() {
        return Err(Error::new(Code::BadFile, format!("a later chime wrote {}", path.display()), "upgrade chime"));
    }
    Ok(database)
}

/// Gives the version that it found.
fn migrate(database: &mut Connection, migrations: &[&str]) -> rusqlite::Result<usize> {
    let version = |database: &Connection| {
        database.pragma_query_value(None, "user_version", |row| row.get::<_, u16>(0)).map(usize::from)
    };
    let found = version(database)?;
    if found < migrations.len() {
        let change = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (number, migration) in (1..).zip(migrations).skip(version(&change)?) {
            change.execute_batch(migration).and_then(|()| change.pragma_update(None, "user_version", number))?;
        }
        change.commit()?;
    }
    Ok(found)
}

pub fn is_damage(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt))
}
