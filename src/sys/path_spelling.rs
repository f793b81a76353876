//! Finds the stored spelling of a path on a file system that ignores case and Unicode form, as a Mac's does.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{names, paths};

/// Resolves the links in an absolute path, and spells each existing component as its folder lists it.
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

/// Returns `path` with its file name as the folder lists it, or `None` if the folder has no different spelling.
pub fn other_spelling(path: &Path) -> Option<PathBuf> {
    if !may_have_other_spelling(path) {
        return None;
    }
    let wanted = names::fold_case(path.file_name()?);
    let is_same_name = |child: &PathBuf| child.file_name().is_some_and(|name| names::fold_case(name) == wanted);
    let matches: Vec<PathBuf> = paths::readable_children(path.parent()?).filter(is_same_name).collect();
    if matches.iter().any(|child| child == path) { None } else { matches.into_iter().next() }
}

/// Returns whether the folder needs to be listed. It does not if the path is missing, or if the file system is plainly
/// case-sensitive.
fn may_have_other_spelling(path: &Path) -> bool {
    let Some(name) = path.file_name() else { return false };
    let other_case =
        if name == name.to_ascii_lowercase() { name.to_ascii_uppercase() } else { name.to_ascii_lowercase() };
    let may_fold =
        !name.is_ascii() || (other_case != name && path.with_file_name(other_case).symlink_metadata().is_ok());
    may_fold && path.symlink_metadata().is_ok()
}

/// The way in which a folder lists a path's file name.
#[derive(Clone, Copy, PartialEq)]
pub enum SpellingMatch {
    /// The spelling is the same. This is also the answer for a missing path, and in a folder that cannot be listed.
    Exact,
    /// The folder lists the name in another case or Unicode form.
    Different,
    /// The name is not listed. The path still resolves, because the system caches a name that has just been removed.
    Unlisted,
}

/// A cache of folder listings, for checking the spelling of many paths. A folder is listed again only for a new name.
#[derive(Default)]
pub struct ListingCache(HashMap<PathBuf, Listing>);

/// A map from each case-folded name to its spellings. A case-sensitive file system may have several.
type Listing = HashMap<String, HashSet<OsString>>;

impl ListingCache {
    /// Returns how the path's folder lists its file name.
    pub fn check_spelling(&mut self, path: &Path) -> SpellingMatch {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return SpellingMatch::Exact };
        if !may_have_other_spelling(path) {
            return SpellingMatch::Exact;
        }

        let folded = names::fold_case(name);
        let listing = self.0.entry(folder.to_owned()).or_default();
        if listing.get(&folded).is_none_or(HashSet::is_empty) {
            let Ok(children) = paths::sorted_children(folder) else { return SpellingMatch::Exact };
            listing.clear();
            for child in children.iter().filter_map(|child| child.file_name()) {
                listing.entry(names::fold_case(child)).or_default().insert(child.to_owned());
            }
        }

        match listing.get(&folded) {
            Some(spellings) if spellings.contains(name) => SpellingMatch::Exact,
            Some(_) => SpellingMatch::Different,
            None => SpellingMatch::Unlisted,
        }
    }

    /// Records a path that the caller has created.
    pub fn add(&mut self, path: &Path) {
        if let Some(name) = path.file_name()
            && let Some(listing) = self.cached_parent(path)
        {
            listing.entry(names::fold_case(name)).or_default().insert(name.to_owned());
        }
    }

    /// Records a path that the caller has removed.
    pub fn remove(&mut self, path: &Path) {
        if let Some(name) = path.file_name()
            && let Some(listing) = self.cached_parent(path)
        {
            listing.entry(names::fold_case(name)).or_default().remove(name);
        }
    }

    fn cached_parent(&mut self, path: &Path) -> Option<&mut Listing> {
        self.0.get_mut(path.parent()?)
    }
}
