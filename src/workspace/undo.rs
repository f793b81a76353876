//! Builds and renders the report of an undo or a redo.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::snapshot::{Direction, PathState, RestoreOutcome};
use crate::{
    capability::{Page, Render, Styled, Verdict},
    sys::{
        clock::Time,
        words::{count, list_up_to},
    },
};

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Restored")]
pub struct UndoReport {
    /// The turns that were undone or redone, or that `conflicts` blocked.
    turns: Vec<TurnSummary>,
    /// The files that were restored, created or deleted.
    pub files: Vec<String>,
    /// The paths that have changed since those turns. If there are any, nothing was restored.
    pub conflicts: Vec<String>,
    /// The files that those turns changed but that chime cannot restore, because it has no earlier version.
    #[serde(rename = "notKept")]
    unrecorded: Vec<String>,
    /// Whether this command only finished an earlier undo or redo that was interrupted.
    finished_earlier: bool,
    /// The deleted files among `files`, in the same order.
    #[serde(skip)]
    deleted: Vec<String>,
    /// The message to show if `turns` is empty.
    #[serde(skip)]
    no_turns_message: String,
}

#[derive(Serialize, JsonSchema)]
struct TurnSummary {
    direction: Direction,
    session: String,
    time: Time,
    title: String,
}

impl From<RestoreOutcome> for UndoReport {
    fn from(RestoreOutcome { turns, changes, conflicts }: RestoreOutcome) -> Self {
        let mut report = Self { conflicts, ..Self::default() };
        if report.conflicts.is_empty() {
            for (path, change) in changes.files() {
                report.files.push(path.text());
                if change.after == PathState::Absent {
                    report.deleted.push(path.text());
                }
            }
        }
        for (direction, turn) in turns {
            report.unrecorded.extend(turn.unrecorded);
            report.turns.push(TurnSummary { direction, session: turn.session, time: turn.time, title: turn.title });
        }
        report
    }
}

impl UndoReport {
    /// Returns the report of a command that only had to finish an interrupted undo or redo.
    pub fn finished_earlier() -> Self {
        Self { finished_earlier: true, ..Self::default() }
    }

    /// Returns the report for a session that has no turn to undo or redo.
    pub fn nothing_in_session(direction: Direction) -> Self {
        let hint = format!("`chime {direction}` covers every session of the project");
        Self { no_turns_message: format!("there is nothing to {direction} in this session; {hint}"), ..Self::default() }
    }

    /// Says what became of the files, as in "restored a.js and deleted b.js". Returns `None` if none has changed.
    pub fn describe_files(&self) -> Option<String> {
        const MAX_FILES: usize = 50;
        let restored: Vec<&String> =
            self.files.iter().filter(|file| self.deleted.binary_search(file).is_err()).collect();
        let mut parts = Vec::new();
        if !restored.is_empty() {
            parts.push(format!("restored {}", list_up_to(MAX_FILES, &restored)));
        }
        if !self.deleted.is_empty() {
            parts.push(format!("deleted {}", list_up_to(MAX_FILES, &self.deleted)));
        }
        (!parts.is_empty()).then(|| parts.join(" and "))
    }

    /// Returns the report of undoing or redoing one turn in the project at `root`.
    pub fn for_one_turn(direction: Direction, restored: RestoreOutcome, root: &Path) -> Self {
        Self { no_turns_message: format!("there is nothing to {direction} in {}", root.display()), ..restored.into() }
    }
}

impl Render for UndoReport {
    fn verdict(&self) -> Verdict {
        (self.finished_earlier || (!self.turns.is_empty() && self.conflicts.is_empty())).into()
    }

    fn text(&self, page: &mut Page) {
        if self.turns.is_empty() && !self.finished_earlier {
            return page.refusal(&self.no_turns_message);
        }
        for TurnSummary { direction, title, .. } in &self.turns {
            let verb = match direction {
                _ if !self.conflicts.is_empty() => format!("Cannot {direction}"),
                Direction::Undo => "Undid".to_owned(),
                Direction::Redo => "Redid".to_owned(),
            };
            page.line(verb.strong() + format!(" \"{title}\""));
        }
        for file in &self.files {
            let is_deleted = self.deleted.binary_search(file).is_ok();
            let label = if is_deleted { "  deleted   ".warn() } else { "  restored  ".good() };
            page.line(label + file);
        }
        for file in &self.unrecorded {
            page.line("  not kept  ".bad() + file);
        }
        for file in &self.conflicts {
            page.line("  changed since  ".bad() + file);
        }
        if !self.conflicts.is_empty() {
            page.refusal(&format!(
                "nothing was restored, as {} would lose later work; set that aside, and try again",
                count(self.conflicts.len(), "path")
            ));
        }
    }
}
