//! `compact --disk`: the offline part alone, on the image of a VM that someone else has stopped.

use std::path::Path;

use super::{
    Journals,
    compact::{Compaction, Outcome},
    disk::{Format, FreeSpace, Image, Swap},
    journal::{Entry, Phase, Place},
    offline,
    preflight::first_of,
    recover,
};
use crate::{
    error::{Code, Error, Result},
    sys::{clock, task_control::TaskControl},
};

/// A file that is no disk image is bad input.
pub fn inspect(path: &Path) -> Result<Image> {
    let bad_file = |error: Error| Error { code: Code::BadFile, ..error };
    let image = Image::inspect(path).map_err(|error| if path.exists() { error } else { bad_file(error) })?;
    if image.format != Format::Unknown {
        return Ok(image);
    }
    let message =
        format!("{} is not a qcow2 image, or a raw one with an ext4, XFS or btrfs file system", path.display());
    Err(Error::new(Code::BadFile, message, "name the VM's disk file, such as `datadisk`, `diffdisk` or a .raw file"))
}

/// All that stands against it, but for the host's room.
pub(super) fn refusals(path: &Path, image: &Image, place: &Place, work: TaskControl) -> Vec<Error> {
    let idle = offline::require_idle(image, image.path.parent().unwrap_or(path), work);
    let unclaimed =
        place.claim_on(path).or_else(|| place.claim_on(&image.path)).map_or(Ok(()), |claim| claim.require_free());
    let swap = Swap::of(&image.path);
    let copyable = swap
        .require_usable_name()
        .and_then(|()| swap.require_no_leftovers())
        .and_then(|()| image.require_copyable(work));
    let is_readable = idle.is_ok() && copyable.is_ok();
    let clean = if is_readable { image.require_clean(work).map(drop) } else { Ok(()) };
    [idle.and(unclaimed), copyable, clean].into_iter().filter_map(Result::err).collect()
}

pub fn run(path: &Path, journals: &Journals, work: TaskControl) -> Result<Compaction> {
    let journal = journals.of_lone_disk(&inspect(path)?.path).lock(work)?;
    let recovery = journal.read()?.map(|entry| recover::without_vm(&journal, &entry, work)).transpose()?;
    let image = inspect(path)?;
    first_of(refusals(path, &image, &journal.place, work))?;
    let room = FreeSpace::beside(&image.path)?;
    if room.require(image.physical_bytes, "the copy").is_err() {
        room.require(image.nonzero_bytes(work)?, "the copy")?;
    }
    let mut report = Compaction::begin(&image, &room, recovery)?;
    let named = if journal.place.claim_on(path).is_some() { path } else { &image.path };
    let mut entry = Entry::new(Phase::Copying, named, None)?;
    if journal.place.claim_on(named).is_some() {
        // Lima's lock is taken next, and only a journal leads `recover` to it.
        journal.write(&mut entry, Phase::Copying)?;
    }
    let replaced = offline::replace(&journal, &mut entry, work);
    report.copy_and_compare_ms = replaced.as_ref().ok().copied().map(clock::millis);
    let result = match (replaced, recover::without_vm(&journal, &entry, work)) {
        (_, Err(error)) => Err(error),
        (Err(cause), Ok(recovery)) => Err(Error { message: format!("{cause}; {}", recovery.whereabouts()), ..cause }),
        (Ok(_), Ok(recovery)) => Ok(if recovery.swapped { Outcome::Compacted } else { Outcome::AlreadyCompact }),
    };
    if matches!(result, Ok(Outcome::AlreadyCompact)) {
        let note = "Only zeros can be left out. In the VM, first run `sudo fstrim -av`. If that does not help, and the host has \
 room for the whole disk, fill it with `dd if=/dev/zero of=zeros bs=1M; sync; rm zeros`.";
        report.tidied.notes.push(note.to_owned());
    }
    Ok(report.end(result, &image, &room))
}
