//! Fetches every remote of a repository.

use std::time::Duration;

use super::{Update, UpdateResult, user_git::UserGit};
use crate::{
    error::Result,
    project::git::Repo,
    sys::{cancel::Cancel, memo::Memo},
};

/// The number of repositories that are fetched at once. A fetch mostly waits for the network.
pub const DEFAULT_JOBS: usize = 16;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Fetcher<'a> {
    timeout: Duration,
    pub(super) is_dry_run: bool,
    pub(super) cancel: &'a Cancel,
    /// The result for each repository. Its work trees would fail on each other's locks if each fetched.
    results: Memo<Result<Update>>,
}

impl<'a> Fetcher<'a> {
    pub fn new(timeout: Option<Duration>, is_dry_run: bool, cancel: &'a Cancel) -> Self {
        Self { timeout: timeout.unwrap_or(DEFAULT_TIMEOUT), is_dry_run, cancel, results: Memo::new() }
    }

    /// Fetches, and deletes the remote-tracking branches that the remotes no longer have.
    pub fn fetch(&self, repo: Option<&Repo>) -> Result<Update> {
        let Some(repo) = repo else { return Ok(Update::skipped("not under git")) };
        let remotes: Vec<String> = repo.remotes().iter().map(|remote| remote.name.to_string()).collect();
        if remotes.is_empty() {
            return Ok(Update::skipped("no remote"));
        }
        if self.is_dry_run {
            return Ok(Update::skipped(format!("would fetch {}", remotes.join(", "))));
        }

        self.results.get(repo.common_dir(), || {
            let prune = if repo.fetches_into_own_refs() { "--no-prune" } else { "--prune" };
            let git = UserGit { folder: repo.root(), timeout: self.timeout, cancel: self.cancel };
            let output = git.run(&["fetch", "--all", prune, "--no-prune-tags", "--no-auto-gc"])?;
            // Git prints an arrow for each reference that it has changed.
            let is_updated = output.lines().any(|line| line.contains(" -> ") && !line.ends_with("FETCH_HEAD"));
            Ok(if is_updated { Update { result: UpdateResult::Updated, reason: None } } else { Update::UNCHANGED })
        })
    }
}
