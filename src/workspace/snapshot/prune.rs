//! Removes old turns, the blobs that nothing refers to, and the histories of unused projects.

use std::{collections::HashSet, fs::File, path::Path, time::Duration};

use super::history::{History, IN_USE_LOCK};
use crate::{
    error::Result,
    sys::{
        clock::Time,
        store::{self, LockedFile},
    },
};

const MAX_TURNS: usize = 100;
const TURN_RETENTION_DAYS: i64 = 30;
const UNUSED_HISTORY_RETENTION: Duration = Duration::from_secs(90 * 86_400);

impl History {
    /// Prunes once a day, or sooner if there are too many turns. No other chime may have this history open.
    pub(super) fn prune(&self, lock: &LockedFile) -> Result<()> {
        let mut log = self.read_log()?;
        let now = Time::now()?;
        let was_pruned_recently = log.pruned_at.is_some_and(|time| now.days_since(time) == 0);
        if log.turns.len() <= MAX_TURNS && was_pruned_recently {
            return Ok(());
        }

        let mut retained = Vec::new();
        for id in log.turns.iter().rev().take(MAX_TURNS) {
            if let Some(turn) = self.read_turn(id)?
                && now.days_since(turn.time) < TURN_RETENTION_DAYS
            {
                retained.push(turn);
            }
        }
        let is_retained = |id: &String| retained.iter().any(|turn| turn.id == *id);
        let expired: Vec<String> = log.turns.iter().filter(|id| !is_retained(id)).cloned().collect();

        // The log is written first, so that it never lists a turn whose file or blobs are gone.
        log.turns.retain(is_retained);
        log.applied.retain(is_retained);
        log.undone.retain(is_retained);
        log.pruned_at = Some(now);
        self.write_log(log, lock)?;
        for id in &expired {
            store::remove(&self.turn_file(id))?;
        }

        let blobs = self.blobs()?;
        let mut needed_blobs: HashSet<_> = retained.iter().flat_map(|turn| turn.changes.blobs()).collect();
        needed_blobs.extend(self.cached_snapshot().blobs());
        blobs.remove_all_except(&needed_blobs);

        if let Some(snapshots_folder) = self.folder.parent() {
            store::prune_unused(snapshots_folder, UNUSED_HISTORY_RETENTION, is_unused);
        }
        Ok(())
    }
}

/// Returns whether `folder` holds a history that no chime has open.
fn is_unused(folder: &Path) -> bool {
    File::open(folder.join(IN_USE_LOCK)).is_ok_and(|file| file.try_lock().is_ok())
}
