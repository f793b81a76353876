//! Inspects virtual disk images, and replaces one with a smaller copy.
//!
//! `Image` describes a disk file and `Swap` replaces it. `raw` and `qcow` copy and compare the two formats. Nothing
//! here knows about Colima or Docker.

mod free_space;
mod layout;
mod qcow;
mod ranges;
mod raw;
mod swap;

use std::{
    fs::File,
    io,
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    free_space::FreeSpace,
    layout::Filesystem,
    swap::{ActiveDisk, FileStamp, Swap},
};
use crate::{
    error::{Code, Error, Result},
    sys::{file_holders, paths, sparse, task_control::TaskControl, words},
};

/// The format of a disk image.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Raw,
    Qcow2,
    /// A file that is not qcow2, and cannot be proved to be a raw image.
    Unknown,
}

words::display_as_json!(Format);

/// A disk image file, with its sizes at the time that it was inspected.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    /// The file's path, with symbolic links resolved.
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    pub format: Format,
    /// The size that the VM sees.
    pub logical_bytes: u64,
    /// The space that the file takes on the host.
    pub physical_bytes: u64,
}

impl Image {
    /// Reads the format and sizes of the file at `path`. A file counts as raw only if it holds a known file system.
    pub fn inspect(path: &Path) -> Result<Self> {
        let path = paths::canonical_or_same(path);
        let read_error = |cause: io::Error| Error::io("read", &path, &cause);
        let metadata = path.metadata().map_err(read_error)?;
        let mut format = Format::Unknown;
        let mut logical_bytes = metadata.len();
        if metadata.is_file() {
            let file = File::open(&path).map_err(read_error)?;
            let read = |offset, length| read_padded(&file, offset, length).map_err(read_error);
            if let Some(size) = qcow::logical_bytes(&read(0, 32)?) {
                format = Format::Qcow2;
                logical_bytes = size;
            } else if !layout::filesystems(&read)?.is_empty() {
                format = Format::Raw;
            }
        }
        Ok(Self { path, format, logical_bytes, physical_bytes: sparse::physical_bytes(&metadata) })
    }

    pub fn physical_bytes_now(&self) -> Result<u64> {
        let metadata = self.path.metadata().map_err(|cause| Error::io("read", &self.path, &cause))?;
        Ok(sparse::physical_bytes(&metadata))
    }

    /// Returns the space that a sparse copy would take, by reading every allocated block. The VM may be running.
    pub fn nonzero_bytes(&self, control: TaskControl) -> Result<u64> {
        raw::nonzero_bytes(&self.path, control)
    }

    /// Returns the file systems in the image. A qcow2 image can be read only while its VM is stopped.
    pub fn filesystems(&self, control: TaskControl) -> Result<Vec<Filesystem>> {
        if self.format == Format::Qcow2 {
            return layout::filesystems(&|offset, length| qcow::read(self, offset, length, control));
        }
        let failed = |cause: io::Error| Error::io("read", &self.path, &cause);
        let file = File::open(&self.path).map_err(failed)?;
        layout::filesystems(&|offset, length| read_padded(&file, offset, length).map_err(failed))
    }

    /// Fails if replacing this file with a copy would lose something.
    pub fn require_copyable(&self, control: TaskControl) -> Result<()> {
        let path = self.path.display();
        let link_count = self.path.metadata().map_err(|cause| Error::io("read", &self.path, &cause))?.nlink();
        match self.format {
            Format::Unknown => Err(Error::new(
                Code::UnsupportedDisk,
                format!("{path} is neither a qcow2 file nor a raw one with an ext4, XFS or btrfs file system"),
                "chime cannot copy this disk; trim it from inside the VM",
            )),
            _ if link_count > 1 => Err(Error::new(
                Code::UnsupportedDisk,
                format!("{path} has {link_count} hard links, and the others would keep the old disk"),
                "remove the other links; `find` with -samefile lists them",
            )),
            Format::Qcow2 => qcow::Features::of(&self.path, control).map(drop),
            Format::Raw => Ok(()),
        }
    }

    /// Fails if any process has the file open.
    pub fn require_closed(&self, control: TaskControl) -> Result<()> {
        require_closed(&self.path, control)
    }

    /// Returns the file systems in the image. Fails if one has recorded errors or was not unmounted cleanly.
    pub fn require_clean(&self, control: TaskControl) -> Result<Vec<Filesystem>> {
        let filesystems = self.filesystems(control)?;
        for filesystem in &filesystems {
            filesystem.require_clean(&self.path)?;
        }
        Ok(filesystems)
    }
}

fn require_closed(path: &Path, control: TaskControl) -> Result<()> {
    let names: Vec<String> = file_holders::find(path, control)?.into_iter().map(|holder| holder.description).collect();
    if names.is_empty() {
        return Ok(());
    }
    let message = format!("{} is open in {}", path.display(), words::abbreviated_list(&names));
    Err(Error::new(Code::DiskInUse, message, "stop the VM, or whatever has the disk open, and try again"))
}

/// Reads `length` bytes at `offset`. Bytes past the end of the file read as zeros.
fn read_padded(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let available = file.metadata()?.len().saturating_sub(offset).min(length as u64);
    file.read_exact_at(&mut bytes[..available as usize], offset)?;
    Ok(bytes)
}
