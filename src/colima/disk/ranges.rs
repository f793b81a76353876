//! Visits the allocated parts of files on several threads, in fixed memory.

use std::{fs::File, io, ops::Range, path::Path, thread};

use parking_lot::Mutex;

use crate::{
    error::{Error, Result},
    sys::{sparse, task_control::TaskControl},
};

pub const BLOCK_BYTES: usize = 4096;
const CHUNK_BYTES: usize = 1 << 20;
/// The number of worker threads. They mostly wait for the device, so the number of cores does not matter.
const THREADS: usize = 8;

/// A cursor over the ranges, rounded to whole blocks, that hold data in at least one of the files.
struct AllocatedRanges<'a> {
    /// Each file with its next range of data, or with `None` once it has no more.
    files: Vec<(&'a File, Option<Range<u64>>)>,
    offset: u64,
    length: u64,
}

impl AllocatedRanges<'_> {
    /// Returns the next range, which is at most `CHUNK_BYTES` long.
    fn next(&mut self) -> io::Result<Option<Range<u64>>> {
        if self.offset >= self.length {
            return Ok(None);
        }
        for (file, data) in &mut self.files {
            if data.as_ref().is_some_and(|data| data.end <= self.offset) {
                *data = sparse::next_data_range(file, self.offset)?;
            }
        }
        let first = self.files.iter().filter_map(|(_, data)| data.clone()).min_by_key(|data| data.start);
        let Some(data) = first.filter(|data| data.start < self.length) else { return Ok(None) };
        let start = self.offset.max(data.start - data.start % BLOCK_BYTES as u64);
        self.offset = data.end.next_multiple_of(BLOCK_BYTES as u64).min(start + CHUNK_BYTES as u64).min(self.length);
        Ok(Some(start..self.offset))
    }
}

/// Calls `visit` for each allocated chunk of `files`, with the chunk's offset and two block-aligned buffers of its
/// length. `path` is the path of the first file, whose length sets the end.
pub fn for_each_chunk(
    path: &Path,
    files: &[&File],
    control: TaskControl,
    visit: impl Fn(u64, [&mut [u8]; 2]) -> Result<()> + Sync,
) -> Result<()> {
    let read_error = |cause: io::Error| Error::io("read", path, &cause);
    let length = files[0].metadata().map_err(read_error)?.len();
    // If the map of holes cannot be trusted, the whole file counts as one range of data.
    let known_data = if sparse::has_reliable_hole_map(files[0]).map_err(read_error)? { 0..0 } else { 0..length };
    let ranges = Mutex::new(AllocatedRanges {
        files: files.iter().map(|file| (*file, Some(known_data.clone()))).collect(),
        offset: 0,
        length,
    });

    let visit_chunks = || {
        let mut memory = vec![0_u8; 2 * CHUNK_BYTES + BLOCK_BYTES];
        let padding = memory.as_ptr().addr().wrapping_neg() % BLOCK_BYTES;
        let (first_buffer, second_buffer) = memory[padding..].split_at_mut(CHUNK_BYTES);
        loop {
            control.cancel.check()?;
            let Some(chunk) = ranges.lock().next().map_err(read_error)? else { return Ok(()) };
            let bytes = (chunk.end - chunk.start) as usize;
            visit(chunk.start, [&mut first_buffer[..bytes], &mut second_buffer[..bytes]])?;
            control.events.add_bytes(bytes as u64);
        }
    };
    let worker = || {
        let result: Result<()> = visit_chunks();
        if result.is_err() {
            // An empty cursor stops the other workers.
            ranges.lock().length = 0;
        }
        result
    };

    thread::scope(|scope| {
        // A thread that cannot be spawned is skipped, which only makes the work slower.
        let threads: Vec<_> = (1..THREADS).flat_map(|_| thread::Builder::new().spawn_scoped(scope, worker)).collect();
        let mut result = worker();
        for thread in threads {
            let thread_result = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            result = result.and(thread_result);
        }
        result
    })
}

/// Splits `bytes` into runs of blocks. Yields each run's range, with `true` if the run is all zeros.
pub fn zero_runs(bytes: &[u8]) -> impl Iterator<Item = (bool, Range<usize>)> {
    static ZEROS: [u8; BLOCK_BYTES] = [0; BLOCK_BYTES];
    let mut blocks = bytes.chunks(BLOCK_BYTES).map(|block| (*block == ZEROS[..block.len()], block.len())).peekable();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let (is_zero, length) = blocks.next()?;
        end += length;
        while let Some((_, length)) = blocks.next_if(|(next_is_zero, _)| *next_is_zero == is_zero) {
            end += length;
        }
        Some((is_zero, start..end))
    })
}
