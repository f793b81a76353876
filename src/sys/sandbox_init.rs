//! Runs as the first process inside the Linux sandbox, and then executes the sandboxed command.
//!
//! A port on the sandbox's own loopback interface can be opened only from inside. This process opens one for the proxy
//! and sends the listener to the outer chime over stdin, which is a Unix socket. That also proves that the sandbox
//! started. A command's own stdin, if it has one, comes the other way over that socket.
//!
//! Without a command, the process sends its namespaces instead, so that later commands can share its network.
#![expect(clippy::disallowed_methods, reason = "this process is about to become another program")]

use std::{
    convert::Infallible,
    ffi::{OsStr, OsString},
    fs::File,
    io::{self, IoSlice, IoSliceMut, Write},
    mem::MaybeUninit,
    net::TcpListener,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Command, Stdio},
};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};

use super::{
    env,
    namespace::{self, NetworkNamespace},
};

/// The path at which chime is mounted in the sandbox. When started under this name, chime acts as the first process.
pub const PROGRAM_PATH: &str = "/run/chime-inside";

/// The exit code with which a shell reports a command that it cannot start.
const EXIT_CANNOT_START: u8 = 127;

/// Returns the variables that point programs at the proxy on this loopback port. `current` gives the value that the
/// command would otherwise have for a variable.
pub fn proxy_variables(port: u16, current: impl Fn(&str) -> Option<String>) -> Vec<(&'static str, String)> {
    let names = [
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
        "http_proxy",
        "https_proxy",
        "all_proxy",
        "YARN_HTTP_PROXY",
        "YARN_HTTPS_PROXY",
    ];
    let mut variables = names.map(|name| (name, format!("http://127.0.0.1:{port}"))).to_vec();

    // Java reads no proxy from the environment. Its own variable for options would make every JVM print a line.
    let options =
        ["http", "https"].map(|scheme| format!("-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={port}")).join(" ");
    for name in ["MAVEN_OPTS", "GRADLE_OPTS", "SBT_OPTS"] {
        let own = current(name).unwrap_or_default();
        variables.push((name, format!("{own} {options} -Daether.connector.http.useSystemProperties=true")));
    }
    variables
}

/// Replaces this process with the command. Returns an exit code only if there is none, or if it cannot start.
pub fn exec_command(argv: &[OsString]) -> u8 {
    let Some((program, args)) = argv.split_first() else {
        return if send_namespaces().is_ok() { 0 } else { EXIT_CANNOT_START };
    };
    let Err(cause) = send_listener_and_exec(program, args);
    let _ = writeln!(io::stderr(), "cannot run {}: {cause}", program.display());
    EXIT_CANNOT_START
}

fn send_listener_and_exec(program: &OsStr, args: &[OsString]) -> io::Result<Infallible> {
    // The outer chime sends a command's stdin before it starts the sandbox, so there is no need to wait for it.
    let stdin = receive(io::stdin(), RecvFlags::DONTWAIT).pop().map_or(Stdio::null(), Stdio::from);
    let listener = TcpListener::bind("127.0.0.1:0")?;
    send(io::stdin(), &[listener.as_fd()])?;

    let port = listener.local_addr()?.port();
    Err(Command::new(program).args(args).envs(proxy_variables(port, env::text)).stdin(stdin).exec())
}

fn send_namespaces() -> io::Result<()> {
    let [user, network] = namespace::OWN_FILES.map(File::open);
    send(io::stdin(), &[user?.as_fd(), network?.as_fd()])
}

/// Gives the command that is about to start this file as its stdin.
pub fn send_stdin(socket: &UnixStream, file: &File) -> io::Result<()> {
    send(socket, &[file.as_fd()])
}

/// Receives the proxy's listener in the outer chime. Returns `None` if the sandbox ended before sending it.
pub fn receive_listener(socket: &UnixStream) -> Option<TcpListener> {
    receive(socket, RecvFlags::empty()).pop().map(TcpListener::from)
}

/// Receives the network of a sandbox that had no command. Returns `None` if it ended before sending that.
pub fn receive_namespace(socket: &UnixStream) -> Option<NetworkNamespace> {
    let [user, network] = receive(socket, RecvFlags::DONTWAIT).try_into().ok()?;
    NetworkNamespace::new(user, network).ok()
}

fn send(socket: impl AsFd, descriptors: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
    rustix::net::sendmsg(socket, &[IoSlice::new(b"!")], &mut ancillary, SendFlags::empty())?;
    Ok(())
}

/// Returns the descriptors of the next message, or none if no message comes.
fn receive(socket: impl AsFd, flags: RecvFlags) -> Vec<OwnedFd> {
    // Another thread may start a program at any moment, which must not inherit a descriptor.
    #[cfg(target_os = "linux")]
    let flags = flags | RecvFlags::CMSG_CLOEXEC;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let _ = rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(&socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, flags)
    });
    match ancillary.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    }
}
