//! Which files a search looks at.

use super::Tags;
use crate::sys::words;

#[derive(Default)]
pub struct Filter {
    /// Files, folders or globs, from the project's root. The root itself is empty.
    pub paths: Vec<String>,
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
}

impl Filter {
    pub fn keeps(&self, path: &str, tags: &Tags) -> bool {
        let has = |tag: &String| tags.covers(tag, path);
        (self.paths.is_empty() || self.paths.iter().any(|wanted| Self::names(wanted, path)))
            && (self.include_tags.is_empty() || self.include_tags.iter().any(has))
            && !self.exclude_tags.iter().any(has)
    }

    /// A glob without a slash matches a name at any depth.
    pub fn names(wanted: &str, path: &str) -> bool {
        let is_glob = wanted.contains(['*', '?', '[']);
        let mut places = path.match_indices('/').map(|(at, _)| &path[..at]).chain(["", path]);
        places.any(|place| place == wanted || is_glob && words::glob(wanted, place))
            || is_glob && !wanted.contains('/') && path.split('/').any(|name| words::glob(wanted, name))
    }
}
