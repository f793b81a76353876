//! What the fixes that push have in common.

use bstr::{BStr, ByteSlice};

use crate::{
    doctor::Finding,
    error::Result,
    git::{Id, Repo},
    script::{Script, word},
    secrets,
    sys::{shell::quote, words::some_of},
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
pub fn unless_it_leaks(repo: &Repo, tips: &[Id], finding: Finding, script: Script) -> Result<Finding> {
    let mut leaks = Vec::new();
    for (id, path) in repo.unpushed_files(tips, secrets::is_named_like_one)? {
        if secrets::in_blob(repo, &path, id)?.is_some() {
            leaks.push(path.to_str_lossy().into_owned());
        }
    }
    leaks.sort();
    leaks.dedup();
    if leaks.is_empty() {
        return Ok(finding.fixed_by(script));
    }
    let git = format!("git -C {}", quote(repo.root()));
    let advice = format!(
        "Pushing would publish the secret in {}. Take it out of those commits with `{git} rebase -i`, or replace the \
         secret and then run `{git} push`.",
        some_of(&leaks)
    );
    Ok(Finding { advice, ..finding })
}
