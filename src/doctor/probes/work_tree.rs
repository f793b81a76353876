//! Work that is not committed: `git`, `clean-tree`, `operation` and `stash`.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BString, ByteSlice};

use super::{Subject, secrets};
use crate::{
    doctor::{Finding, Id, script::Script},
    error::Result,
    folder,
    git::{Operation, Repo},
    sys::{
        shell::quote,
        text,
        words::{count, some_of},
    },
};

const MAX_NESTING: usize = 16;
const NEVER_SOURCE: &[&str] = &["node_modules", "__pycache__", ".venv", "venv"];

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
        false => format!("Commit them. The fix ignores what does not belong in a commit: {}.", some_of(&left_out)),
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
    for change in changes.tracked.iter().filter(|change| change.is_dirty_submodule && depth < MAX_NESTING) {
        let submodule = repo.open_related(OsStr::from_bytes(&change.path))?;
        let Some(inner) = commit_all(&submodule, left_out, depth + 1)? else { return Ok(None) };
        script = script.then(inner.finish());
    }
    // `add -A` would overwrite a staged version that differs from the file.
    let is_restaged = |path: &BString| changes.untracked.contains(path);
    let mut staged = changes.tracked.iter().filter(|change| change.is_staged);
    if staged.any(|change| change.is_unstaged || is_restaged(&change.path)) {
        script = script.then("git commit -m 'Save staged work'");
    }
    let unfit = unfit_to_commit(repo)?;
    if !unfit.is_empty() {
        left_out.extend(unfit.iter().map(ToString::to_string));
        script = script.ignore(&unfit);
    }
    Ok(Some(script.then("git add -A").then("git commit -m 'Save work in progress'")))
}

/// Untracked secrets, installed dependencies and other repositories.
fn unfit_to_commit(repo: &Repo) -> Result<Vec<BString>> {
    let on_disk = |path: &[u8]| repo.root().join(OsStr::from_bytes(path));
    let is_installed = |path: &[u8]| match path.rsplit_str("/").next().unwrap_or_default().to_str_lossy().as_ref() {
        "target" => on_disk(path).with_file_name("Cargo.toml").exists(),
        name => NEVER_SOURCE.contains(&name),
    };
    let mut unfit: Vec<BString> = Vec::new();
    for path in repo.untracked_files()? {
        if unfit
            .last()
            .is_some_and(|last| path.strip_prefix(last.as_slice()).is_some_and(|rest| rest.starts_with(b"/")))
        {
            continue;
        }
        let mut ways = path.find_iter("/").chain([path.len()]).map(|end| &path[..end]);
        let holds_secret = || {
            let content = || text::read_regular(&on_disk(&path), secrets::MAX_BYTES).ok();
            secrets::may_hold(&path)
                && !folder::is_test_data(folder::split(&path.to_str_lossy()).0)
                && content().is_some_and(|content| secrets::in_content(&path, &content).is_some())
        };
        if let Some(installed) = ways.find(|way| is_installed(way)) {
            unfit.push(installed.as_bytes().into());
        } else if path.ends_with(b"/") || holds_secret() {
            unfit.push(path.trim_end_with(|c| c == '/').into());
        }
    }
    Ok(unfit)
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
    if changes.unstaged() > 0 {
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
                  `git stash apply BRANCH` restores.";
    let each = r#"while id=$(git rev-parse -q --verify --short refs/stash); do git branch -f "stashed/$id" "$id" && git stash drop -q || exit; done"#;
    let finding =
        || Finding::new(Id::Stash, count(stashes, "stash"), advice).fixed_by(Script::at(repo.root()).then(each));
    Ok((stashes > 0).then(finding))
}
