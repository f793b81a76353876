//! Changes chime's own files so that a crash or a second writer loses nothing.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::cancel::Cancel;
use crate::error::{Code, Error, Result};

const LOCK_PATIENCE: Duration = Duration::from_secs(30);
const MAX_LINKS: usize = 40;

/// The sole right to change one file, until this is dropped.
pub struct Locked {
    path: PathBuf,
    _lock: File,
}

impl Locked {
    /// Takes an exclusive `flock` on `<path>.lock`, which the system frees if the holder dies.
    pub fn acquire(path: &Path, cancel: &Cancel) -> Result<Self> {
        create_folder_for(path)?;
        let lock_path = path.with_added_extension("lock");
        let failed = |cause: io::Error| Error::io("lock", &lock_path, &cause);
        let lock = OpenOptions::new().append(true).create(true).mode(0o600).open(&lock_path).map_err(failed)?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { path: path.to_owned(), _lock: lock }),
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
        self.write_file(&self.path, bytes)
    }

    /// The same for another file that this lock guards.
    pub fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        create_folder_for(path)?;
        let target = behind_links(path);
        // Under the lock the draft can have one name, so a killed writer's is cleared by the next.
        let name = format!(".{}.tmp", super::paths::name(&target));
        let _ = fs::remove_file(parent(&target).join(&name));
        replace(&target, bytes, tempfile::Builder::new().prefix(&name).rand_bytes(0))
    }
}

/// Replaces, in one step, a file that is for others to read.
pub fn publish(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(
        path,
        bytes,
        tempfile::Builder::new().prefix(".chime-").suffix(".tmp").permissions(Permissions::from_mode(0o666)),
    )
}

fn replace(target: &Path, bytes: &[u8], draft: &tempfile::Builder) -> Result<()> {
    let replace = || {
        let mut draft = draft.tempfile_in(parent(target))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        File::open(parent(target))?.sync_all()
    };
    replace().map_err(|cause| Error::io("write", target, &cause))
}

fn create_folder_for(file: &Path) -> Result<()> {
    let folder = parent(file);
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|cause| Error::io("create", folder, &cause))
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
