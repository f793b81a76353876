//! Takes the snapshots around one step of a turn, and recovers a step during which chime was killed.
//!
//! While a step runs, a locked marker file holds its turn and the snapshot from before it. A marker that is not locked
//! was therefore left by a chime that did not finish recording the step.

use std::{
    fs::{self, File, Metadata, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::mpsc::{RecvTimeoutError, channel},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{history::History, path_state::RelativePath, scan::Scanner, tree::Snapshot, turn::Turn};
use crate::{
    error::{Error, Result},
    sys::{
        file_stamp::FileStamp,
        paths, random,
        store::{self, LockedFile},
        task_control::TaskControl,
    },
};

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);
/// The start of a marker file's name.
const MARKER_PREFIX: &str = "step-";

/// The first line of a marker file, as JSON. The snapshot from before the step follows it, in postcard.
#[derive(Serialize, Deserialize)]
pub struct MarkerHeader {
    pub turn: Turn,
    /// The only file that the step may change, or `None` if it may change the whole project.
    #[serde(rename = "only")]
    pub edited_file: Option<RelativePath>,
}

/// Takes a snapshot of `edited_file`, or if that is `None` of the whole project, including the `forced` files.
pub fn take_snapshot<'a>(
    history: &History,
    edited_file: Option<&RelativePath>,
    previous: &Snapshot,
    forced: impl Iterator<Item = &'a RelativePath>,
    control: TaskControl,
) -> Result<Snapshot> {
    with_scanner(history, previous, control, |scanner| match edited_file {
        Some(path) => scanner.scan_path(path),
        None => scanner.scan_project(forced),
    })
}

/// Takes the snapshot after a step. If that fails, for example because the step created too many files, warns and scans
/// only the paths of `before`, so that at least the changes to those can be undone.
pub fn take_snapshot_after(
    history: &History,
    edited_file: Option<&RelativePath>,
    before: &Snapshot,
    control: TaskControl,
) -> Result<Snapshot> {
    // Every file of `before` is included, so that one which the step has added to `.gitignore` does not seem deleted.
    let forced = before
        .entries
        .iter()
        .filter(|(_, entry)| entry.state().is_some_and(|state| !state.is_folder()))
        .map(|(path, _)| path);
    take_snapshot(history, edited_file, before, forced, control).or_else(|error| {
        control.cancel.check()?;
        control.events.warn(&format!("undo will not remove that step's new files: {}", error.message));
        with_scanner(history, before, control, |scanner| scanner.rescan_previous_paths())
    })
}

fn with_scanner<T>(
    history: &History,
    previous: &Snapshot,
    control: TaskControl,
    scan: impl FnOnce(&Scanner) -> T,
) -> T {
    let repository = &history.repository();
    scan(&Scanner { root: &history.root, repository, previous, is_for_undo: !history.is_for_copy(), control })
}

pub fn new_marker_path(history: &History) -> Result<PathBuf> {
    Ok(history.folder.join(format!("{MARKER_PREFIX}{}", &random::token()?[..16])))
}

/// Creates a step's marker. It stays locked until the returned file is dropped.
pub fn write_marker(
    history: &History,
    path: &Path,
    header: &MarkerHeader,
    before: &Snapshot,
    control: TaskControl,
) -> Result<File> {
    // Without the project's lock, another chime could find the marker before it is locked, and think it abandoned.
    let _lock = history.lock(control)?;
    let write = || -> io::Result<File> {
        let mut file = File::create(path)?;
        file.lock()?;
        file.write_all(format!("{}\n", serde_json::json!(header)).as_bytes())?;
        file.write_all(&postcard::to_stdvec(before).map_err(io::Error::other)?)?;
        Ok(file)
    };
    let file = write().map_err(|cause| Error::io("write", path, &cause))?;
    // After a power cut, the marker is the only record of what the step has overwritten.
    if !history.is_for_copy() {
        store::sync_under(&history.folder, &[path.to_owned()])?;
    }
    Ok(file)
}

/// Reads a marker and its metadata. Returns `None` if it is unreadable or was only partly written.
fn read_marker(path: &Path) -> Option<(MarkerHeader, Snapshot, Metadata)> {
    let bytes = fs::read(path).ok()?;
    let (header, snapshot) = bytes.split_at(memchr::memchr(b'\n', &bytes)? + 1);
    let header = serde_json::from_slice(header).ok()?;
    let snapshot = postcard::from_bytes(snapshot).ok()?;
    Some((header, snapshot, path.metadata().ok()?))
}

/// Runs `action` and keeps updating the marker's change time meanwhile. If chime is killed, that time says when.
pub fn with_heartbeat<T>(marker: &File, action: impl FnOnce() -> T) -> T {
    let (stop_sender, stop_receiver) = channel::<()>();
    thread::scope(|scope| {
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while stop_receiver.recv_timeout(HEARTBEAT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let _ = marker.set_permissions(Permissions::from_mode(0o600));
            }
        });
        // The sender is dropped when `action` returns or panics, which stops the thread.
        let _stop_sender = stop_sender;
        action()
    })
}

/// Finds each step during which chime was killed, and adds its changes to its turn. A file that changed after the kill
/// is left out.
pub fn recover_killed_steps(history: &History, lock: &LockedFile, control: TaskControl) -> Result<()> {
    for path in paths::sorted_children(&history.folder)? {
        if !paths::file_name(&path).starts_with(MARKER_PREFIX) || store::is_locked(&path) {
            continue;
        }
        // If the marker was only partly written, its step never started.
        if let Some((MarkerHeader { mut turn, edited_file }, before, metadata)) = read_marker(&path) {
            let killed_ns = FileStamp::of(&metadata).changed_ns + 2 * HEARTBEAT_INTERVAL.as_nanos() as i64;
            let after = take_snapshot_after(history, edited_file.as_ref(), &before, control)?;
            let mut difference = before.difference(&after);
            difference
                .changes
                .retain(|path, _| after.entries.get(path).is_none_or(|entry| entry.stamp.changed_ns <= killed_ns));
            if !difference.changes.is_empty() {
                turn.add_step(difference);
                history.record_turn(&turn, lock)?;
            }
        }
        store::remove(&path)?;
    }
    Ok(())
}
