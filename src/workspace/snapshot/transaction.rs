//! Changes several files of a project atomically, for an undo, a redo, a move in `/tree`, or a job's patch.
//!
//! chime holds the project's lock, and writes the changes to a journal before it touches any file. If one change fails,
//! the earlier ones are rolled back. If chime is killed, the next chime to take the lock resumes from the journal.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    changes::Changes,
    history::History,
    log::{Direction, Log, read_json},
    path_state::RelativePath,
    restore::Restore,
    turn::Turn,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        atomic_write, paths,
        store::{self, LockedFile},
        task_control::TaskControl,
        words::abbreviated_list,
    },
};

/// The folder for every project's journals. It lies beside the projects' folders, so that one listing finds them all.
const JOURNALS_FOLDER: &str = "journals";
/// The extension of a journal that is being applied.
const FORWARD_EXTENSION: &str = "forward";
/// The extension of a journal that is being rolled back. Starting a rollback is a rename, which needs no free space.
const ROLLBACK_EXTENSION: &str = "back";

/// The content of a journal.
#[derive(Serialize, Deserialize)]
struct Transaction {
    /// The project's root. This path is absolute, and uses the type only to be stored as bytes.
    root: RelativePath,
    direction: Direction,
    #[serde(rename = "steps")]
    changes: Changes,
    /// The log to save once the changes are written.
    log: Log,
    /// For a patch, the turn to save once the changes are written.
    turn: Option<Turn>,
}

/// Finishes each transaction whose chime was killed, in every project but `except`. Returns the turns of the patches
/// that this applied. An error in one project is only a warning, so that it does not leave the others half done.
pub fn finish_interrupted_transactions(
    except: Option<&Path>,
    settings: &Settings,
    control: TaskControl,
) -> Result<Vec<Turn>> {
    let Ok(snapshots_folder) = settings.data_path("snapshots") else { return Ok(Vec::new()) };
    let finish = |journal: &Path| -> Result<Option<Turn>> {
        let Some(Transaction { root, turn, .. }) = read_json(journal)? else { return Ok(None) };
        let root = root.as_path();
        if except == Some(root) || !root.is_dir() || History::is_locked(root, settings) {
            return Ok(None);
        }
        let (_, finished_direction) = History::open(root, settings, control)?;
        Ok(if finished_direction.is_some() { turn } else { None })
    };

    let mut turns = Vec::new();
    for path in paths::sorted_children(&snapshots_folder.join(JOURNALS_FOLDER))? {
        if path.extension().is_some_and(|extension| extension == FORWARD_EXTENSION || extension == ROLLBACK_EXTENSION) {
            match finish(&path) {
                Ok(turn) => turns.extend(turn),
                Err(error) => control.events.warn(&format!("{error}; {}", error.hint)),
            }
        }
    }
    Ok(turns)
}

impl History {
    fn journal_path(&self, extension: &str) -> PathBuf {
        self.folder.with_file_name(JOURNALS_FOLDER).join(paths::file_name(&self.folder)).with_extension(extension)
    }

    /// Writes all of `changes` or none, and on success saves `turn` and `log`. The caller must have checked for
    /// conflicts while it held `lock`.
    pub(super) fn transact(
        &self,
        direction: Direction,
        changes: &Changes,
        log: Log,
        turn: Option<Turn>,
        lock: &LockedFile,
        control: TaskControl,
    ) -> Result<()> {
        let blobs = self.blobs()?;
        let restore = Restore::new(&self.root, &blobs, changes);
        restore.verify_and_sync_blobs()?;
        control.cancel.check()?;

        let root = RelativePath::of(&self.root);
        let transaction = Transaction { root, direction, changes: restore.pending_changes(), log, turn };
        self.write_journal(&transaction, lock)?;

        let failure = match self.write_changes(&transaction.changes, control) {
            Ok(skipped) if skipped.is_empty() => {
                // Every file has changed by this point. If the commit fails, the journal stays for a later chime.
                if let Err(error) = self.commit(transaction, lock) {
                    let message = format!("the files have changed, and the next command will record it: {error}");
                    control.events.warn(&message);
                }
                return Ok(());
            }
            Ok(skipped) => {
                let hint = "try again; on a disk that ignores case, also see that no two of the names are the same";
                Error::new(Code::Io, format!("{} changed meanwhile", abbreviated_list(&skipped)), hint)
            }
            Err(error) => error,
        };
        self.roll_back(&transaction, control)?;
        Err(Error { message: format!("{}, so no file was changed", failure.message), ..failure })
    }

