//! Uncommitted changes, from `git status`.

use bstr::{BString, ByteSlice};

use super::program::Program;
use crate::{
    error::{Code, Result},
    sys::words::count,
};

/// A tracked path that differs from `HEAD`.
pub struct Change {
    pub path: BString,
    pub is_staged: bool,
    pub is_unstaged: bool,
    /// A submodule with uncommitted changes of its own.
    pub is_dirty_submodule: bool,
}

/// Paths start at the repository's root.
#[derive(Default)]
pub struct Changes {
    /// In the order of their paths.
    pub tracked: Vec<Change>,
    /// A wholly untracked folder is one path, with a final slash.
    pub untracked: Vec<BString>,
    pub conflicted: Vec<BString>,
}

impl Changes {
    pub(super) fn ask(program: &Program) -> Result<Self> {
        let args = ["status", "--porcelain=v2", "-z", "--untracked-files=normal", "--no-renames"];
        let listing = match program.run(&args[..4]) {
            // Finding renames reads old blobs, which a partial clone would have to fetch.
            Err(error) if error.code == Code::GitFailed && error.message.contains("promisor") => program.run(&args)?,
            listing => listing?,
        };
        Self::parse(&listing).ok_or_else(|| program.garbled("status"))
    }

    fn parse(listing: &[u8]) -> Option<Self> {
        let mut changes = Self::default();
        let mut records = listing.split_str("\0").filter(|record| !record.is_empty());
        while let Some(record) = records.next() {
            let field = |position: usize| record.splitn_str(position + 2, " ").nth(position);
            let path_after = |fields: usize| record.splitn_str(fields + 1, " ").nth(fields).map(BString::from);
            match record[0] {
                kind @ (b'1' | b'2') => {
                    let (&[staged, unstaged], submodule) = (field(1)?, field(2)?) else {
                        return None;
                    };
                    changes.tracked.push(Change {
                        path: path_after(if kind == b'1' { 8 } else { 9 })?,
                        is_staged: staged != b'.',
                        is_unstaged: unstaged != b'.',
                        is_dirty_submodule: matches!(submodule, [b'S', _, b'M', _] | [b'S', _, _, b'U']),
                    });
                    if kind == b'2' {
                        // The name that it had before.
                        records.next()?;
                    }
                }
                b'u' => changes.conflicted.push(path_after(10)?),
                b'?' => changes.untracked.push(path_after(1)?),
                _ => {}
            }
        }
        changes.tracked.sort_by(|a, b| a.path.cmp(&b.path));
        Some(changes)
    }

    pub fn staged(&self) -> usize {
        self.tracked.iter().filter(|change| change.is_staged).count()
    }

    pub fn unstaged(&self) -> usize {
        self.tracked.iter().filter(|change| change.is_unstaged).count()
    }

    pub fn is_dirty(&self) -> bool {
        !(self.tracked.is_empty() && self.untracked.is_empty() && self.conflicted.is_empty())
    }

    pub fn summary(&self) -> String {
        summary(self.conflicted.len(), self.staged(), self.unstaged(), self.untracked.len())
    }

    /// It is empty if no tracked file has changed.
    pub fn summary_of_tracked(&self) -> String {
        summary(self.conflicted.len(), self.staged(), self.unstaged(), 0)
    }
}

/// Such as "1 conflict, 2 staged, 1 untracked".
pub(super) fn summary(conflicts: usize, staged: usize, unstaged: usize, untracked: usize) -> String {
    let kinds = [(staged, "staged"), (unstaged, "unstaged"), (untracked, "untracked")];
    let others = kinds.into_iter().filter(|(number, _)| *number > 0).map(|(number, kind)| format!("{number} {kind}"));
    (conflicts > 0).then(|| count(conflicts, "conflict")).into_iter().chain(others).collect::<Vec<_>>().join(", ")
}
