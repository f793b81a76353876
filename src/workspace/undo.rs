//! The report of an undo or a redo.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::snapshot::{Direction, Restored, State};
use crate::{
    capability::{Page, Render, Styled, Verdict},
    sys::{clock::Time, words::count},
};

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Restored")]
pub struct UndoReport {
    /// Those that were undone or redone, or would have been but for `conflicts`.
    turns: Vec<Summary>,
    /// The files that were restored, made or deleted.
    pub files: Vec<String>,
    /// Paths that have been changed since. If there is one, nothing was restored.
    pub conflicts: Vec<String>,
    /// Files that those turns changed, and of which chime has no earlier version.
    #[serde(rename = "notKept")]
    unrecorded: Vec<String>,
    /// All that it did was to finish one that had been cut off.
    finished_earlier: bool,
    #[serde(skip)]
    deleted: Vec<String>,
    /// Why there are no `turns`.
    #[serde(skip)]
    nothing: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TurnSummary")]
struct Summary {
    direction: Direction,
    session: String,
    time: Time,
    title: String,
}

impl From<Restored> for UndoReport {
    fn from(Restored { turns, steps, conflicts }: Restored) -> Self {
        let done = || steps.files().filter(|_| conflicts.is_empty());
        Self {
            files: done().map(|(name, _)| name.text()).collect(),
            deleted: done().filter(|(_, change)| change.after == State::Absent).map(|(name, _)| name.text()).collect(),
            unrecorded: turns.iter().flat_map(|(_, turn)| turn.unrecorded.clone()).collect(),
            turns: turns
                .into_iter()
                .map(|(direction, turn)| Summary {
                    direction,
                    session: turn.session,
                    time: turn.time,
                    title: turn.title,
                })
                .collect(),
            finished_earlier: false,
            nothing: String::new(),
            conflicts,
        }
    }
}

impl UndoReport {
    /// The report of a command that only had to finish an earlier one, which had been cut off.
    pub fn finished_earlier() -> Self {
        Self { finished_earlier: true, ..Self::default() }
    }

    pub fn of_step(direction: Direction, restored: Restored, root: &Path) -> Self {
        Self { nothing: format!("there is nothing to {direction} in {}", root.display()), ..restored.into() }
    }
}

impl Render for UndoReport {
    fn verdict(&self) -> Verdict {
        (self.finished_earlier || (!self.turns.is_empty() && self.conflicts.is_empty())).into()
    }

    fn text(&self, page: &mut Page) {
        if self.turns.is_empty() && !self.finished_earlier {
            return page.refusal(&self.nothing);
        }
        for Summary { direction, title, .. } in &self.turns {
            let verb = match (direction, self.conflicts.is_empty()) {
                (Direction::Undo, true) => "Undid".to_owned(),
                (Direction::Redo, true) => "Redid".to_owned(),
                (direction, false) => format!("Cannot {direction}"),
            };
            page.line(verb.strong() + format!(" \"{title}\""));
        }
        for file in &self.files {
            page.line(
                if self.deleted.binary_search(file).is_ok() { "  deleted   ".warn() } else { "  restored  ".good() }
                    + file,
            );
        }
        self.unrecorded.iter().for_each(|file| page.line("  not kept  ".bad() + file));
        self.conflicts.iter().for_each(|file| page.line("  changed since  ".bad() + file));
        if !self.conflicts.is_empty() {
            page.refusal(&format!(
                "nothing was restored, as {} would lose later work; set that aside, and try again",
                count(self.conflicts.len(), "path")
            ));
        }
    }
}
