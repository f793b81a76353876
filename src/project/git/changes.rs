//! Reads uncommitted changes from `git status`.

use bstr::{BString, ByteSlice};

use super::program::GitProgram;
use crate::{
    error::{Code, Result},
    sys::words::count,
};

/// A tracked path that differs from `HEAD`.
pub struct Change {
    pub path: BString,
    pub is_staged: bool,
    pub is_unstaged: bool,
    /// Whether the path is a submodule with uncommitted changes of its own.
    pub is_dirty_submodule: bool,
}

/// A work tree's uncommitted changes. Paths are relative to the repository's root.
#[derive(Default)]
pub struct Changes {
    /// The changed tracked files, sorted by path.
    pub tracked: Vec<Change>,
    /// The untracked paths. A wholly untracked folder is one path with a final slash.
    pub untracked: Vec<BString>,
    pub conflicted: Vec<BString>,
}

impl Changes {
    pub(super) fn read(program: &GitProgram) -> Result<Self> {
        let without_renames = ["status", "--porcelain=v2", "-z", "--untracked-files=normal", "--no-renames"];
        let with_renames = &without_renames[..4];
        let listing = match program.run(with_renames) {
            // Rename detection reads old blobs, which a partial clone would have to fetch.
            Err(error) if error.code == Code::GitFailed && error.message.contains("promisor") => {
                program.run(&without_renames)?
            }
            listing => listing?,
        };
        Self::parse(&listing).ok_or_else(|| program.parse_error("status"))
    }

    /// Parses the output of `git status --porcelain=v2 -z`. Returns `None` if a record is malformed.
    fn parse(listing: &[u8]) -> Option<Self> {
        let mut changes = Self::default();
        let mut records = listing.split_str("\0").filter(|record| !record.is_empty());
        while let Some(record) = records.next() {
            let field = |position: usize| record.splitn_str(position + 2, " ").nth(position);
            let path_after = |fields: usize| record.splitn_str(fields + 1, " ").nth(fields).map(BString::from);
            match record[0] {
                // `1` is an ordinary change, and `2` is a rename or a copy.
                kind @ (b'1' | b'2') => {
                    let &[staged, unstaged] = field(1)? else { return None };
                    let submodule = field(2)?;
                    changes.tracked.push(Change {
                        path: path_after(if kind == b'1' { 8 } else { 9 })?,
                        is_staged: staged != b'.',
                        is_unstaged: unstaged != b'.',
                        is_dirty_submodule: matches!(submodule, [b'S', _, b'M', _] | [b'S', _, _, b'U']),
                    });
                    if kind == b'2' {
                        // The next record is the old path.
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

    /// Returns the number of paths with staged changes.
    pub fn staged(&self) -> usize {
        self.tracked.iter().filter(|change| change.is_staged).count()
    }

    /// Returns the number of paths with unstaged changes.
    pub fn unstaged(&self) -> usize {
        self.tracked.iter().filter(|change| change.is_unstaged).count()
    }

    pub fn is_dirty(&self) -> bool {
        !(self.tracked.is_empty() && self.untracked.is_empty() && self.conflicted.is_empty())
    }

    /// Describes the changes, as in "2 staged, 1 untracked".
    pub fn summary(&self) -> String {
        summary(self.conflicted.len(), self.staged(), self.unstaged(), self.untracked.len())
    }

    /// Describes the changes to tracked files. Returns an empty string if there are none.
    pub fn summary_of_tracked(&self) -> String {
        summary(self.conflicted.len(), self.staged(), self.unstaged(), 0)
    }
}

/// Describes the counts that are not zero, as in "1 conflict, 2 staged, 1 untracked".
pub(super) fn summary(conflicts: usize, staged: usize, unstaged: usize, untracked: usize) -> String {
    let mut parts = Vec::new();
    if conflicts > 0 {
        parts.push(count(conflicts, "conflict"));
    }
    for (number, kind) in [(staged, "staged"), (unstaged, "unstaged"), (untracked, "untracked")] {
        if number > 0 {
            parts.push(format!("{number} {kind}"));
        }
    }
    parts.join(", ")
}
