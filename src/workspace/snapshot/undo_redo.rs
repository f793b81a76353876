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

impl History {
    /// Undoes or redoes one turn.
    pub fn undo_or_redo(&self, direction: Direction, control: TaskControl) -> Result<RestoreOutcome> {
        self.restore(control, |log| {
            let mut plan = Plan::default();
            match direction {
                Direction::Undo => plan.undo.extend(log.applied.last().cloned()),
                Direction::Redo => plan.redo.extend(log.undone.last().cloned()),
            }
            plan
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
