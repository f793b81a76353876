//! Reads git repositories, and makes private clones of them. Only `patching.rs` writes to any other repository.
//!
//! The git program is the authority. libgit2 and reading the index in process are fast paths, which are taken only
//! where they are sure to agree with git. Start at `repo.rs`; several other files add methods to its `Repo`.

mod backups;
mod branches;
mod changes;
mod clean;
pub mod clone;
mod config;
mod default_branch;
mod diff;
mod fetched_refs;
mod graph;
mod history;
mod ignore;
mod ignored_files;
mod index;
mod inspect;
pub mod isolated;
mod layout;
mod log;
mod objects;
pub mod patching;
pub mod program;
mod repo;
mod squashed;
mod stale_worktrees;
mod state;
mod store;
mod streams;

use std::{path::Path, sync::OnceLock};

use self::config::GlobalConfig;
pub use self::{
    backups::RefScope,
    branches::{BranchState, LocalBranch},
    changes::Changes,
    default_branch::{DefaultBranch, USUAL_DEFAULT_BRANCHES},
    fetched_refs::normalise_url,
    history::{PushBranch, Unpushed, Upstream},
    ignore::{IgnoreRules, IgnoreSettings},
    index::{Index, RecordedStat, TrackedFile},
    inspect::{custom_filters, submodule_folders, tracked_paths, tracks_anything_in},
    layout::{Operation, enclosing_root, git_dirs, is_repository, main_repository, worktrees_inside},
    log::LogEntry,
    objects::Object,
    repo::Repo,
    state::{BranchDistance, GitState},
    store::{Commit, Id},
    streams::VersionList,
};
use crate::{
    config::{GIT_READER, GitReader, Settings},
    error::{Error, Result},
    sys::cancel::Cancel,
};

/// The deepest nesting of submodules that chime follows.
pub const MAX_SUBMODULE_DEPTH: usize = 16;

/// The state that all the repositories of one command share.
pub struct Git {
    /// Whether repositories may be read in process. The `gitReader` setting can turn this off.
    use_fast_paths: bool,
    cancel: Cancel,
    global_config: OnceLock<Result<GlobalConfig>>,
}

impl Git {
    pub fn new(settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let use_fast_paths = settings.get(&GIT_READER)? == GitReader::Auto;
        Ok(Self { use_fast_paths, cancel: cancel.clone(), global_config: OnceLock::new() })
    }

    /// Opens the repository whose work tree, or bare folder, is `root`.
    pub fn open(&self, root: &Path) -> Result<Repo<'_>> {
        Repo::open(self, root)
    }

    /// Returns the global settings, which are read once.
    fn global_config(&self) -> Result<&GlobalConfig> {
        self.global_config.get_or_init(|| GlobalConfig::read(&self.cancel)).as_ref().map_err(Error::clone)
    }
}

/// Returns the first seven hex digits of an object id.
pub fn short_id(id: Id) -> String {
    id.to_hex_with_len(7).to_string()
}
