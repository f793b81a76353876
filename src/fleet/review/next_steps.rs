//! Lists the commands that the user should run after a review.

use super::{
    Scope,
    remarks::{Remark, RemarkId},
};
use crate::{
    error::Result,
    fleet::{
        checks::Gate,
        fix_script::{FixScript, quote_bytes},
    },
    project::{Project, RepoFile, files::ProjectFiles, git::Repo, toolchain::Package},
    sys::shell::quote,
};

/// The most new paths that a `git add` step names. For more, the step is interactive.
const MAX_NAMED_PATHS: usize = 5;

/// Returns the commands in order: those of the remarks in `problems`, then the gate, then staging, commit and push.
pub fn list(
    project: &Project,
    files: &ProjectFiles,
    repo: &Repo,
    scope: &Scope,
    problems: &[Remark],
) -> Result<Vec<String>> {
    let mut commands: Vec<String> = problems.iter().filter_map(|remark| remark.command.clone()).collect();
    if scope.files.is_empty() && scope.commits == 0 {
        return Ok(commands);
    }

    if Gate::find(project, &RepoFile::read(files.path())?, files, &Package::find(files)).is_some() {
        commands.push(format!("chime check {}", quote(files.path())));
    }

    let has_problem = |id| problems.iter().any(|remark| remark.id == id);
    if scope.conflicted == 0 && !has_problem(RemarkId::Secrets) {
        for step in commit_and_push_steps(repo, scope, has_problem(RemarkId::Diverged))? {
            commands.push(FixScript::at(repo.root()).then(step).finish());
        }
    }
    Ok(commands)
}

/// Returns the steps that stage, commit and push the work, leaving out any that are not needed.
fn commit_and_push_steps(repo: &Repo, scope: &Scope, is_diverged: bool) -> Result<Vec<String>> {
    let changes = repo.changes()?;
    let untracked = if repo.hides_untracked() { &[][..] } else { &changes.untracked };
    let mut steps = Vec::new();
    if scope.unstaged > 0 {
        steps.push("git add --patch".to_owned());
    }

    // A new folder is added whole. That is safe because the `stray-files` command runs first and ignores its
    // stray_paths.
    let is_stray = |path: &[u8]| scope.stray_paths.iter().any(|stray| stray == path.strip_suffix(b"/").unwrap_or(path));
    let new_paths: Vec<String> =
        untracked.iter().filter(|path| !is_stray(path)).take(MAX_NAMED_PATHS + 1).map(quote_bytes).collect();
    if new_paths.len() > MAX_NAMED_PATHS {
        steps.push("git add --interactive".to_owned());
    } else if !new_paths.is_empty() {
        steps.push(format!("git --literal-pathspecs add -- {}", new_paths.join(" ")));
    }

    let is_dirty = !changes.tracked.is_empty() || !untracked.is_empty();
    if is_dirty {
        steps.push("git commit".to_owned());
    }

    let is_unpushed = repo.unpushed()?.iter().any(|head| head.branch.as_ref().map(AsRef::as_ref) == repo.branch());
    let should_push = repo.branch().is_some() && !is_diverged && (is_unpushed || is_dirty);
    if should_push && let Some(remote) = repo.push_remote() {
        steps.push(format!("git push -u -- {} HEAD", quote_bytes(remote)));
    }
    Ok(steps)
}
