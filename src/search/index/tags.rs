//! Reads `.index_tag` files, which label a folder and everything below it.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

use crate::sys::{paths, text};

pub(super) const FILE: &str = ".index_tag";
const MAX_BYTES: u64 = 64 << 10;

/// The folders of each tag. Each path is relative to the project's root and ends in a slash. The root itself is empty.
#[derive(Default)]
pub struct Tags(pub BTreeMap<String, BTreeSet<String>>);

pub fn normalize_tag(tag: &str) -> String {
    tag.trim().to_lowercase()
}

/// Reads a folder's tags, which are separated by spaces, commas or lines. `#` starts a comment. If the file has no
/// tags, the folder's name is its tag.
pub(super) fn read(folder: &Path) -> io::Result<Vec<String>> {
    let content = text::read_regular_file(&folder.join(FILE), MAX_BYTES)?;
    let content = text::decode(&content).into_text().map_err(|reason| io::Error::other(format!("it {reason}")))?;
    let lines = content.split(['\r', '\n']).filter_map(|line| line.split('#').next());
    let words = lines.flat_map(|line| line.split(|c: char| ",;\"'[]".contains(c) || c.is_whitespace()));
    let tags: Vec<String> = words.filter(|word| !word.is_empty()).map(normalize_tag).collect();
    Ok(if tags.is_empty() { vec![normalize_tag(&paths::file_name(folder))] } else { tags })
}

impl Tags {
    /// Returns whether a folder above `path` has the tag.
    pub fn covers(&self, tag: &str, path: &str) -> bool {
        let ancestors = || path.match_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]);
        self.0.get(tag).is_some_and(|folders| ancestors().any(|folder| folders.contains(folder)))
    }
}
