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
    for part in &paths::resolve_symlinks(path) {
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

/// How the folder of a path lists its last part.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    /// Also for a path that finds nothing, and in a folder that cannot be listed.
    AsSpelled,
    Otherwise,
    /// The path still finds something, because the system remembers a name that has just been removed.
    Not,
}

/// Answers for many paths whether they are spelled as stored, and lists a folder again only for a name that is new.
#[derive(Default)]
pub struct Listings(HashMap<PathBuf, Listing>);

/// Each folded name with its spellings, of which a disk that tells case apart may have several.
type Listing = HashMap<String, HashSet<OsString>>;

impl Listings {
    pub fn of(&mut self, path: &Path) -> Listed {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return Listed::AsSpelled };
        if !may_be_spelled_otherwise(path) {
            return Listed::AsSpelled;
        }
        let folded = names::folded(name);
        let listing = self.0.entry(folder.to_owned()).or_default();
        if listing.get(&folded).is_none_or(HashSet::is_empty) {
            let Ok(children) = paths::list(folder) else { return Listed::AsSpelled };
            listing.clear();
            for child in children.iter().filter_map(|child| child.file_name()) {
                listing.entry(names::folded(child)).or_default().insert(child.to_owned());
            }
        }
        match listing.get(&folded) {
            Some(spellings) if spellings.contains(name) => Listed::AsSpelled,
            Some(_) => Listed::Otherwise,
            None => Listed::Not,
        }
    }

    /// Records a path that the caller has made.
    pub fn add(&mut self, path: &Path) {
        if let Some((listing, name)) = path.parent().and_then(|folder| self.0.get_mut(folder)).zip(path.file_name()) {
            listing.entry(names::folded(name)).or_default().insert(name.to_owned());
        }
    }

    /// Records a path that the caller has removed.
    pub fn remove(&mut self, path: &Path) {
        if let Some((listing, name)) = path.parent().and_then(|folder| self.0.get_mut(folder)).zip(path.file_name()) {
            listing.entry(names::folded(name)).or_default().remove(name);
        }
    }
}
