//! Reads a file for editing, and replaces its content atomically.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::{MetadataExt, fchown},
    path::Path,
};

use crate::{
    error::{Code, Error, Result},
    sys::{atomic_write::AtomicWriter, text},
};

pub const MAX_BYTES: u64 = 64 << 20;

/// Reads a regular file of at most `MAX_BYTES`. Returns `None` if the file does not exist.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let refuse = |reason: &str, hint| Err(Error::new(Code::BadFile, format!("{} {reason}", path.display()), hint));
    match text::read_regular_file(path, MAX_BYTES) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
            refuse("is larger than 64 MiB", "use a shell command")
        }
        Err(_) if path.is_dir() => refuse("is a folder", "`file find` lists what is in it"),
        Err(_) if path.exists() && !path.is_file() => refuse("is not a regular file", "name a file"),
        Err(cause) => Err(Error::io("read", path, &cause)),
    }
}

/// Writes a file atomically, and creates any missing folders. `path` must contain no symbolic link. An existing file
/// keeps its mode, and also its owner if the system allows that.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let drafts = AtomicWriter::in_folders([folder])?;
    let existing = path.metadata().ok();
    let keep_mode_and_owner = |draft: &File| {
        let Some(existing) = &existing else { return Ok(()) };
        let _ = fchown(draft, Some(existing.uid()), Some(existing.gid()));
        draft.set_permissions(existing.permissions())
    };
    let initial_mode = if existing.is_some() { 0o600 } else { 0o666 };

    let write_error = |cause| Error::io("write", path, &cause);
    fs::create_dir_all(folder).map_err(write_error)?;
    drafts.write_file(path, bytes, initial_mode, keep_mode_and_owner).map_err(write_error)
}
