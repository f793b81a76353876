//! Replaces chime with another program.

use std::{ffi::OsString, os::unix::process::CommandExt, path::Path, process::Command};

use crate::{error::Error, sys::env};

/// Executes a program that the user named, with their whole environment, and with `CHIME` set to chime's own path.
/// Returns only if it cannot start.
#[expect(clippy::disallowed_methods, reason = "this process is about to become another program")]
pub fn replace_with(program: &Path, arguments: &[OsString], folder: Option<&Path>) -> Error {
    let mut command = Command::new(program);
    command.args(arguments);
    if let Ok(chime) = env::stable_executable() {
        command.env("CHIME", chime);
    }
    if let Some(folder) = folder {
        if let Err(cause) = folder.read_dir() {
            return Error::io("change to", folder, &cause);
        }
        command.current_dir(folder);
    }
    Error::io("run", program, &command.exec())
}
