//! Reads a file or a pipe to its end, up to a limit, and stops for Ctrl-C.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    os::fd::{AsFd, BorrowedFd},
    path::Path,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
};

use rustix::{
    buffer::spare_capacity,
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
};

use super::cancel::{Cancel, POLL_INTERVAL};

const CHUNK_BYTES: usize = 64 << 10;

/// Opens a file or a named pipe, and reads it to its end. Fails with `FileTooLarge` beyond `limit` bytes.
pub fn read_path(path: &Path, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
    read(File::open(path)?.as_fd(), limit, cancel)
}

/// Reads `source` to its end. Fails with `FileTooLarge` beyond `limit` bytes, and with `Interrupted` if cancelled.
pub fn read(source: BorrowedFd, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_to_end(source, limit, &mut bytes, cancel, || poll_readable(source))?;
    Ok(bytes)
}

/// Waits for one polling interval at most, and returns whether a read would not block.
fn poll_readable(source: BorrowedFd) -> bool {
    let timeout = Timespec::try_from(POLL_INTERVAL).ok();
    !matches!(poll(&mut [PollFd::new(&source, PollFlags::IN)], timeout.as_ref()), Ok(0) | Err(Errno::INTR))
}

/// Waits for input, and returns what has arrived. That is nothing at the end of the input.
pub fn read_available(source: BorrowedFd, cancel: &Cancel) -> io::Result<Vec<u8>> {
    while !poll_readable(source) {
        if cancel.is_requested() {
            return Err(io::ErrorKind::Interrupted.into());
        }
    }
    let mut bytes = Vec::with_capacity(CHUNK_BYTES);
    rustix::io::read(source, spare_capacity(&mut bytes))?;
    Ok(bytes)
}

/// Reads one line without its `\n`, or returns `None` at the end of input. Consumes no byte of the next line.
pub fn read_line(source: BorrowedFd, limit: usize, cancel: &Cancel) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let mut byte = [0];
    while !cancel.is_requested() {
        if !poll_readable(source) {
            continue;
        }
        match rustix::io::read(source, &mut byte) {
            Ok(0) if line.is_empty() => return Ok(None),
            Ok(0) => return Ok(Some(line)),
            Ok(_) if byte == *b"\n" => return Ok(Some(line)),
            Ok(_) if line.len() >= limit => return Err(io::ErrorKind::FileTooLarge.into()),
            Ok(_) => line.extend(byte),
            Err(Errno::INTR) => {}
            Err(cause) => return Err(cause.into()),
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

/// The error for a line that is longer than the limit.
pub struct LineTooLong;

/// Starts a thread that reads `source`, and returns a channel of its non-blank lines.
///
/// A line beyond `limit` bytes is reported as soon as it passes the limit, and the rest of it is skipped.
pub fn spawn_line_reader(
    source: impl Read + Send + 'static,
    limit: usize,
) -> io::Result<Receiver<Result<Vec<u8>, LineTooLong>>> {
    let reader = BufReader::with_capacity(CHUNK_BYTES, source);
    let (sender, receiver) = sync_channel(4);
    thread::Builder::new().spawn(move || forward_lines(reader, limit, &sender))?;
    Ok(receiver)
}

/// Sends lines until the input ends, a read fails or the receiver is dropped.
fn forward_lines(mut reader: impl BufRead, limit: usize, sender: &SyncSender<Result<Vec<u8>, LineTooLong>>) {
    loop {
        let mut line = Vec::new();
        let Ok(1..) = reader.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut line) else { return };
        if line.len() > limit && !line.ends_with(b"\n") {
            if sender.send(Err(LineTooLong)).is_err() || reader.skip_until(b'\n').is_err() {
                return;
            }
        } else if !line.trim_ascii().is_empty() && sender.send(Ok(line)).is_err() {
            return;
        }
    }
}

/// Replaces `bytes` with the content of a source that never blocks, such as a regular file.
///
/// A small file costs two system calls, and no allocation if `bytes` is reused.
pub fn read_into(source: BorrowedFd, limit: u64, bytes: &mut Vec<u8>, cancel: &Cancel) -> io::Result<()> {
    bytes.clear();
    read_to_end(source, limit, bytes, cancel, || true)
}

fn read_to_end(
    source: BorrowedFd,
    limit: u64,
    bytes: &mut Vec<u8>,
    cancel: &Cancel,
    is_ready: impl Fn() -> bool,
) -> io::Result<()> {
    while !cancel.is_requested() {
        if !is_ready() {
            continue;
        }
        bytes.reserve(CHUNK_BYTES);
        match rustix::io::read(source, spare_capacity(bytes)) {
            Ok(0) => return Ok(()),
            Ok(_) | Err(Errno::INTR) => {}
            Err(cause) => return Err(cause.into()),
        }
        let is_known_to_be_larger =
            || bytes.len() >= CHUNK_BYTES && rustix::fs::fstat(source).is_ok_and(|stat| stat.st_size as u64 > limit);
        if bytes.len() as u64 > limit || is_known_to_be_larger() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}
