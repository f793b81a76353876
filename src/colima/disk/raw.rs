//! Copies and compares raw images, skipping holes and blocks of zeros.

use std::{
    fs::File,
    io,
    os::unix::fs::FileExt,
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    FreeSpace,
    ranges::{self, BLOCK_BYTES},
};
use crate::{
    error::{Code, Error, Result},
    sys::{size::MIB, sparse, task_control::TaskControl},
};

/// The image that is being copied, open for reading.
struct OriginalFile<'a> {
    path: &'a Path,
    file: File,
    length: u64,
    physical_bytes: u64,
}

impl<'a> OriginalFile<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let open = || {
            let file = File::open(path)?;
            // Some file systems report data that is still in memory as a hole.
            file.sync_all()?;
            let metadata = file.metadata()?;
            Ok(Self { path, file, length: metadata.len(), physical_bytes: sparse::physical_bytes(&metadata) })
        };
        open().map_err(|cause| Error::io("read", path, &cause))
    }

    fn read(&self, bytes: &mut [u8], offset: u64) -> Result<()> {
        self.file.read_exact_at(bytes, offset).map_err(|cause| Error::io("read", self.path, &cause))
    }
}

/// The copy of an image. Reads and writes bypass the cache where they can, so a comparison sees what the device holds.
struct CopyFile<'a> {
    path: &'a Path,
    file: File,
    uncached: Option<File>,
}

impl<'a> CopyFile<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let open = || File::options().read(true).write(true).open(path);
        let uncached = open().ok().filter(|file| sparse::bypass_cache(file).is_ok());
        Ok(Self { path, file: open().map_err(|cause| Error::io("open", path, &cause))?, uncached })
    }

    /// Runs `operation` without the cache, or with it if the cache cannot be bypassed or the access is misaligned.
    fn access(&self, verb: &str, mut operation: impl FnMut(&File) -> io::Result<()>) -> Result<()> {
        if let Some(uncached) = &self.uncached {
            match operation(uncached) {
                Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => {}
                result => return result.map_err(|cause| self.failed(verb, &cause)),
            }
        }
        operation(&self.file).map_err(|cause| self.failed(verb, &cause))
    }

    fn failed(&self, verb: &str, cause: &io::Error) -> Error {
        let error = Error::io(verb, self.path, cause);
        let is_full = matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
        if is_full { Error { code: Code::NoRoom, ..error } } else { error }
    }

    /// Turns the blocks of zeros into holes, since APFS allocates small gaps that a write only skipped. A hole that
    /// cannot be punched only leaves the copy larger.
    fn punch_zeros(&self, control: TaskControl) -> Result<()> {
        control.events.start_step("Punching holes", Some(self.physical_bytes()?));
        ranges::for_each_chunk(self.path, &[&self.file], control, |offset, [bytes, _]| {
            self.access("read", |file| file.read_exact_at(bytes, offset))?;
            for (_, run) in ranges::zero_runs(bytes).filter(|(is_zero, _)| *is_zero) {
                let start = offset + run.start as u64;
                let end = offset + (run.end - run.end % BLOCK_BYTES) as u64;
                let _ = sparse::punch_hole(&self.file, start..end);
            }
            Ok(())
        })?;
        self.file.sync_all().map_err(|cause| self.failed("write", &cause))
    }

    fn physical_bytes(&self) -> Result<u64> {
        let metadata = self.file.metadata().map_err(|cause| self.failed("read", &cause))?;
        Ok(sparse::physical_bytes(&metadata))
    }
}

/// Returns the total size of the file's blocks that are not all zeros.
pub fn nonzero_bytes(path: &Path, control: TaskControl) -> Result<u64> {
    let original = OriginalFile::open(path)?;
    let total = AtomicU64::new(0);
    control.events.start_step("Measuring", Some(original.physical_bytes));
    ranges::for_each_chunk(path, &[&original.file], control, |offset, [bytes, _]| {
        original.read(bytes, offset)?;
        let data_runs = ranges::zero_runs(bytes).filter(|(is_zero, _)| !is_zero);
        total.fetch_add(data_runs.map(|(_, run)| run.len() as u64).sum(), Relaxed);
        Ok(())
    })?;
    Ok(total.into_inner())
}

/// Copies the blocks of `from` that are not all zeros to `to`, which must be an empty file.
pub fn copy(from: &Path, to: &Path, control: TaskControl) -> Result<()> {
    let original = OriginalFile::open(from)?;
    let copy_file = CopyFile::open(to)?;
    control.events.start_step("Copying", Some(original.physical_bytes));
    copy_file.file.set_len(original.length).map_err(|cause| copy_file.failed("write", &cause))?;

    let written = AtomicU64::new(0);
    ranges::for_each_chunk(from, &[&original.file], control, |offset, [bytes, _]| {
        original.read(bytes, offset)?;
        FreeSpace::beside(to)?.require(bytes.len() as u64, "the rest of the copy")?;
        for (_, run) in ranges::zero_runs(bytes).filter(|(is_zero, _)| !is_zero) {
            written.fetch_add(run.len() as u64, Relaxed);
            copy_file.access("write", |file| file.write_all_at(&bytes[run.clone()], offset + run.start as u64))?;
        }
        Ok(())
    })?;
    copy_file.file.sync_all().map_err(|cause| copy_file.failed("write", &cause))?;

    let written = written.into_inner();
    if copy_file.physical_bytes()? > written + written / 100 + MIB {
        copy_file.punch_zeros(control)?;
    }
    Ok(())
}

