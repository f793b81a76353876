//! Finds the tags and other references that came from a backup. Git keeps such a record only for branches.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use bstr::ByteSlice;

use super::{Id, Repo, backups::Backups, layout::small_file};
use crate::sys::text;

impl Repo<'_> {
    /// The objects that such references name.
    pub(super) fn received(&self, backups: &Backups) -> HashSet<Id> {
        let mut received = self.in_last_fetch(backups);
        received.extend(self.tags_of_clone(backups).unwrap_or_default());
        received
    }

    /// `git clone` writes the remote's tags to `packed-refs`. `None` once anything may have added local ones to it.
    fn tags_of_clone(&self, backups: &Backups) -> Option<Vec<Id>> {
        let git_dir = &self.layout.common_dir;
        let packed = git_dir.join("packed-refs");
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let is_as_cloned = |remote: &[u8]| {
            let log = git_dir.join("logs/refs/remotes").join(OsStr::from_bytes(remote)).join("HEAD");
            let entries = small_file(&log).unwrap_or_default();
            entries.lines().count() == 1
                && entries.contains_str("\tclone: from ")
                && modified(&packed) <= modified(&log)
        };
        backups.safe.iter().find(|(remote, _)| is_as_cloned(remote))?;
        let refs = text::read_regular(&packed, text::MAX_FILE_BYTES).ok()?;
        let tags = refs.lines().filter_map(|line| Id::from_hex(line.split_once_str(" refs/tags/")?.0).ok());
        // `git gc` packs the local branches together with the local tags.
        (!refs.contains_str(" refs/heads/")).then(|| tags.collect())
    }

    /// The tags, notes and pull requests that the last fetch found at a backup. No reference records those.
    fn in_last_fetch(&self, backups: &Backups) -> HashSet<Id> {
        let record = [&self.layout.git_dir, &self.layout.common_dir]
            .map(|it| small_file(&it.join("FETCH_HEAD")).unwrap_or_default())
            .concat();
        let fetched = |line: &[u8]| {
            let (id, description) = (line.split_once_str("\t")?.0, line.rsplit_once_str("\t")?.1);
            let from = comparable(description.rsplit_once_str(" of ")?.1);
            let is_from_backup = backups.safe.iter().any(|(_, url)| comparable(url) == from);
            Id::from_hex(id).ok().filter(|_| is_from_backup && !description.starts_with(b"branch "))
        };
        record.lines().filter_map(fetched).collect()
    }
}

/// An address as `FETCH_HEAD` has it: without a user, a final slash or `.git`.
fn comparable(url: &[u8]) -> &[u8] {
    let url = url.split_once_str("://").map_or(url, |(_, rest)| rest);
    let url = url.split_once_str("@").map_or(url, |(_, rest)| rest).trim_end_with(|c| c == '/');
    url.strip_suffix(b".git").unwrap_or(url)
}
