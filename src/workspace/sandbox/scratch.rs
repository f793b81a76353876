//! The folder that a session's commands share for their temporary files.

use std::{
    fs::Permissions,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{
    error::{Code, Error, Result},
    sys::{env, paths},
};

pub struct Scratch {
    /// Its path was free of symbolic links when it was made, and is never resolved again.
    folder: TempDir,
    /// Its device and inode.
    identity: (u64, u64),
}

fn identity_of(path: &Path) -> Option<(u64, u64)> {
    path.symlink_metadata().ok().filter(|it| it.is_dir()).map(|it| (it.dev(), it.ino()))
}

impl Scratch {
    /// Makes one outside the project at `root`.
    pub fn make(root: &Path) -> Result<Self> {
        let is_usable =
            |it: &PathBuf| it.is_absolute() && it.is_dir() && !paths::canonical_or_same(it).starts_with(root);
        let place = paths::canonical_or_same(
            &env::value("TMPDIR").map(PathBuf::from).filter(is_usable).unwrap_or("/tmp".into()),
        );
        let made = tempfile::Builder::new()
            .prefix("chime-scratch-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(&place);
        let folder = made.map_err(|cause| Error::io("make a scratch folder in", &place, &cause))?;
        Ok(Self { identity: identity_of(folder.path()).unwrap_or_default(), folder })
    }

    /// Fails if a command has swapped the folder, since the next one would be granted whatever stands in its place.
    pub fn path(&self) -> Result<&Path> {
        let path = self.folder.path();
        if identity_of(path) == Some(self.identity) && paths::resolve_symlinks(path) == path {
            return Ok(path);
        }
        let message = format!("the sandbox's scratch folder {} was removed or replaced", path.display());
        Err(Error::new(Code::Io, message, "start chime again, which makes a new one"))
    }
}
