//! Leaves a proposal as a branch at T4, and at T5 also pushes that branch and opens a draft pull request.
//!
//! Each step is stored as it ends and is safe to repeat, so the next cycle goes on after a failure or a kill.

use std::time::Duration;

use serde::Deserialize;

use super::{
    review::{Branch, SealedPatch},
    tasks::{
        History,
        result::{Delivery, TaskResult},
    },
    trust::{self, Level, Trust},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    fleet::{checks::ChangedText, doctor::is_ci_configuration, update::user_git::UserGit},
    project::{
        git::{Git, Id, Repo},
        secrets::{self, Exposure, suspect},
    },
    sys::{paths, process::Process, redact, words},
};

const NETWORK_TIMEOUT: Duration = Duration::from_secs(120);
/// GitHub refuses a longer description.
const MAX_BODY_CHARS: usize = 60_000;

/// Takes each waiting proposal as far as its level allows, and returns those that it worked on. The level is the lower
/// of the one under which the patch was made and the present one.
pub fn deliver_pending(history: &History, cx: &Context) -> Result<Vec<TaskResult>> {
    let mut delivered = Vec::new();
    for (id, mut result) in history.undecided_proposals()? {
        let Some(mut delivery) = result.delivery.clone().filter(|delivery| !delivery.is_finished) else { continue };
        let scope = result.repository.as_ref().map(|repository| trust::repository_at(repository.as_ref()));
        let level = Trust::read(cx.settings).level(scope.as_deref());
        if level < Level::T4 {
            continue;
        }

        delivery.may_push &= level == Level::T5;
        delivery.problem = None;
        let save = |delivery: &Delivery| history.set_result_field(id, "delivery", delivery);
        match SealedPatch::open(&result, cx).and_then(|patch| deliver(&patch, &mut delivery, save, cx)) {
            Ok(()) => delivery.is_finished = true,
            Err(error) => delivery.problem = Some(format!("{error}; {}. The next cycle tries again.", error.hint)),
        }
        save(&delivery)?;
        if let Some(problem) = &delivery.problem {
            cx.events.warn(&format!("{}: {problem}", result.review_id()));
        }
        result.delivery = Some(delivery);
        delivered.push(result);
    }
    Ok(delivered)
}

fn deliver(
    patch: &SealedPatch,
    delivery: &mut Delivery,
    save: impl Fn(&Delivery) -> Result<()>,
    cx: &Context,
) -> Result<()> {
    let branch = match (delivery.branch.clone(), delivery.commit.clone()) {
        (Some(name), Some(commit)) => Branch { name, commit },
        _ => patch.commit_to_branch(None, patch.base, cx)?,
    };
    (delivery.branch, delivery.commit) = (Some(branch.name.clone()), Some(branch.commit.clone()));
    save(delivery)?;
    if !delivery.may_push {
        return Ok(());
    }

    let git = Git::new(cx.settings, cx.cancel)?;
    let repo = git.open(patch.repository)?;
    let target = Target::find(patch, &repo, cx);
    let was_pushed = delivery.is_pushed;
    if !was_pushed {
        delivery.problem = reason_not_to_push(patch, &branch, &repo, target.as_ref().ok(), cx)?;
        if delivery.problem.is_some() {
            return Ok(());
        }
    }
    let target = target?;
    if !was_pushed {
        push(patch, &branch, &target, cx)?;
        delivery.is_pushed = true;
        save(delivery)?;
    }

    // A cycle that was killed may have opened the pull request without storing its address.
    let opened = if was_pushed { find_pull_request(patch, &branch, &target, cx)? } else { None };
    delivery.pull_request = Some(opened.map_or_else(|| open_pull_request(patch, &branch, &target, cx), Ok)?);
    Ok(())
}

/// Where a pull request goes.
struct Target {
    remote: String,
    url: String,
    /// The remote's branch that the pull request asks to change.
    base_branch: String,
}

impl Target {
    /// Fails unless the patch's base is on the remote already, as a push would otherwise publish the user's own
    /// commits.
    fn find(patch: &SealedPatch, repo: &Repo, cx: &Context) -> Result<Self> {
        let name = repo.push_remote();
        let Some(remote) = repo.remotes().into_iter().find(|remote| Some(&remote.name) == name.as_ref()) else {
            return Err(Error::new(Code::GitFailed, "it is not pushed, as the repository has no remote", "add one"));
        };
        let mut branches = patch.patching(cx)?.remote_branches_with(patch.base, &remote.name.to_string())?;
        branches.retain(|name| !name.starts_with("chime/"));
        let default = repo.default_branch()?.map(|branch| branch.name);
        let preferred =
            default.into_iter().chain(repo.branch().map(ToString::to_string)).find(|name| branches.contains(name));
        let Some(base_branch) = preferred.or(branches.into_iter().next()) else {
            let message = "it is not pushed, as that would publish commits of yours that it is based on";
            return Err(Error::new(Code::GitFailed, message, "push those yourself"));
        };
        let push_key = format!("remote.{}.pushurl", remote.name);
        let push_url = repo.unredacted_remotes().1.into_iter().find(|(key, _)| *key == push_key.as_bytes());
        let url = push_url.map_or(remote.url, |(_, url)| redact::urls(&url.to_string()));
        Ok(Self { remote: remote.name.to_string(), url, base_branch })
    }
}

