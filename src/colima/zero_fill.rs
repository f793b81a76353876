//! Overwrites the guest's free space with zeros, for a VM whose trim does not reach the host.

use std::path::PathBuf;

use super::{Usage, disk::FreeSpace, guest::Guest, log::Log};
use crate::{
    error::Result,
    sys::size::{GIB, MIB},
};

const PIECE_BYTES: u64 = 256 * MIB;

/// Whoever starts one removes its file, however it ends.
pub struct ZeroFill<'a> {
    guest: Guest<'a>,
    disk: PathBuf,
    /// The room that the host must keep for the copy.
    copy_bytes: u64,
    written_mib: u64,
}

impl<'a> ZeroFill<'a> {
    pub fn new(guest: Guest<'a>, disk: PathBuf, copy_bytes: u64) -> Self {
        Self { guest, disk, copy_bytes, written_mib: 0 }
    }

    /// Leaves a margin for the containers, which are still running.
    pub fn most(&mut self, log: &Log) -> Result<()> {
        self.write(|usage| usage.available_bytes.saturating_sub(GIB.min(usage.total_bytes / 50)), log)
    }

    /// The margin and root's reserve too, once they have stopped. ext4 keeps a little back even from root.
    pub fn finish(&mut self, log: &Log) -> Result<()> {
        self.write(
            |usage| usage.total_bytes.saturating_sub(usage.used_bytes + (32 * MIB).min(usage.total_bytes / 25)),
            log,
        )?;
        self.guest.remove_zeros()
    }

    fn write(&mut self, unfilled_bytes: impl Fn(Usage) -> u64, log: &Log) -> Result<()> {
        let (work, mut left_bytes) = (self.guest.vm.work, unfilled_bytes(self.guest.usage()?));
        work.events.step("Zero-filling", Some(left_bytes));
        loop {
            let room = self.room()?;
            // One piece may use the copy's room and half of the reserve, and never all that is free.
            let affordable_bytes = room.free_bytes - room.reserve_bytes / 2;
            let count_mib =
                unfilled_bytes(self.guest.usage()?).min(left_bytes).min(PIECE_BYTES).min(affordable_bytes) / MIB;
            if count_mib == 0 {
                return Ok(());
            }
            // To the guest, a full host is only a failing disk.
            self.guest.write_zeros(self.written_mib, count_mib, log).or_else(|error| self.room().and(Err(error)))?;
            work.events.moved(count_mib * MIB);
            (self.written_mib, left_bytes) = (self.written_mib + count_mib, left_bytes - count_mib * MIB);
        }
    }

    fn room(&self) -> Result<FreeSpace> {
        let room = FreeSpace::beside(&self.disk)?;
        room.require(self.copy_bytes, "the copy that follows the zero-fill").map(|()| room)
    }
}
