//! Holds a Linux network namespace open, so that several sandboxed commands can share one loopback interface.

use std::{
    fs::{self, File},
    io,
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::{fs::MetadataExt, process::CommandExt},
    },
    process::Command,
    sync::Arc,
};

/// The files of the calling process's user namespace and network namespace.
pub const OWN_FILES: [&str; 2] = ["/proc/self/ns/user", "/proc/self/ns/net"];

/// A network namespace, which exists for as long as a clone of this value or a process in it does.
#[derive(Clone)]
pub struct NetworkNamespace {
    /// The namespaces to join, in order. Joining the user namespace gives the right to join the network's.
    files: Arc<Vec<File>>,
}

impl NetworkNamespace {
    /// Takes the two `OWN_FILES` that a process in the namespace has opened.
    pub fn new(user: OwnedFd, network: OwnedFd) -> io::Result<Self> {
        let user = File::from(user);
        // Root needs no user namespace of its own, and the system refuses to join the one that a process is in.
        let is_own = user.metadata()?.ino() == fs::metadata(OWN_FILES[0])?.ino();
        let files = if is_own { vec![network.into()] } else { vec![user, network.into()] };
        Ok(Self { files: Arc::new(files) })
    }

    /// Makes the command start inside the namespace.
    #[expect(unsafe_code)]
    pub(super) fn enter_on_start(&self, command: &mut Command) {
        let files = Arc::clone(&self.files);
        // SAFETY: `setns` is one system call, which takes no lock and allocates nothing, so it may follow a fork. The
        // closure owns the files, so their descriptors are open.
        unsafe { command.pre_exec(move || files.iter().try_for_each(|file| join(file.as_raw_fd()))) };
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn join(descriptor: i32) -> io::Result<()> {
    // SAFETY: the call takes no pointer, and fails cleanly on a descriptor that is no namespace.
    if unsafe { libc::setns(descriptor, 0) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
fn join(_: i32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
