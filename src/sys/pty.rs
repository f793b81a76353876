//! Opens a pseudo-terminal, for the self-test.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    os::unix::{ffi::OsStringExt, fs::OpenOptionsExt},
    path::PathBuf,
};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

/// The line that marks the end of a terminal's output, so that reading it needs no time limit.
const LAST_LINE: &str = "end of output";

pub struct Pty {
    /// The device that a program opens as its terminal.
    pub path: PathBuf,
    /// The side of the keyboard and the screen.
    controller: File,
    /// The program's side. It stays open, because a terminal drops what it holds when that side is last closed.
    device: File,
}

impl Pty {
    pub fn open() -> io::Result<Self> {
        let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&controller, rustix::io::FdFlags::CLOEXEC)?;
        grantpt(&controller)?;
        unlockpt(&controller)?;
        let path = PathBuf::from(OsString::from_vec(ptsname(&controller, Vec::new())?.into_bytes()));
        let device = File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(&path)?;
        Ok(Self { path, controller: controller.into(), device })
    }

    pub fn type_line(&self, line: &str) -> io::Result<()> {
        writeln!(&self.controller, "{line}")
    }

    /// Returns what has been written to the terminal, including the echo of what was typed.
    pub fn output_so_far(&self) -> io::Result<String> {
        writeln!(&self.device, "\n{LAST_LINE}")?;
        let lines = BufReader::new(&self.controller).lines();
        lines.take_while(|line| !matches!(line, Ok(line) if line == LAST_LINE)).collect()
    }
}
