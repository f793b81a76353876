//! Reviews the work in progress: what it covers, what is good, and what to do before it lands.

mod remarks;
mod roles;
mod scope;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{remarks::Remark, roles::Role, scope::Scope};
use super::{
    checks::Gate,
    fix_script::{Script, word},
};
use crate::{
    error::{Code, Error, Result},
    project::{Project, RepoFile, files::ProjectFiles, git::Repo, toolchain::Package},
    sys::shell::quote,
};

#[derive(Serialize, JsonSchema)]
pub struct Review {
    pub scope: Scope,
    /// What is good about the work.
    pub keep: Vec<Remark>,
    /// What to mend first.
    pub change: Vec<Remark>,
    /// Shell commands, in order, that work from any folder.
    pub next: Vec<String>,
}

pub fn review(project: &Project, folder: &ProjectFiles, base: Option<&str>) -> Result<Review> {
    let Some(repo) = folder.repo() else {
        let message =
            format!("{} is not under version control, so it has no changes to review", folder.path().display());
        let place = quote(folder.path());
        let hint = if folder.holds_repository() {
            format!("review the repositories in it with `chime iterate --root {place}`")
        } else {
            format!("run `git -C {place} init`")
        };
        return Err(Error::new(Code::GitFailed, message, hint));
    };
    let scope = Scope::read(repo, base)?;
    let (keep, change) = remarks::all(repo, &scope)?;
    let mut next: Vec<String> = change.iter().filter_map(|remark| remark.command.clone()).collect();
    if scope.files.is_empty() && scope.commits == 0 {
        return Ok(Review { scope, keep, change, next });
    }
    if Gate::find(project, &RepoFile::read(folder.path())?, folder, &Package::find(folder)).is_some() {
        next.push(format!("chime check {}", quote(folder.path())));
    }
    if scope.conflicted == 0 && !change.iter().any(|remark| remark.id == remarks::Id::Secrets) {
        let is_diverged = change.iter().any(|remark| remark.id == remarks::Id::Diverged);
        next.extend(
            landing_steps(repo, &scope, is_diverged)?
                .into_iter()
                .map(|step| Script::at(repo.root()).then(step).finish()),
        );
    }
    Ok(Review { scope, keep, change, next })
}

/// Stage, commit and push, as far as each is needed.
fn landing_steps(repo: &Repo, scope: &Scope, is_diverged: bool) -> Result<Vec<String>> {
    let changes = repo.changes()?;
    let is_stray = |path: &[u8]| scope.strays.iter().any(|stray| stray == path.strip_suffix(b"/").unwrap_or(path));
    let untracked = if repo.hides_untracked() { &[][..] } else { &changes.untracked };
    let is_dirty = !changes.tracked.is_empty() || !untracked.is_empty();
    // A new folder is added whole, so each stray in it must have been ignored first, as the remark's command does.
    let new: Vec<String> = untracked.iter().filter(|path| !is_stray(path)).take(6).map(word).collect();
    let add_new = match new.len() {
        0 => None,
        1..=5 => Some(format!("git --literal-pathspecs add -- {}", new.join(" "))),
        _ => Some("git add --interactive".to_owned()),
    };
    let is_unpushed = repo.unpushed()?.iter().any(|place| place.branch.as_ref().map(AsRef::as_ref) == repo.branch());
    let remote = repo.push_remote().filter(|_| repo.branch().is_some() && !is_diverged && (is_unpushed || is_dirty));
    let steps = [
        (scope.unstaged > 0).then(|| "git add --patch".to_owned()),
        add_new,
        is_dirty.then(|| "git commit".to_owned()),
        remote.map(|remote| format!("git push -u -- {} HEAD", word(remote))),
    ];
    Ok(steps.into_iter().flatten().collect())
}
