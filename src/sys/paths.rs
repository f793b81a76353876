//! Paths as people write and read them.

use std::path::{Component, Path, PathBuf};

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
