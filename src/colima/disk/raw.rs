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
    ranges::{self, BLOCK},
};
use crate::{
    error::{Code, Error, Result},
    sys::{size::MIB, sparse, task_control::TaskControl},
};

struct Original<'a> {
    path: &'a Path,
    file: File,
    length: u64,
    physical_bytes: u64,
}

impl<'a> Original<'a> {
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

/// Goes around the cache where it can, so that what is compared is what the device holds.
struct Draft<'a> {
    path: &'a Path,
    file: File,
    uncached: Option<File>,
}

impl<'a> Draft<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let open = || File::options().read(true).write(true).open(path);
        let uncached = open().ok().filter(|file| sparse::bypass_cache(file).is_ok());
        Ok(Self { path, file: open().map_err(|cause| Error::io("open", path, &cause))?, uncached })
    }

    fn access(&self, verb: &str, mut access: impl FnMut(&File) -> io::Result<()>) -> Result<()> {
        let is_not_misaligned =
            |result: &io::Result<()>| !matches!(result, Err(it) if it.kind() == io::ErrorKind::InvalidInput);
        let result = self.uncached.as_ref().map(&mut access).filter(is_not_misaligned);
        result.unwrap_or_else(|| access(&self.file)).map_err(|cause| self.failed(verb, &cause))
    }

    fn failed(&self, verb: &str, cause: &io::Error) -> Error {
        let error = Error::io(verb, self.path, cause);
        let is_full = matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
        if is_full { Error { code: Code::NoRoom, ..error } } else { error }
    }

    /// APFS fills small gaps that were only skipped. Where holes cannot be punched, the copy is only larger.
    fn punch_zeros(&self, work: TaskControl) -> Result<()> {
        work.events.step("Punching holes", Some(self.physical_bytes()?));
        ranges::each(self.path, &[&self.file], work, |offset, [bytes, _]| {
            self.access("read", |file| file.read_exact_at(bytes, offset))?;
            for (_, run) in ranges::runs(bytes).filter(|(is_zero, _)| *is_zero) {
                let _ =
                    sparse::punch(&self.file, offset + run.start as u64..offset + (run.end - run.end % BLOCK) as u64);
            }
            Ok(())
        })?;
        self.file.sync_all().map_err(|cause| self.failed("write", &cause))
    }

    fn physical_bytes(&self) -> Result<u64> {
        self.file.metadata().map(|it| sparse::physical_bytes(&it)).map_err(|cause| self.failed("read", &cause))
    }
}

pub fn nonzero_bytes(path: &Path, work: TaskControl) -> Result<u64> {
    let (original, total) = (Original::open(path)?, AtomicU64::new(0));
    work.events.step("Measuring", Some(original.physical_bytes));
    ranges::each(path, &[&original.file], work, |offset, [bytes, _]| {
        original.read(bytes, offset)?;
        total.fetch_add(
            ranges::runs(bytes).filter(|(is_zero, _)| !is_zero).map(|(_, run)| run.len() as u64).sum(),
            Relaxed,
        );
        Ok(())
    })?;
    Ok(total.into_inner())
}

/// `to` is an empty file.
pub fn copy(from: &Path, to: &Path, work: TaskControl) -> Result<()> {
    let (original, draft, written) = (Original::open(from)?, Draft::open(to)?, AtomicU64::new(0));
    work.events.step("Copying", Some(original.physical_bytes));
    draft.file.set_len(original.length).map_err(|cause| draft.failed("write", &cause))?;
    ranges::each(from, &[&original.file], work, |offset, [bytes, _]| {
        original.read(bytes, offset)?;
        FreeSpace::beside(to)?.require(bytes.len() as u64, "the rest of the copy")?;
        ranges::runs(bytes).filter(|(is_zero, _)| !is_zero).try_for_each(|(_, run)| {
            written.fetch_add(run.len() as u64, Relaxed);
            draft.access("write", |file| file.write_all_at(&bytes[run.clone()], offset + run.start as u64))
        })
    })?;
    draft.file.sync_all().map_err(|cause| draft.failed("write", &cause))?;
    let written = written.into_inner();
    if draft.physical_bytes()? > written + written / 100 + MIB { draft.punch_zeros(work) } else { Ok(()) }
}

