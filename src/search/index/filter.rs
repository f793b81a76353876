//! Restricts a search to some paths and tags.

use super::Tags;
use crate::sys::words;

#[derive(Default)]
pub struct Filter {
    /// Files, folders or globs, relative to the project's root. The root itself is the empty string.
    pub paths: Vec<String>,
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
}

impl Filter {
    pub fn includes(&self, path: &str, tags: &Tags) -> bool {
        let has_tag = |tag: &String| tags.covers(tag, path);
        (self.paths.is_empty() || self.paths.iter().any(|pattern| Self::path_matches(pattern, path)))
            && (self.include_tags.is_empty() || self.include_tags.iter().any(has_tag))
            && !self.exclude_tags.iter().any(has_tag)
    }

    /// Returns whether `pattern` matches `path` or a folder above it. A glob without a slash matches a name at any
    /// depth.
    pub fn path_matches(pattern: &str, path: &str) -> bool {
        let is_glob = pattern.contains(['*', '?', '[']);
        let mut prefixes = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain(["", path]);
        if prefixes.any(|prefix| prefix == pattern || (is_glob && words::glob_matches(pattern, prefix))) {
            return true;
        }
        is_glob && !pattern.contains('/') && path.split('/').any(|name| words::glob_matches(pattern, name))
    }
}
