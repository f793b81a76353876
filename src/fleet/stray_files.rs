//! Uncommitted files that do not belong in a commit.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BString, ByteSlice};

use crate::{
    error::Result,
    project::{
        git::Repo,
        secrets::{self, Exposure},
    },
};

/// Untracked secrets, installed dependencies and other repositories, each by its topmost path.
pub fn untracked(repo: &Repo) -> Result<Vec<BString>> {
    let on_disk = |path: &[u8]| repo.root().join(OsStr::from_bytes(path));
    let is_installed = |path: &[u8]| match path.rsplit_str("/").next().unwrap_or_default() {
        b"node_modules" | b"__pycache__" => true,
        b"venv" | b".venv" | b"env" => on_disk(path).join("pyvenv.cfg").exists(),
        b"target" => on_disk(path).with_file_name("Cargo.toml").exists(),
        _ => false,
    };
    let mut strays: Vec<BString> = Vec::new();
    for path in repo.shown_untracked_files()? {
        if strays.last().is_some_and(|last| is_within(&path, last)) {
            continue;
        }
        let mut ways = path.find_iter("/").chain([path.len()]).map(|end| &path[..end]);
        if let Some(installed) = ways.find(|way| is_installed(way.as_bytes())) {
            strays.push(installed.as_bytes().into());
        } else if path.ends_with(b"/") || secrets::would_be_stored(repo, &path)? || is_own_env(repo, &path)? {
            strays.push(path.trim_end_with(|c| c == '/').into());
        }
    }
    Ok(strays)
}

/// Whether the file is one developer's own environment, whatever its values look like, and no filter encrypts it.
fn is_own_env(repo: &Repo, path: &[u8]) -> Result<bool> {
    let name = path.rsplit_str("/").next().unwrap_or_default();
    let is_named = name == b".env" || (name.starts_with(b".env.") && name.ends_with(b".local"));
    let is_link = || repo.root().join(OsStr::from_bytes(path)).is_symlink();
    Ok(is_named && !is_link() && repo.filtered(path)?.is_none())
}

/// Staged or changed files that hold a secret, on disk or in the index.
pub fn changed_secrets(repo: &Repo) -> Result<Vec<BString>> {
    let mut found = Vec::new();
    for change in &repo.changes()?.tracked {
        let Some(file) = repo.index()?.file(&change.path) else { continue };
        let is_staged_one = change.is_staged
            && secrets::is_named_like_one(&change.path)
            && secrets::in_blob(repo, &change.path, file.id())?.is_some();
        if is_staged_one || secrets::would_be_stored(repo, &change.path)? {
            found.push(change.path.clone());
        }
    }
    Ok(found)
}

/// What committing all the work would expose, once the `strays` are kept out of it.
pub fn exposure(repo: &Repo, strays: &[BString]) -> Result<Exposure> {
    let kept_out: HashSet<&[u8]> = strays.iter().map(|path| path.as_slice()).collect();
    let mut untracked = repo.shown_untracked_files()?;
    untracked
        .retain(|path| !path.find_iter("/").chain([path.len()]).any(|end| kept_out.contains(&path[..end].as_bytes())));
    Exposure::of_all_changes(repo, &untracked, strays)
}

/// Whether `path` is `outer`, or lies under it.
pub fn is_within(path: &[u8], outer: &[u8]) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(b"/"))
}
