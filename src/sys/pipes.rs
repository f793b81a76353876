//! A program's output, read as it comes and kept within a limit.

use std::{
    io::{self, PipeReader, Read},
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

const MAX_WHOLE_BYTES: usize = 512 << 20;
const TAIL_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Default)]
pub enum Keep {
    /// All of it, or else fail.
    #[default]
    Whole,
    Tail,
    /// Its start and its end, with this many bytes together.
    Ends(usize),
}

#[derive(Default)]
pub struct Stream {
    pipe: Option<PipeReader>,
    keep: Keep,
    bytes: Vec<u8>,
    left_out: usize,
}

impl Stream {
    pub fn open(pipe: PipeReader, keep: Keep) -> Self {
        Self { pipe: Some(pipe), keep, ..Self::default() }
    }

    fn read_once(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut chunk = [0; 32 << 10];
        match pipe.read(&mut chunk)? {
            0 => self.pipe = None,
            length => self.bytes.extend_from_slice(&chunk[..length]),
        }
        match (self.keep, self.bytes.len()) {
            (Keep::Whole, length) if length > MAX_WHOLE_BYTES => {
                return Err(io::Error::other("it wrote more than 512 MiB"));
            }
            (Keep::Tail, length) if length > 2 * TAIL_BYTES => drop(self.bytes.drain(..length - TAIL_BYTES)),
            (Keep::Ends(most), length) if length > 2 * most => self.cut_middle(most),
            _ => {}
        }
        Ok(())
    }

    fn cut_middle(&mut self, most: usize) {
        self.left_out += self.bytes.drain(most / 2..self.bytes.len() - most / 2).len();
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if let Keep::Ends(most) = self.keep
            && (self.bytes.len() > most || self.left_out > 0)
        {
            self.cut_middle(most);
            self.bytes.splice(most / 2..most / 2, format!("\n[{} bytes are left out]\n", self.left_out).into_bytes());
        }
        self.bytes
    }
}

pub struct Pipes {
    pub stdout: Stream,
    pub tail: Stream,
}

impl Pipes {
    pub fn is_open(&self) -> bool {
        self.stdout.pipe.is_some() || self.tail.pipe.is_some()
    }

    /// Whether either pipe had anything to say within `patience`.
    pub fn read_ready(&mut self, patience: Duration) -> io::Result<bool> {
        let streams = [&mut self.stdout, &mut self.tail].into_iter();
        let open: Vec<_> = streams.filter(|stream| stream.pipe.is_some()).collect();
        let pipes = open.iter().filter_map(|stream| stream.pipe.as_ref());
        let mut watched: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut watched, Timespec::try_from(patience).ok().as_ref()) {
            Ok(0) | Err(rustix::io::Errno::INTR) => return Ok(false),
            other => other?,
        };
        let ready: Vec<bool> = watched.iter().map(|pipe| !pipe.revents().is_empty()).collect();
        for (stream, _) in open.into_iter().zip(ready).filter(|(_, ready)| *ready) {
            stream.read_once()?;
        }
        Ok(true)
    }
}
