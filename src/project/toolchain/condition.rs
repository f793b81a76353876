//! Decides whether an entry of `toolchains.toml` applies to a package.

use std::path::Path;

use serde::Deserialize;

use super::{Package, table::name_matches};
use crate::project::files::{self, ProjectFiles};

/// The most test files that are read to decide one condition.
const MAX_TEST_FILES: usize = 20;

/// A condition, which holds if all of its parts do.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Condition {
    /// A file or folder that is beside the manifest.
    has: Option<String>,
    /// A file or folder that is not.
    lacks: Option<String>,
    /// Text that is in the file of `has`, or else in the manifests.
    mentions: Option<String>,
    /// Text that is not in the manifests.
    omits: Option<String>,
    /// Text that is in every test file.
    tests_mention: Option<String>,
    /// A file that is in every folder on the way to a test file, apart from `test` or `tests` beside the manifest.
    test_folders_have: Option<String>,
    lockfile: Option<LockfileState>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum LockfileState {
    Present,
    Ignored,
}

impl Condition {
    pub fn holds_for(&self, package: &Package, files: &ProjectFiles) -> bool {
        let mentions = |text: &String| match &self.has {
            Some(name) => files.read(&package.file(name)).is_some_and(|content| content.contains(text)),
            None => package.manifests_text(files).contains(text),
        };
        let tests = || package.test_files(files).filter(|path| files::is_named_as_test(path));
        let tests_mention = |text: &String| {
            tests().take(MAX_TEST_FILES).all(|path| files.read(path).is_some_and(|content| content.contains(text)))
        };
        let test_folders_have = |name: &String| {
            let paths = tests().filter_map(|path| package.relative(path));
            let mut folders = paths.flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[..slash]));
            folders.all(|folder| {
                matches!(folder, "test" | "tests") || files.has(&package.file(&files::join(folder, name)))
            })
        };
        self.holds_in(&package.dir, files)
            && self.mentions.as_ref().is_none_or(mentions)
            && self.omits.as_ref().is_none_or(|text| !package.manifests_text(files).contains(text))
            && self.tests_mention.as_ref().is_none_or(tests_mention)
            && self.test_folders_have.as_ref().is_none_or(test_folders_have)
            && self.lockfile.is_none_or(|state| match state {
                LockfileState::Present => !package.lockfiles(files).is_empty(),
                LockfileState::Ignored => package.ignores_lockfile(files),
            })
    }

    /// Returns whether the parts `has` and `lacks`, which must have no wildcard, hold in a folder on disk.
    pub fn holds_on_disk(&self, folder: &Path) -> bool {
        let exists = |name: &String| folder.join(name).exists();
        self.has.as_ref().is_none_or(exists) && !self.lacks.as_ref().is_some_and(exists)
    }

    /// Returns whether the parts `has` and `lacks` hold in the folder `dir`.
    pub fn holds_in(&self, dir: &str, files: &ProjectFiles) -> bool {
        let exists = |pattern: &String| {
            if pattern.contains('*') {
                return files.list(dir).keys().any(|name| name_matches(pattern, name));
            }
            files.is_on_disk(&files::join(dir, pattern))
        };
        self.has.as_ref().is_none_or(exists) && !self.lacks.as_ref().is_some_and(exists)
    }
}
