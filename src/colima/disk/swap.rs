//! Replaces a disk with a copy, in such a way that the disk's path names a complete disk at every moment.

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

/// A fingerprint that tells a file from any other, and from itself after a write. It leaves out the device number,
/// which can change at a reboot.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileStamp {
    inode: u64,
    length: u64,
    modified_seconds: i64,
    modified_nanoseconds: i64,
}

impl FileStamp {
    pub fn of(path: &Path) -> Result<Self> {
        Self::if_exists(path)?.ok_or_else(|| Error::io("read", path, &io::ErrorKind::NotFound.into()))
    }

    fn if_exists(path: &Path) -> Result<Option<Self>> {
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

/// The file that the disk's path names.
#[derive(Clone, Copy, PartialEq)]
pub enum ActiveDisk {
    Original,
    Copy,
}

/// The three paths that a swap uses.
pub struct Swap {
    disk: PathBuf,
    /// The copy, until it is renamed over the disk.
    pub new: PathBuf,
    /// The rollback disk, which is a hard link to the original.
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

    /// Fails if an earlier run left a copy or a rollback disk. Without a journal, nothing says what such a file holds.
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

    /// Writes the copy beside the disk, compares the two, and gives the copy the disk's owner, attributes and mode.
    pub fn prepare(&self, image: &Image, control: TaskControl) -> Result<()> {
        let create_error = |cause: io::Error| Error::io("create", &self.new, &cause);
        let copy = File::options().write(true).create_new(true).mode(0o600).open(&self.new).map_err(create_error)?;
        let original = File::open(&self.disk).map_err(|cause| Error::io("read", &self.disk, &cause))?;
        let original_metadata = original.metadata().map_err(create_error)?;
        let copy_metadata = copy.metadata().map_err(create_error)?;
        if original_metadata.uid() != copy_metadata.uid() || original_metadata.gid() != copy_metadata.gid() {
            fchown(&copy, Some(original_metadata.uid()), Some(original_metadata.gid())).map_err(|cause| {
                Error::io("give the disk's owner to", &self.new, &cause).with_hint("run chime as the disk's owner")
            })?;
        }

        if image.format == Format::Qcow2 {
            qcow::copy(image, &self.new, control)?;
            qcow::compare(image, &self.new, control)?;
        } else {
            raw::copy(&self.disk, &self.new, control)?;
            raw::compare(&self.disk, &self.new, control)?;
        }
        // This second check reads by offset, so unlike the comparison it does not depend on the map of holes.
        let copy_image = Image::inspect(&self.new)?;
        if copy_image.format != image.format || copy_image.filesystems(control)? != image.filesystems(control)? {
            return Err(raw::mismatch_error(&self.new, "it does not show the same file systems"));
        }

        for name in sparse::copy_extended_attributes(&original, &copy) {
            control.events.warn(&format!("the new disk lacks the extended attribute {name}"));
        }
        copy.set_permissions(original_metadata.permissions()).map_err(create_error)?;
        copy.sync_all().map_err(create_error)
    }

    /// Links the original as the rollback disk, and renames the copy over it. Fails if the original is open or changed.
    pub fn commit(&self, original: FileStamp, control: TaskControl) -> Result<()> {
        self.require_untouched(&self.disk, original, control)?;
        fs::hard_link(&self.disk, &self.old).map_err(|cause| {
            Error::io("create", &self.old, &cause).with_hint("a safe swap takes a volume that has hard links")
        })?;
        store::sync_folder_of(&self.disk)?;
        self.rename_to_disk(&self.new)?;

        // A process may have opened the original between the check and the rename. The original is then the live
        // disk, so it is put back, unless the copy is open too.
        let untouched = self.require_untouched(&self.old, original, control.uncancellable());
        if untouched.is_err() && require_closed(&self.disk, control.uncancellable()).is_ok() {
            self.rename_to_disk(&self.old)?;
        }
        untouched
    }

    fn rename_to_disk(&self, file: &Path) -> Result<()> {
        fs::rename(file, &self.disk).map_err(|cause| Error::io("rename", file, &cause))?;
        store::sync_folder_of(&self.disk)
    }

    /// Fails if a process has `file` open, or if `file` does not match the `original` stamp.
    fn require_untouched(&self, file: &Path, original: FileStamp, control: TaskControl) -> Result<()> {
        require_closed(file, control)?;
        if FileStamp::of(file)? == original {
            return Ok(());
        }
        let message = format!("{} changed while it was being copied", self.disk.display());
        Err(Error::new(Code::DiskChanged, message, "keep its VM stopped, and try again"))
    }

    /// Finds out how far a swap got, and undoes one that did not reach the rename.
    pub fn reconcile(&self, original: FileStamp, copy: Option<FileStamp>) -> Result<ActiveDisk> {
        let disk = self.disk.display();
        let rollback = FileStamp::if_exists(&self.old)?;
        let Some(current) = FileStamp::if_exists(&self.disk)? else {
            let message = format!("{disk} is gone, and {} is all that is left", self.old.display());
            let hint = format!(
                "do not start its VM; put the disk back, or run `ln {} {}`",
                quote(&self.old),
                quote(&self.disk)
            );
            return Err(Error::new(Code::DiskChanged, message, hint));
        };

        let is_copy = copy.is_some_and(|copy| copy.inode == current.inode);
        match rollback {
            Some(rollback) if is_copy && rollback == original => Ok(ActiveDisk::Copy),
            None if is_copy => Ok(ActiveDisk::Copy),
            Some(rollback) if rollback.inode != current.inode => Err(Error::new(
                Code::DiskChanged,
                format!("{disk} or {} was changed by something else, so both are kept", self.old.display()),
                format!("leave the one that you want at {disk}, move the other away, and run `chime colima recover`"),
            )),
            _ => {
                self.discard_copy()?;
                self.discard_rollback()?;
                Ok(ActiveDisk::Original)
            }
        }
    }

    pub fn discard_copy(&self) -> Result<()> {
        store::remove(&self.new)
    }

    pub fn discard_rollback(&self) -> Result<()> {
        store::remove(&self.old)
    }

    /// Returns a shell command that restores the rollback disk and keeps the new disk under another name. The disk's
    /// path exists throughout.
    pub fn rollback_command(&self) -> String {
        let asides = (1..).map(|number| self.disk.with_added_extension(format!("chime-aside-{number}")));
        let aside = asides.into_iter().find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let disk = quote(paths::file_name(&self.disk));
        let aside = quote(paths::file_name(&aside));
        let old = quote(paths::file_name(&self.old));
        format!("(cd {} && ln {disk} {aside} && mv {old} {disk})", quote(self.disk.parent().unwrap_or(&self.disk)))
    }

    /// Returns the disks that a swap or a rollback has left beside this one, with the space that each takes.
    pub fn leftover_disks(&self) -> Vec<(PathBuf, u64)> {
        let Some(siblings) = self.disk.parent().and_then(|folder| folder.read_dir().ok()) else { return Vec::new() };
        let prefix = format!("{}.chime-", paths::file_name(&self.disk));
        let mut disks = Vec::new();
        for file in siblings.flatten() {
            if paths::file_name(&file.path()).starts_with(&prefix)
                && let Ok(metadata) = file.metadata()
            {
                disks.push((file.path(), sparse::physical_bytes(&metadata)));
            }
        }
        disks.sort();
        disks
    }

    /// Fails if the path is not UTF-8, which the journal needs, or if the copy's longer name would exceed 255 bytes.
    pub fn require_usable_name(&self) -> Result<()> {
        if self.disk.to_str().is_some() && paths::file_name(&self.new).len() <= 255 {
            return Ok(());
        }
        let message = format!("the path {} is not UTF-8, or its last part is over 245 bytes", quote(&self.disk));
        Err(Error::new(Code::UnsupportedDisk, message, "rename it, and try again"))
    }
}
