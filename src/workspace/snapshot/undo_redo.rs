//! Undoes and redoes turns: one at a time, or as many as it takes to reach a point in a session.

use std::collections::{BTreeSet, HashSet};

use super::{
    changes::Changes,
    history::History,
    log::{Direction, Log},
    restore::Restore,
    turn::Turn,
};
use crate::{error::Result, sys::task_control::TaskControl};

/// The result of an undo or a redo.
#[derive(Default)]
pub struct RestoreOutcome {
    /// The turns that were undone or redone, or that `conflicts` blocked.
    pub turns: Vec<(Direction, Turn)>,
    /// The combined effect on the files of undoing or redoing those turns.
    pub changes: Changes,
    /// The paths that cannot be restored safely. If there are any, nothing was changed.
    pub conflicts: Vec<String>,
}

/// The ids of the turns to undo and then to redo, each in the order in which that happens.
#[derive(Default)]
struct Plan {
    undo: Vec<String>,
    redo: Vec<String>,
}

impl Plan {
    fn of_one(direction: Direction, id: Option<&String>) -> Self {
        let ids = id.into_iter().cloned().collect();
        match direction {
            Direction::Undo => Self { undo: ids, ..Self::default() },
            Direction::Redo => Self { redo: ids, ..Self::default() },
        }
    }
}

impl Log {
    /// Returns the turns that can be moved in this direction, with the next one last.
    fn candidates(&self, direction: Direction) -> &[String] {
        match direction {
            Direction::Undo => &self.applied,
            Direction::Redo => &self.undone,
        }
    }
}

impl History {
    /// Undoes or redoes the project's latest turn.
    pub fn undo_or_redo(&self, direction: Direction, control: TaskControl) -> Result<RestoreOutcome> {
        self.restore(control, |log| Plan::of_one(direction, log.candidates(direction).last()))
    }

    /// Returns the latest turn that can be undone or redone, of those that `is_wanted` accepts.
    pub fn latest_turn(&self, direction: Direction, is_wanted: impl Fn(&Turn) -> bool) -> Result<Option<Turn>> {
        for id in self.read_log()?.candidates(direction).iter().rev() {
            let turn = self.require_turn(id)?;
            if is_wanted(&turn) {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    /// Undoes or redoes one particular turn. A later turn that changed the same files is a conflict.
    pub fn undo_or_redo_turn(&self, id: &str, direction: Direction, control: TaskControl) -> Result<RestoreOutcome> {
        self.restore(control, |log| {
            Plan::of_one(direction, log.candidates(direction).iter().find(|other| *other == id))
        })
    }

    /// Undoes and redoes a session's turns until only the `wanted` ones are applied. `current` lists the turns that are
    /// applied at the session's current point. Both lists are oldest first.
    pub fn restore_session_point(
        &self,
        wanted: &[String],
        current: &[String],
        session_turns: &HashSet<&str>,
        control: TaskControl,
    ) -> Result<RestoreOutcome> {
        // Every turn that lies between the two points must still be stored.
        for id in wanted.iter().chain(current) {
            if wanted.contains(id) != current.contains(id) {
                self.require_turn(id)?;
            }
        }
        self.restore(control, |log| {
            let undo =
                log.applied.iter().rev().filter(|id| session_turns.contains(id.as_str()) && !wanted.contains(id));
            // A turn that was pruned while it was applied is still in effect, so it needs no redo.
            let redo = wanted.iter().filter(|id| !log.applied.contains(id) && log.turns.contains(id));
            Plan { undo: undo.cloned().collect(), redo: redo.cloned().collect() }
        })
    }

    /// Locks the project, builds a plan from its log, and carries the plan out unless there are conflicts.
    fn restore(&self, control: TaskControl, make_plan: impl FnOnce(&Log) -> Plan) -> Result<RestoreOutcome> {
        let lock = self.lock(control)?;
        let _restore_lock = self.lock_for_restore()?;
        let mut log = self.read_log()?;
        let Plan { undo, redo } = make_plan(&log);

        let mut turns = Vec::new();
        let mut changes = Changes::default();
        let mut conflicts = BTreeSet::new();
        for (direction, ids) in [(Direction::Undo, &undo), (Direction::Redo, &redo)] {
            for id in ids {
                let turn = self.require_turn(id)?;
                for (path, &change) in &turn.changes.0 {
                    let change = if direction == Direction::Undo { change.reversed() } else { change };
                    let is_continuous = changes.append(path, change);
                    if !is_continuous {
                        conflicts.insert(path.text());
                    }
                }
                turns.push((direction, turn));
            }
        }
        conflicts.extend(Restore::new(&self.root, &self.blobs()?, &changes).conflicts());

        if conflicts.is_empty() && !turns.is_empty() {
            let direction = if redo.is_empty() { Direction::Undo } else { Direction::Redo };
            log.applied.retain(|id| !undo.contains(id));
            log.undone.retain(|id| !redo.contains(id));
            log.applied.extend(redo);
            log.undone.extend(undo);
            self.transact(direction, &changes, log, None, &lock, control)?;
        }
        Ok(RestoreOutcome { turns, changes, conflicts: conflicts.into_iter().collect() })
    }
}