/// Fails unless the two files hold the same bytes. Reads every block that is allocated in either file. The rest is a
/// hole in both, and so is zeros.
pub fn compare(original: &Path, copy: &Path, control: TaskControl) -> Result<()> {
    let original = OriginalFile::open(original)?;
    let copy_file = CopyFile::open(copy)?;
    control.events.start_step("Comparing", Some(original.physical_bytes));
    let length = copy_file.file.metadata().map_err(|cause| copy_file.failed("read", &cause))?.len();
    if length != original.length {
        return Err(mismatch_error(copy, &format!("its length is {length}, not {}", original.length)));
    }
    ranges::for_each_chunk(original.path, &[&original.file, &copy_file.file], control, |offset, [wanted, found]| {
        original.read(wanted, offset)?;
        copy_file.access("read", |file| file.read_exact_at(found, offset))?;
        if wanted == found {
            return Ok(());
        }
        let equal_bytes = wanted.iter().zip(found.iter()).take_while(|(left, right)| left == right).count();
        Err(mismatch_error(copy, &format!("byte {} is another", offset + equal_bytes as u64)))
    })
}

/// Returns the error for a copy that differs from its original.
pub fn mismatch_error(copy: &Path, detail: &str) -> Error {
    let message = format!("the copy {} differs from the original: {detail}", copy.display());
    Error::new(
        Code::CopyDiffers,
        message,
        "check the host's disk for faults, and that nothing else writes to the image",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::task_control::TaskControl;

    const LENGTH: u64 = 9 * MIB + 700;

    fn image(path: &Path, writes: &[(u64, &[u8])]) -> File {
        let file = File::create(path).unwrap();
        file.set_len(LENGTH).unwrap();
        for (offset, bytes) in writes {
            file.write_all_at(bytes, *offset).unwrap();
        }
        file
    }

    #[test]
    fn one_wrong_byte_is_found_in_data_in_zeros_in_a_hole_and_at_the_end() {
        let folder = tempfile::tempdir().unwrap();
        let original = folder.path().join("original");
        let copy_file = folder.path().join("copy");
        image(&original, &[(5, &[7; 5000]), (MIB, &vec![0; 2 << 20]), (LENGTH - 3, b"end")]);
        for offset in [0, 5004, 2 * MIB, 6 * MIB + 1, LENGTH - 1] {
            let file = File::create(&copy_file).unwrap();
            copy(&original, &copy_file, TaskControl::detached()).unwrap();
            compare(&original, &copy_file, TaskControl::detached()).unwrap();
            assert_eq!(std::fs::read(&original).unwrap(), std::fs::read(&copy_file).unwrap());
            file.write_all_at(&[1], offset).unwrap();
            let error = compare(&original, &copy_file, TaskControl::detached()).unwrap_err();
            assert!(error.message.ends_with(&format!("byte {offset} is another")), "{error}");
        }
    }

    #[test]
    fn a_copy_that_stopped_early_differs_even_at_full_length() {
        let folder = tempfile::tempdir().unwrap();
        let original = folder.path().join("original");
        let copy_file = folder.path().join("copy");
        image(&original, &[(0, b"table"), (8 * MIB, b"data")]);
        let file = image(&copy_file, &[(0, b"table")]);
        assert!(compare(&original, &copy_file, TaskControl::detached()).unwrap_err().message.contains("byte 8388608"));
        file.set_len(MIB).unwrap();
        assert!(compare(&original, &copy_file, TaskControl::detached()).unwrap_err().message.contains("its length"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_whole_file_is_read_only_if_its_map_does_not_explain_its_physical_size() {
        use rustix::fs::{FallocateFlags, fallocate};
        // The default temporary folder may be a tmpfs, which cannot list its extents.
        let folder = tempfile::tempdir_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
        let path = folder.path().join("original");
        let file = image(&path, &[(0, b"table")]);
        let visited = || {
            let bytes = AtomicU64::new(0);
            let count = |_, [chunk, _]: [&mut [u8]; 2]| {
                bytes.fetch_add(chunk.len() as u64, Relaxed);
                Ok(())
            };
            ranges::for_each_chunk(&path, &[&file], TaskControl::detached(), count).unwrap();
            bytes.into_inner()
        };
        fallocate(&file, FallocateFlags::empty(), 4 * MIB, 4 * MIB).unwrap();
        assert!(visited() < MIB);
        fallocate(&file, FallocateFlags::KEEP_SIZE, 16 * MIB, 4 * MIB).unwrap();
        assert_eq!(visited(), LENGTH);
    }

    #[test]
    fn punching_frees_zeros_and_keeps_the_content() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("copy");
        image(&path, &[(0, &vec![0; LENGTH as usize]), (4095, b"ab"), (LENGTH - 1, b"z")]);
        let content = std::fs::read(&path).unwrap();
        let copy_file = CopyFile::open(&path).unwrap();
        copy_file.punch_zeros(TaskControl::detached()).unwrap();
        assert!(copy_file.physical_bytes().unwrap() < MIB);
        assert_eq!(std::fs::read(&path).unwrap(), content);
    }
}
