//! Defines `log.json`, which lists a project's turns and says which are applied and which are undone.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{changes::Changes, turn::Turn};
use crate::{
    error::{Code, Error, Result},
    sys::{clock::Time, words},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Undo,
    Redo,
}

words::display_as_json!(Direction);

/// The ids of a project's turns, with its undo and redo stacks.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    pub version: u32,
    pub project: String,
    /// Every turn that has not been pruned, oldest first.
    pub turns: Vec<String>,
    /// The undo stack: undo reverts the last of these turns.
    pub applied: Vec<String>,
    /// The redo stack: redo reapplies the last of these turns.
    pub undone: Vec<String>,
    /// An unfinished restore from chime 0.1. The two stacks are already as they will be once it is finished.
    pub restoring: Option<(Direction, Changes)>,
    pub pruned_at: Option<Time>,
}

impl Log {
    /// Adds or updates a turn. A turn that changed anything goes on top of the undo stack, and clears the redo stack.
    pub fn add(&mut self, turn: &Turn) {
        if !self.turns.contains(&turn.id) {
            self.turns.push(turn.id.clone());
        }
        self.applied.retain(|id| *id != turn.id);
        if !turn.changes.0.is_empty() || !turn.unrecorded.is_empty() {
            self.applied.push(turn.id.clone());
            self.undone.clear();
        }
    }
}

/// Reads one of a history's JSON files: the log, a turn or a journal. Returns `None` if the file does not exist.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", path, &cause)),
        Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
            let hint = "upgrade chime if a later one wrote it; deleting that file gives up the undo that it holds";
            Error::new(Code::BadFile, format!("{} is damaged: {cause}", path.display()), hint)
        }),
    }
}
