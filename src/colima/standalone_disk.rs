//! Implements `compact --disk`, which copies, compares and swaps the image of a VM that the user has already stopped.

use std::path::Path;

use super::{
    Journals,
    compact::{CompactReport, Outcome},
    disk::{Format, FreeSpace, Image},
    journal::{JournalEntry, JournalFile, Phase},
    offline, preflight, recover,
};
use crate::{
    error::{Code, Error, Result},
    sys::{clock, task_control::TaskControl},
};

/// Inspects the image at `path`. Fails with `BadFile` if the file is missing or is not a disk image.
pub fn inspect(path: &Path) -> Result<Image> {
    let bad_file = |error: Error| Error { code: Code::BadFile, ..error };
    let image = Image::inspect(path).map_err(|error| if path.exists() { error } else { bad_file(error) })?;
    if image.format != Format::Unknown {
        return Ok(image);
    }
    let message =
        format!("{} is not a qcow2 image, or a raw one with an ext4, XFS or btrfs file system", path.display());
    Err(Error::new(
        Code::BadFile,
        message,
        "name the VM's disk file, such as `datadisk`, `disk`, `diffdisk` or a .raw file",
    ))
}

/// Returns every reason not to replace the image. Callers check the host's free space themselves.
pub(super) fn blockers(path: &Path, image: &Image, journal_file: &JournalFile, control: TaskControl) -> Vec<Error> {
    let idle = offline::require_idle(image, image.path.parent().unwrap_or(path), control);
    let disk_lock = journal_file.disk_lock(path).or_else(|| journal_file.disk_lock(&image.path));
    let unlocked = disk_lock.map_or(Ok(()), |disk_lock| disk_lock.require_free());
    let replaceable = preflight::require_replaceable(image, control);
    let is_readable = idle.is_ok() && replaceable.is_ok();

    let mut blockers = Vec::new();
    blockers.extend(idle.and(unlocked).err());
    blockers.extend(replaceable.err());
    if is_readable {
        blockers.extend(image.require_clean(control).err());
    }
    blockers
}

/// Replaces the image at `path` with a sparse copy, after recovering any interrupted run on it.
pub fn run(path: &Path, journals: &Journals, control: TaskControl) -> Result<CompactReport> {
    let journal = journals.for_standalone_disk(&inspect(path)?.path).lock(control)?;
    let earlier_recovery = match journal.read()? {
        Some(entry) => Some(recover::without_vm(&journal, &entry, control)?),
        None => None,
    };

    let image = inspect(path)?;
    preflight::require_no_blockers(blockers(path, &image, &journal.file, control))?;
    let free_space = FreeSpace::beside(&image.path)?;
    // Measuring reads the whole image, so it is done only if a copy of the full size would not fit.
    if free_space.require(image.physical_bytes, "the copy").is_err() {
        free_space.require(image.nonzero_bytes(control)?, "the copy")?;
    }

    let mut report = CompactReport::begin(&image, &free_space, earlier_recovery)?;
    let named_disk = if journal.file.disk_lock(path).is_some() { path } else { &image.path };
    let mut entry = JournalEntry::new(Phase::Copying, named_disk, None)?;
    if journal.file.disk_lock(named_disk).is_some() {
        // Lima's lock is taken next, and `recover` can find that lock only through a journal.
        journal.write(&mut entry, Phase::Copying)?;
    }
    let replaced = offline::replace(&journal, &mut entry, control);
    report.copy_and_compare_ms = replaced.as_ref().ok().copied().map(clock::millis);

    let recovered = recover::without_vm(&journal, &entry, control);
    let result = match (replaced, recovered) {
        (_, Err(error)) => Err(error),
        (Err(cause), Ok(recovery)) => {
            Err(Error { message: format!("{cause}; {}", recovery.active_disk_text()), ..cause })
        }
        (Ok(_), Ok(recovery)) => Ok(if recovery.swapped { Outcome::Compacted } else { Outcome::AlreadyCompact }),
    };
    if matches!(result, Ok(Outcome::AlreadyCompact)) {
        let note = "Only zeros can be left out. In the VM, first run `sudo fstrim -av`. If that does not help, and \
                    the host has room for the whole disk, fill it with \
                    `dd if=/dev/zero of=zeros bs=1M; sync; rm zeros`.";
        report.cleanup.notes.push(note.to_owned());
    }
    Ok(report.end(result, &image, &free_space))
}