/// Reads all that is allocated in either file. The rest is a hole, and so zeros, in both.
pub fn compare(original: &Path, copy: &Path, work: TaskControl) -> Result<()> {
    let (original, draft) = (Original::open(original)?, Draft::open(copy)?);
    work.events.step("Comparing", Some(original.physical_bytes));
    let length = draft.file.metadata().map_err(|cause| draft.failed("read", &cause))?.len();
    if length != original.length {
        return Err(differs(copy, &format!("its length is {length}, not {}", original.length)));
    }
    ranges::each(original.path, &[&original.file, &draft.file], work, |offset, [wanted, found]| {
        original.read(wanted, offset)?;
        draft.access("read", |file| file.read_exact_at(found, offset))?;
        if wanted == found {
            return Ok(());
        }
        let alike = wanted.iter().zip(found.iter()).take_while(|(one, other)| one == other).count();
        Err(differs(copy, &format!("byte {} is another", offset + alike as u64)))
    })
}

pub fn differs(copy: &Path, how: &str) -> Error {
    let message = format!("the copy {} differs from the original: {how}", copy.display());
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

    fn image(path: &Path, stretches: &[(u64, &[u8])]) -> File {
        let file = File::create(path).unwrap();
        file.set_len(LENGTH).unwrap();
        stretches.iter().for_each(|(offset, bytes)| file.write_all_at(bytes, *offset).unwrap());
        file
    }

    #[test]
    fn one_wrong_byte_is_found_in_data_in_zeros_in_a_hole_and_at_the_end() {
        let folder = tempfile::tempdir().unwrap();
        let (original, draft) = (folder.path().join("original"), folder.path().join("draft"));
        image(&original, &[(5, &[7; 5000]), (MIB, &vec![0; 2 << 20]), (LENGTH - 3, b"end")]);
        for offset in [0, 5004, 2 * MIB, 6 * MIB + 1, LENGTH - 1] {
            let file = File::create(&draft).unwrap();
            copy(&original, &draft, TaskControl::unheard()).unwrap();
            compare(&original, &draft, TaskControl::unheard()).unwrap();
            assert_eq!(std::fs::read(&original).unwrap(), std::fs::read(&draft).unwrap());
            file.write_all_at(&[1], offset).unwrap();
            let error = compare(&original, &draft, TaskControl::unheard()).unwrap_err();
            assert!(error.message.ends_with(&format!("byte {offset} is another")), "{error}");
        }
    }

    #[test]
    fn a_copy_that_stopped_early_differs_even_at_full_length() {
        let folder = tempfile::tempdir().unwrap();
        let (original, draft) = (folder.path().join("original"), folder.path().join("draft"));
        image(&original, &[(0, b"table"), (8 * MIB, b"data")]);
        let file = image(&draft, &[(0, b"table")]);
        assert!(compare(&original, &draft, TaskControl::unheard()).unwrap_err().message.contains("byte 8388608"));
        file.set_len(MIB).unwrap();
        assert!(compare(&original, &draft, TaskControl::unheard()).unwrap_err().message.contains("its length"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn only_room_that_nothing_explains_has_the_whole_file_read() {
        use rustix::fs::{FallocateFlags, fallocate};
        // The usual folder may be a tmpfs, which cannot list its extents.
        let folder = tempfile::tempdir_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
        let path = folder.path().join("original");
        let file = image(&path, &[(0, b"table")]);
        let visited = || {
            let bytes = AtomicU64::new(0);
            let count = |_, [piece, _]: [&mut [u8]; 2]| {
                bytes.fetch_add(piece.len() as u64, Relaxed);
                Ok(())
            };
            ranges::each(&path, &[&file], TaskControl::unheard(), count).map(|()| bytes.into_inner()).unwrap()
        };
        fallocate(&file, FallocateFlags::empty(), 4 * MIB, 4 * MIB).unwrap();
        assert!(visited() < MIB);
        fallocate(&file, FallocateFlags::KEEP_SIZE, 16 * MIB, 4 * MIB).unwrap();
        assert_eq!(visited(), LENGTH);
    }

    #[test]
    fn punching_frees_zeros_and_keeps_the_content() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("draft");
        image(&path, &[(0, &vec![0; LENGTH as usize]), (4095, b"ab"), (LENGTH - 1, b"z")]);
        let (content, draft) = (std::fs::read(&path).unwrap(), Draft::open(&path).unwrap());
        draft.punch_zeros(TaskControl::unheard()).unwrap();
        assert!(draft.physical_bytes().unwrap() < MIB);
        assert_eq!(std::fs::read(&path).unwrap(), content);
    }
}
