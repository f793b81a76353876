//! Takes and tests `flock` locks, which the system releases if their holder dies.

use std::{
    fs::{File, TryLockError},
    io,
    os::unix::fs::OpenOptionsExt,
    path::Path,
    time::{Duration, Instant},
};

use super::cancel::Cancel;
use crate::error::{Code, Error, Result};

const RETRY_INTERVAL: Duration = Duration::from_millis(5);

/// Opens or creates a lock file, and waits up to `timeout` to lock it exclusively. Closing the file releases the lock.
pub fn lock_exclusive(path: &Path, timeout: Duration, cancel: &Cancel) -> Result<File> {
    let to_error = |cause: io::Error| Error::io("lock", path, &cause);
    let file = File::options().append(true).create(true).mode(0o600).open(path).map_err(to_error)?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(to_error(cause)),
            Err(TryLockError::WouldBlock) if started.elapsed() > timeout => {
                return Err(Error::new(
                    Code::Locked,
                    format!("another program has held {} for {} seconds", path.display(), timeout.as_secs()),
                    "let it finish, or stop it, and try again",
                ));
            }
            Err(TryLockError::WouldBlock) => {
                cancel.check()?;
                std::thread::sleep(RETRY_INTERVAL);
            }
        }
    }
}

/// Returns whether any process holds an exclusive lock on this file.
pub fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
