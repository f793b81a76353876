//! Changes chime's own files so that a crash or a second writer loses nothing.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::cancel::Cancel;
use crate::error::{Code, Error, Result};

const LOCK_PATIENCE: Duration = Duration::from_secs(30);
const MAX_LINKS: usize = 40;

/// The sole right to change one file, until this is dropped.
pub struct Locked {
    target: PathBuf,
    _lock: File,
}

impl Locked {
    /// Takes an exclusive `flock` on `<path>.lock`, which the system frees if the holder dies.
    pub fn acquire(path: &Path, cancel: &Cancel) -> Result<Self> {
        let folder = parent(path);
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .map_err(|cause| Error::io("create", folder, &cause))?;
        let lock_path = path.with_added_extension("lock");
        let failed = |cause: io::Error| Error::io("lock", &lock_path, &cause);
        let lock = OpenOptions::new().append(true).create(true).mode(0o600).open(&lock_path).map_err(failed)?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { target: behind_links(path), _lock: lock }),
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() > LOCK_PATIENCE => {
                    return Err(Error::new(
                        Code::Locked,
                        format!("another program has held {} for 30 seconds", lock_path.display()),
                        "let it finish, or stop it, and try again",
                    ));
                }
                Err(TryLockError::WouldBlock) => {
                    cancel.check()?;
                    std::thread::sleep(Duration::from_millis(5));
                }
            }
        }
    }

    /// Replaces the file in one step, readable by its owner only.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let folder = parent(&self.target);
        let replace = || {
            let mut draft = tempfile::Builder::new().prefix(".chime-").suffix(".tmp").tempfile_in(folder)?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.target)?;
            File::open(folder)?.sync_all()
        };
        replace().map_err(|cause| Error::io("write", &self.target, &cause))
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// People link these files into a dotfiles repository, and a rename would replace the link.
fn behind_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        target = parent(&target).join(link);
    }
    target
}
