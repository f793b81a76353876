//! Applies a private copy's patch to the project, as a change that can be undone.

use super::{history::History, log::Direction, patch::Patch, turn::Turn};
use crate::{
    error::Result,
    sys::{store::LockedFile, task_control::TaskControl},
};

/// The result of applying a patch.
pub enum ApplyOutcome {
    Done,
    /// No file was changed, because the patch cannot be applied to these paths.
    Conflicts(Vec<String>),
}

impl History {
    /// Applies a patch as a turn of its own. Fails if another turn is running.
    pub fn apply(&self, patch: &Patch, mut turn: Turn, control: TaskControl) -> Result<ApplyOutcome> {
        let lock = self.lock(control)?;
        let _restore_lock = self.lock_for_restore()?;
        self.apply_in_turn(patch, &mut turn, &lock, control)
    }

    /// Applies a patch as a step of `turn`, on top of the files as they are while `lock` is held. `turn` is updated
    /// only if the patch is applied.
    pub(super) fn apply_in_turn(
        &self,
        patch: &Patch,
        turn: &mut Turn,
        lock: &LockedFile,
        control: TaskControl,
    ) -> Result<ApplyOutcome> {
        let changes = match patch.rebased(&self.root)? {
            Ok(rebased) => rebased.into_stored_changes(&self.blobs()?)?,
            Err(conflicts) => return Ok(ApplyOutcome::Conflicts(conflicts)),
        };
        if changes.0.is_empty() {
            return Ok(ApplyOutcome::Done);
        }

        let mut updated_turn = turn.clone();
        for (path, change) in &changes.0 {
            updated_turn.changes.append(path, *change);
        }
        let mut log = self.read_log()?;
        log.add(&updated_turn);
        self.transact(Direction::Redo, &changes, log, Some(updated_turn.clone()), lock, control)?;
        *turn = updated_turn;
        Ok(ApplyOutcome::Done)
    }
}
