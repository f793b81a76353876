//! Visits the allocated parts of files on several threads, in fixed memory.

use std::{fs::File, io, ops::Range, path::Path, thread};

use parking_lot::Mutex;

use crate::{
    error::{Error, Result},
    sys::{sparse, task_control::TaskControl},
};

pub const BLOCK: usize = 4096;
const PIECE: usize = 1 << 20;
/// They mostly wait for the device, so the number of cores does not matter.
const THREADS: usize = 8;

/// The stretches, in whole blocks, that are not a hole in all of the files.
struct AllocatedRanges<'a> {
    /// Each with its next stretch of data, until it has no more.
    files: Vec<(&'a File, Option<Range<u64>>)>,
    offset: u64,
    length: u64,
}

impl AllocatedRanges<'_> {
    fn next(&mut self) -> io::Result<Option<Range<u64>>> {
        if self.offset >= self.length {
            return Ok(None);
        }
        for (file, data) in &mut self.files {
            if data.as_ref().is_some_and(|data| data.end <= self.offset) {
                *data = sparse::next_data(file, self.offset)?;
            }
        }
        let first = self.files.iter().filter_map(|(_, data)| data.clone()).min_by_key(|data| data.start);
        let Some(data) = first.filter(|data| data.start < self.length) else { return Ok(None) };
        let start = self.offset.max(data.start - data.start % BLOCK as u64);
        self.offset = data.end.next_multiple_of(BLOCK as u64).min(start + PIECE as u64).min(self.length);
        Ok(Some(start..self.offset))
    }
}

/// Calls `visit` with each piece's offset and two aligned buffers of its length. The first file is at `path`.
pub fn each(
    path: &Path,
    files: &[&File],
    work: TaskControl,
    visit: impl Fn(u64, [&mut [u8]; 2]) -> Result<()> + Sync,
) -> Result<()> {
    let failed = |cause: io::Error| Error::io("read", path, &cause);
    let length = files[0].metadata().map_err(failed)?.len();
    // Where holes are in doubt, all of the file is one stretch.
    let known = if sparse::has_whole_map(files[0]).map_err(failed)? { 0..0 } else { 0..length };
    let pieces = Mutex::new(AllocatedRanges {
        files: files.iter().map(|file| (*file, Some(known.clone()))).collect(),
        offset: 0,
        length,
    });
    let pieces = || pieces.lock();
    let visit_many = || {
        let mut memory = vec![0_u8; 2 * PIECE + BLOCK];
        let aligned = memory.as_ptr().addr().wrapping_neg() % BLOCK;
        let (one, other) = memory[aligned..].split_at_mut(PIECE);
        loop {
            work.cancel.check()?;
            let Some(piece) = pieces().next().map_err(failed)? else { return Ok(()) };
            let bytes = (piece.end - piece.start) as usize;
            visit(piece.start, [&mut one[..bytes], &mut other[..bytes]])?;
            work.events.moved(bytes as u64);
        }
    };
    let worker = || visit_many().inspect_err(|_: &Error| pieces().length = 0);
    thread::scope(|scope| {
        // With fewer threads than were asked for, it only takes longer.
        let helpers: Vec<_> = (1..THREADS).flat_map(|_| thread::Builder::new().spawn_scoped(scope, worker)).collect();
        let own = worker();
        let join =
            |helper: thread::ScopedJoinHandle<_>| helper.join().unwrap_or_else(|it| std::panic::resume_unwind(it));
        helpers.into_iter().map(join).fold(own, Result::and)
    })
}

/// The runs of blocks that are all zeros (true) or not (false).
pub fn runs(bytes: &[u8]) -> impl Iterator<Item = (bool, Range<usize>)> {
    static ZEROS: [u8; BLOCK] = [0; BLOCK];
    let mut blocks = bytes.chunks(BLOCK).map(|block| (*block == ZEROS[..block.len()], block.len())).peekable();
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, (is_zero, length)) = (end, blocks.next()?);
        end += length;
        while let Some((_, length)) = blocks.next_if(|(next_is_zero, _)| *next_is_zero == is_zero) {
            end += length;
        }
        Some((is_zero, start..end))
    })
}
