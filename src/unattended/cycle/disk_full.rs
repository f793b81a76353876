//! Detects a full disk, which must block a task. The model is not to blame for it, and a higher tier would not help.

use std::path::PathBuf;

use super::author::AttemptError;
use crate::{
    agent::session::SessionStore,
    capability::Context,
    error::{Code, Error, Result},
    fleet::checks::GateRun,
    sys::{redact, size, sparse, text, words},
};

/// The messages by which the system, Node, SQLite and git report a full disk, in lower case.
const DISK_FULL_MESSAGES: [&str; 6] = [
    "no space left on device",
    "disk quota exceeded",
    "disc quota exceeded",
    "not enough space on",
    "database or disk is full",
    "out of diskspace",
];
/// With less free space than this, a failure is blamed on the disk even if no message says so.
const FULL_BELOW_BYTES: u64 = size::MIB;
/// With this much free space or more, such a message has some other cause, such as a test of a full disk.
const NEARLY_FULL_BELOW_BYTES: u64 = size::GIB;

/// Returns an error if a volume that a cycle writes to is full, or is nearly full and `output` says so.
fn detect(output: &str, cx: &Context) -> Option<Error> {
    let (free_bytes, folder) = least_free_space(cx)?;
    let reports_full_disk = |line: &&str| {
        let line = line.to_lowercase();
        // A quota can be exceeded however much space the volume has.
        let is_plausible = free_bytes < NEARLY_FULL_BELOW_BYTES || line.contains("quota exceeded");
        is_plausible && DISK_FULL_MESSAGES.iter().any(|message| line.contains(message))
    };
    let evidence = match output.lines().find(reports_full_disk) {
        Some(line) => words::ellipsize(&redact::urls(line.trim()), 300),
        None if free_bytes < FULL_BELOW_BYTES => format!("only {} is free", size::format(free_bytes)),
        None => return None,
    };
    let hint = format!("free some space for {}; the next cycle then tries again", folder.display());
    Some(Error::new(Code::NoRoom, format!("the disk is full: {evidence}"), hint))
}

/// Finds the folder with the least free space among those that a cycle writes to, and returns its free bytes and its
/// path. A volume that has run out of inodes counts as having no space.
fn least_free_space(cx: &Context) -> Option<(u64, PathBuf)> {
    let folders = [cx.settings.data_path("").ok()?, cx.settings.data_path("clones").ok()?, tempfile::env::temp_dir()];
    let measure = |folder: PathBuf| {
        let volume = sparse::volume_of(&folder).ok().filter(|volume| volume.total_bytes > 0)?;
        let free_bytes = if volume.is_out_of_inodes { 0 } else { volume.free_bytes };
        Some((free_bytes, folder))
    };
    folders.into_iter().filter_map(measure).min()
}

/// Returns an error if a full disk explains the failed `run` of a gate or a setup command.
pub fn check_failed_run(run: &GateRun, cx: &Context) -> Result<()> {
    match detect(&run.output, cx) {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

/// Turns an apparent failure of the model's work into an outage, if a full disk explains it.
pub fn reclassify(failed: AttemptError, session: Option<&str>, cx: &Context) -> AttemptError {
    if !failed.failure.is_model_failure() {
        return failed;
    }
    let disk_error = detect(&failed.error.message, cx).or_else(|| detect(&read_transcript(session?, cx)?, cx));
    disk_error.map_or(failed, AttemptError::from)
}

/// Reads a session's file, which is the only record of what the model's own commands printed. The newlines that JSON
/// escaped are restored, so that the output can be searched line by line.
fn read_transcript(session: &str, cx: &Context) -> Option<String> {
    let path = SessionStore::new(cx.settings).ok()?.find(session).ok()?;
    let json = text::read(&path).ok()??;
    Some(json.replace("\\n", "\n"))
}
