//! Paths as people write and read them.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::names;
use crate::error::{Code, Error, Result};

/// Where `written` points: `~` is `home`, and a relative path starts at `base`.
pub fn resolve(written: &Path, base: &Path, home: Option<&Path>) -> PathBuf {
    let joined = match (written.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(written),
    };
    joined.components().filter(|part| *part != Component::CurDir).collect()
}

/// The path without symbolic links, or as it is if it does not exist.
pub fn canonical_or_same(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Whether something is at `path`. Unlike `Path::exists`, it fails where that cannot be known.
pub fn exists(path: &Path) -> Result<bool> {
    match path.metadata() {
        Ok(_) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => refuse_broken_link(path).map(|()| false),
        Err(cause) => Err(Error::io("read", path, &cause)),
    }
}

/// Whether an error says that nothing is at a path, and not that the disk failed to tell.
pub fn means_absent(cause: &io::Error) -> bool {
    let is_link_loop = cause.raw_os_error() == Some(rustix::io::Errno::LOOP.raw_os_error());
    is_link_loop || matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// For a path that was not found. A link to what is missing, such as a disk that is not mounted, is not "nothing".
pub fn refuse_broken_link(path: &Path) -> Result<()> {
    let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok());
    let Some(link) = nearest.filter(|nearest| !nearest.exists()) else { return Ok(()) };
    let message = format!("{} is a link to {}, which is missing", link.display(), resolve_symlinks(link).display());
    Err(Error::new(Code::BadFile, message, "restore what it points to, or remove the link"))
}

/// What is in a folder, in order. A folder that is not there has nothing, and one that cannot be read is an error.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    if !exists(folder)? {
        return Ok(Vec::new());
    }
    let read = || folder.read_dir()?.map(|child| child.map(|child| child.path())).collect::<io::Result<Vec<_>>>();
    let mut children = read().map_err(|cause| Error::io("read", folder, &cause))?;
    children.sort();
    Ok(children)
}

/// For an absolute path that leads nowhere: the only one that differs from it just in Unicode form or punctuation.
pub fn lookalike(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path {
        if found.join(part).symlink_metadata().is_ok() {
            found.push(part);
            continue;
        }
        let wanted = names::as_typed(part);
        let mut alike =
            children(&found).filter(|child| child.file_name().is_some_and(|name| names::as_typed(name) == wanted));
        found = alike.next().filter(|_| alike.next().is_none())?;
    }
    (found != path).then_some(found)
}

/// The hint for a path that leads nowhere: the path that looks the same, or else `fallback`.
pub fn hint_for_missing(path: &Path, fallback: &str) -> String {
    match lookalike(path) {
        Some(real) => format!("did you mean `{}`? It differs in an accent's form or in punctuation", real.display()),
        None => fallback.to_owned(),
    }
}

/// For tidying up, where a folder that cannot be read may count as empty. A report uses `list`.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|child| child.path())
}

/// Where an absolute path leads, whether or not there is anything there yet.
pub fn resolve_symlinks(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let (mut place, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
    loop {
        let mut parts = rest.components();
        match parts.next() {
            None => return place,
            Some(Component::CurDir) => {}
            Some(Component::ParentDir) => drop(place.pop()),
            Some(part) => place.push(part),
        }
        rest = match std::fs::read_link(&place) {
            Ok(target) if links < MAX_LINKS => {
                links += 1;
                place.pop();
                target.join(parts.as_path())
            }
            // The system gives up here too, and a path beneath a device leads nowhere.
            Ok(_) => return PathBuf::from("/dev/null/too-many-links"),
            Err(_) => parts.as_path().to_owned(),
        };
    }
}

pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().map_or_else(|| text(path), |name| name.to_string_lossy().into_owned())
}

/// serde's own way fails on a name that is not UTF-8.
pub fn serialize<S: serde::Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&path.to_string_lossy())
}

/// The name under which chime stores what belongs to this path. Stored folders depend on it.
pub fn key(path: &Path) -> String {
    super::words::hex(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..16])
}
