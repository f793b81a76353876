//! Finds how a disk that ignores case and Unicode form, as a Mac's does, has spelled a name.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{names, paths};

/// Where an absolute path leads, with each part that exists spelled as its folder lists it.
pub fn stored_path(path: &Path) -> PathBuf {
    let mut stored = PathBuf::new();
    for part in &paths::followed(path) {
        stored.push(part);
        if let Some(listed) = other_spelling(&stored) {
            stored = listed;
        }
    }
    stored
}

/// The path under which the folder lists what `path` finds, if the last part is spelled otherwise there.
pub fn other_spelling(path: &Path) -> Option<PathBuf> {
    if !may_be_spelled_otherwise(path) {
        return None;
    }
    let wanted = names::folded(path.file_name()?);
    let is_alike = |child: &PathBuf| child.file_name().is_some_and(|name| names::folded(name) == wanted);
    let alike: Vec<PathBuf> = paths::children(path.parent()?).filter(is_alike).collect();
    if alike.iter().any(|child| child == path) { None } else { alike.into_iter().next() }
}

/// Spares listing the folder where the path finds nothing, or where the disk plainly tells case apart.
fn may_be_spelled_otherwise(path: &Path) -> bool {
    let Some(name) = path.file_name() else { return false };
    let other_case =
        if name == name.to_ascii_lowercase() { name.to_ascii_uppercase() } else { name.to_ascii_lowercase() };
    let may_fold =
        !name.is_ascii() || (other_case != name && path.with_file_name(other_case).symlink_metadata().is_ok());
    may_fold && path.symlink_metadata().is_ok()
}

/// Answers for many paths whether they are spelled as stored, and lists each folder once.
#[derive(Default)]
pub struct Listings(HashMap<PathBuf, HashSet<OsString>>);

impl Listings {
    /// Whether `path` finds something only because the disk ignores how its last part is spelled.
    pub fn is_other_spelling(&mut self, path: &Path) -> bool {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return false };
        if !may_be_spelled_otherwise(path) || self.0.get(folder).is_some_and(|names| names.contains(name)) {
            return false;
        }
        let listed: HashSet<OsString> =
            paths::children(folder).filter_map(|it| it.file_name().map(Into::into)).collect();
        // A folder that cannot be listed says nothing against the spelling.
        let is_other = !listed.is_empty() && !listed.contains(name);
        self.0.insert(folder.to_owned(), listed);
        is_other
    }

    /// The caller has made this path.
    pub fn add(&mut self, path: &Path) {
        if let Some((names, name)) = path.parent().and_then(|folder| self.0.get_mut(folder)).zip(path.file_name()) {
            names.insert(name.to_owned());
        }
    }

    /// The caller has removed this path.
    pub fn remove(&mut self, path: &Path) {
        if let Some((names, name)) = path.parent().and_then(|folder| self.0.get_mut(folder)).zip(path.file_name()) {
            names.remove(name);
        }
    }
}
