//! `.index_tag` files, which label a folder and all below it.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

use crate::sys::{paths, text};

pub(super) const FILE: &str = ".index_tag";
const MAX_BYTES: u64 = 64 << 10;

/// For each tag its folders, from the project's root and with a final slash. The root itself is empty.
#[derive(Default)]
pub struct Tags(pub BTreeMap<String, BTreeSet<String>>);

pub fn tag_name(written: &str) -> String {
    written.trim().to_lowercase()
}

/// Spaces, commas and lines set tags apart, and `#` starts a comment. A file with none gives its folder's name.
pub(super) fn read(folder: &Path) -> io::Result<Vec<String>> {
    let content = text::read_regular(&folder.join(FILE), MAX_BYTES)?;
    let content = text::decode(&content).checked().map_err(|why| io::Error::other(format!("it {why}")))?;
    let lines = content.split(['\r', '\n']).filter_map(|line| line.split('#').next());
    let words = lines.flat_map(|line| line.split(|c: char| ",;\"'[]".contains(c) || c.is_whitespace()));
    let tags = Vec::from_iter(words.filter(|word| !word.is_empty()).map(tag_name));
    Ok(if tags.is_empty() { vec![tag_name(&paths::name(folder))] } else { tags })
}

impl Tags {
    pub fn covers(&self, tag: &str, path: &str) -> bool {
        let above = || path.match_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
        self.0.get(tag).is_some_and(|folders| above().any(|folder| folders.contains(folder)))
    }
}
