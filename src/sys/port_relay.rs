//! Runs as a process in the sandbox's network, and relays the connections of a listener outside it to a port inside.
//!
//! A socket belongs to the network in which it was made. So this process gets the listener as its stdin, and makes only
//! the inner sockets itself.
#![expect(clippy::disallowed_methods, reason = "this process's stdin is the listener")]

use std::{
    ffi::OsStr,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    os::fd::AsFd,
    thread,
};

/// The name under which chime acts as the relay.
pub const PROCESS_NAME: &str = "chime-port-relay";

/// Relays connections until the process is ended. Returns an exit code only if it cannot start.
pub fn main(port: &OsStr) -> u8 {
    let (Some(Ok(port)), Ok(listener)) = (port.to_str().map(str::parse), io::stdin().as_fd().try_clone_to_owned())
    else {
        return 2;
    };
    for outer in TcpListener::from(listener).incoming() {
        // If no thread can be started, or nothing listens inside, the connection just closes.
        match outer {
            Ok(outer) => drop(thread::Builder::new().spawn(move || relay(&outer, port))),
            Err(_) => thread::sleep(super::cancel::POLL_INTERVAL),
        }
    }
    0
}

fn relay(outer: &TcpStream, port: u16) -> io::Result<()> {
    // A development server that is told `localhost` may listen on either address.
    let addresses =
        [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)].map(|ip| SocketAddr::new(ip, port));
    let inner = TcpStream::connect(&addresses[..])?;
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            let _ = io::copy(&mut &*outer, &mut &inner);
            let _ = inner.shutdown(Shutdown::Write);
        })?;
        let copied = io::copy(&mut &inner, &mut &*outer);
        // The outer side is shut down even after an error, because that ends the other thread's read.
        copied.and(outer.shutdown(Shutdown::Both))
    })
}
