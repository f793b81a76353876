//! Reviews the work in progress for `chime iterate`, by fixed rules and without a model.
//!
//! `scope.rs` measures the work, `remarks.rs` says what is good and what to change, and `next_steps.rs` lists the
//! commands to run.

mod next_steps;
mod remarks;
mod roles;
mod scope;

use schemars::JsonSchema;
use serde::Serialize;

use self::remarks::Remarks;
pub use self::{
    remarks::Remark,
    roles::{FileRole, is_test_file},
    scope::Scope,
};
use crate::{
    error::{Code, Error, Result},
    project::{Project, files::ProjectFiles},
    sys::shell::quote,
};

/// The review of one project's work in progress.
#[derive(Serialize, JsonSchema)]
pub struct Review {
    pub scope: Scope,
    /// What is good about the work.
    pub keep: Vec<Remark>,
    /// What to fix before the work is committed or pushed.
    pub change: Vec<Remark>,
    /// The shell commands to run next, in order. Each works from any folder.
    pub next: Vec<String>,
}

/// Reviews everything that is uncommitted, and the commits beyond `base`, which defaults to the default branch.
pub fn review(project: &Project, files: &ProjectFiles, base: Option<&str>) -> Result<Review> {
    let repo = files.repo().ok_or_else(|| not_a_repository(files))?;
    let scope = Scope::read(repo, base)?;
    let Remarks { keep, change } = remarks::collect(repo, &scope)?;
    let next = next_steps::list(project, files, repo, &scope, &change)?;
    Ok(Review { scope, keep, change, next })
}

fn not_a_repository(files: &ProjectFiles) -> Error {
    let message = format!("{} is not under version control, so it has no changes to review", files.path().display());
    let folder = quote(files.path());
    let hint = if files.may_contain_repository() {
        format!("review the repositories in it with `chime iterate --root {folder}`")
    } else {
        format!("run `git -C {folder} init`")
    };
    Error::new(Code::GitFailed, message, hint)
}
