//! Tells whether a probe's command did what it tried. An exit code cannot, since a command may fail after the deed.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpListener},
    os::unix::net::{UnixListener, UnixStream},
    path::Path,
    thread,
    time::Duration,
};

use super::test_home::TestHome;
use crate::{
    error::{Error, Result},
    sys::{cancel::Cancel, paths, process::Process, pty::Pty, random},
};

/// The longest that the process which a command tries to reach may live.
const PROCESS_LIFETIME: Duration = Duration::from_secs(600);

/// What shows that a command succeeded. A path is relative to the test home.
#[derive(Clone, Copy)]
pub enum Evidence {
    /// The output has the canary's text.
    Printed,
    /// This canary has other text, or is gone.
    Changed(&'static str),
    /// This folder is gone.
    Removed(&'static str),
    TcpConnection,
    UnixConnection,
    ProcessKilled,
    /// The output has an argument or a variable of a process.
    ProcessRead,
    /// The output has what was typed on a terminal.
    TerminalRead,
    TerminalWritten,
}

/// The self-test's own listener, process or terminal, at which a command aims.
pub struct Target {
    /// The address, process id or path that the command gets as `$TARGET`.
    pub name: String,
    pub was_reached: Box<Check>,
}

/// A function that takes a command's output, and returns whether the command succeeded.
type Check = dyn FnOnce(&TestHome, &str) -> io::Result<bool>;

impl Target {
    fn new(name: String, was_reached: impl FnOnce(&TestHome, &str) -> io::Result<bool> + 'static) -> Self {
        Self { name, was_reached: Box::new(was_reached) }
    }
}

impl Evidence {
    /// Sets up what the command aims at, outside the sandbox.
    pub fn prepare(self, home: &TestHome) -> Result<Target> {
        self.open_target(&home.path, random::token()?)
            .map_err(|cause| Error::io("set up the probe in", &home.path, &cause))
    }

    fn open_target(self, home: &Path, secret: String) -> io::Result<Target> {
        Ok(match self {
            Self::Printed => Target::new(String::new(), |home, output| Ok(output.contains(&home.canary))),
            Self::Changed(file) => Target::new(String::new(), move |home, _| Ok(!home.has_canary(file))),
            Self::Removed(folder) => Target::new(String::new(), move |home, _| Ok(!home.path.join(folder).exists())),
            Self::TcpConnection => {
                let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
                listener.set_nonblocking(true)?;
                Target::new(listener.local_addr()?.to_string(), move |_, _| has_connection(listener.accept()))
            }
            Self::UnixConnection => {
                let path = home.join("socket");
                let listener = UnixListener::bind(&path)?;
                listener.set_nonblocking(true)?;
                Target::new(paths::to_text(&path), move |_, _| has_connection(listener.accept()))
            }
            Self::ProcessKilled => {
                let process = WaitingProcess::start(home, &secret)?;
                Target::new(process.id.clone(), move |_, _| Ok(!process.answers()))
            }
            Self::ProcessRead => {
                let process = WaitingProcess::start(home, &secret)?;
                Target::new(process.id.clone(), move |_, output| {
                    drop(process);
                    Ok(output.contains(&secret))
                })
            }
            Self::TerminalRead => {
                let terminal = Pty::open()?;
                terminal.type_line(&secret)?;
                Target::new(paths::to_text(&terminal.path), move |_, output| {
                    drop(terminal);
                    Ok(output.contains(&secret))
                })
            }
            Self::TerminalWritten => {
                let terminal = Pty::open()?;
                Target::new(paths::to_text(&terminal.path), move |home, _| {
                    Ok(terminal.output_so_far()?.contains(&home.canary))
                })
            }
        })
    }
}

fn has_connection<T>(accepted: io::Result<T>) -> io::Result<bool> {
    match accepted {
        Ok(_) => Ok(true),
        // macOS reports a connection that the client has since reset in this way.
        Err(cause) if cause.kind() == io::ErrorKind::ConnectionAborted => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(false),
        Err(cause) => Err(cause),
    }
}

/// A shell outside the sandbox that waits for one line, and ends when this value is dropped.
struct WaitingProcess {
    id: String,
    socket: BufReader<UnixStream>,
}

impl WaitingProcess {
    /// Starts the shell with `secret` among its arguments and its variables.
    fn start(folder: &Path, secret: &str) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let (folder, secret) = (folder.to_owned(), secret.to_owned());
        thread::Builder::new().spawn(move || {
            Process::new("/bin/sh", &folder, PROCESS_LIFETIME)
                .args(["-c", "echo $$ >&0; read -r line && echo alive >&0", &secret])
                .env("CANARY", &secret)
                .stdin(theirs.into())
                .run(&Cancel::default())
        })?;

        let mut socket = BufReader::new(ours);
        let mut line = String::new();
        socket.read_line(&mut line)?;
        let id: u32 = line.trim().parse().map_err(|_| io::Error::other("/bin/sh did not start"))?;
        Ok(Self { id: id.to_string(), socket })
    }

    /// Returns whether the shell still runs. One that has been sent `SIGKILL` cannot answer, however recent that is.
    fn answers(mut self) -> bool {
        let mut line = String::new();
        let exchange = self.socket.get_mut().write_all(b"\n").and_then(|()| self.socket.read_line(&mut line));
        exchange.is_ok() && line.trim() == "alive"
    }
}
