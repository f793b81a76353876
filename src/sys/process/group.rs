//! Signals a child's process group, and ends that group when chime ends, even if chime is killed.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

/// A shell script that waits for chime's end of a pipe to close, and then ends its own process group.
///
/// A parent-death signal would not do. It is Linux only, it reaches no grandchild, and it fires when the spawning
/// thread ends.
const GUARD_SCRIPT: &str = "trap '' TERM; read _; kill -s TERM 0; /bin/sleep 1; kill -s KILL 0";

/// A child process, and the process group that it leads.
pub(super) struct ProcessGroup {
    pub leader: Child,
}

impl ProcessGroup {
    pub fn signal(&self, signal: Signal) {
        // A child that shares chime's terminal leads no group, so it is signalled alone. For any other child,
        // signalling the group fails only if no member is left.
        let leader = Pid::from_child(&self.leader);
        if kill_process_group(leader, signal).is_err() {
            let _ = kill_process(leader, signal);
        }
    }

    /// Returns whether the leader has exited. Leaves it unreaped, so that its id is not reused before the last signal.
    pub fn leader_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.leader)), options)?.is_some())
    }
}

/// A guard that kills a process group when it is dropped or when chime dies.
///
/// The guard is a small shell inside the group. While that shell is unreaped, the group's id cannot be reused.
pub struct ProcessGroupGuard {
    shell: Child,
    group: Pid,
}

impl ProcessGroupGuard {
    /// Starts a guard in `leader`'s group. Returns `None` if the group has already ended, or if there is no shell.
    #[expect(clippy::disallowed_methods, reason = "the guard must outlive chime, so it cannot be a `Process`")]
    pub fn attach(leader: &Child) -> Option<Self> {
        let group = Pid::from_child(leader);
        let mut command = Command::new("/bin/sh");
        command.args(["-c", GUARD_SCRIPT]).env_clear().current_dir("/").process_group(group.as_raw_pid());
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let shell = command.spawn().ok()?;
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
