//! Overwrites the guest's free space with zeros, for a VM whose trim does not reach the host.

use std::path::PathBuf;

use super::{GuestUsage, disk::FreeSpace, guest::Guest, log::StepLog};
use crate::{
    error::Result,
    sys::size::{GIB, MIB},
};

const CHUNK_BYTES: u64 = 256 * MIB;

/// A zero-fill in progress. The caller must see that the fill file is removed, however the run ends.
pub struct ZeroFill<'a> {
    guest: Guest<'a>,
    disk: PathBuf,
    /// The space that must stay free on the host for the copy.
    copy_bytes: u64,
    written_mib: u64,
}

impl<'a> ZeroFill<'a> {
    pub fn new(guest: Guest<'a>, disk: PathBuf, copy_bytes: u64) -> Self {
        Self { guest, disk, copy_bytes, written_mib: 0 }
    }

    /// Fills most of the free space, and leaves a margin for the containers, which are still running.
    pub fn fill_while_running(&mut self, log: &StepLog) -> Result<()> {
        let unfilled_bytes = |usage: GuestUsage| {
            let margin = GIB.min(usage.total_bytes / 50);
            usage.available_bytes.saturating_sub(margin)
        };
        self.write(unfilled_bytes, log)
    }

    /// Fills the margin and root's reserved blocks, and then deletes the fill file. The containers must have stopped.
    pub fn finish(&mut self, log: &StepLog) -> Result<()> {
        let unfilled_bytes = |usage: GuestUsage| {
            // ext4 keeps a little space back even from root.
            let held_back = (32 * MIB).min(usage.total_bytes / 25);
            usage.total_bytes.saturating_sub(usage.used_bytes + held_back)
        };
        self.write(unfilled_bytes, log)?;
        self.guest.remove_zeros()
    }

    /// Writes zeros a chunk at a time. `unfilled_bytes` computes how much is left to fill from the guest's usage.
    fn write(&mut self, unfilled_bytes: impl Fn(GuestUsage) -> u64, log: &StepLog) -> Result<()> {
        let events = self.guest.vm.control.events;
        let mut remaining_bytes = unfilled_bytes(self.guest.usage()?);
        events.start_step("Zero-filling", Some(remaining_bytes));
        loop {
            let free_space = self.require_space_for_copy()?;
            // One chunk may use the space for the copy and half of the reserve, but never all that is free.
            let allowed_bytes = free_space.free_bytes - free_space.reserve_bytes / 2;
            let count_mib =
                unfilled_bytes(self.guest.usage()?).min(remaining_bytes).min(CHUNK_BYTES).min(allowed_bytes) / MIB;
            if count_mib == 0 {
                return Ok(());
            }

            if let Err(error) = self.guest.write_zeros(self.written_mib, count_mib, log) {
                // The guest sees a full host only as a failing disk, so the host's free space is checked first.
                self.require_space_for_copy()?;
                return Err(error);
            }
            events.add_bytes(count_mib * MIB);
            self.written_mib += count_mib;
            remaining_bytes -= count_mib * MIB;
        }
    }

    /// Measures the host's free space, and fails if the copy would not fit.
    fn require_space_for_copy(&self) -> Result<FreeSpace> {
        let free_space = FreeSpace::beside(&self.disk)?;
        free_space.require(self.copy_bytes, "the copy that follows the zero-fill")?;
        Ok(free_space)
    }
}
