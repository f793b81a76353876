//! Puts a copy in a disk's place so that the path names a whole disk at every moment.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::{MetadataExt, OpenOptionsExt, fchown},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Format, Image, qcow, raw, require_closed};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, shell::quote, sparse, store, task_control::TaskControl},
};

/// Tells a file from another, and from itself after a write. Device numbers change at a reboot, so there is none.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stamp {
    inode: u64,
    length: u64,
    modified_seconds: i64,
    modified_nanoseconds: i64,
}

impl Stamp {
    pub fn of(path: &Path) -> Result<Self> {
        Self::if_there(path)?.ok_or_else(|| Error::io("read", path, &io::ErrorKind::NotFound.into()))
    }

    fn if_there(path: &Path) -> Result<Option<Self>> {
        match path.symlink_metadata() {
            Ok(file) => Ok(Some(Self {
                inode: file.ino(),
                length: file.len(),
                modified_seconds: file.mtime(),
                modified_nanoseconds: file.mtime_nsec(),
            })),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", path, &cause)),
        }
    }
}

/// What a disk's path names.
#[derive(Clone, Copy, PartialEq)]
pub enum InPlace {
    Original,
    Copy,
}

pub struct Swap {
    disk: PathBuf,
    pub new: PathBuf,
    /// The rollback disk.
    pub old: PathBuf,
}

impl Swap {
    pub fn of(disk: &Path) -> Self {
        Self {
            disk: disk.to_owned(),
            new: disk.with_added_extension("chime-new"),
            old: disk.with_added_extension("chime-old"),
        }
    }

    pub fn has_rollback(&self) -> bool {
        self.old.symlink_metadata().is_ok()
    }

    /// Without a journal, nothing says what such a file holds.
    pub fn require_no_leftovers(&self) -> Result<()> {
        let Some(file) = [&self.old, &self.new].into_iter().find(|file| file.symlink_metadata().is_ok()) else {
            return Ok(());
        };
        Err(Error::new(
            Code::LeftoverFile,
            format!("{} is left from another run", file.display()),
            "run `chime colima recover`; if the file stays and your data is whole, delete it",
        ))
    }

    /// Writes the copy beside the disk, and compares the two.
    pub fn prepare(&self, image: &Image, work: TaskControl) -> Result<()> {
        let failed = |cause: io::Error| Error::io("create", &self.new, &cause);
        let copy = File::options().write(true).create_new(true).mode(0o600).open(&self.new).map_err(failed)?;
        let original = File::open(&self.disk).map_err(|cause| Error::io("read", &self.disk, &cause))?;
        let (wanted, made) = (original.metadata().map_err(failed)?, copy.metadata().map_err(failed)?);
        if (wanted.uid(), wanted.gid()) != (made.uid(), made.gid()) {
            fchown(&copy, Some(wanted.uid()), Some(wanted.gid())).map_err(|cause| {
                Error::io("give the disk's owner to", &self.new, &cause).with_hint("run chime as the disk's owner")
            })?;
        }
        if image.format == Format::Qcow2 {
            qcow::copy(image, &self.new, work).and_then(|()| qcow::compare(image, &self.new, work))?;
        } else {
            raw::copy(&self.disk, &self.new, work).and_then(|()| raw::compare(&self.disk, &self.new, work))?;
        }
        // This reads by offset, and so does not share the comparison's trust in the map of holes.
        let made = Image::inspect(&self.new)?;
        if made.format != image.format || made.filesystems(work)? != image.filesystems(work)? {
            return Err(raw::differs(&self.new, "it does not show the same file systems"));
        }
        for name in sparse::copy_attributes(&original, &copy) {
            work.events.warn(&format!("the new disk lacks the extended attribute {name}"));
        }
        copy.set_permissions(wanted.permissions()).and_then(|()| copy.sync_all()).map_err(failed)
    }

