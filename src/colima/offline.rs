//! Copies, compares and swaps a disk that no VM is using. `compact` and `compact --disk` share these steps.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{
    disk::{FileStamp, FreeSpace, Image},
    journal::{Journal, JournalEntry, Phase},
    status::require_uuid,
    vm::live_processes,
};
use crate::{
    error::{Code, Error, Result},
    sys::{file_holders, task_control::TaskControl},
};

/// How long a VM's process may take to exit after Colima reports that the VM has stopped.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// Repeats `check` while it fails with `DiskInUse`, for up to `EXIT_TIMEOUT`. A VM that has just stopped, or a brief
/// reader, may still have the disk open.
pub fn retry_while_in_use(control: TaskControl, check: impl Fn() -> Result<()>) -> Result<()> {
    let started = Instant::now();
    loop {
        match check() {
            Err(error) if error.code == Code::DiskInUse && started.elapsed() < EXIT_TIMEOUT => {
                control.cancel.check()?;
                std::thread::sleep(Duration::from_millis(200));
            }
            result => return result,
        }
    }
}

/// Fails if a VM may be using the disk: a process has it open, or a pid file in `instance` names a live process.
pub fn require_idle(image: &Image, instance: &Path, control: TaskControl) -> Result<()> {
    image.require_closed(control)?;
    match live_processes(instance).first() {
        None => Ok(()),
        Some(id) => Err(Error::new(
            Code::DiskInUse,
            format!("a pid file in {} names process {id}, which is alive", instance.display()),
            "stop that VM, and try again",
        )),
    }
}

/// Replaces the disk with a sparse copy, unless the copy is no smaller. Returns the time taken to copy and compare.
///
/// After an error, the caller must run `Swap::reconcile` to clean up.
pub fn replace(journal: &Journal, entry: &mut JournalEntry, control: TaskControl) -> Result<Duration> {
    if let Some(disk_lock) = journal.file.disk_lock(&entry.named_disk) {
        disk_lock.acquire()?;
    }
    entry.original = FileStamp::of(&entry.disk)?;
    let image = Image::inspect(&entry.disk)?;
    let swap = entry.swap();
    image.require_copyable(control)?;
    let filesystems = image.require_clean(control)?;
    if let Some(record) = &entry.vm {
        require_uuid(&image, &filesystems, &record.uuid)?;
    }
    FreeSpace::beside(&image.path)?.require(0, "the copy")?;

    journal.write(entry, Phase::Copying)?;
    let started = Instant::now();
    swap.prepare(&image, control)?;
    let elapsed = started.elapsed();
    if Image::inspect(&swap.new)?.physical_bytes >= image.physical_bytes {
        swap.discard_copy()?;
        return Ok(elapsed);
    }

    // An indexer or a backup program may have the disk open for a moment.
    retry_while_in_use(control, || image.require_closed(control))?;
    control.cancel.check()?;
    entry.copy = Some(FileStamp::of(&swap.new)?);
    journal.write(entry, Phase::Swapping)?;
    swap.commit(entry.original, control)?;
    Ok(elapsed)
}

/// Fails if a process has `disk` open for writing, since two VMs on one disk would corrupt it. A reader, such as a
/// backup program, is harmless.
pub fn require_no_writer(disk: &Path, control: TaskControl) -> Result<()> {
    retry_while_in_use(control, || match file_holders::find(disk, control)?.iter().find(|holder| holder.may_write) {
        None => Ok(()),
        Some(writer) => Err(Error::new(
            Code::DiskInUse,
            format!("{} has {} open for writing", writer.description, disk.display()),
            "stop that",
        )),
    })
}
