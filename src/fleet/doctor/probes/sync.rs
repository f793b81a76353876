//! Compares the current branch with its upstream, for the `sync` rule.
//!
//! The fixes merge and never rebase, because a rebase can drop work.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BStr, BString, ByteSlice};

use super::{
    ProbeInput, Problem,
    push::{self, branch_argument},
};
use crate::{
    error::{Error, Result},
    fleet::{fix_script::FixScript, stray_files},
    project::{
        git::{self, PushBranch, Repo, Upstream},
        secrets::Exposure,
    },
    sys::{
        shell::quote,
        words::{abbreviated_list, count},
    },
};

/// Reports a branch that is ahead of its upstream, behind it or both, or whose upstream is gone.
pub fn out_of_sync(_input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let Some(upstream) = repo.upstream()? else { return Ok(Vec::new()) };
    let Some(name) = repo.branch() else { return Ok(Vec::new()) };
    let Some(head) = repo.head() else { return Ok(Vec::new()) };
    let branch = TrackingBranch { repo, upstream: &upstream, name, head: head.id };

    let upstream_name = &upstream.name;
    let has_own_commits = upstream.distance.is_none_or(|distance| distance.ahead > 0);
    let is_default = || Ok::<_, Error>(repo.default_branch()?.is_some_and(|default| name == default.name));
    if has_own_commits && !repo.squashed_on_remote(&[head.id])?.is_empty() && !is_default()? {
        let advice = "The default branch took all of its changes. Switch to that, and delete this branch with \
                      `chime branches --prune`.";
        return Ok(vec![Problem::new(format!("{name} is merged"), advice).into_note()]);
    }
    if let Some(distance) = upstream.distance.filter(|distance| distance.ahead > 0)
        && let Some(pushed_to) = repo.push_branch(&upstream)?
    {
        return Ok(branch.when_pushed_elsewhere(&pushed_to, distance.behind)?.into_iter().collect());
    }
    let Some(distance) = upstream.distance else {
        return Ok(vec![branch.when_gone(format!("The upstream {upstream_name} is gone"))?]);
    };
    let problem = match (distance.ahead, distance.behind) {
        (0, 0) => return Ok(Vec::new()),
        (0, behind) => {
            branch.when_behind(format!("{} behind {upstream_name}", count(behind, "commit")), distance.tip)?
        }
        (ahead, 0) => branch.when_ahead(format!("{} ahead of {upstream_name}", count(ahead, "commit")), None)?,
        (ahead, behind) => {
            let title = format!("Diverged from {upstream_name} ({ahead} ahead, {behind} behind)");
            branch.when_ahead(title, Some(distance.tip))?
        }
    };
    Ok(vec![problem])
}

/// The current branch with its upstream. Each `when_…` method chooses the advice and the fix for one situation.
struct TrackingBranch<'a> {
    repo: &'a Repo<'a>,
    upstream: &'a Upstream,
    name: &'a BStr,
    head: git::Id,
}

