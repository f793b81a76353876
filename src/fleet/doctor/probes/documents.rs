//! Finds missing files that every project should have, for the `readme`, `license` and `gitignore` rules.

use std::iter;

use bstr::ByteSlice;

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::files::{self, ProjectFiles},
    sys::{paths, shell::quote, words},
};

const LICENSE_WORDS: &[&str] =
    &["license", "licence", "licenses", "licences", "copying", "copying2", "copying3", "unlicense", "unlicence"];
const CODE_ENDINGS: &[&str] = &["js", "mjs", "cjs", "ts", "py", "rb", "rs", "go", "sh", "json", "yml", "yaml", "toml"];

pub fn no_readme(input: &ProbeInput) -> Result<Vec<Problem>> {
    if has_document(input.files, is_readme)? {
        return Ok(Vec::new());
    }

    let mut lines = vec![format!("# {}", paths::file_name(input.files.path()))];
    let registry_summary = input.project.entry.as_ref().and_then(|entry| entry.summary.clone());
    let package_description = || {
        input
            .packages
            .iter()
            .filter(|package| package.is_top)
            .find_map(|package| package.info(input.files).description.clone())
    };
    if let Some(summary) = registry_summary.or_else(package_description) {
        lines.extend([String::new(), summary]);
    }

    let advice = "Start one, then say what the project is and how to run it.";
    let script = input.script().append("README.md", &lines);
    Ok(vec![Problem::new("No README", advice).with_fix(script)])
}

pub fn no_license(input: &ProbeInput) -> Result<Vec<Problem>> {
    if has_document(input.files, is_license)? {
        return Ok(Vec::new());
    }

    let file = quote(input.files.path().join("LICENSE"));
    let advice = format!(
        "Choose one, as with `gh repo license view mit > {file}` (`gh repo license list` has the others), or \
         accept this finding if the code is private (`chime doctor --explain license`)."
    );
    Ok(vec![Problem::new("No licence", advice)])
}

pub fn no_gitignore(input: &ProbeInput) -> Result<Vec<Problem>> {
    let ProbeInput { files, packages, .. } = input;
    let has_gitignore = |dir: &str| files.has(&files::join(dir, ".gitignore"));
    let is_in_each_package = !packages.is_empty()
        && packages.iter().filter(|package| package.is_top).all(|package| has_gitignore(&package.dir));
    if has_gitignore("") || files.ancestor_dirs().any(|dir| has_gitignore(&dir)) || is_in_each_package {
        return Ok(Vec::new());
    }

    let mut patterns: Vec<String> = Vec::new();
    for package in *packages {
        for line in &package.toolchain.row().ignore {
            // An anchored pattern is written for each package, since a bare `target` would also hide a source folder.
            let pattern = line.strip_prefix('/').map_or(line.clone(), |name| format!("/{}", package.file(name)));
            if !patterns.contains(&pattern) {
                patterns.push(pattern);
            }
        }
    }
    patterns.extend([".env", ".DS_Store"].map(str::to_owned));

    let advice = "Keep build output and secrets out of commits.";
    let script = input.script().append(".gitignore", &patterns);
    Ok(vec![Problem::new("No .gitignore", advice).with_fix(script)])
}

/// Looks for a matching name in the project's root, in each folder above it in the repository, and in the `.github` and
/// `docs` folders of all of those.
fn has_document(files: &ProjectFiles, is_match: impl Fn(&str) -> bool) -> Result<bool> {
    let roots = iter::once(String::new()).chain(files.ancestor_dirs());
    let dirs: Vec<String> =
        roots.flat_map(|root| [files::join(&root, ".github"), files::join(&root, "docs"), root]).collect();
    if dirs.iter().rev().any(|dir| files.list(dir).keys().any(|name| is_match(name))) {
        return Ok(true);
    }

    // A sparse checkout leaves tracked files off the disk, so the index is searched too.
    for dir in dirs {
        let mut hidden_files =
            files.tracked(files::join(&dir, ""))?.filter(|file| file.is_hidden() && !file.path.contains(&b'/'));
        if hidden_files.any(|file| is_match(&file.path.to_str_lossy())) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn is_readme(name: &str) -> bool {
    words::split(name).next().is_some_and(|word| word == "readme") && !is_code(name)
}

pub(super) fn is_license(name: &str) -> bool {
    words::split(name).any(|word| LICENSE_WORDS.contains(&word.as_str())) && !is_code(name)
}

/// Returns whether a file is code or configuration, such as `license.js`, and so not a document.
fn is_code(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| CODE_ENDINGS.contains(&ending))
}
