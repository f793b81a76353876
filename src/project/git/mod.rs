//! Reads git repositories and clones them. It changes none but its own clones.
//!
//! The git program is the authority. libgit2 and the index are short cuts, taken only where they
//! are sure to give git's answer.

mod backups;
mod changes;
mod clean;
pub mod clone;
mod config;
mod diff;
mod history;
mod ignore;
mod ignored;
mod index;
pub mod isolated;
mod layout;
mod listing;
mod program;
mod received;
mod repo;
mod stale_worktrees;
mod state;
mod store;
mod stored;

use std::{path::Path, sync::OnceLock};

use self::config::GlobalConfig;
pub use self::{
    backups::Refs,
    changes::Changes,
    history::{Unpushed, Upstream},
    ignore::{IgnoreSettings, Rules},
    index::{Index, TrackedFile},
    layout::{Operation, enclosing_root, folders, is_repository, main_repository, worktrees_inside},
    listing::{own_filters, submodule_folders, tracked_paths, tracks_any_of},
    repo::Repo,
    state::State,
    store::{Commit, Id},
    stored::Object,
};
use crate::{
    config::{GIT_READER, GitReader, Settings},
    error::{Error, Result},
    sys::cancel::Cancel,
};

pub const MAX_SUBMODULE_DEPTH: usize = 16;

/// What all the repositories of one command share.
pub struct Git {
    short_cuts: bool,
    cancel: Cancel,
    personal: OnceLock<Result<GlobalConfig>>,
}

impl Git {
    pub fn new(settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let short_cuts = settings.get(&GIT_READER)? == GitReader::Auto;
        Ok(Self { short_cuts, cancel: cancel.clone(), personal: OnceLock::new() })
    }

    /// Opens the repository whose work tree, or bare folder, is `root`.
    pub fn open(&self, root: &Path) -> Result<Repo<'_>> {
        Repo::open(self, root)
    }

    fn personal(&self) -> Result<&GlobalConfig> {
        self.personal.get_or_init(|| GlobalConfig::read(&self.cancel)).as_ref().map_err(Error::clone)
    }
}

/// The seven digits by which people know a commit.
pub fn short(id: Id) -> String {
    id.to_hex_with_len(7).to_string()
}
