//! Starts a second chime that outlives this one and its terminal.

use std::{fs::File, io, os::unix::process::CommandExt, path::Path, process::Command, thread};

use super::env;
use crate::error::{Error, Result};

pub struct Detached<'a> {
    /// What it takes its own name to be.
    pub name: &'a str,
    pub argument: &'a str,
    pub chime_home: &'a Path,
    /// It becomes stdin, so that a lock on it lasts from before the process starts until it ends.
    pub held: File,
    pub log: File,
}

impl Detached<'_> {
    /// Gives its process id. Unlike any other child, it gets the models' keys.
    #[expect(clippy::disallowed_methods, reason = "it must outlive chime, so it cannot be a `Process`")]
    #[expect(unsafe_code)]
    pub fn start(self) -> Result<u32> {
        let failed = |cause| Error::io("start", self.name.as_ref(), &cause);
        let mut command = Command::new(env::running_program()?);
        command.arg0(self.name).arg(self.argument).current_dir("/").env("CHIME_HOME", self.chime_home);
        command.stdin(self.held).stdout(self.log.try_clone().map_err(failed)?).stderr(self.log);
        // SAFETY: `setsid` is one system call, which takes no lock and allocates nothing, so it may follow a fork.
        unsafe { command.pre_exec(|| rustix::process::setsid().map(drop).map_err(io::Error::from)) };
        let mut child = command.spawn().map_err(failed)?;
        let id = child.id();
        // Without the thread it stays a zombie for as long as this chime runs.
        let _ = thread::Builder::new().spawn(move || child.wait());
        Ok(id)
    }
}
