//! Defines the stored record of what one turn changed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{changes::Changes, tree::Difference};
use crate::{
    error::Result,
    sys::{clock::Time, random, words},
};

/// The changes of one turn, which are undone and redone together.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub id: String,
    pub session: String,
    pub time: Time,
    /// The start of the request's first line.
    pub title: String,
    pub changes: Changes,
    /// The paths that changed but cannot be restored, such as files that are too large or unreadable.
    #[serde(rename = "notKept")]
    pub unrecorded: BTreeSet<String>,
}

impl Turn {
    /// Returns a turn with a random id and no changes.
    pub fn new(session: &str, request: &str) -> Result<Self> {
        Ok(Self {
            id: random::token()?[..16].to_owned(),
            session: session.to_owned(),
            time: Time::now()?,
            title: words::first_line(request, 60),
            changes: Changes::default(),
            unrecorded: BTreeSet::new(),
        })
    }

    /// Adds one step's changes. If the user edited a file between two steps, undo goes back only to the user's version.
    pub(super) fn add_step(&mut self, difference: Difference) {
        for (path, change) in &difference.changes {
            self.changes.append(path, *change);
        }
        for path in difference.unrecorded {
            self.changes.0.remove(&path);
            self.unrecorded.insert(path.text());
        }
    }

    /// Returns the files that have changed since `earlier`, which is an earlier copy of this turn. They are sorted.
    pub fn files_changed_since(&self, earlier: &Self) -> Vec<String> {
        let mut files: BTreeSet<String> = self.unrecorded.difference(&earlier.unrecorded).cloned().collect();
        for (path, _) in self.changes.files().chain(earlier.changes.files()) {
            if self.changes.0.get(path) != earlier.changes.0.get(path) {
                files.insert(path.text());
            }
        }
        files.into_iter().collect()
    }

    /// Returns every file that the turn changed, sorted, including those that cannot be restored.
    pub fn changed_files(&self) -> Vec<String> {
        let mut files = self.unrecorded.clone();
        files.extend(self.changes.files().map(|(path, _)| path.text()));
        files.into_iter().collect()
    }
}
