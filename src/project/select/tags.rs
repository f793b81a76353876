//! Matches projects against `--tag`.

use std::collections::BTreeSet;

use crate::{
    error::{Code, Error, Result},
    project::{Project, Registry, RegistryEntry},
    sys::names,
};

/// Returns whether the project has any of `tags`, or `tags` is empty. A bad row always matches, since its tags are
/// unknown.
pub(super) fn matches(project: &Project, tags: &[String]) -> bool {
    if tags.is_empty() {
        return true;
    }
    let is_wanted = |tag: String| tags.iter().any(|wanted| names::fold_case(wanted.trim()) == tag);
    match &project.entry {
        Some(entry) => entry.normalised_tags().any(is_wanted),
        None => project.problem.as_ref().is_some_and(|problem| problem.code == Code::BadRow),
    }
}

/// Fails if no row of the registry has this tag.
pub(super) fn require_known(tag: &str, registry: &Registry) -> Result<()> {
    let entries = || registry.projects.iter().filter_map(|project| project.entry.as_ref());
    let wanted = names::fold_case(tag.trim());
    if entries().flat_map(RegistryEntry::normalised_tags).any(|known| known == wanted) {
        return Ok(());
    }
    let known: BTreeSet<&str> = entries().flat_map(|entry| &entry.tags).map(String::as_str).collect();
    Err(Error::unknown(
        Code::UnknownTag,
        "tag",
        tag,
        known,
        "give it to a project with `chime projects set NAME --tag`",
    ))
}
