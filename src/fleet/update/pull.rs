//! Fast-forwards the current branch to its upstream, where that can lose nothing.

use super::{
    Update, UpdateResult,
    fetch::Fetcher,
    user_git::{LOCAL_TIMEOUT, UserGit},
};
use crate::{
    error::Result,
    project::git::Repo,
    sys::{memo::Memo, words::count},
};

pub struct Puller<'a> {
    fetcher: Fetcher<'a>,
    /// The result for each work tree, which several projects may share.
    results: Memo<Result<Update>>,
}

impl<'a> Puller<'a> {
    pub fn new(fetcher: Fetcher<'a>) -> Self {
        Self { fetcher, results: Memo::new() }
    }

    pub fn pull(&self, repo: Option<&Repo>) -> Result<Update> {
        let fetched = self.fetcher.fetch(repo)?;
        let Some(repo) = repo.filter(|repo| !repo.remotes().is_empty()) else { return Ok(fetched) };
        // The repository is opened again, since the user may have worked in it during the fetch.
        let repo = repo.reopen()?;
        let obstacle = obstacle(&repo);
        self.results.get(repo.root(), || match obstacle? {
            Some(reason) => Ok(Update::skipped(reason)),
            None => self.fast_forward(&repo),
        })
    }

    fn fast_forward(&self, repo: &Repo) -> Result<Update> {
        let Some(upstream) = repo.upstream()? else { return Ok(Update::skipped("no upstream")) };
        let Some(distance) = upstream.distance else {
            return Ok(Update::skipped(format!("the upstream {} is gone", upstream.name)));
        };
        if distance.behind == 0 {
            return Ok(Update::UNCHANGED);
        }
        if distance.ahead > 0 {
            let counts = format!("{} ahead, {} behind", distance.ahead, distance.behind);
            return Ok(Update::skipped(format!("diverged from {} ({counts})", upstream.name)));
        }
        let commits = format!("{} from {}", count(distance.behind, "commit"), upstream.name);
        if self.fetcher.is_dry_run {
            return Ok(Update::skipped(format!("would take {commits}")));
        }

        let git = UserGit { folder: repo.root(), timeout: LOCAL_TIMEOUT, cancel: self.fetcher.cancel };
        // By default git overwrites an ignored file, such as `.env`, if a new commit tracks that path.
        git.run(&["merge", "--ff-only", "--no-overwrite-ignore", "--no-squash", "--quiet", &distance.tip.to_string()])?;
        if repo.is_enabled("submodule.recurse") {
            git.run(&["submodule", "update", "--recursive"])?;
        }
        Ok(Update::new(UpdateResult::Updated, commits))
    }
}

/// Returns why the work tree must be left alone, if it must.
fn obstacle(repo: &Repo) -> Result<Option<String>> {
    Ok(Some(if repo.is_bare() {
        "a bare repository".to_owned()
    } else if let Some(operation) = repo.operation() {
        format!("{operation} in progress")
    } else if repo.branch().is_none() {
        "detached HEAD".to_owned()
    } else if repo.head().is_none() {
        "no commits yet".to_owned()
    } else if repo.changes()?.is_dirty() {
        format!("dirty ({})", repo.changes()?.summary())
    } else {
        return Ok(None);
    }))
}
