//! Commits that are only here, or old: `unpushed` and `staleness`.

use bstr::BStr;

use super::push::{self, branch_word};
use crate::{
    error::Result,
    fleet::{
        doctor::{Finding, FindingId},
        fix_script::{Script, word},
    },
    project::{
        git::{self, Repo, Unpushed},
        secrets::Exposure,
    },
    sys::{
        clock::Time,
        shell::quote,
        words::{count, some_of},
    },
};

const STALE_DAYS: i64 = 90;

pub fn unpushed(repo: &Repo) -> Result<Option<Finding>> {
    let Some(remote) = repo.push_remote() else {
        if let Some(objection) = Exposure::of_push(repo, &repo.branch_tips()?, None)?.objection("Pushing") {
            let advice = format!("Everything exists only here. {objection} {}", push::how_to_go_on(repo));
            return Ok(Some(Finding::new(FindingId::Unpushed, "No remote", advice)));
        }
        let git = format!("git -C {}", quote(repo.root()));
        let advice = format!(
            "Everything exists only here. Choose a host, then run `{git} remote add origin URL` and \
             `{git} push -u origin --all`, or `gh repo create --source . --push`."
        );
        return Ok(Some(Finding::new(FindingId::Unpushed, "No remote", advice)));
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
        script = script.then(push::command(repo, flag, &remote, specs)?);
    }
    let advice = match rescued.is_empty() {
        true => "Push them, or delete the branches that you no longer need.",
        false => "Push them. What has no branch, or would overwrite one there, goes to a new branch under rescue/.",
    };
    let tips: Vec<git::Id> = places.iter().map(|place| place.tip).collect();
    push::unless_it_leaks(repo, &tips, &remote, Finding::new(FindingId::Unpushed, title, advice), script).map(Some)
}

/// Whether the remote's branch of that name, if it has one, would only move forward.
fn can_push(repo: &Repo, remote: &[u8], branch: &BStr, place: &Unpushed) -> Result<bool> {
    let tracking = repo.tracking_ref(remote, &[b"refs/heads/", branch.as_ref() as &[u8]].concat());
    match tracking.map(|name| repo.resolve(&name)).transpose()?.flatten() {
        Some(theirs) => Ok(repo.count_beyond(theirs, place.tip)? == 0),
        None => Ok(true),
    }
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
        Finding::new(FindingId::Staleness, format!("No commit for {days} days"), advice)
    }))
}
