//! Tells whether a file has changed, without reading it.

use std::{fs::Metadata, os::unix::fs::MetadataExt, time::UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// If this is the same, so is the content, unless it changed within one tick of the file system's clock.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub inode: u64,
    modified_ns: i64,
    pub changed_ns: i64,
    /// Or, where the file system keeps none, the time of the last write.
    pub born_ns: i64,
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let ns = |seconds: i64, ns: i64| seconds.saturating_mul(1_000_000_000).saturating_add(ns);
        Self {
            size: file.len(),
            inode: file.ino(),
            modified_ns: ns(file.mtime(), file.mtime_nsec()),
            changed_ns: ns(file.ctime(), file.ctime_nsec()),
            born_ns: file
                .created()
                .ok()
                .and_then(|time| i64::try_from(time.duration_since(UNIX_EPOCH).ok()?.as_nanos()).ok())
                .filter(|ns| *ns > 0)
                .unwrap_or(ns(file.mtime(), file.mtime_nsec())),
        }
    }

    pub fn was_settled_at(self, time_ns: i64) -> bool {
        is_before(self.changed_ns, time_ns)
    }
}

/// For certain, though a file system's clock lags by up to a tick.
pub fn is_before(stamp_ns: i64, time_ns: i64) -> bool {
    let tick_ns = if stamp_ns % 1_000_000 == 0 { 2_000_000_000 } else { 12_000_000 };
    stamp_ns.saturating_add(tick_ns) < time_ns
}
