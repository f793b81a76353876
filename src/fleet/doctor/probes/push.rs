//! What the fixes that push have in common.

use bstr::BStr;

use crate::{
    error::Result,
    fleet::{
        doctor::Finding,
        fix_script::{Script, word},
    },
    project::{
        git::{Id, Repo},
        secrets::Exposure,
    },
    sys::shell::quote,
};

/// `flags` ends in a space unless it is empty, and `specs` are already quoted.
pub fn command(repo: &Repo, flags: &str, remote: &[u8], specs: &[String]) -> Result<String> {
    // A commit that points at an unpushed commit of a submodule breaks every clone.
    let submodules = if repo.submodules()?.is_empty() { "" } else { "--recurse-submodules=on-demand " };
    let end_of_flags = if remote.starts_with(b"-") { "-- " } else { "" };
    Ok(format!("git push {flags}{submodules}{end_of_flags}{} {}", word(remote), specs.join(" ")))
}

/// A leading `+` would force the push, and a tag of the same name would make it ambiguous.
pub fn branch_word(repo: &Repo, branch: &BStr) -> Result<String> {
    let name: &[u8] = branch;
    let is_plain =
        name.first().is_some_and(u8::is_ascii_alphanumeric) && repo.resolve(&[b"refs/tags/", name].concat())?.is_none();
    Ok(if is_plain { word(name) } else { word([b"refs/heads/", name].concat()) })
}

/// A published secret cannot be called back, so then a person must decide.
pub fn unless_it_leaks(repo: &Repo, tips: &[Id], remote: &[u8], finding: Finding, script: Script) -> Result<Finding> {
    Ok(match Exposure::of_push(repo, tips, Some(remote))?.objection("Pushing") {
        Some(objection) => Finding { advice: format!("{objection} {}", how_to_go_on(repo)), ..finding },
        None => finding.fixed_by(script),
    })
}

pub fn how_to_go_on(repo: &Repo) -> String {
    let git = format!("git -C {}", quote(repo.root()));
    format!(
        "Look at those commits with `{git} log --patch`, and take any secret out with `{git} rebase -i` before you push."
    )
}
