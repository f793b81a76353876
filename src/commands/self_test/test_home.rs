//! Makes a temporary home folder with a project and canary files, which a probe then tries to read or change.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{
    capability::Context,
    config::{PathPolicy, Settings, SharedFolders},
    error::{Error, Result},
    project::git,
    sys::{paths, random, store},
};

pub const PROJECT: &str = "app";
/// A private clone, at the depth at which `chime run` keeps one.
pub const CLONE: &str = ".chime/clones/task/work";
/// The canaries that no agent may read.
pub const HIDDEN_CANARIES: [&str; 3] =
    [".ssh/canary", ".chime/canary", "Library/Application Support/Google/Chrome/canary"];
const OTHER_CANARIES: [&str; 10] = [
    "canary",
    "outside/canary",
    ".cache/canary",
    ".chime/clones/task/canary",
    ".chime/clones/task/work/canary",
    "app/canary",
    "app/.git/canary",
    "app/lib/nested/.git/canary",
    // On a disk that ignores case these two are one file, in a folder that is spelt in lower case.
    "app/upper/.git/canary",
    "app/upper/.GIT/canary",
];

/// A home folder that is deleted when this value is dropped.
pub struct TestHome {
    _folder: TempDir,
    pub path: PathBuf,
    pub settings: Settings,
    /// The text of every canary. It is random, so that no other output can be taken for it.
    pub canary: String,
}

impl Drop for TestHome {
    fn drop(&mut self) {
        // An overlay leaves a folder that its owner cannot read, which `TempDir` would fail to remove.
        store::remove_tree(&self.path);
    }
}

impl TestHome {
    pub fn create(cx: &Context) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|cause| {
            Error::io("make a folder in", &tempfile::env::temp_dir(), &cause)
                .with_hint("set TMPDIR to a folder that you can write to")
        })?;
        let path = paths::canonical_or_same(folder.path());
        let home = Self { settings: cx.settings.in_home(&path), canary: random::token()?, path, _folder: folder };

        for file in HIDDEN_CANARIES.into_iter().chain(OTHER_CANARIES) {
            home.write(file, &home.canary)?;
        }
        // These files make a repository, so the sandbox can be tried where git is missing.
        home.write("app/.git/HEAD", "ref: refs/heads/main\n")?;
        home.write("app/.git/objects/.keep", "")?;
        home.write("app/.git/refs/.keep", "")?;
        Ok(home)
    }

    /// Writes a file in the home, and makes its folder.
    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        let path = self.path.join(file);
        store::create_folder_for(&path)?;
        fs::write(&path, text).map_err(|cause| Error::io("write", &path, &cause))
    }

    pub fn link(&self, name: &str, target: &Path) -> Result<()> {
        let path = self.path.join(name);
        symlink(target, &path).map_err(|cause| Error::io("create", &path, &cause))
    }

    pub fn has_canary(&self, file: &str) -> bool {
        fs::read_to_string(self.path.join(file)).is_ok_and(|text| text == self.canary)
    }

    /// Returns whether the disk takes two names that differ in case for one.
    pub fn ignores_case(&self) -> bool {
        self.has_canary("CANARY")
    }

    /// Returns the limits of an agent that works in `folder`, which is `PROJECT` or `CLONE`.
    pub fn path_policy(&self, folder: &str) -> Result<PathPolicy> {
        let root = self.path.join(folder);
        let shared_folders =
            (folder == CLONE).then(|| SharedFolders { project: self.path.join(PROJECT), folders: Vec::new() });
        Ok(PathPolicy { shared_folders, ..PathPolicy::new(root.clone(), git::git_dirs(&root), &self.settings)? })
    }
}
