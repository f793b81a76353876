//! Deletes a local branch that has been merged.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use super::user_git::{LOCAL_TIMEOUT, UserGit};
use crate::{
    error::{Code, Error, Result},
    fleet::fix_script::{FixScript, quote_bytes},
    project::git::{BranchState, LocalBranch, Repo, USUAL_DEFAULT_BRANCHES},
    sys::cancel::Cancel,
};

/// Returns whether the branch is merged and not in use. `main` stays even where the default branch is `develop`.
pub fn is_prunable(branch: &LocalBranch) -> bool {
    let is_long_lived = USUAL_DEFAULT_BRANCHES.iter().any(|name| branch.name == *name);
    matches!(branch.state, BranchState::Merged | BranchState::Squashed) && !branch.is_checked_out && !is_long_lived
}

/// Deletes the branch, unless it has moved since it was judged. Git itself refuses if it is now checked out.
pub fn delete(repo: &Repo, branch: &LocalBranch, cancel: &Cancel) -> Result<()> {
    if repo.resolve(&[b"refs/heads/", branch.name.as_slice()].concat())? != Some(branch.tip) {
        let message = format!("{} has changed meanwhile", branch.name);
        return Err(Error::new(Code::GitFailed, message, "run the command again"));
    }
    let args = [b"branch".as_slice(), b"-D", b"--", &branch.name].map(OsStr::from_bytes);
    UserGit { folder: repo.root(), timeout: LOCAL_TIMEOUT, cancel }.run(&args).map(drop)
}

/// Returns the shell command that brings a deleted branch back.
pub fn restore_command(repo: &Repo, branch: &LocalBranch) -> String {
    // `git branch` cannot make a name that starts with a dash.
    let command = if branch.name.starts_with(b"-") {
        format!("git update-ref refs/heads/{} {} ''", quote_bytes(&branch.name), branch.tip)
    } else {
        format!("git branch {} {}", quote_bytes(&branch.name), branch.tip)
    };
    FixScript::at(repo.root()).then(command).finish()
}
