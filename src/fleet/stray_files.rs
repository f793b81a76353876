//! Finds stray files, which are uncommitted files that do not belong in a commit.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BString, ByteSlice};

use crate::{
    error::Result,
    project::{
        git::Repo,
        secrets::{Exposure, stray},
        toolchain::output,
    },
};

/// Returns the untracked secrets, installed dependencies and nested repositories. A folder is listed without its files.
pub fn untracked(repo: &Repo) -> Result<Vec<BString>> {
    let is_output = |path: &[u8]| output::is_output_on_disk(&repo.root().join(OsStr::from_bytes(path)));
    let mut strays: Vec<BString> = Vec::new();
    for path in repo.shown_untracked_files()? {
        if strays.last().is_some_and(|last| is_within(&path, last)) {
            continue;
        }
        // Git lists a nested repository as one path that ends in a slash.
        let is_nested_repo = path.ends_with(b"/");
        if let Some(dependency_dir) = path_prefixes(&path).find(|prefix| is_output(prefix)) {
            strays.push(dependency_dir.into());
        } else if is_nested_repo || stray::would_be_stored(repo, &path)? || is_personal_env_file(repo, &path)? {
            strays.push(path.trim_end_with(|character| character == '/').into());
        }
    }
    Ok(strays)
}

/// Returns whether `path` is one developer's `.env` or `.env.*.local` file, whatever its values look like. A symbolic
/// link does not count, nor does a file that a git filter may encrypt.
fn is_personal_env_file(repo: &Repo, path: &[u8]) -> Result<bool> {
    let name = path.rsplit_str("/").next().unwrap_or_default();
    let has_env_name = name == b".env" || (name.starts_with(b".env.") && name.ends_with(b".local"));
    if !has_env_name || repo.root().join(OsStr::from_bytes(path)).is_symlink() {
        return Ok(false);
    }
    Ok(repo.filtered_content(path)?.is_none())
}

/// Returns the staged or changed files that hold a secret, on disk or in the index.
pub fn changed_secrets(repo: &Repo) -> Result<Vec<BString>> {
    let mut paths = Vec::new();
    for change in &repo.changes()?.tracked {
        let Some(file) = repo.index()?.file(&change.path) else { continue };
        let has_staged_secret = change.is_staged && stray::is_in_blob(repo, &change.path, file.id())?;
        if has_staged_secret || stray::would_be_stored(repo, &change.path)? {
            paths.push(change.path.clone());
        }
    }
    Ok(paths)
}

/// Returns the secrets that committing everything except `strays` would expose.
pub fn exposure(repo: &Repo, strays: &[BString]) -> Result<Exposure> {
    let excluded: HashSet<&[u8]> = strays.iter().map(|path| path.as_slice()).collect();
    let mut untracked = repo.shown_untracked_files()?;
    untracked.retain(|path| !path_prefixes(path).any(|prefix| excluded.contains(prefix)));
    Exposure::of_all_changes(repo, &untracked, strays)
}

/// Returns each parent folder of `path` and then the path itself. For `a/b/c`, those are `a`, `a/b` and `a/b/c`.
pub fn path_prefixes(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.find_iter("/").chain([path.len()]).map(move |end| &path[..end])
}

/// Returns whether `path` is `outer` or is inside it.
pub fn is_within(path: &[u8], outer: &[u8]) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(b"/"))
}