    pub fn commit(&self, original: Stamp, work: TaskControl) -> Result<()> {
        self.require_untouched(&self.disk, original, work)?;
        fs::hard_link(&self.disk, &self.old).map_err(|cause| {
            Error::io("create", &self.old, &cause).with_hint("a safe swap takes a volume that has hard links")
        })?;
        store::sync_folder_of(&self.disk)?;
        self.rename_to_disk(&self.new)?;
        // Someone may have opened the original between the check and the rename. It is then the live disk.
        let verdict = self.require_untouched(&self.old, original, work.to_the_end());
        if verdict.is_err() && require_closed(&self.disk, work.to_the_end()).is_ok() {
            self.rename_to_disk(&self.old)?;
        }
        verdict
    }

    fn rename_to_disk(&self, file: &Path) -> Result<()> {
        fs::rename(file, &self.disk).map_err(|cause| Error::io("rename", file, &cause))?;
        store::sync_folder_of(&self.disk)
    }

    fn require_untouched(&self, file: &Path, original: Stamp, work: TaskControl) -> Result<()> {
        require_closed(file, work)?;
        if Stamp::of(file)? == original {
            return Ok(());
        }
        let message = format!("{} changed while it was being copied", self.disk.display());
        Err(Error::new(Code::DiskChanged, message, "keep its VM stopped, and try again"))
    }

    /// Finds out how far a swap came, and takes back one that did not reach the rename.
    pub fn settle(&self, original: Stamp, copy: Option<Stamp>) -> Result<InPlace> {
        let (disk, old) = (self.disk.display(), Stamp::if_there(&self.old)?);
        let Some(now) = Stamp::if_there(&self.disk)? else {
            let hint = format!(
                "do not start its VM; put the disk back, or run `ln {} {}`",
                quote(&self.old),
                quote(&self.disk)
            );
            return Err(Error::new(
                Code::DiskChanged,
                format!("{disk} is gone, and {} is all that is left", self.old.display()),
                hint,
            ));
        };
        let is_copy = copy.is_some_and(|copy| copy.inode == now.inode);
        match old {
            Some(old) if is_copy && old == original => Ok(InPlace::Copy),
            None if is_copy => Ok(InPlace::Copy),
            Some(old) if old.inode != now.inode => Err(Error::new(
                Code::DiskChanged,
                format!("{disk} or {} was changed by something else, so both are kept", self.old.display()),
                format!("leave the one that you want at {disk}, move the other away, and run `chime colima recover`"),
            )),
            _ => self.discard_copy().and_then(|()| self.discard_rollback()).map(|()| InPlace::Original),
        }
    }

    pub fn discard_copy(&self) -> Result<()> {
        store::remove(&self.new)
    }

    pub fn discard_rollback(&self) -> Result<()> {
        store::remove(&self.old)
    }

    /// A command that puts the rollback disk in place and keeps the new one, with the path never absent.
    pub fn rollback_command(&self) -> String {
        let asides = (1..).map(|number| self.disk.with_added_extension(format!("chime-aside-{number}")));
        let aside = asides.into_iter().find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let [disk, aside, old] = [&self.disk, &aside, &self.old].map(|path| quote(paths::name(path)));
        format!("(cd {} && ln {disk} {aside} && mv {old} {disk})", quote(self.disk.parent().unwrap_or(&self.disk)))
    }

    /// The disks that a swap or a rollback has left beside this one, with the room that each takes.
    pub fn spare_disks(&self) -> Vec<(PathBuf, u64)> {
        let prefix = format!("{}.chime-", paths::name(&self.disk));
        let files = self.disk.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let files = files.filter(|file| paths::name(&file.path()).starts_with(&prefix));
        let mut disks: Vec<_> =
            files.filter_map(|file| Some((file.path(), sparse::physical_bytes(&file.metadata().ok()?)))).collect();
        disks.sort();
        disks
    }

    /// The journal holds the path as text, and the copy's name is longer than the disk's.
    pub fn require_usable_name(&self) -> Result<()> {
        if self.disk.to_str().is_some() && paths::name(&self.new).len() <= 255 {
            return Ok(());
        }
        let message = format!("the path {} is not UTF-8, or its last part is over 245 bytes", quote(&self.disk));
        Err(Error::new(Code::UnsupportedDisk, message, "rename it, and try again"))
    }
}
