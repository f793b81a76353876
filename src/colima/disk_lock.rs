//! Lima's lock on a data disk: a link, `in_use_by`, which keeps any other instance from starting with it.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use crate::{
    error::{Code, Error, Result},
    sys::{paths, shell::quote, store},
};

pub const CLAIMANT_PREFIX: &str = "chime-compacts-";

pub struct DiskLock {
    link: PathBuf,
    /// What our own link points at. Lima shows its last part as the instance that has the disk.
    ours: PathBuf,
}

impl DiskLock {
    /// `None` for a disk that is not `<lima>/_disks/<name>/datadisk`.
    pub fn on(disk: &Path, ours: &Path) -> Option<Self> {
        let is_lima_s = disk.ends_with("datadisk") && disk.parent()?.parent()?.ends_with("_disks");
        is_lima_s.then(|| Self { link: disk.with_file_name("in_use_by"), ours: ours.to_owned() })
    }

    /// A lock that is not ours is never removed.
    pub fn require_free(&self) -> Result<()> {
        if self.link.symlink_metadata().is_err() || self.is_ours() {
            return Ok(());
        }
        let holder = fs::read_link(&self.link).unwrap_or_default();
        let message = format!("{} locks the disk for {}", self.link.display(), holder.display());
        let [name, lima] = [1, 3].map(|levels| self.link.ancestors().nth(levels).unwrap_or(&self.link));
        let unlock = format!("LIMA_HOME={} limactl disk unlock {}", quote(lima), quote(paths::name(name)));
        let hint = match super::vm::live_processes(&holder).is_empty() {
            _ if paths::name(&holder).starts_with(CLAIMANT_PREFIX) => {
                "another run of chime holds it; let that finish, or run `chime colima recover` for its profile"
                    .to_owned()
            }
            true => format!("no process of that VM is alive, so the lock looks stale; `{unlock}` removes it"),
            false => "stop that VM, and try again".to_owned(),
        };
        Err(Error::new(Code::DiskInUse, message, hint))
    }

    pub fn is_ours(&self) -> bool {
        fs::read_link(&self.link).is_ok_and(|target| target == self.ours)
    }

    pub fn take(&self) -> Result<()> {
        match symlink(&self.ours, &self.link) {
            Err(cause) if !self.is_ours() => self.require_free().and(Err(Error::io("create", &self.link, &cause))),
            _ => store::sync_folder_of(&self.link),
        }
    }

    pub fn release(&self) -> Result<()> {
        if self.is_ours() { store::remove(&self.link) } else { Ok(()) }
    }
}
