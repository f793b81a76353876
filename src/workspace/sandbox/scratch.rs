//! Creates the folder that a session's commands share for temporary files, and checks that it is not replaced.

use std::{
    fs::Permissions,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use tempfile::{Builder, TempDir};

use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, user_folders},
};

/// A session's scratch folder, which is removed when this value is dropped.
pub struct Scratch {
    /// The folder. Its path had no symbolic links when it was created, and a later link is never followed.
    folder: TempDir,
    /// The folder's device and inode.
    identity: (u64, u64),
    /// On macOS, the folder of the same name among the user's caches, which the system's tools use along with this one.
    cache: Option<TempDir>,
}

/// Returns a folder's device and inode, or `None` if `path` is not a real folder.
fn identity_of(path: &Path) -> Option<(u64, u64)> {
    let metadata = path.symlink_metadata().ok()?;
    metadata.is_dir().then(|| (metadata.dev(), metadata.ino()))
}

fn create_private(builder: &mut Builder, parent: &Path) -> Result<TempDir> {
    let folder = builder.permissions(Permissions::from_mode(0o700)).tempdir_in(parent);
    folder.map_err(|cause| Error::io("make a scratch folder in", parent, &cause))
}

impl Scratch {
    /// Creates a scratch folder outside the project at `root`.
    pub fn create(root: &Path) -> Result<Self> {
        let is_usable =
            |path: &PathBuf| path.is_absolute() && path.is_dir() && !paths::canonical_or_same(path).starts_with(root);
        let user_folders = user_folders::find().filter(|folders| is_usable(&folders.temporary));
        let parent = match &user_folders {
            Some(folders) => folders.temporary.clone(),
            None => env::value("TMPDIR").map(PathBuf::from).filter(is_usable).unwrap_or("/tmp".into()),
        };
        let folder = create_private(Builder::new().prefix("chime-scratch-"), &paths::canonical_or_same(&parent))?;
        let name = paths::file_name(folder.path());
        let cache =
            user_folders.map(|folders| create_private(Builder::new().prefix(&name).rand_bytes(0), &folders.cache));
        Ok(Self { identity: identity_of(folder.path()).unwrap_or_default(), folder, cache: cache.transpose()? })
    }

    pub fn cache_path(&self) -> Option<&Path> {
        self.cache.as_ref().map(TempDir::path)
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
