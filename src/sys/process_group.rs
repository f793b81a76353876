//! Ends a child's process group when chime ends, even if chime is killed.

use std::{
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process_group};

/// Waits for chime's end of a pipe to close. A parent-death signal would be Linux only, reach no grandchild, and come
/// when the starting thread ends.
const SCRIPT: &str = "trap '' TERM; read _; kill -s TERM 0; /bin/sleep 1; kill -s KILL 0";

/// A small shell in that group. While it is unreaped, the group's id cannot pass to a stranger.
pub struct ProcessGroupGuard {
    shell: Child,
    group: Pid,
}

impl ProcessGroupGuard {
    /// `None` if the group has ended already, or there is no shell.
    #[expect(clippy::disallowed_methods, reason = "it must outlive chime, so it cannot be a `Process`")]
    pub fn to(leader: &Child) -> Option<Self> {
        let (mut command, group) = (Command::new("/bin/sh"), Pid::from_child(leader));
        command.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(group.as_raw_pid());
        let shell = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
        Some(Self { shell, group })
    }

    pub fn signal(&self, signal: Signal) {
        let _ = kill_process_group(self.group, signal);
    }
}

impl Drop for ProcessGroupGuard {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        let _ = self.shell.wait();
    }
}
