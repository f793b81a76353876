//! Work that is not committed: `git`, `clean-tree`, `operation` and `stash`.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BString, ByteSlice};

use super::ProbeInput;
use crate::{
    error::Result,
    fleet::{
        doctor::{Finding, FindingId},
        fix_script::{Script, word},
        stray_files,
    },
    project::{
        git::{MAX_SUBMODULE_DEPTH, Operation, Repo},
        secrets::Exposure,
    },
    sys::{
        shell::quote,
        text,
        words::{count, some_of},
    },
};

pub fn no_git(subject: &ProbeInput) -> Finding {
    let finding = |advice: &str| Finding::new(FindingId::Git, "Not under version control", advice);
    if subject.folder.holds_repository() {
        let folder = quote(subject.folder.path());
        return finding(&format!(
            "It holds other repositories or your home folder, so do not start one here. Examine what is in it with \
             `chime doctor --root {folder}`, and move its own files into a project."
        ));
    }
    finding("Start a repository, then commit the files and push them to a remote.")
        .fixed_by(subject.script().then("git init"))
}

pub fn uncommitted(repo: &Repo) -> Result<Option<Finding>> {
    let changes = repo.changes()?;
    let summary = if repo.hides_untracked() { changes.summary_of_tracked() } else { changes.summary() };
    if summary.is_empty() {
        return Ok(None);
    }
    let title = format!("Uncommitted changes ({summary})");
    let mut left_out = Vec::new();
    let script = match commit_all(repo, &mut left_out, 0)? {
        Ok(script) => script,
        Err(advice) => return Ok(Some(Finding::new(FindingId::CleanTree, title, advice))),
    };
    let advice = match left_out.is_empty() {
        true => "Commit them. Reword the commit later if you like.".to_owned(),
        false => format!(
            "Commit them. The fix ignores what does not belong in a commit, which you must back up yourself: {}.",
            some_of(&left_out)
        ),
    };
    Ok(Some(Finding::new(FindingId::CleanTree, title, advice).fixed_by(script)))
}

/// The inner error is advice for the person, who must decide at a conflict or a likely secret, here or in a submodule.
fn commit_all(repo: &Repo, left_out: &mut Vec<String>, depth: usize) -> Result<Result<Script, String>> {
    let changes = repo.changes()?;
    let git = format!("git -C {}", quote(repo.root()));
    if !changes.conflicted.is_empty() {
        return Ok(Err(format!(
            "Resolve each conflict that `{git} status` lists, mark it with `{git} add FILE`, and commit."
        )));
    }
    let secrets = stray_files::changed_secrets(repo)?;
    let strays = stray_files::untracked(repo)?;
    if let Some(objection) =
        stray_files::exposure(repo, &[&secrets[..], &strays].concat())?.objection("Committing everything")
    {
        return Ok(Err(format!(
            "{objection} Ignore or clean what must stay here, and choose the rest with `{git} add FILE`."
        )));
    }
    if repo.hides_untracked() && changes.tracked.is_empty() {
        return Ok(Err(format!(
            "Choose what to commit with `{git} add FILE`, since `git status` hides the new files there."
        )));
    }
    let mut script = Script::at(repo.root());
    for change in changes.tracked.iter().filter(|change| change.is_dirty_submodule && depth < MAX_SUBMODULE_DEPTH) {
        let submodule = repo.open_related(OsStr::from_bytes(&change.path))?;
        match commit_all(&submodule, left_out, depth + 1)? {
            Ok(inner) => script = script.then(inner.finish()),
            advice => return Ok(advice),
        }
    }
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
    if !strays.is_empty() {
        left_out.extend(strays.iter().map(ToString::to_string));
        script = script.ignore(&strays);
    }
    script = script.then(add_command(repo, if repo.hides_untracked() { "-u" } else { "-A" })?);
    // A `!` pattern in a folder further down would overrule the lines that were just added to `.gitignore`.
    let staged_copies = secrets.iter().map(|path| BString::from([path, &b".staged"[..]].concat()));
    let kept_out: Vec<BString> = secrets.iter().cloned().chain(staged_copies).chain(strays).collect();
    if !kept_out.is_empty() && !repo.hides_untracked() && may_stay_unignored(repo, &kept_out) {
        let paths: Vec<String> = kept_out.iter().map(word).collect();
        script = script
            .then(format!("git --literal-pathspecs rm -r -q -f --cached --ignore-unmatch -- {}", paths.join(" ")));
    }
    Ok(Ok(script.then("git commit -m 'Save work in progress'")))
}