/// Returns the reason why this patch must never be pushed, if there is one.
fn reason_not_to_push(
    patch: &SealedPatch,
    branch: &Branch,
    repo: &Repo,
    target: Option<&Target>,
    cx: &Context,
) -> Result<Option<String>> {
    let patching = patch.patching(cx)?;
    if patching.commit_of(&format!("{}^", branch.commit))?.as_deref() != Some(patch.base) {
        return Ok(Some("It is not pushed, as its branch is not on the commit that it was made for.".to_owned()));
    }
    let changed = patching.changed_files(patch.base, &branch.commit)?;
    let ci_files: Vec<String> =
        changed.iter().map(|file| paths::to_text(file)).filter(|file| is_ci_configuration(file)).collect();
    if !ci_files.is_empty() {
        return Ok(Some(format!(
            "It is not pushed, as it changes CI configuration: {}.",
            words::abbreviated_list(&ci_files)
        )));
    }
    if ChangedText::of_diff(&patch.diff).added.lines().any(secrets::has_allow_marker) {
        return Ok(Some("It is not pushed, as it adds a comment that hides a secret from the scanner.".to_owned()));
    }
    let description = format!("{}\n{}", patch.title, patch.rationale);
    if description.lines().any(secrets::has_allow_marker) || suspect::contains_secret("message.md", &description) {
        return Ok(Some("It is not pushed, as its description seems to hold a secret.".to_owned()));
    }
    let Some(target) = target else { return Ok(None) };
    let commit: Option<Id> = Id::from_hex(branch.commit.as_bytes()).ok();
    let commit =
        commit.ok_or_else(|| Error::new(Code::GitFailed, "git gave no id for the commit", "see `git fsck`"))?;
    let reason = Exposure::of_push(repo, &[commit], Some(target.remote.as_bytes()))?.refusal_reason("Pushing");
    Ok(reason.map(|reason| format!("It is not pushed. {reason}")))
}

fn push(patch: &SealedPatch, branch: &Branch, target: &Target, cx: &Context) -> Result<()> {
    let reference = format!("refs/heads/{}", branch.name);
    // A lease with no value lets the push create the branch, but never move one that is someone else's.
    let lease = format!("--force-with-lease={reference}:");
    let refspec = format!("{}:{reference}", branch.commit);
    let git = UserGit { folder: patch.repository, timeout: NETWORK_TIMEOUT, cancel: cx.cancel };
    git.run(&["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", &lease, "--", &target.remote, &refspec])
        .map(drop)
}

/// Returns `gh pr VERB` for the branch. Without `--repo`, gh would choose a fork's upstream.
fn gh_pr<'a>(verb: &str, patch: &SealedPatch, branch: &Branch, target: &Target) -> Process<'a> {
    Process::new("gh", patch.repository, NETWORK_TIMEOUT)
        .args(["pr", verb, "--repo", &target.url, "--head", &branch.name])
        .env("GH_PROMPT_DISABLED", "1")
        .without_prompts()
}

fn find_pull_request(patch: &SealedPatch, branch: &Branch, target: &Target, cx: &Context) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct PullRequest {
        url: String,
        #[serde(default)]
        body: Option<String>,
    }

    let listing =
        gh_pr("list", patch, branch, target).args(["--state", "all", "--json", "url,body"]).read_stdout(cx.cancel)?;
    let found: Vec<PullRequest> = serde_json::from_str(&listing).map_err(|cause| {
        Error::new(Code::ProgramFailed, format!("cannot read the answer of `gh pr list`: {cause}"), "update gh")
    })?;
    // An old pull request may have had a branch of the same name.
    let is_ours = |request: &PullRequest| request.body.as_ref().is_none_or(|body| body.contains(patch.entry_id));
    Ok(found.into_iter().find(is_ours).map(|request| request.url))
}

fn open_pull_request(patch: &SealedPatch, branch: &Branch, target: &Target, cx: &Context) -> Result<String> {
    let body =
        format!("{}\n\nProposed by chime as {}.\n", words::ellipsize(&patch.rationale, MAX_BODY_CHARS), patch.entry_id);
    let printed = gh_pr("create", patch, branch, target)
        .args([
            "--draft",
            "--base",
            &target.base_branch,
            "--title",
            &words::first_line(&patch.title, 200),
            "--body-file",
            "-",
        ])
        .stdin_bytes(body.as_bytes())
        .read_stdout(cx.cancel)?;
    Ok(printed.trim().lines().last().unwrap_or_default().to_owned())
}
