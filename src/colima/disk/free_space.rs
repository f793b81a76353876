//! Checks that the host has enough free space for a step, while keeping a reserve.

use std::path::{Path, PathBuf};

use crate::{
    error::{Code, Error, Result},
    sys::{
        size::{self, GIB},
        sparse,
    },
};

const MAX_RESERVE_BYTES: u64 = 2 * GIB;

/// The free space on one of the host's volumes, at the time that it was measured.
pub struct FreeSpace {
    pub free_bytes: u64,
    pub reserve_bytes: u64,
    folder: PathBuf,
}

impl FreeSpace {
    /// Measures the volume that holds `file`, or that would hold it.
    pub fn beside(file: &Path) -> Result<Self> {
        let folder = file.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(file).to_owned();
        let volume = sparse::volume_of(&folder).map_err(|cause| Error::io("measure", &folder, &cause))?;
        let reserve_bytes = MAX_RESERVE_BYTES.min(volume.total_bytes / 20);
        Ok(Self { free_bytes: volume.free_bytes, reserve_bytes, folder })
    }

    /// Returns the free space needed to write `bytes` and still keep the reserve.
    pub fn needed_for(&self, bytes: u64) -> u64 {
        bytes.saturating_add(self.reserve_bytes)
    }

    /// Fails unless `bytes` fit without using the reserve. `purpose` is a noun phrase, such as "the copy".
    pub fn require(&self, bytes: u64, purpose: &str) -> Result<()> {
        let reserve = size::format(self.reserve_bytes);
        self.require_free(self.needed_for(bytes), &format!("{purpose}, with a reserve of {reserve},"))
    }

    /// Fails unless `bytes` fit, for a step that may use the reserve.
    pub fn require_free(&self, bytes: u64, purpose: &str) -> Result<()> {
        if bytes <= self.free_bytes {
            return Ok(());
        }
        let needed = size::format(bytes);
        let free = size::format(self.free_bytes);
        let lacking = size::format(bytes - self.free_bytes);
        let message = format!("{purpose} needs {needed}, and {} has {free} free", self.folder.display());
        Err(Error::new(Code::NoRoom, message, format!("free at least {lacking} on that volume, and try again")))
    }
}
