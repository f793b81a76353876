//! Keeps the doctor's results between runs, in one folder for each project.
//!
//! The cache only saves time. A file in it that is missing, damaged or from another build of chime is a miss, and a
//! failure to write is ignored. It never holds a credential's value.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    io::Write,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
    sync::LazyLock,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use super::{
    DoctorOptions, FindingId, Scope,
    probes::{ProbeInput, Problem, placeholder},
};
use crate::{
    error::Result,
    project::{files::ProjectFiles, git::Id},
    sys::{env, file_stamp::FileStamp, paths, store},
};

/// The problems of the rules that depend only on the project's files.
const PROBLEMS_FILE: &str = "problems";
/// The keys of the file versions in which no rule found anything.
const UNREMARKABLE_FILE: &str = "unremarkable";
const MAX_UNUSED_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

/// The identity of the running executable. Any other build may have other rules.
static BUILD: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| {
    let metadata = env::running_executable().ok()?.metadata().ok()?;
    postcard::to_stdvec(&(env!("CARGO_PKG_VERSION"), metadata.len(), metadata.modified().ok()?)).ok()
});

/// A hash of a file's path and of its blob's id.
pub type FileKey = [u8; 16];

pub fn file_key(path: &[u8], blob: Id) -> FileKey {
    let digest = Sha256::new().chain_update(blob.as_bytes()).chain_update(path).finalize();
    std::array::from_fn(|index| digest[index])
}

pub struct ProjectCache {
    folder: Option<PathBuf>,
}

/// The problems of one state of the project's files.
#[derive(Default)]
pub struct CachedProblems {
    /// The hash of that state, or `None` if these problems are not to be saved.
    state: Option<Vec<u8>>,
    by_rule: BTreeMap<FindingId, Vec<Problem>>,
    has_changed: bool,
}

impl CachedProblems {
    pub fn get_or_insert(
        &mut self,
        id: FindingId,
        find: impl FnOnce() -> Result<Vec<Problem>>,
    ) -> Result<Vec<Problem>> {
        if let Some(problems) = self.by_rule.get(&id) {
            return Ok(problems.clone());
        }
        let problems = find()?;
        self.by_rule.insert(id, problems.clone());
        self.has_changed = true;
        Ok(problems)
    }
}

impl ProjectCache {
    pub fn open(files: &ProjectFiles, options: &DoctorOptions) -> Self {
        Self { folder: options.cache_folder.as_ref().map(|root| root.join(paths::storage_key(files.path()))) }
    }

    /// Returns the problems that were saved for the project's present state.
    pub fn problems(&self, input: &ProbeInput) -> Result<CachedProblems> {
        if self.folder.is_none() || input.options.scope != Scope::Tracked {
            return Ok(CachedProblems::default());
        }
        let state = hash_state(input)?;
        let by_rule = state.as_ref().and_then(|state| self.read(PROBLEMS_FILE, state)).unwrap_or_default();
        Ok(CachedProblems { state, by_rule, has_changed: false })
    }

    pub fn save_problems(&self, problems: &CachedProblems) {
        if let Some(state) = problems.state.as_ref().filter(|_| problems.has_changed) {
            self.write(PROBLEMS_FILE, state, &problems.by_rule);
        }
    }

    pub fn unremarkable_files(&self) -> HashSet<FileKey> {
        self.read(UNREMARKABLE_FILE, b"").unwrap_or_default()
    }

    pub fn save_unremarkable_files(&self, keys: &[FileKey]) {
        self.write(UNREMARKABLE_FILE, b"", &keys);
    }

    fn read<T: DeserializeOwned>(&self, name: &str, state: &[u8]) -> Option<T> {
        let bytes = std::fs::read(self.folder.as_ref()?.join(name)).ok()?;
        let (seal, payload) = bytes.split_at_checked(Sha256::output_size())?;
        if seal != seal_of(state, payload)? {
            return None;
        }
        postcard::from_bytes(payload).ok()
    }

    /// Replaces a file without syncing it, since one that a power cut damages fails its seal.
    fn write(&self, name: &str, state: &[u8], value: &impl Serialize) -> Option<()> {
        let folder = self.folder.as_ref()?;
        let payload = postcard::to_stdvec(value).ok()?;
        if !folder.exists() {
            // Under `sudo`, a new `~/.chime` would belong to root and lock its user out.
            let nearest = folder.ancestors().find(|ancestor| ancestor.exists())?;
            if nearest.metadata().ok()?.uid() != rustix::process::geteuid().as_raw() || nearest.parent().is_none() {
                return None;
            }
            store::create_folder_for(&folder.join(name)).ok()?;
            store::prune_unused(folder.parent()?, MAX_UNUSED_AGE, |_| true);
        }
        let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
        file.write_all(&[seal_of(state, &payload)?, payload].concat()).ok()?;
        file.persist(folder.join(name)).ok().map(drop)
    }
}

/// Returns the hash that starts a cache file, and that ties its payload to this build and to `state`.
fn seal_of(state: &[u8], payload: &[u8]) -> Option<Vec<u8>> {
    Some(Sha256::new().chain_update(BUILD.as_ref()?).chain_update(state).chain_update(payload).finalize().to_vec())
}

/// Hashes all that the cached rules depend on. Returns `None` for a project with no work tree under git.
fn hash_state(input: &ProbeInput) -> Result<Option<Vec<u8>>> {
    let Some(repo) = input.files.repo().filter(|repo| !repo.is_bare()) else { return Ok(None) };
    let mut hasher = Sha256::new();
    let mut add = |bytes: &[u8]| {
        hasher.update(bytes.len().to_le_bytes());
        hasher.update(bytes);
    };

    add(input.files.path().as_os_str().as_bytes());
    let declares_tests = input.project.entry.as_ref().is_some_and(|entry| entry.test.is_some());
    add(&[input.options.is_ci.into(), declares_tests.into(), input.repo_file.test.is_some().into()]);
    for (name, url) in repo.unredacted_remotes().1 {
        add(name);
        add(url);
    }
    match repo.index()?.cached_tree() {
        Some(tree) => add(tree.as_bytes()),
        None => {
            for file in input.files.tracked("")? {
                add(file.path);
                add(file.id().as_bytes());
            }
        }
    }

    let changes = repo.changes()?;
    for change in &changes.tracked {
        add(&[change.is_staged.into(), change.is_unstaged.into()]);
        add(&change.path);
        add(&stamp_of(&repo.root().join(OsStr::from_bytes(&change.path))));
    }
    for path in input.files.untracked_paths() {
        add(path.as_bytes());
        add(&stamp_of(&input.files.path().join(path)));
    }
    // The rules read these from disk, where they may change without `git status` showing it.
    let ignore_files = repo.index()?.files(b"").filter(|file| file.path.ends_with(b".gitignore"));
    let ignore_paths = ignore_files.map(|file| repo.root().join(OsStr::from_bytes(file.path)));
    let judged = placeholder::judged_files(input.files).into_iter().map(|path| input.files.path().join(path));
    for path in ignore_paths.chain(judged) {
        add(path.as_os_str().as_bytes());
        add(&stamp_of(&path));
    }
    if !changes.conflicted.is_empty() {
        return Ok(None);
    }
    Ok(Some(hasher.finalize().to_vec()))
}

fn stamp_of(path: &Path) -> Vec<u8> {
    let stamp = path.symlink_metadata().map(|metadata| FileStamp::of(&metadata)).unwrap_or_default();
    postcard::to_stdvec(&stamp).unwrap_or_default()
}
