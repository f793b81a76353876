//! `sync`: the branch beside its upstream. Its fixes merge and never rebase, as a rebase can drop work.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BStr, BString, ByteSlice};

use super::push::{self, branch_word};
use crate::{
    error::Result,
    fleet::{
        doctor::{Finding, FindingId},
        fix_script::Script,
    },
    project::{
        git::{self, Repo, Upstream},
        secrets::Exposure,
    },
    sys::{
        shell::quote,
        words::{count, some_of},
    },
};

pub fn out_of_sync(repo: &Repo) -> Result<Option<Finding>> {
    let (Some(upstream), Some(branch), Some(head)) = (repo.upstream()?, repo.branch(), repo.head()) else {
        return Ok(None);
    };
    let plan = Plan { repo, upstream: &upstream, branch, head: head.id };
    let name = &upstream.name;
    let Some(distance) = upstream.distance else {
        return plan.when_gone(format!("The upstream {name} is gone")).map(Some);
    };
    let (theirs, ahead, behind) = (distance.tip, distance.ahead, distance.behind);
    match (ahead, behind) {
        (0, 0) => return Ok(None),
        (0, _) => plan.when_behind(format!("{} behind {name}", count(behind, "commit")), theirs),
        (_, 0) => plan.when_ahead(format!("{} ahead of {name}", count(ahead, "commit")), None),
        _ => plan.when_ahead(format!("Diverged from {name} ({ahead} ahead, {behind} behind)"), Some(theirs)),
    }
    .map(Some)
}

struct Plan<'a> {
    repo: &'a Repo<'a>,
    upstream: &'a Upstream,
    branch: &'a BStr,
    head: git::Id,
}

impl Plan<'_> {
    fn script(&self) -> Script {
        Script::at(self.repo.root())
    }

    fn pushed(&self, finding: Finding, script: Script, flags: &str, remote: &BString) -> Result<Finding> {
        let step = push::command(self.repo, flags, remote, &[branch_word(self.repo, self.branch)?])?;
        push::unless_it_leaks(self.repo, &[self.head], remote, finding, script.then(step))
    }

    fn unfollowed(&self, title: String, advice: &str) -> Finding {
        Finding::new(FindingId::Sync, title, advice).fixed_by(self.script().then("git branch --unset-upstream"))
    }

    fn when_gone(&self, title: String) -> Result<Finding> {
        let has_own_commits =
            self.repo.unpushed()?.iter().any(|place| place.branch.as_ref().is_some_and(|it| it == self.branch));
        match self.repo.branch_remote(self.upstream).filter(|_| has_own_commits) {
            Some(remote) => {
                let finding =
                    Finding::new(FindingId::Sync, title, "It has commits that no remote has, so push it again.");
                self.pushed(finding, self.script(), "-u ", &remote)
            }
            None => Ok(self.unfollowed(title, "Nothing is left to push, so stop following it.")),
        }
    }

    fn when_behind(&self, title: String, theirs: git::Id) -> Result<Finding> {
        let merge = self.script().then("git merge --ff-only --no-overwrite-ignore '@{upstream}'");
        Ok(match self.conflicts(self.head, theirs)? {
            Some(advice) => Finding::new(FindingId::Sync, title, advice),
            None => Finding::new(FindingId::Sync, title, "Take the new commits.").fixed_by(merge),
        })
    }

    /// `theirs` is the upstream's tip, if that has commits of its own.
    fn when_ahead(&self, title: String, theirs: Option<git::Id>) -> Result<Finding> {
        let Some(remote) = self.repo.branch_remote(self.upstream) else {
            return Ok(self.unfollowed(title, "It follows a local branch, and there is no remote to push to."));
        };
        // Pushing to the upstream would put a topic's commits straight on main, or bypass a fork.
        if !self.upstream.is_namesake || self.upstream.remote.as_ref() != Some(&remote) {
            let advice = format!("It follows a branch that is not its own. Push it to {remote}, and follow that.");
            return self.pushed(Finding::new(FindingId::Sync, title, advice), self.script(), "-u ", &remote);
        }
        let Some(theirs) = theirs else {
            return self.pushed(Finding::new(FindingId::Sync, title, "Push them."), self.script(), "", &remote);
        };
        let conflicts = match self.repo.merge_base(self.head, theirs)? {
            Some(base) => self.conflicts(base, theirs)?,
            None => Some(self.by_hand("The two share no history")),
        };
        if let Some(advice) = conflicts {
            return Ok(Finding::new(FindingId::Sync, title, advice));
        }
        let mut script = self.script();
        if self.repo.changes()?.staged() > 0 {
            // The merge needs them committed, and the push would then publish them.
            if let Some(objection) = Exposure::of_staged(self.repo, &[])?.objection("Committing what is staged") {
                return Ok(Finding::new(
                    FindingId::Sync,
                    title,
                    self.by_hand(&format!("{objection} Unstage that first")),
                ));
            }
            script = script.then("git commit -m 'Save staged work'");
        }
        let advice = "Merge their commits, then push. If you rewrote yours on purpose, use `git push --force-with-lease` instead.";
        self.pushed(
            Finding::new(FindingId::Sync, title, advice),
            script.then("git merge --no-ff --no-edit '@{upstream}'"),
            "",
            &remote,
        )
    }

    /// Advice, if taking what came after `base` would collide with commits or files here.
    fn conflicts(&self, base: git::Id, theirs: git::Id) -> Result<Option<String>> {
        let (repo, incoming) = (self.repo, self.repo.changed_paths(base, theirs)?);
        let (changes, index) = (repo.changes()?, repo.index()?);
        let edited: HashSet<&BString> =
            changes.tracked.iter().map(|change| &change.path).chain(&changes.conflicted).collect();
        // Git would overwrite an ignored file without a word, also to make room for a folder.
        let is_in_the_way = |path: &BString| {
            let mut ways = path.find_iter("/").chain([path.len()]).map(|end| &path[..end]);
            ways.any(|way| {
                let on_disk = repo.root().join(OsStr::from_bytes(way)).symlink_metadata();
                index.file(way).is_none() && on_disk.is_ok_and(|file| !file.is_dir() || way == path)
            })
        };
        let blocked: Vec<_> = incoming
            .iter()
            .filter(|path| edited.contains(path) || is_in_the_way(path))
            .map(|path| path.to_str_lossy())
            .collect();
        if !blocked.is_empty() {
            return Ok(Some(
                self.by_hand(&format!("Commit or move your {} first, which theirs conflicts with", some_of(&blocked))),
            ));
        }
        let ours: HashSet<BString> =
            if base == self.head { HashSet::new() } else { repo.changed_paths(base, self.head)?.into_iter().collect() };
        let both: Vec<_> =
            incoming.iter().filter(|path| ours.contains(*path)).map(|path| path.to_str_lossy()).collect();
        let collides = !both.is_empty() && repo.edits_collide(base, self.head, theirs)?;
        Ok(collides.then(|| self.by_hand(&format!("Both sides changed {}, and they conflict", some_of(&both)))))
    }

    fn by_hand(&self, why: &str) -> String {
        let git = format!("git -C {}", quote(self.repo.root()));
        format!("{why}. Run `{git} pull --no-rebase` or `{git} pull --rebase`, and resolve what it reports.")
    }
}
