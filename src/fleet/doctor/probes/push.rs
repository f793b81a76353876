//! Builds the `git push` steps of a fix, and withholds the fix if a push would publish a secret.

use bstr::BStr;

use super::Problem;
use crate::{
    error::Result,
    fleet::{
        doctor::FixKind,
        fix_script::{FixScript, quote_bytes},
    },
    project::{
        git::{Id, Repo},
        secrets::Exposure,
    },
    sys::shell::quote,
};

/// Returns a `git push` command. `flags` must be empty or end in a space, and `refspecs` must already be quoted.
pub fn command(repo: &Repo, flags: &str, remote: &[u8], refspecs: &[String]) -> Result<String> {
    // A commit that points at an unpushed commit of a submodule breaks every clone.
    let submodules = if repo.submodules()?.is_empty() { "" } else { "--recurse-submodules=on-demand " };
    let end_of_flags = if remote.starts_with(b"-") { "-- " } else { "" };
    Ok(format!("git push {flags}{submodules}{end_of_flags}{} {}", quote_bytes(remote), refspecs.join(" ")))
}

/// Returns a branch as a quoted argument of `git push`.
///
/// The full reference is used where the short name is unsafe: a leading `+` would force the push, and a tag of the same
/// name would make it ambiguous.
pub fn branch_argument(repo: &Repo, branch: &BStr) -> Result<String> {
    let name: &[u8] = branch;
    let is_plain =
        name.first().is_some_and(u8::is_ascii_alphanumeric) && repo.resolve(&[b"refs/tags/", name].concat())?.is_none();
    Ok(if is_plain { quote_bytes(name) } else { quote_bytes([b"refs/heads/", name].concat()) })
}

/// Attaches `script` as the fix, unless pushing `tips` may expose a secret. A published secret cannot be withdrawn, so
/// in that case the advice is replaced and the user must decide.
pub fn with_fix_if_safe(
    repo: &Repo,
    tips: &[Id],
    remote: &[u8],
    problem: Problem,
    script: FixScript,
) -> Result<Problem> {
    Ok(match Exposure::of_push(repo, tips, Some(remote))?.refusal_reason("Pushing") {
        Some(objection) => Problem { advice: format!("{objection} {}", secret_removal_advice(repo)), ..problem },
        None => problem.with_fix_of_kind(script, FixKind::CommitsOrPushes),
    })
}

pub fn secret_removal_advice(repo: &Repo) -> String {
    let git = format!("git -C {}", quote(repo.root()));
    format!(
        "Look at those commits with `{git} log --patch`, and take any secret out with `{git} rebase -i` \
         before you push."
    )
}
