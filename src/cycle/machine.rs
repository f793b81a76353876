//! Recognises a full disk, which must block a task. It is no failure of the model's, and no tier can mend it.

use super::author::Setback;
use crate::{
    capability::Context,
    checks::Run,
    error::{Code, Error, Result},
    sys::{redact, size, sparse, words},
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
const LEAST_FREE_BYTES: u64 = size::MIB;

/// The error for a full disk, if `output` speaks of one or the clones' volume is one.
fn full_disk(output: &str, cx: &Context) -> Option<Error> {
    let clones = cx.settings.own_file("clones").ok()?;
    let is_sign = |line: &&str| SIGNS.iter().any(|sign| line.to_lowercase().contains(sign));
    let said = output.lines().find(is_sign).map(|line| words::shortened(&redact::urls(line.trim()), 300));
    let measured = || {
        let free = sparse::volume_of(&clones).ok().filter(|volume| volume.total_bytes > 0)?.free_bytes;
        (free < LEAST_FREE_BYTES).then(|| format!("only {} is free", size::text(free)))
    };
    let hint = format!("free some space for {} and for TMPDIR; the next cycle then tries again", clones.display());
    Some(Error::new(Code::NoRoom, format!("the disk is full: {}", said.or_else(measured)?), hint))
}

/// For a gate or a setup command that has failed.
pub fn require_room(run: &Run, cx: &Context) -> Result<()> {
    full_disk(&run.output, cx).map_or(Ok(()), Err)
}

/// Turns what looks like the model's failure into an outage, if a full disk explains it.
pub fn unless_disk_is_full(setback: Setback, cx: &Context) -> Setback {
    let cause = setback.failure.is_of_ability().then(|| full_disk(&setback.error.message, cx)).flatten();
    cause.map_or(setback, Setback::from)
}
