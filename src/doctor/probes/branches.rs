//! Commits and remotes: `sync`, `unpushed` and `staleness`.

use bstr::{BStr, BString};

use crate::{
    doctor::{
        Finding, Id,
        script::{Script, word},
    },
    error::Result,
    git::{self, Repo, Unpushed},
    sys::{
        clock::Time,
        shell::quote,
        words::{count, some_of},
    },
};

const STALE_DAYS: i64 = 90;

pub fn out_of_sync(repo: &Repo) -> Result<Option<Finding>> {
    let (Some(upstream), Some(branch), Some(_)) = (repo.upstream()?, repo.branch(), repo.head()) else {
        return Ok(None);
    };
    let (name, script) = (&upstream.name, Script::at(repo.root()));
    let push = |flag: &str, remote: &BString| {
        branch_word(repo, branch).map(|branch| format!("git push {flag}{} {branch}", remote_word(remote.as_ref())))
    };
    let remote = upstream.remote.clone().or_else(|| repo.push_remote());
    let Some(distance) = upstream.distance else {
        let has_own_commits =
            repo.unpushed()?.iter().any(|place| place.branch.as_ref().is_some_and(|name| name == branch));
        let (advice, step) = match remote.filter(|_| has_own_commits) {
            Some(remote) => ("It has commits that no remote has, so push it again.", push("-u ", &remote)?),
            None => ("Nothing is left to push, so stop following it.", "git branch --unset-upstream".to_owned()),
        };
        return Ok(Some(
            Finding::new(Id::Sync, format!("The upstream {name} is gone"), advice).fixed_by(script.then(step)),
        ));
    };
    let (ahead, behind) = (count(distance.ahead, "commit"), count(distance.behind, "commit"));
    let title = match (distance.ahead, distance.behind) {
        (0, 0) => return Ok(None),
        (_, 0) => format!("{ahead} ahead of {name}"),
        (0, _) => format!("{behind} behind {name}"),
        (ahead, behind) => format!("Diverged from {name} ({ahead} ahead, {behind} behind)"),
    };
    let (advice, script) = match (&remote, distance.ahead, distance.behind) {
        (_, 0, _) => ("Take the new commits.", script.then("git pull --ff-only --no-rebase")),
        (None, ..) => (
            "It follows a local branch, and there is no remote to push to.",
            script.then("git branch --unset-upstream"),
        ),
        // Pushing to the upstream would put a topic's commits straight on, say, main.
        (Some(remote), ..) if !upstream.is_namesake || upstream.remote.is_none() => (
            "It follows a branch of another name. Push it under its own, and follow that.",
            script.then(push("-u ", remote)?),
        ),
        (Some(remote), _, 0) => ("Push them.", script.then(push("", remote)?)),
        (Some(remote), ..) => (
            "Replay your commits on theirs, then push. On a conflict git stops, and `git rebase --abort` goes back.",
            script.then("git pull --rebase=merges --autostash").then(push("", remote)?),
        ),
    };
    Ok(Some(Finding::new(Id::Sync, title, advice).fixed_by(script)))
}

pub fn unpushed(repo: &Repo) -> Result<Option<Finding>> {
    let Some(remote) = repo.push_remote() else {
        let git = format!("git -C {}", quote(repo.root()));
        let advice = format!(
            "Everything exists only here. Choose a host, then run `{git} remote add origin URL` and \
             `{git} push -u origin --all`, or `gh repo create --source . --push`."
        );
        return Ok(Some(Finding::new(Id::Unpushed, "No remote", advice)));
    };
    let mut places = repo.unpushed()?;
    if repo.upstream()?.is_some() {
        places.retain(|place| place.branch.as_ref().map(AsRef::as_ref) != repo.branch());
    }
    // A rebase detaches HEAD for the time being, and `operation` reports it.
    places.retain(|place| place.branch.is_some() || repo.operation() != Some(git::Operation::Rebase));
    let title = match places.as_slice() {
        [] => return Ok(None),
        [only] => {
            format!("{} on {} that no remote has", count(only.commits, "commit"), only.place())
        }
        _ => format!(
            "Commits that no remote has on {}",
            some_of(&places.iter().map(Unpushed::place).collect::<Vec<_>>())
        ),
    };
    let mut script = Script::at(repo.root());
    let (mut followed, mut rescued) = (Vec::new(), Vec::new());
    for place in &places {
        let rescue = format!("rescue/{}", git::short(place.tip));
        let there = match &place.branch {
            Some(branch) if can_push(repo, &remote, branch.as_ref(), place)? => {
                followed.push(branch_word(repo, branch.as_ref())?);
                branch.clone()
            }
            _ => {
                rescued.push(format!("{}:refs/heads/{rescue}", git::short(place.tip)));
                rescue.into()
            }
        };
        // A single-branch clone would not remember that the remote now has it.
        if repo.tracking_ref(&remote, &[b"refs/heads/", there.as_slice()].concat()).is_none() {
            script = script.then(format!("git remote set-branches --add -- {} {}", word(&remote), word(&there)));
        }
    }
    for (flag, specs) in [("-u ", &followed), ("", &rescued)].into_iter().filter(|(_, specs)| !specs.is_empty()) {
        script = script.then(format!("git push {flag}{} {}", remote_word(remote.as_ref()), specs.join(" ")));
    }
    let advice = match rescued.is_empty() {
        true => "Push them, or delete the branches that you no longer need.",
        false => "Push them. What has no branch, or would overwrite one there, goes to a new branch under rescue/.",
    };
    Ok(Some(Finding::new(Id::Unpushed, title, advice).fixed_by(script)))
}

/// Whether the remote's branch of that name, if it has one, would only move forward.
fn can_push(repo: &Repo, remote: &[u8], branch: &BStr, place: &Unpushed) -> Result<bool> {
    let tracking = repo.tracking_ref(remote, &[b"refs/heads/", branch.as_ref() as &[u8]].concat());
    match tracking.map(|name| repo.resolve(&name)).transpose()?.flatten() {
        Some(theirs) => Ok(repo.count_beyond(theirs, place.tip)? == 0),
        None => Ok(true),
    }
}

/// A leading `+` would force the push, and a tag of the same name would make it ambiguous.
fn branch_word(repo: &Repo, branch: &BStr) -> Result<String> {
    let name: &[u8] = branch;
    let is_plain =
        name.first().is_some_and(u8::is_ascii_alphanumeric) && repo.resolve(&[b"refs/tags/", name].concat())?.is_none();
    Ok(if is_plain { word(name) } else { word([b"refs/heads/", name].concat()) })
}

fn remote_word(remote: &BStr) -> String {
    if remote.starts_with(b"-") { format!("-- {}", word(remote)) } else { word(remote) }
}

pub fn stale(repo: &Repo, now: Time) -> Result<Option<Finding>> {
    let at_head = repo.head().map(|head| head.committed_at);
    if at_head.is_some_and(|time| now.days_since(time) < STALE_DAYS) {
        return Ok(None);
    }
    let days = at_head.max(repo.newest_branch_commit()?).map(|time| now.days_since(time));
    Ok(days.filter(|days| *days >= STALE_DAYS).map(|days| {
        let advice = format!(
            "Look for newer work with `git -C {} pull`, archive the project with `gh repo archive`, or accept \
             this finding if the project is finished (`chime doctor --explain staleness`).",
            quote(repo.root())
        );
        Finding::new(Id::Staleness, format!("No commit for {days} days"), advice)
    }))
}
