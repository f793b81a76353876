//! Puts text on the clipboard of the machine that chime runs on.

use std::{
    fs::File,
    io::{self, Seek, Write},
    path::Path,
    time::Duration,
};

use super::{cancel::Cancel, env, process::Process};

const TIMEOUT: Duration = Duration::from_secs(5);
/// The programs of macOS, Wayland and X11 that read a new clipboard from stdin.
const PROGRAMS: [(&str, &[&str]); 4] =
    [("pbcopy", &[]), ("wl-copy", &[]), ("xclip", &["-selection", "clipboard"]), ("xsel", &["--clipboard", "--input"])];

/// Returns whether one of the system's programs took the text.
pub fn copy(text: &str, cancel: &Cancel) -> bool {
    let mut installed = PROGRAMS.iter().filter(|(program, _)| env::find_on_path(program).next().is_some());
    installed.any(|(program, arguments)| copy_with(program, arguments, text, cancel).unwrap_or(false))
}

fn copy_with(program: &str, arguments: &[&str], text: &str, cancel: &Cancel) -> io::Result<bool> {
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    // On Linux the program leaves a child behind that holds the text, which `log_to` lets live.
    let log = File::options().write(true).open("/dev/null")?;
    let process = Process::new(program, Path::new("/"), TIMEOUT).args(arguments).stdin(input.into()).log_to(log);
    Ok(process.run(cancel).is_ok_and(|output| output.succeeded()))
}
