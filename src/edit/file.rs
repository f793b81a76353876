//! Reads a file to edit, and replaces it in one step.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::{MetadataExt, PermissionsExt, fchown},
    path::Path,
};

use crate::{
    error::{Code, Error, Result},
    sys::text,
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
    let write = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let old = path.metadata().ok();
        let permissions = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
        let mut draft =
            tempfile::Builder::new().prefix(".chime-").suffix(".tmp").permissions(permissions).tempfile_in(folder)?;
        draft.write_all(bytes)?;
        if let Some(old) = old {
            let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|cause| Error::io("write", path, &cause))
}
