//! Overwrites the guest's free space with zeros, for a VM whose trim does not reach the host.

use std::path::Path;

use super::{Usage, guest::Guest, journal::Log};
use crate::{
    disk::Room,
    error::Result,
    sys::size::{GIB, MIB},
};

const PIECE_BYTES: u64 = 256 * MIB;

/// What is left to write. The margin is for the containers, which keep running.
fn unfilled_bytes(usage: Usage) -> u64 {
    usage.available_bytes.saturating_sub(GIB.min(usage.total_bytes / 50))
}

/// Stops when the host has less room than the copy needs. The caller removes the file, however this ends.
pub fn run(guest: &Guest, disk: &Path, copy_bytes: u64, log: &Log) -> Result<()> {
    let work = guest.vm.work;
    let total_bytes = unfilled_bytes(guest.usage()?);
    work.events.step("Zero-filling", Some(total_bytes));
    let mut written_mib = 0;
    loop {
        let room = Room::beside(disk)?;
        room.require(copy_bytes, "the copy that follows the zero-fill")?;
        // One piece may use the copy's room and half of the reserve, and never all that is free.
        let affordable_bytes = room.free_bytes - room.reserve_bytes / 2;
        let wanted_bytes = unfilled_bytes(guest.usage()?).min(total_bytes - written_mib * MIB);
        let count_mib = wanted_bytes.min(PIECE_BYTES).min(affordable_bytes) / MIB;
        if count_mib == 0 {
            return Ok(());
        }
        guest.write_zeros(written_mib, count_mib, log)?;
        work.events.moved(count_mib * MIB);
        written_mib += count_mib;
    }
}
