//! Finds work that is not committed, for the `git`, `clean-tree`, `operation` and `stash` rules.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BString, ByteSlice};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    fleet::{
        doctor::FixKind,
        fix_script::{FixScript, quote_bytes},
        stray_files,
    },
    project::{
        git::{MAX_SUBMODULE_DEPTH, Operation, Repo},
        secrets::Exposure,
    },
    sys::{
        shell::quote,
        text,
        words::{abbreviated_list, count},
    },
};

/// Reports a project that is not under version control.
pub fn no_git(input: &ProbeInput) -> Result<Vec<Problem>> {
    if input.files.repo().is_some() {
        return Ok(Vec::new());
    }

    let title = "Not under version control";
    if input.files.may_contain_repository() {
        let folder = quote(input.files.path());
        let advice = format!(
            "It holds other repositories or your home folder, so do not start one here. Examine what is in it with \
             `chime doctor --root {folder}`, and move its own files into a project."
        );
        return Ok(vec![Problem::new(title, advice)]);
    }
    let advice = "Start a repository, then commit the files and push them to a remote.";
    Ok(vec![Problem::new(title, advice).with_fix(input.script().then("git init"))])
}

pub fn uncommitted_changes(_input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let changes = repo.changes()?;
    let summary = if repo.hides_untracked() { changes.summary_of_tracked() } else { changes.summary() };
    if summary.is_empty() {
        return Ok(Vec::new());
    }

    let title = format!("Uncommitted changes ({summary})");
    let mut ignored_paths = Vec::new();
    let script = match plan_commit(repo, &mut ignored_paths, 0)? {
        CommitPlan::Script(script) => script,
        CommitPlan::NeedsDecision(advice) => return Ok(vec![Problem::new(title, advice)]),
    };
    let advice = if ignored_paths.is_empty() {
        "Commit them. Reword the commit later if you like.".to_owned()
    } else {
        format!(
            "Commit them. The fix ignores what does not belong in a commit, which you must back up yourself: {}.",
            abbreviated_list(&ignored_paths)
        )
    };
    Ok(vec![Problem::new(title, advice).with_fix_of_kind(script, FixKind::CommitsOrPushes)])
}

/// How a repository's uncommitted changes can be committed.
enum CommitPlan {
    Script(FixScript),
    /// Advice for the user, who must decide about a conflict, a likely secret or hidden new files.
    NeedsDecision(String),
}

/// Plans a commit of all changes, starting with those in submodules. `depth` counts the submodules above `repo`.
///
/// The paths that the script ignores instead of committing are added to `ignored_paths`.
fn plan_commit(repo: &Repo, ignored_paths: &mut Vec<String>, depth: usize) -> Result<CommitPlan> {
    let changes = repo.changes()?;
    let git = format!("git -C {}", quote(repo.root()));
    if !changes.conflicted.is_empty() {
        let advice =
            format!("Resolve each conflict that `{git} status` lists, mark it with `{git} add FILE`, and commit.");
        return Ok(CommitPlan::NeedsDecision(advice));
    }
    let secrets = stray_files::changed_secrets(repo)?;
    let strays = stray_files::untracked(repo)?;
    let exposure = stray_files::exposure(repo, &[&secrets[..], &strays].concat())?;
    if let Some(objection) = exposure.refusal_reason("Committing everything") {
        let advice =
            format!("{objection} Ignore or clean what must stay here, and choose the rest with `{git} add FILE`.");
        return Ok(CommitPlan::NeedsDecision(advice));
    }
    if repo.hides_untracked() && changes.tracked.is_empty() {
        let advice =
            format!("Choose what to commit with `{git} add FILE`, since `git status` hides the new files there.");
        return Ok(CommitPlan::NeedsDecision(advice));
    }

    let mut script = FixScript::at(repo.root());
    for change in changes.tracked.iter().filter(|change| change.is_dirty_submodule && depth < MAX_SUBMODULE_DEPTH) {
        let submodule = repo.open_related(OsStr::from_bytes(&change.path))?;
        match plan_commit(&submodule, ignored_paths, depth + 1)? {
            CommitPlan::Script(submodule_script) => script = script.then(submodule_script.finish()),
            needs_decision => return Ok(needs_decision),
        }
    }

    let (secret_changes, other_changes): (Vec<_>, Vec<_>) =
        changes.tracked.iter().partition(|change| secrets.contains(&change.path));
    for change in secret_changes {
        ignored_paths.push(change.path.to_string());
        script = script.untrack_and_ignore(&change.path, change.is_staged && change.is_unstaged);
    }

    // `git add -A` would overwrite a staged version that differs from the file, so that version is committed first.
    let untracked: HashSet<&BString> = changes.untracked.iter().collect();
    if other_changes.iter().any(|change| change.is_staged && (change.is_unstaged || untracked.contains(&change.path))) {
        script = script.then("git commit -m 'Save staged work'");
    }
    if !strays.is_empty() {
        ignored_paths.extend(strays.iter().map(ToString::to_string));
        script = script.ignore(&strays);
    }
    script = script.then(add_command(repo, if repo.hides_untracked() { "-u" } else { "-A" })?);

    // If the new `.gitignore` lines may not have taken effect, the excluded paths are unstaged again.
    let staged_copies = secrets.iter().map(|path| BString::from([path, &b".staged"[..]].concat()));
    let excluded: Vec<BString> = secrets.iter().cloned().chain(staged_copies).chain(strays).collect();
    if !excluded.is_empty() && !repo.hides_untracked() && may_stay_unignored(repo, &excluded) {
        let paths: Vec<String> = excluded.iter().map(quote_bytes).collect();
        let unstage = format!("git --literal-pathspecs rm -r -q -f --cached --ignore-unmatch -- {}", paths.join(" "));
        script = script.then(unstage);
    }
    Ok(CommitPlan::Script(script.then("git commit -m 'Save work in progress'")))
}

