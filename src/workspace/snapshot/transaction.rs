//! Changes several files of a project as one: an undo, a redo, a move in `/tree`, or a job's patch.
//!
//! The change is written to a journal before any file is touched, and its author holds the project's lock. If a step
//! fails, the steps before it are taken back. If chime is killed, whoever takes the lock next goes on from the journal.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Direction, History, Name, Turn,
    history::{Log, read_json},
    restore::Restore,
    turn::Changes,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        drafts, paths,
        store::{self, Locked},
        task_control::TaskControl,
        words::some_of,
    },
};

/// This folder lies beside the projects' folders, so that one look finds every journal.
const JOURNALS: &str = "journals";
/// A journal's extension says which way it goes. Switching to a rollback is then a rename, which needs no free space.
const FORWARD: &str = "forward";
const BACK: &str = "back";

#[derive(Serialize, Deserialize)]
pub(super) struct Transaction {
    /// The project's folder, as bytes.
    root: Name,
    direction: Direction,
    steps: Changes,
    /// The log as it is once the steps are done.
    log: Log,
    /// The turn that a patch is part of, as it is once the steps are done.
    turn: Option<Turn>,
}

/// Finishes each transaction whose chime was killed, in every project but `except`. Gives the turns of the patches
/// that thereby went in. One project's trouble is a warning, since it must not keep the others half done.
pub fn finish_abandoned(except: Option<&Path>, settings: &Settings, work: TaskControl) -> Result<Vec<Turn>> {
    let Ok(snapshots) = settings.data_path("snapshots") else { return Ok(Vec::new()) };
    let finish = |journal: &Path| -> Result<Option<Turn>> {
        let Some(Transaction { root, turn, .. }) = read_json(journal)? else { return Ok(None) };
        if except == Some(root.path()) || !root.path().is_dir() || History::is_locked(root.path(), settings) {
            return Ok(None);
        }
        let (_, finished) = History::open(root.path(), settings, work)?;
        Ok(turn.filter(|_| finished.is_some()))
    };
    let mut turns = Vec::new();
    for journal in paths::list(&snapshots.join(JOURNALS))? {
        if journal.extension().is_some_and(|way| way == FORWARD || way == BACK) {
            match finish(&journal) {
                Ok(turn) => turns.extend(turn),
                Err(error) => work.events.warn(&format!("{error}; {}", error.hint)),
            }
        }
    }
    Ok(turns)
}

impl History {
    fn journal(&self, way: &str) -> PathBuf {
        self.folder.with_file_name(JOURNALS).join(paths::name(&self.folder)).with_extension(way)
    }

    /// Makes all of `steps` or none. The caller must have looked for conflicts while it held `lock`.
    pub(super) fn transact(
        &self,
        direction: Direction,
        steps: &Changes,
        log: Log,
        turn: Option<Turn>,
        lock: &Locked,
        work: TaskControl,
    ) -> Result<()> {
        let blobs = self.blobs()?;
        let restore = Restore::new(&self.root, &blobs, steps);
        restore.require_blobs()?;
        work.cancel.check()?;
        let transaction = Transaction { root: Name::of(&self.root), direction, steps: restore.remaining(), log, turn };
        self.write_journal(&transaction, lock)?;
        let failure = match self.run(&transaction.steps, work) {
            Ok(left) if left.is_empty() => {
                // Every file has changed by now, and the journal stays until a later chime can record that.
                if let Err(error) = self.commit(transaction, lock) {
                    work.events.warn(&format!("the files have changed, and the next command will record it: {error}"));
                }
                return Ok(());
            }
            Ok(left) => {
                let hint = "try again; on a disk that ignores case, also see that no two of the names are the same";
                Error::new(Code::Io, format!("{} changed meanwhile", some_of(&left)), hint)
            }
            Err(error) => error,
        };
        self.take_back(&transaction, work)?;
        Err(Error { message: format!("{}, so no file was changed", failure.message), ..failure })
    }

    /// Finishes the transaction of a killed chime, and gives its direction. One that cannot be finished is taken back.
    pub(super) fn finish_transaction(&self, lock: &Locked, work: TaskControl) -> Result<Option<Direction>> {
        self.adopt_old_journal(lock)?;
        if let Some(transaction) = read_json(&self.journal(BACK))? {
            drafts::remove_abandoned();
            self.take_back(&transaction, work)?;
            work.events.inform(&format!("rolled back an interrupted change to {}", self.root.display()));
        }
        let Some(transaction) = read_json::<Transaction>(&self.journal(FORWARD))? else { return Ok(None) };
        drafts::remove_abandoned();
        match self.run(&transaction.steps, work) {
            Ok(left) => {
                warn_of_later_edits(&left, work);
                work.events.inform(&format!("finished an interrupted change to {}", self.root.display()));
                let direction = transaction.direction;
                self.commit(transaction, lock).map(|()| Some(direction))
            }
            Err(error) => {
                self.take_back(&transaction, work)?;
                work.events.warn(&format!("rolled back an interrupted change that could not be finished: {error}"));
                Ok(None)
            }
        }
    }

    /// chime 0.1 kept the journal of a restore inside the log.
    fn adopt_old_journal(&self, lock: &Locked) -> Result<()> {
        let mut log = self.log()?;
        let Some((direction, steps)) = log.restoring.take() else { return Ok(()) };
        let root = Name::of(&self.root);
        self.write_journal(&Transaction { root, direction, steps, log: log.clone(), turn: None }, lock)?;
        self.save(log, lock)
    }

    fn write_journal(&self, transaction: &Transaction, lock: &Locked) -> Result<()> {
        lock.write_file(&self.journal(FORWARD), serde_json::json!(transaction).to_string().as_bytes())
    }

    /// Gives the paths that it left alone, since somebody else has changed them.
    fn run(&self, steps: &Changes, work: TaskControl) -> Result<Vec<String>> {
        let blobs = self.blobs()?;
        let restore = Restore::new(&self.root, &blobs, steps);
        let left = restore.run()?;
        let staying = restore.folders_that_stay();
        if !staying.is_empty() {
            work.events.warn(&format!("folders stay for the ignored or later files in them: {}", some_of(&staying)));
        }
        Ok(left)
    }

    fn commit(&self, transaction: Transaction, lock: &Locked) -> Result<()> {
        if let Some(turn) = &transaction.turn {
            self.save_turn(turn, lock)?;
        }
        self.save(transaction.log, lock)?;
        store::remove(&self.journal(FORWARD))
    }

    fn take_back(&self, transaction: &Transaction, work: TaskControl) -> Result<()> {
        let (forward, back) = (self.journal(FORWARD), self.journal(BACK));
        if forward.exists() {
            fs::rename(&forward, &back).map_err(|cause| Error::io("rename", &forward, &cause))?;
            store::sync_folder_of(&back)?;
        }
        let left = self.run(&transaction.steps.reversed(), work).map_err(|error| half_done(&self.root, &error))?;
        warn_of_later_edits(&left, work);
        store::remove(&back)
    }
}

fn warn_of_later_edits(left: &[String], work: TaskControl) {
    if !left.is_empty() {
        work.events.warn(&format!("left as they are, since they changed during the restore: {}", some_of(left)));
    }
}

fn half_done(root: &Path, cause: &Error) -> Error {
    let message = format!("a change to {} is half done, and cannot be taken back: {cause}", root.display());
    Error::new(cause.code, message, format!("{}; any chime command then takes it back", cause.hint))
}
