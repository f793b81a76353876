//! Paths as people write and read them.

use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

/// Where `written` points: `~` is `home`, and a relative path starts at `base`.
pub fn resolve(written: &Path, base: &Path, home: Option<&Path>) -> PathBuf {
    let joined = match (written.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(written),
    };
    joined.components().filter(|part| *part != Component::CurDir).collect()
}

/// The path without symbolic links, or as it is if it does not exist.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// A folder that cannot be read has none.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|child| child.path())
}

/// Where an absolute path leads, whether or not there is anything there yet.
pub fn followed(path: &Path) -> PathBuf {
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
