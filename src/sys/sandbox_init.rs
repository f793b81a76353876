//! Runs as the first process inside the Linux sandbox, and then executes the sandboxed command.
//!
//! A port on the sandbox's own loopback interface can be opened only from inside. This process opens one for the proxy
//! and sends the listener to the outer chime over stdin, which is a Unix socket. That also proves that the sandbox
//! started.
#![expect(clippy::disallowed_methods, reason = "this process is about to become another program")]

use std::{
    convert::Infallible,
    ffi::{OsStr, OsString},
    io::{self, IoSlice, IoSliceMut, Write},
    mem::MaybeUninit,
    net::TcpListener,
    os::{
        fd::AsFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Command, Stdio},
};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};

/// The path at which chime is mounted in the sandbox. When started under this name, chime acts as the first process.
pub const PROGRAM_PATH: &str = "/run/chime-inside";

/// The exit code with which a shell reports a command that it cannot start.
const EXIT_CANNOT_START: u8 = 127;

/// Returns the variables that point programs at the proxy on this loopback port.
pub fn proxy_variables(port: u16) -> impl Iterator<Item = (&'static str, String)> {
    let names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
    names.into_iter().map(move |name| (name, format!("http://127.0.0.1:{port}")))
}

/// Replaces this process with the command. Returns an exit code only if the command cannot start.
pub fn exec_command(argv: &[OsString]) -> u8 {
    let Some((program, args)) = argv.split_first() else { return EXIT_CANNOT_START };
    let Err(cause) = send_listener_and_exec(program, args);
    let _ = writeln!(io::stderr(), "cannot run {}: {cause}", program.display());
    EXIT_CANNOT_START
}

fn send_listener_and_exec(program: &OsStr, args: &[OsString]) -> io::Result<Infallible> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let descriptors = [listener.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
    rustix::net::sendmsg(io::stdin(), &[IoSlice::new(b"!")], &mut ancillary, SendFlags::empty())?;

    let port = listener.local_addr()?.port();
    Err(Command::new(program).args(args).envs(proxy_variables(port)).stdin(Stdio::null()).exec())
}

/// Receives the proxy's listener in the outer chime. Returns `None` if the sandbox ended before sending it.
pub fn receive_listener(socket: &UnixStream) -> Option<TcpListener> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::empty())
    })
    .ok()?;

    let RecvAncillaryMessage::ScmRights(mut descriptors) = ancillary.drain().next()? else { return None };
    let listener = descriptors.next()?;
    rustix::io::fcntl_setfd(&listener, rustix::io::FdFlags::CLOEXEC).ok()?;
    Some(listener.into())
}
