//! Creates the folder that a session's commands share for temporary files, and checks that it is not replaced.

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

/// A session's scratch folder, which is removed when this value is dropped.
pub struct Scratch {
    /// The folder. Its path had no symbolic links when it was created, and a later link is never followed.
    folder: TempDir,
    /// The folder's device and inode.
    identity: (u64, u64),
}

/// Returns a folder's device and inode, or `None` if `path` is not a real folder.
fn identity_of(path: &Path) -> Option<(u64, u64)> {
    let metadata = path.symlink_metadata().ok()?;
    metadata.is_dir().then(|| (metadata.dev(), metadata.ino()))
}

impl Scratch {
    /// Creates a scratch folder outside the project at `root`.
    pub fn create(root: &Path) -> Result<Self> {
        let is_usable =
            |path: &PathBuf| path.is_absolute() && path.is_dir() && !paths::canonical_or_same(path).starts_with(root);
        let parent = env::value("TMPDIR").map(PathBuf::from).filter(is_usable).unwrap_or("/tmp".into());
        let parent = paths::canonical_or_same(&parent);
        let folder = tempfile::Builder::new()
            .prefix("chime-scratch-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(&parent)
            .map_err(|cause| Error::io("make a scratch folder in", &parent, &cause))?;
        Ok(Self { identity: identity_of(folder.path()).unwrap_or_default(), folder })
    }

    /// Returns the folder's path. Fails if a command has replaced the folder, because the next command would be granted
    /// whatever is in its place.
    pub fn path(&self) -> Result<&Path> {
        let path = self.folder.path();
        if identity_of(path) == Some(self.identity) && paths::resolve_symlinks(path) == path {
            return Ok(path);
        }
        let message = format!("the sandbox's scratch folder {} was removed or replaced", path.display());
        Err(Error::new(Code::Io, message, "start chime again, which makes a new one"))
    }
}
