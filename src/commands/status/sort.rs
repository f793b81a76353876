//! Orders the rows of `chime status`.

use std::cmp::Reverse;

use super::report::ProjectStatus;
use crate::{fleet::rows::Row, project::git::GitState, sys::names::fold_case};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SortKey {
    Name,
    Path,
    /// The first tag
    #[value(alias = "group")]
    Tag,
    /// The newest commit first
    #[value(aliases = ["age", "recent"])]
    Commit,
    /// Those that need attention first
    State,
    /// The longest since a fetch first
    Fetch,
}

impl SortKey {
    /// Sorts the rows. Those that tie keep their order.
    pub fn sort(self, rows: &mut [Row<ProjectStatus>]) {
        fn git(row: &Row<ProjectStatus>) -> Option<&GitState> {
            row.data.as_ref()?.git.as_ref()
        }
        match self {
            Self::Name => rows.sort_by_cached_key(|row| fold_case(&row.name)),
            Self::Path => rows.sort_by(|left, right| left.path.cmp(&right.path)),
            Self::Tag => rows.sort_by_cached_key(|row| {
                let tag = row.data.as_ref().and_then(|status| status.tags.first());
                (tag.is_none(), tag.map(fold_case))
            }),
            Self::Commit => {
                rows.sort_by_key(|row| Reverse(git(row).and_then(|git| Some(git.last_commit.as_ref()?.committed_at))))
            }
            Self::State => {
                rows.sort_by_key(|row| row.data.as_ref().map(|status| (!status.needs_attention, !status.is_dirty())))
            }
            Self::Fetch => rows.sort_by_key(|row| Reverse(git(row).and_then(|git| git.remotes_asked_age_seconds))),
        }
    }
}