impl TrackingBranch<'_> {
    fn when_gone(&self, title: String) -> Result<Problem> {
        let unpushed = self.repo.unpushed()?;
        let has_unpushed_commits =
            unpushed.iter().any(|head| head.branch.as_ref().is_some_and(|name| name == self.name));
        match self.repo.branch_remote(self.upstream) {
            Some(remote) if has_unpushed_commits => {
                let advice = "It has commits that no remote has, so push it again.";
                self.with_push(Problem::new(title, advice), self.script(), "-u ", &remote)
            }
            _ => Ok(self.unset_upstream(title, "Nothing is left to push, so stop following it.")),
        }
    }

    /// Handles a branch that pulls from its upstream, which it is `behind` commits behind, and pushes to another
    /// branch.
    fn when_pushed_elsewhere(&self, pushed_to: &PushBranch, behind: usize) -> Result<Option<Problem>> {
        let PushBranch { name, distance } = pushed_to;
        let Some(remote) = self.repo.branch_remote(self.upstream).filter(|_| distance.ahead > 0) else {
            let title = format!("{} behind {}", count(behind, "commit"), self.upstream.name);
            let advice = self.manual_pull_advice(&format!("All of yours are pushed to {name}"));
            return Ok((behind > 0).then(|| Problem::new(title, advice).into_note()));
        };
        if distance.behind > 0 {
            let title = format!("Diverged from {name} ({} ahead, {} behind)", distance.ahead, distance.behind);
            let advice = format!(
                "If you rewrote your commits on purpose, use `git push --force-with-lease`. Otherwise merge {name} first."
            );
            return Ok(Some(Problem::new(title, advice)));
        }
        let title = format!("{} ahead of {name}", count(distance.ahead, "commit"));
        self.with_push(Problem::new(title, "Push them."), self.script(), "", &remote).map(Some)
    }

    fn when_behind(&self, title: String, upstream_tip: git::Id) -> Result<Problem> {
        if let Some(advice) = self.conflict_advice(self.head, upstream_tip)? {
            return Ok(Problem::new(title, advice));
        }
        let script = self.script().then("git merge --ff-only --no-squash --no-overwrite-ignore '@{upstream}'");
        Ok(Problem::new(title, "Take the new commits.").with_fix(script))
    }

    /// Handles a branch with commits to push. `diverged_tip` is the upstream's tip, if that has new commits too.
    fn when_ahead(&self, title: String, diverged_tip: Option<git::Id>) -> Result<Problem> {
        let Some(remote) = self.repo.branch_remote(self.upstream) else {
            return Ok(self.unset_upstream(title, "It follows a local branch, and there is no remote to push to."));
        };
        // The user has chosen where to push, so what the branch follows must stay.
        if self.upstream.remote.as_ref().is_some_and(|followed| *followed != remote) {
            return self.with_push(Problem::new(title, format!("Push them to {remote}.")), self.script(), "", &remote);
        }
        // Pushing to such an upstream would put a topic branch's commits straight on main.
        if !self.upstream.has_same_name || self.upstream.remote.as_ref() != Some(&remote) {
            let advice = format!("It follows a branch that is not its own. Push it to {remote}, and follow that.");
            return self.with_push(Problem::new(title, advice), self.script(), "-u ", &remote);
        }
        match diverged_tip {
            Some(upstream_tip) => self.when_diverged(title, upstream_tip, &remote),
            None => self.with_push(Problem::new(title, "Push them."), self.script(), "", &remote),
        }
    }

    fn when_diverged(&self, title: String, upstream_tip: git::Id, remote: &BString) -> Result<Problem> {
        let conflict_advice = match self.repo.merge_base(self.head, upstream_tip)? {
            Some(base) => self.conflict_advice(base, upstream_tip)?,
            None => Some(self.manual_pull_advice("The two share no history")),
        };
        if let Some(advice) = conflict_advice {
            return Ok(Problem::new(title, advice));
        }

        let mut script = self.script();
        if self.repo.changes()?.staged() > 0 {
            // The merge needs the staged changes committed, and the push would then publish them.
            if let Some(objection) = Exposure::of_staged(self.repo, &[])?.refusal_reason("Committing what is staged") {
                let advice = self.manual_pull_advice(&format!("{objection} Unstage that first"));
                return Ok(Problem::new(title, advice));
            }
            script = script.then("git commit -m 'Save staged work'");
        }
        script = script.then("git merge --no-ff --no-squash --no-edit '@{upstream}'");

        let advice = "Merge their commits, then push. If you rewrote yours on purpose, use \
                      `git push --force-with-lease` instead.";
        self.with_push(Problem::new(title, advice), script, "", remote)
    }

    /// Returns advice if merging the upstream's commits since `base` would conflict with local files or commits.
    fn conflict_advice(&self, base: git::Id, upstream_tip: git::Id) -> Result<Option<String>> {
        let repo = self.repo;
        let incoming = repo.changed_paths(base, upstream_tip)?;
        let changes = repo.changes()?;
        let index = repo.index()?;

        let edited: HashSet<&BString> =
            changes.tracked.iter().map(|change| &change.path).chain(&changes.conflicted).collect();
        // Git silently overwrites an ignored file, whether it is at the incoming path or where a folder must go.
        let would_overwrite_untracked = |path: &BString| {
            stray_files::path_prefixes(path).any(|prefix| {
                let on_disk = repo.root().join(OsStr::from_bytes(prefix)).symlink_metadata();
                let is_whole_path = prefix.len() == path.len();
                index.file(prefix).is_none() && on_disk.is_ok_and(|metadata| is_whole_path || !metadata.is_dir())
            })
        };
        let blocked: Vec<_> = incoming
            .iter()
            .filter(|path| edited.contains(path) || would_overwrite_untracked(path))
            .map(|path| path.to_str_lossy())
            .collect();
        if !blocked.is_empty() {
            let reason =
                format!("Commit or move your {} first, which theirs conflicts with", abbreviated_list(&blocked));
            return Ok(Some(self.manual_pull_advice(&reason)));
        }

        if base == self.head {
            return Ok(None);
        }
        let outgoing: HashSet<BString> = repo.changed_paths(base, self.head)?.into_iter().collect();
        let changed_by_both: Vec<_> =
            incoming.iter().filter(|path| outgoing.contains(*path)).map(|path| path.to_str_lossy()).collect();
        if changed_by_both.is_empty() || !repo.has_merge_conflict(base, self.head, upstream_tip)? {
            return Ok(None);
        }
        let reason = format!("Both sides changed {}, and they conflict", abbreviated_list(&changed_by_both));
        Ok(Some(self.manual_pull_advice(&reason)))
    }

    fn manual_pull_advice(&self, reason: &str) -> String {
        let git = format!("git -C {}", quote(self.repo.root()));
        format!("{reason}. Run `{git} pull --no-rebase` or `{git} pull --rebase`, and resolve what it reports.")
    }

    /// Ends `script` with a push of the branch, and attaches it as the fix unless the push may expose a secret.
    fn with_push(&self, problem: Problem, script: FixScript, flags: &str, remote: &BString) -> Result<Problem> {
        let push_step = push::command(self.repo, flags, remote, &[branch_argument(self.repo, self.name)?])?;
        push::with_fix_if_safe(self.repo, &[self.head], remote, problem, script.then(push_step))
    }

    fn unset_upstream(&self, title: String, advice: &str) -> Problem {
        Problem::new(title, advice).with_fix(self.script().then("git branch --unset-upstream"))
    }

    fn script(&self) -> FixScript {
        FixScript::at(self.repo.root())
    }
}
