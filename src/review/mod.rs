//! Reviews the work in progress: what it covers, what is good, and what to do before it lands.

mod files;
mod remarks;
mod scope;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{remarks::Remark, scope::Scope};
use crate::{
    checks::Gate,
    error::{Code, Error, Result},
    folder::Folder,
    projects::{Project, RepoFile},
    sys::shell::quote,
    toolchain::Package,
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

pub fn review(project: &Project, folder: &Folder, base: Option<&str>) -> Result<Review> {
    let Some(repo) = folder.repo() else {
        let message =
            format!("{} is not under version control, so it has no changes to review", folder.path().display());
        return Err(Error::new(Code::GitFailed, message, format!("run `git -C {} init`", quote(folder.path()))));
    };
    let scope = Scope::read(repo, base)?;
    let (keep, change) = remarks::all(repo, &scope)?;
    let git = format!("git -C {}", quote(repo.root()));
    let mut next: Vec<String> = change.iter().filter_map(|remark| remark.command.clone()).collect();
    if scope.files.is_empty() && scope.commits == 0 {
        return Ok(Review { scope, keep, change, next });
    }
    if Gate::find(project, &RepoFile::read(folder.path())?, folder, &Package::find(folder)).is_some() {
        next.push(format!("chime check {}", quote(folder.path())));
    }
    if scope.conflicted == 0 {
        let changes = repo.changes()?;
        next.extend((scope.unstaged > 0).then(|| format!("{git} add --patch")));
        let untracked = changes
            .untracked
            .iter()
            .map(|path| quote(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path)));
        next.extend(match scope.untracked {
            0 => None,
            1..=5 => Some(format!("{git} --literal-pathspecs add -- {}", untracked.collect::<Vec<_>>().join(" "))),
            _ => Some(format!("{git} add --interactive")),
        });
        next.extend(changes.is_dirty().then(|| format!("{git} commit")));
        let is_unpushed =
            repo.unpushed()?.iter().any(|place| place.branch.as_ref().map(AsRef::as_ref) == repo.branch());
        let remote = repo.push_remote().filter(|_| repo.branch().is_some() && (is_unpushed || changes.is_dirty()));
        next.extend(remote.map(|remote| format!("{git} push -u -- {} HEAD", quote(remote.to_string()))));
    }
    Ok(Review { scope, keep, change, next })
}
