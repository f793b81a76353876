//! chime as the first program inside the sandbox. Only from there can a port be opened on the sandbox's own loopback:
//! it hands that port out over its stdin, which also proves that the sandbox stands, and then becomes the command.
#![expect(clippy::disallowed_methods, reason = "this process is about to become another program")]

use std::{
    ffi::OsString,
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

/// Where chime is mounted, and the name by which it knows its part.
pub const PROGRAM: &str = "/run/chime-inside";

pub fn proxy_variables(port: u16) -> impl Iterator<Item = (&'static str, String)> {
    let names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
    names.into_iter().map(move |name| (name, format!("http://127.0.0.1:{port}")))
}

/// It returns only if the command cannot start, with a shell's exit code for that.
pub fn become_command(words: &[OsString]) -> u8 {
    let Some((program, args)) = words.split_first() else { return 127 };
    let start = || {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let (mut space, handed) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [listener.as_fd()]);
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&handed));
        rustix::net::sendmsg(io::stdin(), &[IoSlice::new(b"!")], &mut control, SendFlags::empty())?;
        Err::<(), _>(
            Command::new(program)
                .args(args)
                .envs(proxy_variables(listener.local_addr()?.port()))
                .stdin(Stdio::null())
                .exec(),
        )
    };
    if let Err(cause) = start() {
        let _ = writeln!(io::stderr(), "cannot run {}: {cause}", program.display());
    }
    127
}

/// The other end. `None` if the sandbox ended first.
pub fn listener(socket: &UnixStream) -> Option<TcpListener> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty())
    })
    .ok()?;
    let RecvAncillaryMessage::ScmRights(mut handed) = control.drain().next()? else { return None };
    let listener = handed.next()?;
    rustix::io::fcntl_setfd(&listener, rustix::io::FdFlags::CLOEXEC).ok().map(|()| listener.into())
}