/// Whether a line at the end of the top `.gitignore` might not count for one of these paths.
fn may_stay_unignored(repo: &Repo, paths: &[BString]) -> bool {
    let top = repo.root().join(".gitignore");
    let is_unusable =
        top.is_symlink() || text::read_regular(&top, text::MAX_FILE_BYTES).is_ok_and(|it| it.contains(&0));
    let folders = paths.iter().flat_map(|path| path.find_iter("/").map(move |slash| &path[..slash]));
    is_unusable
        || folders.into_iter().any(|folder| repo.root().join(OsStr::from_bytes(folder)).join(".gitignore").exists())
}

/// `git add` with this flag, but without the submodules that `git status` does not list, as it may have been told.
fn add_command(repo: &Repo, flag: &str) -> Result<String> {
    let listed: HashSet<&[u8]> = repo.changes()?.tracked.iter().map(|change| change.path.as_slice()).collect();
    let unlisted =
        repo.submodules()?.into_iter().map(|path| path.as_os_str().as_bytes()).filter(|it| !listed.contains(it));
    let excluded: Vec<String> = unlisted.map(|path| word([b":(exclude,literal)", path].concat())).collect();
    Ok(if excluded.is_empty() {
        format!("git add {flag}")
    } else {
        format!("git add {flag} -- . {}", excluded.join(" "))
    })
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
        return Ok(Some(Finding::new(FindingId::Operation, title, advice)));
    }
    let is_rebase = operation == Operation::Rebase;
    let exposure = if is_rebase { Exposure::of_all_changes(repo, &[], &[])? } else { Exposure::of_staged(repo, &[])? };
    if let Some(objection) = exposure.objection("Finishing it") {
        let advice = format!(
            "{objection} Choose what to keep with `{git} add --patch`, then run `{git} {operation} --continue`."
        );
        return Ok(Some(Finding::new(FindingId::Operation, title, advice)));
    }
    let mut script = Script::at(repo.root());
    // The others commit what is staged and leave the rest, but a rebase wants everything staged.
    if is_rebase && changes.unstaged() > 0 {
        let is_restaged = changes.tracked.iter().any(|change| change.is_staged && change.is_unstaged);
        if is_restaged {
            let advice = format!("Choose what to keep with `{git} add --patch`, then run `{git} rebase --continue`.");
            return Ok(Some(Finding::new(FindingId::Operation, title, advice)));
        }
        script = script.then(add_command(repo, "-u")?);
    }
    let is_empty_pick = changes.tracked.is_empty() && matches!(operation, Operation::CherryPick | Operation::Revert);
    let go_on = format!("GIT_EDITOR=true git {operation} --continue");
    script = script.then(if is_empty_pick { format!("{{ {go_on} || git {operation} --skip; }}") } else { go_on });
    let advice = format!("No conflict is left, so finish it. To give up instead, run `{git} {operation} --abort`.");
    Ok(Some(Finding::new(FindingId::Operation, title, advice).fixed_by(script)))
}

pub fn stashes(repo: &Repo) -> Result<Option<Finding>> {
    let stashes = repo.stashes()?;
    if stashes == 0 {
        return Ok(None);
    }
    let remote = repo.push_remote();
    let exposure = Exposure::of_push(repo, &repo.stash_commits()?, remote.as_ref().map(|it| it.as_slice()))?;
    if let Some(objection) = exposure.objection("Turning them into branches") {
        let advice = format!(
            "A stash is never pushed. {objection} Look at each with `git -C {} stash show --patch`.",
            quote(repo.root())
        );
        return Ok(Some(Finding::new(FindingId::Stash, count(stashes, "stash"), advice)));
    }
    let advice = "A stash is never pushed. The fix turns each into a branch under stashed/, which \
                  `git stash apply BRANCH` restores. Those count as unpushed until you push or delete them.";
    let each = r#"while id=$(git rev-parse -q --verify --short refs/stash); do git branch -f "stashed/$id" "$id" && git stash drop -q || exit; done"#;
    Ok(Some(
        Finding::new(FindingId::Stash, count(stashes, "stash"), advice).fixed_by(Script::at(repo.root()).then(each)),
    ))
}
