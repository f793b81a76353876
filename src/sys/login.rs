//! Finds the login name of the user who runs chime.

use nix::unistd::{User, geteuid};

use super::env;

/// Returns `USER` or `LOGNAME`. Cron and containers often set neither, so it falls back to the user database.
pub fn user_name() -> Option<String> {
    if let Some(name) = env::text("USER").or_else(|| env::text("LOGNAME")) {
        return Some(name);
    }
    let user = User::from_uid(geteuid()).ok().flatten()?;
    Some(user.name)
}
