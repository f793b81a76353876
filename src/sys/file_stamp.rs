//! Tells whether a file has changed, without reading it.

use std::{fs::Metadata, os::unix::fs::MetadataExt, time::UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// The metadata that identifies one version of a file.
///
/// Equal stamps mean equal content, unless the file changed twice within one tick of the file system's clock.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct FileStamp {
    pub size: u64,
    pub inode: u64,
    modified_ns: i64,
    /// The time of the last change to the file's content or metadata (`ctime`).
    pub changed_ns: i64,
    /// The creation time, or the time of the last write if the file system records none.
    #[serde(rename = "born_ns")]
    pub created_ns: i64,
}

impl FileStamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified_ns = to_nanoseconds(metadata.mtime(), metadata.mtime_nsec());
        Self {
            size: metadata.len(),
            inode: metadata.ino(),
            modified_ns,
            changed_ns: to_nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
            created_ns: creation_time_ns(metadata).unwrap_or(modified_ns),
        }
    }

    /// Returns whether the file's last change was certainly before `time_ns`. If so, any write after that time changes
    /// the stamp.
    pub fn is_older_than(self, time_ns: i64) -> bool {
        is_certainly_before(self.changed_ns, time_ns)
    }
}

/// Returns the time of the last change to a file's content or metadata (`ctime`).
#[allow(clippy::unnecessary_cast, reason = "the type of the nanoseconds differs between systems")]
pub fn changed_ns(stat: &rustix::fs::Stat) -> i64 {
    to_nanoseconds(stat.st_ctime, stat.st_ctime_nsec as i64)
}

fn to_nanoseconds(seconds: i64, nanoseconds: i64) -> i64 {
    seconds.saturating_mul(1_000_000_000).saturating_add(nanoseconds)
}

fn creation_time_ns(metadata: &Metadata) -> Option<i64> {
    let since_epoch = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    i64::try_from(since_epoch.as_nanos()).ok().filter(|nanoseconds| *nanoseconds > 0)
}

/// Returns whether a file's timestamp is certainly before `time_ns`, given that a file system's clock lags by up to one
/// tick.
pub fn is_certainly_before(stamp_ns: i64, time_ns: i64) -> bool {
    // A whole number of milliseconds suggests a coarse clock, whose tick may be as long as two seconds.
    let tick_ns = if stamp_ns % 1_000_000 == 0 { 2_000_000_000 } else { 12_000_000 };
    stamp_ns.saturating_add(tick_ns) < time_ns
}
