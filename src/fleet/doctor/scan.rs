//! Reads the content of a project's tracked or staged files, as git stores it.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    fs::File,
    os::unix::{ffi::OsStrExt, fs::OpenOptionsExt},
    path::Path,
};

use bstr::{BStr, BString, ByteSlice};
use rayon::prelude::*;

use super::{
    cache::{self, ProjectCache},
    file_facts::FileFacts,
};
use crate::{
    error::Result,
    project::{
        files::ProjectFiles,
        git::{Id, RecordedStat, Repo},
        secrets::{Confidence, FileKind, Hit},
    },
    sys::cancel::Cancel,
};

#[derive(Default)]
pub struct Scan {
    /// The files that have anything to report, sorted by their path in the project.
    pub files: Vec<(BString, FileFacts)>,
    /// The files whose content a partial clone lacks.
    pub unread: Vec<String>,
    /// With `--staged`: every file that was judged.
    pub staged_paths: Vec<BString>,
}

/// One version of one file.
#[derive(Clone, Copy)]
struct Version<'a> {
    path: &'a BStr,
    blob: Id,
    /// What git recorded of the file on disk, if that file may stand in for the blob.
    stat: Option<RecordedStat>,
}

/// Reads the tracked files, apart from test data and those that an earlier run found unremarkable.
pub fn tracked(files: &ProjectFiles, repo: &Repo, cache: &ProjectCache, cancel: &Cancel) -> Result<Scan> {
    // A file on disk is several times as quick to read as its blob, which must be inflated.
    let is_disk_reliable = !repo.may_filter_content()?;
    let changes = repo.changes()?;
    let unstaged = changes.tracked.iter().filter(|change| change.is_unstaged).map(|change| &change.path);
    let prefix = files.repo_path("");
    let differing: HashSet<&[u8]> =
        unstaged.chain(&changes.conflicted).filter_map(|path| path.strip_prefix(&prefix[..])).collect();

    let known = cache.unremarkable_files();
    let mut unremarkable = Vec::new();
    let mut pending = Vec::new();
    for file in files.tracked("")?.filter(|file| file.is_regular()) {
        let key = cache::file_key(file.path, file.id());
        if known.contains(&key) {
            unremarkable.push(key);
        } else {
            let is_same_on_disk = is_disk_reliable && !file.is_hidden() && !differing.contains(file.path.as_bytes());
            pending.push(Version {
                path: file.path,
                blob: file.id(),
                stat: is_same_on_disk.then(|| file.recorded_stat()),
            });
        }
    }

    let root = files.path();
    let read = |version: &Version| if cancel.is_requested() { None } else { read_from_disk(root, version) };
    let from_disk: Vec<Option<FileFacts>> = pending.par_iter().map(read).collect();
    cancel.check()?;
    let mut results = Vec::new();
    let mut in_git = Vec::new();
    for (version, facts) in pending.into_iter().zip(from_disk) {
        match facts {
            Some(facts) => results.push((version, facts)),
            None => in_git.push(version),
        }
    }
    let mut scan = Scan::default();
    results.extend(read_from_git(repo, in_git, &mut scan.unread)?);

    let known_count = unremarkable.len();
    for (version, facts) in results {
        if facts.is_unremarkable() {
            unremarkable.push(cache::file_key(version.path, version.blob));
        } else {
            scan.files.push((version.path.into(), facts));
        }
    }
    if unremarkable.len() > known_count {
        cache.save_unremarkable_files(&unremarkable);
    }
    // A conflicted file is in the index once for each side, and is reported once.
    scan.files.sort_by(|left, right| left.0.cmp(&right.0));
    scan.files.dedup_by(|left, right| left.0 == right.0);
    Ok(scan)
}

/// Reads the staged files, and keeps only the credentials that their committed versions lack.
pub fn staged(files: &ProjectFiles, repo: &Repo) -> Result<Scan> {
    let prefix = files.repo_path("");
    let staged = repo.staged_files()?;
    let mut versions = Vec::new();
    let mut previous_versions = HashMap::new();
    for file in &staged {
        let Some(path) = file.path.strip_prefix(&prefix[..]).map(BStr::new) else { continue };
        versions.push(Version { path, blob: file.blob, stat: None });
        if let Some((old_path, blob)) = &file.previous {
            let old_path = old_path.strip_prefix(&prefix[..]).unwrap_or(old_path).as_bstr();
            previous_versions.insert(path, Version { path: old_path, blob: *blob, stat: None });
        }
    }

    let mut scan =
        Scan { staged_paths: versions.iter().map(|version| version.path.into()).collect(), ..Scan::default() };
    for (version, mut facts) in read_from_git(repo, versions, &mut scan.unread)? {
        if let Some(previous) = previous_versions.get(version.path).filter(|_| !facts.hits.is_empty()) {
            let previous = read_from_git(repo, vec![*previous], &mut Vec::new())?;
            let identity = |hit: &Hit| (hit.fingerprint, hit.confidence == Confidence::Certain);
            let known: HashSet<_> = previous.iter().flat_map(|(_, facts)| &facts.hits).map(identity).collect();
            facts.hits.retain(|hit| !known.contains(&identity(hit)));
        }
        if !facts.is_unremarkable() {
            scan.files.push((version.path.into(), facts));
        }
    }
    Ok(scan)
}

/// Reads a file from disk. Returns `None` if it may differ from its blob, or cannot be read.
fn read_from_disk(root: &Path, version: &Version) -> Option<FileFacts> {
    let path = version.path.to_str_lossy();
    let kind = FileKind::of(&path);
    if kind.is_test_data {
        return Some(FileFacts::default());
    }
    let stat = version.stat?;
    // Without `O_NONBLOCK`, a pipe in place of the file would block for ever.
    let mut options = File::options();
    options.read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW);
    let file = options.open(root.join(OsStr::from_bytes(version.path))).ok()?;
    if !stat.matches(&file.metadata().ok()?) {
        return None;
    }
    FileFacts::read(&path, &kind, file).ok()
}

/// Reads files from git's objects, and adds the paths of those that a partial clone lacks to `unread`.
fn read_from_git<'a>(
    repo: &Repo,
    mut versions: Vec<Version<'a>>,
    unread: &mut Vec<String>,
) -> Result<Vec<(Version<'a>, FileFacts)>> {
    // Git does not store the empty blob of a file that was added with `--intent-to-add`.
    versions.retain(|version| !version.blob.is_empty_blob());
    if repo.is_partial_clone() && !versions.is_empty() {
        let present = repo.present_among(versions.iter().map(|version| version.blob).collect())?;
        let missing = versions.extract_if(.., |version| !present.contains(&version.blob));
        unread.extend(missing.map(|version| version.path.to_string()));
    }

    let mut results = Vec::new();
    repo.read_blobs(versions.iter().map(|version| version.blob), |_, content| {
        let version = versions[results.len()];
        let path = version.path.to_str_lossy();
        let kind = FileKind::of(&path);
        let facts = if kind.is_test_data { FileFacts::default() } else { FileFacts::read(&path, &kind, content)? };
        results.push((version, facts));
        Ok(())
    })?;
    Ok(results)
}
