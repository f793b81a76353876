//! Who is running this.

use std::{path::Path, time::Duration};

use super::{cancel::Cancel, env, process::Process};

/// Cron and containers often set neither variable.
pub fn name(cancel: &Cancel) -> Option<String> {
    let asked = || {
        let output = Process::new("id", Path::new("/"), Duration::from_secs(10)).args(["-un"]).run(cancel).ok()?;
        output.status?.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    env::text("USER").or_else(|| env::text("LOGNAME")).or_else(asked)
}
