//! Reads a Go module's `go.mod`.

use super::{ManifestInfo, Package};
use crate::project::files::ProjectFiles;

pub(super) fn read(_: &ProjectFiles, _: &Package, text: &str) -> Option<ManifestInfo> {
    // A module that is replaced by a local folder needs no entry in `go.sum`.
    let local: Vec<&str> = directives(text, "replace")
        .filter_map(|rule| rule.split_once("=>"))
        .filter(|(_, target)| target.trim_start().starts_with(['.', '/']))
        .filter_map(|(module, _)| module.split_whitespace().next())
        .collect();
    let mut required = directives(text, "require").filter_map(|rule| rule.split_whitespace().next());
    Some(ManifestInfo { has_dependencies: required.any(|module| !local.contains(&module)), ..ManifestInfo::default() })
}

/// Returns the arguments of each `verb` directive, whether it is on its own line or in a block.
fn directives<'a>(text: &'a str, verb: &'a str) -> impl Iterator<Item = &'a str> {
    let mut is_in_block = false;
    text.lines().filter_map(move |line| {
        let line = line.split("//").next()?.trim();
        if is_in_block {
            is_in_block = line != ")";
            return is_in_block.then_some(line);
        }
        let rest = line.strip_prefix(verb)?.trim_start();
        is_in_block = rest == "(";
        (!rest.starts_with('(')).then_some(rest)
    })
}
