//! Recognises a full disk, which must block a task. It is no failure of the model's, and no tier can mend it.

use super::author::AttemptError;
use crate::{
    agent::session::SessionStore,
    capability::Context,
    error::{Code, Error, Result},
    fleet::checks::Run,
    sys::{redact, size, sparse, text, words},
};

/// How the system, Node, SQLite and git say it, in lower case.
const SIGNS: [&str; 6] = [
    "no space left on device",
    "disk quota exceeded",
    "disc quota exceeded",
    "not enough space on",
    "database or disk is full",
    "out of diskspace",
];
/// With less than this free, a command that failed without a word has most likely run out of room too.
const NONE_FREE_BYTES: u64 = size::MIB;
/// With more than this free, those words come from something else, such as a test of a full disk.
const LITTLE_FREE_BYTES: u64 = size::GIB;

/// The error for a full disk, if a volume that a cycle writes to is full, or is nearly full and `output` says so.
fn full_disk(output: &str, cx: &Context) -> Option<Error> {
    let folders = [cx.settings.data_path("").ok()?, cx.settings.data_path("clones").ok()?, tempfile::env::temp_dir()];
    let volumes = folders.iter().filter_map(|folder| Some((sparse::volume_of(folder).ok()?, folder)));
    let sized = volumes.filter(|(volume, _)| volume.total_bytes > 0);
    let (free, folder) =
        sized.map(|(volume, folder)| (if volume.lacks_inodes { 0 } else { volume.free_bytes }, folder)).min()?;
    let is_believed = |line: &str| free < LITTLE_FREE_BYTES || line.contains("quota exceeded");
    let is_sign = |line: &&str| {
        let line = line.to_lowercase();
        SIGNS.iter().any(|sign| line.contains(sign)) && is_believed(&line)
    };
    let said = output.lines().find(is_sign).map(|line| words::shortened(&redact::urls(line.trim()), 300));
    let measured = || (free < NONE_FREE_BYTES).then(|| format!("only {} is free", size::text(free)));
    let hint = format!("free some space for {}; the next cycle then tries again", folder.display());
    Some(Error::new(Code::NoRoom, format!("the disk is full: {}", said.or_else(measured)?), hint))
}

/// For a gate or a setup command that has failed.
pub fn require_room(run: &Run, cx: &Context) -> Result<()> {
    full_disk(&run.output, cx).map_or(Ok(()), Err)
}

/// Turns what looks like the model's failure into an outage, if a full disk explains it.
pub fn unless_disk_is_full(setback: AttemptError, session: Option<&str>, cx: &Context) -> AttemptError {
    if !setback.failure.is_of_ability() {
        return setback;
    }
    // Only the session has what the model's own commands printed.
    let transcript = || text::read(&SessionStore::new(cx.settings).ok()?.find(session?).ok()?).ok()?;
    let cause = full_disk(&setback.error.message, cx).or_else(|| full_disk(&transcript()?.replace("\\n", "\n"), cx));
    cause.map_or(setback, AttemptError::from)
}
