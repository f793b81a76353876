//! Wraps a socket so that its reads and writes share one deadline, which a trickle of bytes cannot extend.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpStream},
    time::{Duration, Instant},
};

use rustix::net::RecvFlags;

use crate::sys::cancel::Cancel;

/// How long a read or write blocks before it checks the deadline and for cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// A socket whose reads and writes fail with `TimedOut` after the deadline, or after a cancellation.
pub struct DeadlineStream<'a> {
    stream: TcpStream,
    deadline: Instant,
    cancel: &'a Cancel,
}

impl<'a> DeadlineStream<'a> {
    pub fn new(stream: TcpStream, timeout: Duration, cancel: &'a Cancel) -> io::Result<Self> {
        // On macOS, an accepted socket inherits the listener's non-blocking mode.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(POLL_INTERVAL))?;
        stream.set_write_timeout(Some(POLL_INTERVAL))?;
        Ok(Self { stream, deadline: Instant::now() + timeout, cancel })
    }

    /// Moves the deadline to `timeout` from now.
    pub fn reset_deadline(&mut self, timeout: Duration) {
        self.deadline = Instant::now() + timeout;
    }

    /// Returns whether the other end has closed the connection. Never blocks, and may discard unread input.
    pub fn is_closed_by_peer(&self) -> bool {
        match rustix::net::recv(&self.stream, &mut [0; 1024], RecvFlags::DONTWAIT) {
            Ok((length, _)) => length == 0,
            Err(cause) => !is_transient(&cause.into()),
        }
    }

    pub fn shut_down_writing(&self) -> io::Result<()> {
        self.stream.shutdown(Shutdown::Write)
    }

    fn retry_until_deadline(&mut self, mut call: impl FnMut(&mut TcpStream) -> io::Result<usize>) -> io::Result<usize> {
        while Instant::now() < self.deadline && !self.cancel.is_requested() {
            match call(&mut self.stream) {
                Err(cause) if is_transient(&cause) => {}
                result => return result,
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

impl Read for DeadlineStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry_until_deadline(|stream| stream.read(buffer))
    }
}

impl Write for DeadlineStream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry_until_deadline(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn is_transient(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
