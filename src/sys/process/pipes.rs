//! Reads a program's output as it arrives, and keeps it within a size limit.

use std::{
    io::{self, PipeReader, Read},
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

const MAX_OUTPUT_BYTES: usize = 512 << 20;
const TAIL_BYTES: usize = 64 << 10;

/// A function that is given each piece of output as it arrives.
pub type OutputCallback<'a> = &'a dyn Fn(&[u8]);

/// The part of a stream to keep.
#[derive(Clone, Copy, Default)]
pub enum Capture {
    /// The whole stream. Reading fails beyond `MAX_OUTPUT_BYTES`.
    #[default]
    All,
    /// At least the last `TAIL_BYTES`.
    Tail,
    /// The start and the end, with this many bytes in all.
    HeadAndTail(usize),
}

/// One output stream of a program. The default is a stream that is empty and closed.
#[derive(Default)]
pub struct Stream {
    /// The pipe, or `None` after EOF.
    pipe: Option<PipeReader>,
    capture: Capture,
    bytes: Vec<u8>,
    omitted_bytes: usize,
}

impl Stream {
    pub fn new(pipe: PipeReader, capture: Capture) -> Self {
        Self { pipe: Some(pipe), capture, ..Self::default() }
    }

    fn read_once(&mut self, on_output: Option<OutputCallback>) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut chunk = [0; 32 << 10];
        match pipe.read(&mut chunk)? {
            0 => self.pipe = None,
            length => {
                self.bytes.extend_from_slice(&chunk[..length]);
                if let Some(on_output) = on_output {
                    on_output(&chunk[..length]);
                }
            }
        }

        // The buffer may grow to twice its limit, so that bytes are not moved after every read.
        let length = self.bytes.len();
        match self.capture {
            Capture::All if length > MAX_OUTPUT_BYTES => return Err(io::Error::other("it wrote more than 512 MiB")),
            Capture::Tail if length > 2 * TAIL_BYTES => {
                self.bytes.drain(..length - TAIL_BYTES);
            }
            Capture::HeadAndTail(limit) if length > 2 * limit => self.cut_middle(limit),
            _ => {}
        }
        Ok(())
    }

    fn cut_middle(&mut self, limit: usize) {
        let middle = limit / 2..self.bytes.len() - limit / 2;
        self.omitted_bytes += middle.len();
        self.bytes.drain(middle);
    }

    /// Returns the captured bytes, with a note in place of the middle if that was cut.
    pub fn into_bytes(mut self) -> Vec<u8> {
        if let Capture::HeadAndTail(limit) = self.capture
            && (self.bytes.len() > limit || self.omitted_bytes > 0)
        {
            self.cut_middle(limit);
            let note = format!("\n[{} bytes are left out]\n", self.omitted_bytes);
            self.bytes.splice(limit / 2..limit / 2, note.into_bytes());
        }
        self.bytes
    }
}

/// Both output streams of a program.
pub struct Pipes<'a> {
    pub stdout: Stream,
    pub stderr: Stream,
    pub on_output: Option<OutputCallback<'a>>,
}

impl Pipes<'_> {
    /// Returns whether either pipe has yet to reach EOF.
    pub fn is_open(&self) -> bool {
        self.stdout.pipe.is_some() || self.stderr.pipe.is_some()
    }

    /// Waits up to `timeout`, and reads once from each pipe that is ready. Returns whether any was ready.
    pub fn read_available(&mut self, timeout: Duration) -> io::Result<bool> {
        let mut open_streams = vec![&mut self.stdout, &mut self.stderr];
        open_streams.retain(|stream| stream.pipe.is_some());
        let pipes = open_streams.iter().filter_map(|stream| stream.pipe.as_ref());
        let mut poll_fds: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut poll_fds, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(0) | Err(rustix::io::Errno::INTR) => return Ok(false),
            Ok(_) => {}
            Err(cause) => return Err(cause.into()),
        }

        let readiness: Vec<bool> = poll_fds.iter().map(|poll_fd| !poll_fd.revents().is_empty()).collect();
        for (stream, is_ready) in open_streams.into_iter().zip(readiness) {
            if is_ready {
                stream.read_once(self.on_output)?;
            }
        }
        Ok(true)
    }
}
