//! Work that is not committed: `git`, `clean-tree`, `operation` and `stash`.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::BString;

use super::Subject;
use crate::{
    doctor::{Finding, Id},
    error::Result,
    git::{MAX_SUBMODULE_DEPTH, Operation, Repo},
    script::Script,
    strays,
    sys::{
        shell::quote,
        words::{count, some_of},
    },
};

pub fn no_git(subject: &Subject) -> Finding {
    let advice = "Start a repository, then commit the files and push them to a remote.";
    Finding::new(Id::Git, "Not under version control", advice).fixed_by(subject.script().then("git init"))
}

pub fn uncommitted(repo: &Repo) -> Result<Option<Finding>> {
    let changes = repo.changes()?;
    if !changes.is_dirty() {
        return Ok(None);
    }
    let title = format!("Uncommitted changes ({})", changes.summary());
    let mut left_out = Vec::new();
    let Some(script) = commit_all(repo, &mut left_out, 0)? else {
        let git = format!("git -C {}", quote(repo.root()));
        let advice =
            format!("Resolve each conflict that `{git} status` lists, mark it with `{git} add FILE`, and commit.");
        return Ok(Some(Finding::new(Id::CleanTree, title, advice)));
    };
    let advice = match left_out.is_empty() {
        true => "Commit them. Reword the commit later if you like.".to_owned(),
        false => format!(
            "Commit them. The fix ignores what does not belong in a commit, which you must back up yourself: {}.",
            some_of(&left_out)
        ),
    };
    Ok(Some(Finding::new(Id::CleanTree, title, advice).fixed_by(script)))
}

/// `None` if there is a conflict, here or in a submodule.
fn commit_all(repo: &Repo, left_out: &mut Vec<String>, depth: usize) -> Result<Option<Script>> {
    let changes = repo.changes()?;
    if !changes.conflicted.is_empty() {
        return Ok(None);
    }
    let mut script = Script::at(repo.root());
    for change in changes.tracked.iter().filter(|change| change.is_dirty_submodule && depth < MAX_SUBMODULE_DEPTH) {
        let submodule = repo.open_related(OsStr::from_bytes(&change.path))?;
        let Some(inner) = commit_all(&submodule, left_out, depth + 1)? else { return Ok(None) };
        script = script.then(inner.finish());
    }
    let secrets: HashSet<BString> = strays::changed_secrets(repo)?.into_iter().collect();
    let (secret, others): (Vec<_>, Vec<_>) = changes.tracked.iter().partition(|change| secrets.contains(&change.path));
    for change in secret {
        left_out.push(change.path.to_string());
        script = script.set_aside(&change.path, change.is_staged && change.is_unstaged);
    }
    // `add -A` would overwrite a staged version that differs from the file.
    let untracked: HashSet<&BString> = changes.untracked.iter().collect();
    if others.iter().any(|change| change.is_staged && (change.is_unstaged || untracked.contains(&change.path))) {
        script = script.then("git commit -m 'Save staged work'");
    }
    let strays = strays::untracked(repo)?;
    if !strays.is_empty() {
        left_out.extend(strays.iter().map(ToString::to_string));
        script = script.ignore(&strays);
    }
    Ok(Some(script.then("git add -A").then("git commit -m 'Save work in progress'")))
}

pub fn paused(repo: &Repo) -> Result<Option<Finding>> {
    let Some(operation) = repo.operation().filter(|operation| *operation != Operation::Bisect) else {
        return Ok(None);
    };
    let (title, git) = (format!("`git {operation}` is paused"), format!("git -C {}", quote(repo.root())));
    let changes = repo.changes()?;
    // `git am` stops without a conflict when a patch does not apply at all.
    if !changes.conflicted.is_empty() || (operation == Operation::Am && changes.staged() == 0) {
        let advice = format!(
            "Resolve what `{git} status` lists and run `{git} {operation} --continue`, or give up with `{git} {operation} --abort`."
        );
        return Ok(Some(Finding::new(Id::Operation, title, advice)));
    }
    let mut script = Script::at(repo.root());
    // The others commit what is staged and leave the rest, but a rebase wants everything staged.
    if operation == Operation::Rebase && changes.unstaged() > 0 {
        let is_restaged = changes.tracked.iter().any(|change| change.is_staged && change.is_unstaged);
        if is_restaged || !strays::changed_secrets(repo)?.is_empty() {
            let advice = format!("Choose what to keep with `{git} add --patch`, then run `{git} rebase --continue`.");
            return Ok(Some(Finding::new(Id::Operation, title, advice)));
        }
        script = script.then("git add -u");
    }
    let is_empty_pick = changes.tracked.is_empty() && matches!(operation, Operation::CherryPick | Operation::Revert);
    let go_on = format!("GIT_EDITOR=true git {operation} --continue");
    script = script.then(if is_empty_pick { format!("{{ {go_on} || git {operation} --skip; }}") } else { go_on });
    let advice = format!("No conflict is left, so finish it. To give up instead, run `{git} {operation} --abort`.");
    Ok(Some(Finding::new(Id::Operation, title, advice).fixed_by(script)))
}

pub fn stashes(repo: &Repo) -> Result<Option<Finding>> {
    let stashes = repo.stashes()?;
    let advice = "A stash is never pushed. The fix turns each into a branch under stashed/, which \
                  `git stash apply BRANCH` restores. Those count as unpushed until you push or delete them.";
    let each = r#"while id=$(git rev-parse -q --verify --short refs/stash); do git branch -f "stashed/$id" "$id" && git stash drop -q || exit; done"#;
    let finding =
        || Finding::new(Id::Stash, count(stashes, "stash"), advice).fixed_by(Script::at(repo.root()).then(each));
    Ok((stashes > 0).then(finding))
}
