//! The part of a compaction that is the same with and without a VM: copy, compare, swap.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{
    disk::{FreeSpace, Image, Stamp},
    journal::{Entry, Journal, Phase},
    status::require_uuid,
    vm::live_processes,
};
use crate::{
    error::{Code, Error, Result},
    sys::{holders, task_control::TaskControl},
};

/// How long a VM's process may take to exit after Colima calls it stopped.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// Repeats a check for as long as a VM that was just stopped, or a passing reader, may still hold the disk.
pub fn patiently(work: TaskControl, check: impl Fn() -> Result<()>) -> Result<()> {
    let started = Instant::now();
    loop {
        match check() {
            Err(error) if error.code == Code::DiskInUse && started.elapsed() < EXIT_TIMEOUT => {
                work.cancel.check()?;
                std::thread::sleep(Duration::from_millis(200));
            }
            result => return result,
        }
    }
}

/// No VM can be using the disk: no process has it open, and Lima's files do not say so.
pub fn require_idle(image: &Image, instance: &Path, work: TaskControl) -> Result<()> {
    image.require_closed(work)?;
    match live_processes(instance).first() {
        None => Ok(()),
        Some(id) => Err(Error::new(
            Code::DiskInUse,
            format!("a pid file in {} names process {id}, which is alive", instance.display()),
            "stop that VM, and try again",
        )),
    }
}

/// Gives the time of the copy and the comparison. The original stays if the copy is no smaller. After an error,
/// `Swap::settle` puts things right.
pub fn replace(journal: &Journal, entry: &mut Entry, work: TaskControl) -> Result<Duration> {
    if let Some(claim) = journal.place.claim_on(&entry.named_disk) {
        claim.take()?;
    }
    entry.original = Stamp::of(&entry.disk)?;
    let (image, swap) = (Image::inspect(&entry.disk)?, entry.swap());
    image.require_copyable(work)?;
    let filesystems = image.require_clean(work)?;
    entry.vm.as_ref().map_or(Ok(()), |vm| require_uuid(&image, &filesystems, &vm.uuid))?;
    FreeSpace::beside(&image.path)?.require(0, "the copy")?;
    journal.write(entry, Phase::Copying)?;
    let started = Instant::now();
    swap.prepare(&image, work)?;
    let elapsed = started.elapsed();
    if Image::inspect(&swap.new)?.physical_bytes >= image.physical_bytes {
        return swap.discard_copy().map(|()| elapsed);
    }
    // An indexer or a backup may be having a look.
    patiently(work, || image.require_closed(work))?;
    work.cancel.check()?;
    entry.copy = Some(Stamp::of(&swap.new)?);
    journal.write(entry, Phase::Swapping)?;
    swap.commit(entry.original, work).map(|()| elapsed)
}

/// Two VMs on one disk would ruin it. A reader, such as a backup, does no harm.
pub fn require_no_writer(disk: &Path, work: TaskControl) -> Result<()> {
    patiently(work, || match holders::of(disk, work)?.iter().find(|holder| holder.may_write) {
        None => Ok(()),
        Some(writer) => Err(Error::new(
            Code::DiskInUse,
            format!("{} has {} open for writing", writer.name, disk.display()),
            "stop that",
        )),
    })
}