/// Returns whether a line at the end of the root `.gitignore` might fail to ignore one of `paths`.
///
/// That happens if git cannot use the file, or if a `!` pattern in a deeper `.gitignore` overrules the line.
fn may_stay_unignored(repo: &Repo, paths: &[BString]) -> bool {
    let gitignore = repo.root().join(".gitignore");
    let has_nul_bytes =
        || text::read_regular_file(&gitignore, text::MAX_FILE_BYTES).is_ok_and(|bytes| bytes.contains(&0));
    if gitignore.is_symlink() || has_nul_bytes() {
        return true;
    }
    let mut parent_dirs = paths.iter().flat_map(|path| path.find_iter("/").map(move |slash| &path[..slash]));
    parent_dirs.any(|dir| repo.root().join(OsStr::from_bytes(dir)).join(".gitignore").exists())
}

/// Returns `git add` with `flag`. The command excludes each submodule that `git status` does not list, since git may
/// be configured to hide that submodule's changes.
fn add_command(repo: &Repo, flag: &str) -> Result<String> {
    let changed_paths: HashSet<&[u8]> = repo.changes()?.tracked.iter().map(|change| change.path.as_slice()).collect();
    let mut exclusions = Vec::new();
    for submodule in repo.submodules()? {
        let path = submodule.as_os_str().as_bytes();
        if !changed_paths.contains(path) {
            exclusions.push(quote_bytes([b":(exclude,literal)", path].concat()));
        }
    }

    if exclusions.is_empty() {
        return Ok(format!("git add {flag}"));
    }
    Ok(format!("git add {flag} -- . {}", exclusions.join(" ")))
}

/// Reports a paused merge, rebase, cherry-pick, revert or `git am`.
pub fn paused_operation(_input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let Some(operation) = repo.operation().filter(|operation| *operation != Operation::Bisect) else {
        return Ok(Vec::new());
    };
    let title = format!("`git {operation}` is paused");
    let git = format!("git -C {}", quote(repo.root()));
    let changes = repo.changes()?;

    // `git am` stops without a conflict when a patch does not apply at all.
    if !changes.conflicted.is_empty() || (operation == Operation::Am && changes.staged() == 0) {
        let advice = format!(
            "Resolve what `{git} status` lists and run `{git} {operation} --continue`, or give up with \
             `{git} {operation} --abort`."
        );
        return Ok(vec![Problem::new(title, advice)]);
    }

    // A rebase continues only when every change is staged. The other operations commit just what is staged.
    let is_rebase = operation == Operation::Rebase;
    let exposure = if is_rebase { Exposure::of_all_changes(repo, &[], &[])? } else { Exposure::of_staged(repo, &[])? };
    if let Some(objection) = exposure.refusal_reason("Finishing it") {
        let advice = format!(
            "{objection} Choose what to keep with `{git} add --patch`, then run `{git} {operation} --continue`."
        );
        return Ok(vec![Problem::new(title, advice)]);
    }

    let mut script = FixScript::at(repo.root());
    if is_rebase && changes.unstaged() > 0 {
        let is_edited_after_staging = changes.tracked.iter().any(|change| change.is_staged && change.is_unstaged);
        if is_edited_after_staging {
            let advice = format!("Choose what to keep with `{git} add --patch`, then run `{git} rebase --continue`.");
            return Ok(vec![Problem::new(title, advice)]);
        }
        script = script.then(add_command(repo, "-u")?);
    }

    let is_empty_pick = changes.tracked.is_empty() && matches!(operation, Operation::CherryPick | Operation::Revert);
    let resume = format!("GIT_EDITOR=true git {operation} --continue");
    script = script.then(if is_empty_pick { format!("{{ {resume} || git {operation} --skip; }}") } else { resume });
    let advice = format!("No conflict is left, so finish it. To give up instead, run `{git} {operation} --abort`.");
    Ok(vec![Problem::new(title, advice).with_fix_of_kind(script, FixKind::CommitsOrPushes)])
}

pub fn stashes(_input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let stash_count = repo.stashes()?;
    if stash_count == 0 {
        return Ok(Vec::new());
    }
    let title = count(stash_count, "stash");

    // The fix turns each stash into a branch, which a later push could publish.
    let remote = repo.push_remote();
    let exposure = Exposure::of_push(repo, &repo.stash_commits()?, remote.as_ref().map(|name| name.as_slice()))?;
    if let Some(objection) = exposure.refusal_reason("Turning them into branches") {
        let advice = format!(
            "A stash is never pushed. {objection} Look at each with `git -C {} stash show --patch`.",
            quote(repo.root())
        );
        return Ok(vec![Problem::new(title, advice)]);
    }

    let advice = "A stash is never pushed. The fix turns each into a branch under stashed/, which \
                  `git stash apply BRANCH` restores. Those count as unpushed until you push or delete them.";
    let script = FixScript::at(repo.root()).then(concat!(
        "while id=$(git rev-parse -q --verify --short refs/stash); ",
        r#"do git branch -f "stashed/$id" "$id" && git stash drop -q || exit; done"#,
    ));
    Ok(vec![Problem::new(title, advice).with_fix(script)])
}