    /// Finishes the transaction of a killed chime, and returns its direction. Returns `None` if there is no such
    /// transaction, or if it had to be rolled back.
    pub(super) fn recover_transaction(&self, lock: &LockedFile, control: TaskControl) -> Result<Option<Direction>> {
        self.migrate_legacy_journal(lock)?;
        if let Some(transaction) = read_json(&self.journal_path(ROLLBACK_EXTENSION))? {
            atomic_write::remove_abandoned();
            self.roll_back(&transaction, control)?;
            control.events.inform(&format!("rolled back an interrupted change to {}", self.root.display()));
        }

        let Some(transaction) = read_json::<Transaction>(&self.journal_path(FORWARD_EXTENSION))? else {
            return Ok(None);
        };
        atomic_write::remove_abandoned();
        match self.write_changes(&transaction.changes, control) {
            Ok(skipped) => {
                warn_of_skipped_paths(&skipped, control);
                control.events.inform(&format!("finished an interrupted change to {}", self.root.display()));
                let direction = transaction.direction;
                self.commit(transaction, lock)?;
                Ok(Some(direction))
            }
            Err(error) => {
                self.roll_back(&transaction, control)?;
                control.events.warn(&format!("rolled back an interrupted change that could not be finished: {error}"));
                Ok(None)
            }
        }
    }

    /// Moves an unfinished restore of chime 0.1, which stored it inside the log, to a journal file.
    fn migrate_legacy_journal(&self, lock: &LockedFile) -> Result<()> {
        let mut log = self.read_log()?;
        let Some((direction, changes)) = log.restoring.take() else { return Ok(()) };
        let root = RelativePath::of(&self.root);
        self.write_journal(&Transaction { root, direction, changes, log: log.clone(), turn: None }, lock)?;
        self.write_log(log, lock)
    }

    fn write_journal(&self, transaction: &Transaction, lock: &LockedFile) -> Result<()> {
        lock.write_file(&self.journal_path(FORWARD_EXTENSION), serde_json::json!(transaction).to_string().as_bytes())
    }

    /// Writes `changes` to the project. Returns the paths that it skipped because somebody else has changed them.
    fn write_changes(&self, changes: &Changes, control: TaskControl) -> Result<Vec<String>> {
        let blobs = self.blobs()?;
        let restore = Restore::new(&self.root, &blobs, changes);
        let skipped = restore.run()?;
        let folders = restore.unremoved_folders();
        if !folders.is_empty() {
            control.events.warn(&format!(
                "folders stay for the ignored or later files in them: {}; check that git still ignores any secret there",
                abbreviated_list(&folders)
            ));
        }
        Ok(skipped)
    }

    /// Saves the turn and the log, and only then removes the journal.
    fn commit(&self, transaction: Transaction, lock: &LockedFile) -> Result<()> {
        if let Some(turn) = &transaction.turn {
            self.write_turn(turn, lock)?;
        }
        self.write_log(transaction.log, lock)?;
        store::remove(&self.journal_path(FORWARD_EXTENSION))
    }

    /// Marks the journal as a rollback, reverts its changes, and then removes it.
    fn roll_back(&self, transaction: &Transaction, control: TaskControl) -> Result<()> {
        let forward_journal = self.journal_path(FORWARD_EXTENSION);
        let rollback_journal = self.journal_path(ROLLBACK_EXTENSION);
        if forward_journal.exists() {
            fs::rename(&forward_journal, &rollback_journal)
                .map_err(|cause| Error::io("rename", &forward_journal, &cause))?;
            store::sync_folder_of(&rollback_journal)?;
        }
        let skipped = self
            .write_changes(&transaction.changes.reversed(), control)
            .map_err(|error| rollback_error(&self.root, &error))?;
        warn_of_skipped_paths(&skipped, control);
        store::remove(&rollback_journal)
    }
}

fn warn_of_skipped_paths(skipped: &[String], control: TaskControl) {
    if !skipped.is_empty() {
        control
            .events
            .warn(&format!("left as they are, since they changed during the restore: {}", abbreviated_list(skipped)));
    }
}

fn rollback_error(root: &Path, cause: &Error) -> Error {
    let message = format!("a change to {} is half done, and cannot be taken back: {cause}", root.display());
    Error::new(cause.code, message, format!("{}; any chime command then takes it back", cause.hint))
}
