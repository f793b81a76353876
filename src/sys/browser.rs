//! Opens an address in the user's browser.

use std::{
    os::unix::process::CommandExt,
    process::{Command, Stdio},
    thread,
};

use super::{env, process};
use crate::error::Result;

/// Starts the program in `BROWSER`, or else the system's opener, and does not wait for it.
#[expect(clippy::disallowed_methods, reason = "the browser must outlive chime, so it cannot be a `Process`")]
pub fn open(url: &str) -> Result<()> {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let program = env::text("BROWSER").unwrap_or(opener.to_owned());
    let mut command = Command::new(&program);
    process::policy::apply(&mut command);
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().map_err(|cause| process::spawn_error(&program, &cause))?;
    // Unless a thread reaps the child, it stays a zombie for as long as chime runs.
    let _ = thread::Builder::new().spawn(move || child.wait());
    Ok(())
}
