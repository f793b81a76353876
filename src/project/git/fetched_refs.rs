//! Finds the tags and other references that were fetched from a backup. Git records that only for branches.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use bstr::ByteSlice;

use super::{Id, Repo, backups::Backups, layout::read_git_file};
use crate::sys::text;

impl Repo<'_> {
    /// Returns the objects that tags and other non-branch references pointed to when they came from a backup.
    pub(super) fn fetched_objects(&self, backups: &Backups) -> HashSet<Id> {
        let mut objects = self.in_last_fetch(backups);
        objects.extend(self.cloned_tags(backups).unwrap_or_default());
        objects
    }

    /// Returns the remote's tags, which `git clone` writes to `packed-refs`. Returns `None` if anything may have added
    /// local tags to that file since.
    fn cloned_tags(&self, backups: &Backups) -> Option<Vec<Id>> {
        let git_dir = &self.layout.common_dir;
        let packed = git_dir.join("packed-refs");
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let is_as_cloned = |remote: &[u8]| {
            let log = git_dir.join("logs/refs/remotes").join(OsStr::from_bytes(remote)).join("HEAD");
            let entries = read_git_file(&log).unwrap_or_default();
            entries.lines().count() == 1
                && entries.contains_str("\tclone: from ")
                && modified(&packed) <= modified(&log)
        };
        if !backups.surviving.iter().any(|(remote, _)| is_as_cloned(remote)) {
            return None;
        }

        let refs = text::read_regular_file(&packed, text::MAX_FILE_BYTES).ok()?;
        // `git gc` packs the local branches together with the local tags.
        if refs.contains_str(" refs/heads/") {
            return None;
        }
        Some(refs.lines().filter_map(|line| Id::from_hex(line.split_once_str(" refs/tags/")?.0).ok()).collect())
    }

    /// Returns the tags, notes and pull requests that the last fetch found at a backup. Only `FETCH_HEAD` records where
    /// they came from.
    fn in_last_fetch(&self, backups: &Backups) -> HashSet<Id> {
        let fetch_heads = [&self.layout.git_dir, &self.layout.common_dir]
            .map(|folder| read_git_file(&folder.join("FETCH_HEAD")).unwrap_or_default())
            .concat();
        let fetched_object = |line: &[u8]| {
            let (id, _) = line.split_once_str("\t")?;
            let (_, description) = line.rsplit_once_str("\t")?;
            let source_url = normalise_url(description.rsplit_once_str(" of ")?.1);
            let is_from_backup = backups.surviving.iter().any(|(_, url)| normalise_url(url) == source_url);
            if !is_from_backup || description.starts_with(b"branch ") {
                return None;
            }
            Id::from_hex(id).ok()
        };
        fetch_heads.lines().filter_map(fetched_object).collect()
    }
}

/// Removes a URL's scheme, user, final slash and `.git`, so that it can be compared with another spelling.
pub fn normalise_url(url: &[u8]) -> &[u8] {
    let url = url.split_once_str("://").map_or(url, |(_, rest)| rest);
    let url = url.split_once_str("@").map_or(url, |(_, rest)| rest).trim_end_with(|c| c == '/');
    url.strip_suffix(b".git").unwrap_or(url)
}
