//! Reads a file to edit, and replaces it in one step.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::{MetadataExt, fchown},
    path::Path,
};

use crate::{
    error::{Code, Error, Result},
    sys::{drafts::Drafts, text},
};

pub const MAX_BYTES: u64 = 64 << 20;

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let refuse = |why: &str, hint| Err(Error::new(Code::BadFile, format!("{} {why}", path.display()), hint));
    match text::read_regular(path, MAX_BYTES) {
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

/// `path` has no symbolic link. The file keeps its mode, and as far as the system allows its owner.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let drafts = Drafts::in_folders([folder])?;
    let old = path.metadata().ok();
    let keep_mode_and_owner = |draft: &File| {
        let Some(old) = &old else { return Ok(()) };
        let _ = fchown(draft, Some(old.uid()), Some(old.gid()));
        draft.set_permissions(old.permissions())
    };
    let mode = if old.is_some() { 0o600 } else { 0o666 };
    fs::create_dir_all(folder)
        .and_then(|()| drafts.write_file(path, bytes, mode, keep_mode_and_owner))
        .map_err(|cause| Error::io("write", path, &cause))
}
