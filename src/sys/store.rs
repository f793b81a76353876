//! Changes chime's own files so that a crash or a second writer loses nothing.

use std::{
    collections::BTreeSet,
    fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{cancel::Cancel, drafts::Drafts, paths};
use crate::error::{Code, Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_LINKS: usize = 40;

/// The sole right to change one file, until this is dropped.
pub struct Locked {
    path: PathBuf,
    _lock: File,
}

impl Locked {
    /// Takes an exclusive `flock` on `<path>.lock`, which the system frees if the holder dies.
    pub fn acquire(path: &Path, cancel: &Cancel) -> Result<Self> {
        Self::acquire_within(path, LOCK_TIMEOUT, cancel)
    }

    pub fn acquire_within(path: &Path, patience: Duration, cancel: &Cancel) -> Result<Self> {
        create_folder_for(path)?;
        let lock_path = path.with_added_extension("lock");
        let failed = |cause: io::Error| Error::io("lock", &lock_path, &cause);
        let lock = OpenOptions::new().append(true).create(true).mode(0o600).open(&lock_path).map_err(failed)?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { path: path.to_owned(), _lock: lock }),
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() > patience => {
                    return Err(Error::new(
                        Code::Locked,
                        format!("another program has held {} for {} seconds", lock_path.display(), patience.as_secs()),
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

    /// Whether somebody has the right just now. It writes nothing.
    pub fn is_held(path: &Path) -> bool {
        is_locked(&path.with_added_extension("lock"))
    }

    /// Replaces the file in one step, readable by its owner only.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_file(&self.path, bytes)
    }

    /// The same for another file that this lock guards.
    pub fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        create_folder_for(path)?;
        let target = behind_links(path);
        if target != path {
            // The link may lead into a dotfiles repository, where no draft may stay.
            return publish_as(&target, bytes, 0o600);
        }
        // Under the lock the draft can have one name, so a killed writer's is cleared by the next.
        let name = format!(".{}.tmp", paths::name(&target));
        let _ = fs::remove_file(parent(&target).join(&name));
        replace(&target, bytes, tempfile::Builder::new().prefix(&name).rand_bytes(0))
    }
}

pub fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Makes a change to the names in a file's folder survive a power cut.
pub fn sync_folder_of(path: &Path) -> Result<()> {
    File::open(parent(path)).and_then(|it| it.sync_all()).map_err(|cause| Error::io("sync", parent(path), &cause))
}

/// Makes these files and folders, which lie under `top`, survive a power cut, with their names.
pub fn sync_under(top: &Path, paths: &[PathBuf]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let failed = |cause| Error::io("sync", top, &cause);
    let opened = File::open(top).map_err(failed)?;
    // One call for the whole file system is far quicker than thousands of single ones.
    #[cfg(target_os = "linux")]
    if paths.len() > 200 {
        return rustix::fs::syncfs(&opened).map_err(|cause| failed(cause.into()));
    }
    let with_folders = paths.iter().flat_map(|path| path.ancestors().take_while(|above| *above != top));
    BTreeSet::from_iter(with_folders).par_iter().try_for_each(|path| {
        let synced = File::open(path).and_then(|file| Ok(rustix::fs::fsync(file)?));
        synced.map_err(|cause| Error::io("sync", path, &cause))
    })?;
    // On a Mac only this call empties the drive's own cache, and it is slow, so it comes once.
    opened.sync_all().map_err(failed)
}

/// Removes a file for good. One that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Ok(()) => sync_folder_of(path),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(Error::io("remove", path, &cause)),
    }
}

/// Replaces, in one step, a file that is for others to read.
pub fn publish(path: &Path, bytes: &[u8]) -> Result<()> {
    publish_as(path, bytes, 0o666)
}

/// The same for a file that only its owner may write, whatever the umask: launchd refuses any other.
pub fn publish_guarded(path: &Path, bytes: &[u8]) -> Result<()> {
    publish_as(path, bytes, 0o644)
}

/// Replaces, in one step, an owner-only file that needs no lock.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    create_folder_for(path)?;
    replace(path, bytes, tempfile::Builder::new().prefix(".chime-").suffix(".tmp"))
}

fn publish_as(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let drafts = Drafts::in_folders([parent(path)])?;
    drafts.write_file(path, bytes, mode, |_| Ok(())).map_err(|cause| Error::io("write", path, &cause))?;
    sync_folder_of(path)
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

/// Removes each folder in `all` in which nothing has changed for so long. It looks once a day.
pub fn prune_unused(all: &Path, age: Duration, may_go: impl Fn(&Path) -> bool) {
    let is_within = |path: &Path, age| {
        path.symlink_metadata().and_then(|it| it.modified()).is_ok_and(|time| time.elapsed().unwrap_or_default() < age)
    };
    let stamp = all.join("pruned");
    if is_within(&stamp, Duration::from_secs(86_400)) || File::create(&stamp).is_err() {
        return;
    }
    for folder in paths::children(all).filter(|folder| folder.is_dir() && !is_within(folder, age)) {
        if !paths::children(&folder).any(|child| is_within(&child, age)) && may_go(&folder) {
            remove_tree(&folder);
        }
    }
}

/// As far as it can. Go makes its cache read-only.
pub fn remove_tree(folder: &Path) {
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let children = folder.read_dir().into_iter().flatten().flatten();
        folders.extend(
            children.filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir())).map(|child| child.path()),
        );
    }
    let _ = fs::remove_dir_all(folder);
}

pub fn create_folder_for(file: &Path) -> Result<()> {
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
