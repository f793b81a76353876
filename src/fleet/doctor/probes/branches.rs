//! Finds commits that no remote has, and abandoned repositories, for the `unpushed` and `staleness` rules.

use bstr::BStr;

use super::{
    ProbeInput, Problem,
    push::{self, branch_argument},
};
use crate::{
    error::Result,
    fleet::fix_script::{FixScript, quote_bytes},
    project::{
        git::{self, Repo, Unpushed},
        secrets::Exposure,
    },
    sys::{
        shell::quote,
        words::{abbreviated_list, count},
    },
};

const STALE_DAYS: i64 = 90;

/// Reports a repository that has no remote, or has commits that no remote has.
pub fn unpushed_commits(_input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let Some(remote) = repo.push_remote() else {
        return Ok(vec![no_remote(repo)?]);
    };

    let mut heads = repo.unpushed()?;
    // The `sync` rule covers the current branch if that has an upstream.
    if repo.upstream()?.is_some() {
        heads.retain(|head| head.branch.as_ref().map(AsRef::as_ref) != repo.branch());
    }
    // A rebase detaches HEAD while it runs, and the `operation` rule reports that.
    heads.retain(|head| head.branch.is_some() || repo.operation() != Some(git::Operation::Rebase));

    let title = match heads.as_slice() {
        [] => return Ok(Vec::new()),
        [only] => format!("{} on {} that no remote has", count(only.commits, "commit"), only.label()),
        _ => {
            let names: Vec<_> = heads.iter().map(Unpushed::label).collect();
            format!("Commits that no remote has on {}", abbreviated_list(&names))
        }
    };
    let (script, advice) = push_fix(repo, &remote, &heads)?;
    let tips: Vec<git::Id> = heads.iter().map(|head| head.tip).collect();
    let problem = Problem::new(title, advice);
    Ok(vec![push::with_fix_if_safe(repo, &tips, &remote, problem, script)?])
}

fn no_remote(repo: &Repo) -> Result<Problem> {
    let advice = match Exposure::of_push(repo, &repo.branch_tips()?, None)?.refusal_reason("Pushing") {
        Some(objection) => format!("Everything exists only here. {objection} {}", push::secret_removal_advice(repo)),
        None => {
            let git = format!("git -C {}", quote(repo.root()));
            format!(
                "Everything exists only here. Choose a host, then run `{git} remote add origin URL` and \
                 `{git} push -u origin --all`, or `gh repo create --source . --push`."
            )
        }
    };
    Ok(Problem::new("No remote", advice))
}

/// Returns a fix that pushes every head without force, and the advice that explains it.
///
/// A detached HEAD, or a branch that would overwrite commits on the remote, goes to a new branch under `rescue/`.
fn push_fix(repo: &Repo, remote: &[u8], heads: &[Unpushed]) -> Result<(FixScript, &'static str)> {
    let mut script = FixScript::at(repo.root());
    let mut branch_refspecs = Vec::new();
    let mut rescue_refspecs = Vec::new();
    for head in heads {
        let remote_branch = match &head.branch {
            Some(branch) if is_fast_forward(repo, remote, branch.as_ref(), head)? => {
                branch_refspecs.push(branch_argument(repo, branch.as_ref())?);
                branch.clone()
            }
            _ => {
                let short_id = git::short_id(head.tip);
                let rescue_branch = format!("rescue/{short_id}");
                rescue_refspecs.push(format!("{short_id}:refs/heads/{rescue_branch}"));
                rescue_branch.into()
            }
        };
        // Without this step, a single-branch clone would not record that the remote has the branch.
        if repo.tracking_ref(remote, &[b"refs/heads/", remote_branch.as_slice()].concat()).is_none() {
            let arguments = format!("{} {}", quote_bytes(remote), quote_bytes(&remote_branch));
            script = script.then(format!("git remote set-branches --add -- {arguments}"));
        }
    }

    if !branch_refspecs.is_empty() {
        script = script.then(push::command(repo, "-u ", remote, &branch_refspecs)?);
    }
    if rescue_refspecs.is_empty() {
        return Ok((script, "Push them, or delete the branches that you no longer need."));
    }
    script = script.then(push::command(repo, "", remote, &rescue_refspecs)?);
    Ok((script, "Push them. What has no branch, or would overwrite one there, goes to a new branch under rescue/."))
}

/// Returns whether pushing `head` would create the remote's branch of that name, or only move it forward.
fn is_fast_forward(repo: &Repo, remote: &[u8], branch: &BStr, head: &Unpushed) -> Result<bool> {
    let branch: &[u8] = branch;
    let Some(tracking_ref) = repo.tracking_ref(remote, &[b"refs/heads/", branch].concat()) else { return Ok(true) };
    let Some(remote_tip) = repo.resolve(&tracking_ref)? else { return Ok(true) };
    Ok(repo.count_ahead(remote_tip, head.tip)? == 0)
}

/// Reports a repository whose newest commit, on HEAD or any local branch, is at least `STALE_DAYS` old.
pub fn no_recent_commit(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    // A recent HEAD settles the question without reading every branch.
    let head_time = repo.head().map(|head| head.committed_at);
    if head_time.is_some_and(|time| input.options.now.days_since(time) < STALE_DAYS) {
        return Ok(Vec::new());
    }

    let Some(newest_time) = head_time.max(repo.newest_branch_commit()?) else { return Ok(Vec::new()) };
    let days = input.options.now.days_since(newest_time);
    if days < STALE_DAYS {
        return Ok(Vec::new());
    }

    let advice = format!(
        "Look for newer work with `git -C {} pull`, archive the project with `gh repo archive`, or accept \
         this finding if the project is finished (`chime doctor --explain staleness`).",
        quote(repo.root())
    );
    Ok(vec![Problem::new(format!("No commit for {days} days"), advice)])
}
