//! Takes and releases Lima's lock on a data disk.
//!
//! The lock is a symbolic link, `in_use_by`, which keeps any other instance from starting with the disk.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use super::vm::live_processes;
use crate::{
    error::{Code, Error, Result},
    sys::{paths, shell::quote, store},
};

/// The start of the owner's name in a lock that chime holds.
pub const OWNER_PREFIX: &str = "chime-compacts-";

/// A handle to the lock on one disk. The lock is not released when the handle is dropped.
pub struct DiskLock {
    link: PathBuf,
    /// The target of the link while chime holds the lock. Lima shows its last component as the instance that has the
    /// disk.
    owner: PathBuf,
}

impl DiskLock {
    /// Returns a handle to the lock on `disk`, or `None` if its path is not `<lima>/_disks/<name>/datadisk`.
    pub fn on(disk: &Path, owner: &Path) -> Option<Self> {
        let is_lima_disk = disk.ends_with("datadisk") && disk.parent()?.parent()?.ends_with("_disks");
        is_lima_disk.then(|| Self { link: disk.with_file_name("in_use_by"), owner: owner.to_owned() })
    }

    /// Fails if another owner holds the lock. chime never removes such a lock, even a stale one.
    pub fn require_free(&self) -> Result<()> {
        if self.link.symlink_metadata().is_err() || self.is_ours() {
            return Ok(());
        }
        let holder = fs::read_link(&self.link).unwrap_or_default();
        let message = format!("{} locks the disk for {}", self.link.display(), holder.display());
        let is_stale = live_processes(&holder).is_empty();
        let hint = if paths::file_name(&holder).starts_with(OWNER_PREFIX) {
            "another run of chime holds it; let that finish, or run `chime colima recover` for its profile".to_owned()
        } else if is_stale {
            format!("no process of that VM is alive, so the lock looks stale; `{}` removes it", self.unlock_command())
        } else {
            "stop that VM, and try again".to_owned()
        };
        Err(Error::new(Code::DiskInUse, message, hint))
    }

    fn unlock_command(&self) -> String {
        let disk_folder = self.link.parent().unwrap_or(&self.link);
        let lima_home = self.link.ancestors().nth(3).unwrap_or(&self.link);
        format!("LIMA_HOME={} limactl disk unlock {}", quote(lima_home), quote(paths::file_name(disk_folder)))
    }

    pub fn is_ours(&self) -> bool {
        fs::read_link(&self.link).is_ok_and(|target| target == self.owner)
    }

    /// Takes the lock. Succeeds if this owner already holds it.
    pub fn acquire(&self) -> Result<()> {
        if let Err(cause) = symlink(&self.owner, &self.link)
            && !self.is_ours()
        {
            self.require_free()?;
            return Err(Error::io("create", &self.link, &cause));
        }
        store::sync_folder_of(&self.link)
    }

    /// Removes the lock if this owner holds it.
    pub fn release(&self) -> Result<()> {
        if self.is_ours() { store::remove(&self.link) } else { Ok(()) }
    }
}
