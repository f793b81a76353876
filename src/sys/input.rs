//! Reads a file or a pipe to its end, up to a limit, and stops for Ctrl-C.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    os::fd::{AsFd, BorrowedFd},
    path::Path,
    sync::mpsc::{Receiver, sync_channel},
    thread,
};

use rustix::{
    buffer::spare_capacity,
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
};

use super::cancel::{Cancel, TICK};

const CHUNK: usize = 64 << 10;

pub fn read_path(path: &Path, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
    read(File::open(path)?.as_fd(), limit, cancel)
}

/// Fails with `FileTooLarge` past the limit.
pub fn read(source: BorrowedFd, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fill(source, limit, &mut bytes, cancel, || is_ready(source)).map(|()| bytes)
}

fn is_ready(source: BorrowedFd) -> bool {
    let patience = Timespec::try_from(TICK).ok();
    !matches!(poll(&mut [PollFd::new(&source, PollFlags::IN)], patience.as_ref()), Ok(0) | Err(Errno::INTR))
}

/// One line without its ending, or `None` at the end. It takes no byte of the next line.
pub fn line(source: BorrowedFd, limit: usize, cancel: &Cancel) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut byte) = (Vec::new(), [0]);
    while !cancel.requested() {
        match is_ready(source).then(|| rustix::io::read(source, &mut byte)) {
            None | Some(Err(Errno::INTR)) => {}
            Some(Ok(0)) => return Ok(Some(line).filter(|line| !line.is_empty())),
            Some(Ok(_)) if byte == *b"\n" => return Ok(Some(line)),
            Some(Ok(_)) if line.len() >= limit => return Err(io::ErrorKind::FileTooLarge.into()),
            Some(Ok(_)) => line.extend(byte),
            Some(Err(cause)) => return Err(cause.into()),
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

pub struct TooLong;

/// The lines that are not blank, from a thread that does the blocking. One past the limit is told at once, and skipped.
pub fn lines(source: impl Read + Send + 'static, limit: usize) -> io::Result<Receiver<Result<Vec<u8>, TooLong>>> {
    let (mut reader, (sender, lines)) = (BufReader::with_capacity(CHUNK, source), sync_channel(4));
    let mut forward = move || loop {
        let mut line = Vec::new();
        reader.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        if line.len() > limit && !line.ends_with(b"\n") {
            sender.send(Err(TooLong)).ok()?;
            reader.skip_until(b'\n').ok()?;
        } else if !line.trim_ascii().is_empty() {
            sender.send(Ok(line)).ok()?;
        }
    };
    thread::Builder::new().spawn(move || -> Option<()> { forward() }).map(|_| lines)
}

/// For a source that never blocks. A small file costs two system calls, and no allocation if `bytes` is reused.
pub fn read_ready(source: BorrowedFd, limit: u64, bytes: &mut Vec<u8>, cancel: &Cancel) -> io::Result<()> {
    bytes.clear();
    fill(source, limit, bytes, cancel, || true)
}

fn fill(
    source: BorrowedFd,
    limit: u64,
    bytes: &mut Vec<u8>,
    cancel: &Cancel,
    is_ready: impl Fn() -> bool,
) -> io::Result<()> {
    while !cancel.requested() {
        if !is_ready() {
            continue;
        }
        bytes.reserve(CHUNK);
        match rustix::io::read(source, spare_capacity(bytes)) {
            Ok(0) => return Ok(()),
            Ok(_) | Err(Errno::INTR) => {}
            Err(cause) => return Err(cause.into()),
        }
        let is_known_to_be_larger =
            || bytes.len() >= CHUNK && rustix::fs::fstat(source).is_ok_and(|file| file.st_size as u64 > limit);
        if bytes.len() as u64 > limit || is_known_to_be_larger() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}
