//! Virtual disk images: what one holds, and how to replace it with a smaller copy.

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
    swap::{InPlace, Stamp, Swap},
};
use crate::{
    error::{Code, Error, Result},
    sys::{holders, paths, sparse, task_control::TaskControl, words},
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Raw,
    Qcow2,
    /// Neither qcow2 nor, provably, raw.
    Unknown,
}

words::display_as_json!(Format);

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    /// With symbolic links followed.
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    pub format: Format,
    /// The size that the VM sees.
    pub logical_bytes: u64,
    /// The room that it takes on the host.
    pub physical_bytes: u64,
}

impl Image {
    pub fn inspect(path: &Path) -> Result<Self> {
        let path = paths::canonical_or_same(path);
        let failed = |cause: io::Error| Error::io("read", &path, &cause);
        let metadata = path.metadata().map_err(failed)?;
        let (mut format, mut logical_bytes) = (Format::Unknown, metadata.len());
        if metadata.is_file() {
            let file = File::open(&path).map_err(failed)?;
            let read = |offset, length| read_padded(&file, offset, length).map_err(failed);
            if let Some(size) = qcow::logical_bytes(&read(0, 32)?) {
                (format, logical_bytes) = (Format::Qcow2, size);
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

    /// The room that a sparse copy would take. It reads all that is allocated, and the VM may be running.
    pub fn nonzero_bytes(&self, work: TaskControl) -> Result<u64> {
        raw::nonzero_bytes(&self.path, work)
    }

    /// A qcow2 image can be read only while its VM is stopped.
    pub fn filesystems(&self, work: TaskControl) -> Result<Vec<Filesystem>> {
        if self.format == Format::Qcow2 {
            return layout::filesystems(&|offset, length| qcow::read(self, offset, length, work));
        }
        let failed = |cause: io::Error| Error::io("read", &self.path, &cause);
        let file = File::open(&self.path).map_err(failed)?;
        layout::filesystems(&|offset, length| read_padded(&file, offset, length).map_err(failed))
    }

    /// Whether a copy could take this file's place and lose nothing.
    pub fn require_copyable(&self, work: TaskControl) -> Result<()> {
        let path = self.path.display();
        let names = self.path.metadata().map_err(|cause| Error::io("read", &self.path, &cause))?.nlink();
        match self.format {
            Format::Unknown => Err(Error::new(
                Code::UnsupportedDisk,
                format!("{path} is neither a qcow2 file nor a raw one with an ext4, XFS or btrfs file system"),
                "chime cannot copy this disk; trim it from inside the VM",
            )),
            _ if names > 1 => Err(Error::new(
                Code::UnsupportedDisk,
                format!("{path} has {names} hard links, and the others would keep the old disk"),
                "remove the other links; `find` with -samefile lists them",
            )),
            Format::Qcow2 => qcow::Features::of(&self.path, work).map(drop),
            Format::Raw => Ok(()),
        }
    }

    pub fn require_closed(&self, work: TaskControl) -> Result<()> {
        require_closed(&self.path, work)
    }

    /// Gives the file systems, each of which was unmounted cleanly.
    pub fn require_clean(&self, work: TaskControl) -> Result<Vec<Filesystem>> {
        let filesystems = self.filesystems(work)?;
        filesystems.iter().try_for_each(|filesystem| filesystem.require_clean(&self.path)).map(|()| filesystems)
    }
}

fn require_closed(path: &Path, work: TaskControl) -> Result<()> {
    let names: Vec<String> = holders::of(path, work)?.into_iter().map(|holder| holder.name).collect();
    if names.is_empty() {
        return Ok(());
    }
    let message = format!("{} is open in {}", path.display(), words::some_of(&names));
    Err(Error::new(Code::DiskInUse, message, "stop the VM, or whatever has the disk open, and try again"))
}

/// What lies past the end reads as zeros.
fn read_padded(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let there = file.metadata()?.len().saturating_sub(offset).min(length as u64);
    file.read_exact_at(&mut bytes[..there as usize], offset).map(|()| bytes)
}
