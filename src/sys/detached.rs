//! Starts a second chime that outlives this one and its terminal.

use std::{fs::File, io, os::unix::process::CommandExt, path::Path, process::Command, thread};

use super::env;
use crate::error::{Error, Result};

/// The settings for a background chime process, which runs in a session of its own.
pub struct DetachedProcess<'a> {
    /// The new process's `argv[0]`.
    pub arg0: &'a str,
    pub argument: &'a str,
    pub chime_home: &'a Path,
    /// A locked file. The process inherits it as stdin, so the lock lasts from before its start until its end.
    pub lock_file: File,
    /// The file that receives stdout and stderr.
    pub log: File,
}

impl DetachedProcess<'_> {
    /// Starts the process and returns its id. Unlike any other child, it inherits the models' API keys.
    #[expect(clippy::disallowed_methods, reason = "the process must outlive chime, so it cannot be a `Process`")]
    pub fn spawn(self) -> Result<u32> {
        let to_error = |cause| Error::io("start", self.arg0.as_ref(), &cause);
        let mut command = Command::new(env::running_executable()?);
        command.arg0(self.arg0).arg(self.argument).current_dir("/").env("CHIME_HOME", self.chime_home);
        command.stdin(self.lock_file).stdout(self.log.try_clone().map_err(to_error)?).stderr(self.log);

        start_in_new_session(&mut command);
        let mut child = command.spawn().map_err(to_error)?;

        let pid = child.id();
        // Unless a thread reaps the child, it stays a zombie for as long as this chime runs.
        let _ = thread::Builder::new().spawn(move || child.wait());
        Ok(pid)
    }
}

/// Makes the command start in a session of its own, which has no terminal. That also gives it its own process group.
#[expect(unsafe_code)]
pub(super) fn start_in_new_session(command: &mut Command) {
    // SAFETY: `setsid` is one system call, which takes no lock and allocates nothing, so it may follow a fork.
    unsafe { command.pre_exec(|| rustix::process::setsid().map(drop).map_err(io::Error::from)) };
}
