//! Raises the limit on open files, which macOS starts at 256, and sizes pools of connections to fit it.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The most that macOS is sure to grant, although it reports no hard limit.
const WANTED: u64 = 10_240;
/// The files that are left for everything but a pool.
const RESERVED: u64 = 64;

/// Raises the soft limit as far as is wanted and allowed. If that fails, the pools fit the old one.
pub fn raise_limit() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let target = maximum.map_or(WANTED, |maximum| maximum.min(WANTED));
    if current.is_some_and(|current| current < target) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(target), maximum });
    }
}

/// Returns the most files that chime may have open, if there is a limit.
pub fn limit() -> Option<u64> {
    getrlimit(Resource::Nofile).current
}

/// Returns the size of a pool of at most `wanted` connections, each of which may keep `files_each` files open.
pub fn pool_size(wanted: usize, files_each: u64) -> usize {
    let limit = limit().unwrap_or(WANTED).min(WANTED);
    wanted.min((limit.saturating_sub(RESERVED) / files_each).max(1) as usize)
}
