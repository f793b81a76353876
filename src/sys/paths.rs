//! Resolves, lists and displays paths.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::{names, words};
use crate::error::{Code, Error, Result};

/// Resolves a path as the user wrote it: `~` is `home`, and a relative path starts at `base`. Links are not followed.
pub fn resolve(written: &Path, base: &Path, home: Option<&Path>) -> PathBuf {
    let joined = match (written.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(written),
    };
    joined.components().filter(|part| *part != Component::CurDir).collect()
}

/// Returns the canonical path, or the path unchanged if it does not exist.
pub fn canonical_or_same(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Returns whether something is at `path`. Unlike `Path::exists`, this fails if the answer cannot be known.
pub fn exists(path: &Path) -> Result<bool> {
    match path.metadata() {
        Ok(_) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            refuse_broken_link(path)?;
            Ok(false)
        }
        Err(cause) => Err(Error::io("read", path, &cause)),
    }
}

/// Returns whether an error means that nothing is at a path, as opposed to a failure to find out.
pub fn is_absent_error(cause: &io::Error) -> bool {
    let is_link_loop = cause.raw_os_error() == Some(rustix::io::Errno::LOOP.raw_os_error());
    is_link_loop || matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Fails if a path was not found because it leads through a broken link. The link may point to a disk that is not
/// mounted, so the file must not be treated as absent.
pub fn refuse_broken_link(path: &Path) -> Result<()> {
    let nearest_entry = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
    let Some(link) = nearest_entry.filter(|entry| !entry.exists()) else { return Ok(()) };
    let message = format!("{} is a link to {}, which is missing", link.display(), resolve_symlinks(link).display());
    Err(Error::new(Code::BadFile, message, "restore what it points to, or remove the link"))
}

/// Returns a folder's entries, sorted. A missing folder is empty, and an unreadable folder is an error.
pub fn sorted_children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !exists(folder)? {
        return Ok(Vec::new());
    }
    let to_error = |cause| Error::io("read", folder, &cause);
    let mut children = Vec::new();
    for entry in folder.read_dir().map_err(to_error)? {
        children.push(entry.map_err(to_error)?.path());
    }
    children.sort();
    Ok(children)
}

/// Returns those of `sorted_children` whose name has this extension.
pub fn children_with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut children = sorted_children(folder)?;
    children.retain(|path| path.extension().is_some_and(|found| found == extension));
    Ok(children)
}

/// Finds the existing path that differs from a missing absolute path only in Unicode form or punctuation. Returns
/// `None` unless there is exactly one.
pub fn find_lookalike(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path {
        if found.join(part).symlink_metadata().is_ok() {
            found.push(part);
            continue;
        }
        let wanted = names::fold_lookalikes(part);
        let mut candidates = readable_children(&found)
            .filter(|child| child.file_name().is_some_and(|name| names::fold_lookalikes(name) == wanted));
        found = candidates.next()?;
        if candidates.next().is_some() {
            return None;
        }
    }
    (found != path).then_some(found)
}

/// Returns the hint for a missing path: a suggestion of the path that looks the same, or else `fallback`.
pub fn hint_for_missing(path: &Path, fallback: &str) -> String {
    match find_lookalike(path) {
        Some(real) => format!("did you mean `{}`? It differs in an accent's form or in punctuation", real.display()),
        None => fallback.to_owned(),
    }
}

/// Returns a folder's entries in no order, treating an unreadable folder as empty. That suits clean-up work, but a
/// report must not hide such an error.
pub fn readable_children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|child| child.path())
}

/// Resolves the symbolic links and `..` in an absolute path, which need not exist.
pub fn resolve_symlinks(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut resolved = PathBuf::new();
    let mut rest = path.to_owned();
    let mut links_followed = 0;
    loop {
        let mut parts = rest.components();
        match parts.next() {
            None => return resolved,
            Some(Component::CurDir) => {}
            Some(Component::ParentDir) => {
                resolved.pop();
            }
            Some(part) => resolved.push(part),
        }
        rest = match std::fs::read_link(&resolved) {
            Ok(target) if links_followed < MAX_LINKS => {
                links_followed += 1;
                resolved.pop();
                target.join(parts.as_path())
            }
            // The system also gives up after this many links. No file can exist under `/dev/null`.
            Ok(_) => return PathBuf::from("/dev/null/too-many-links"),
            Err(_) => parts.as_path().to_owned(),
        };
    }
}

/// Returns a path as text, with U+FFFD for bytes that are not UTF-8.
pub fn to_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Returns a path's file name as text, or the whole path if it has none.
pub fn file_name(path: &Path) -> String {
    path.file_name().map_or_else(|| to_text(path), |name| name.to_string_lossy().into_owned())
}

/// Serialises a path lossily, for `serialize_with`. serde's own implementation fails on a path that is not UTF-8.
pub fn serialize<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// Returns the hash under which chime stores the data for this path. Existing folders are named by it, so it must not
/// change.
pub fn storage_key(path: &Path) -> String {
    words::hex(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..16])
}
