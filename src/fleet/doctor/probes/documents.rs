//! Files that every project should have: `readme`, `license` and `gitignore`.

use bstr::ByteSlice;

use super::ProbeInput;
use crate::{
    error::Result,
    fleet::doctor::{Finding, FindingId},
    project::{
        files::{self, ProjectFiles},
        toolchain::{self, Toolchain},
    },
    sys::{paths, shell::quote, words},
};

const LICENSE_WORDS: &[&str] =
    &["license", "licence", "licenses", "licences", "copying", "copying2", "copying3", "unlicense", "unlicence"];
const CODE_ENDINGS: &[&str] = &["js", "mjs", "cjs", "ts", "py", "rb", "rs", "go", "sh", "json", "yml", "yaml", "toml"];

/// The project's root and those above it, each with its `.github` and `docs`.
fn has_document(folder: &ProjectFiles, is_wanted: impl Fn(&str) -> bool) -> Result<bool> {
    let roots = std::iter::once(String::new()).chain(folder.outer_dirs());
    let dirs: Vec<String> =
        roots.flat_map(|root| [files::join(&root, ".github"), files::join(&root, "docs"), root]).collect();
    if dirs.iter().rev().any(|dir| folder.list(dir).keys().any(|name| is_wanted(name))) {
        return Ok(true);
    }
    // A sparse checkout leaves tracked files off the disk.
    for dir in dirs {
        let mut hidden =
            folder.tracked(files::join(&dir, ""))?.filter(|file| file.is_hidden() && !file.path.contains(&b'/'));
        if hidden.any(|file| is_wanted(&file.path.to_str_lossy())) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn readme(subject: &ProbeInput) -> Result<Option<Finding>> {
    if has_document(subject.folder, |name| {
        words::split(name).next().is_some_and(|word| word == "readme") && !is_code(name)
    })? {
        return Ok(None);
    }
    let mut lines = vec![format!("# {}", paths::name(subject.folder.path()))];
    let summary = subject.project.entry.as_ref().and_then(|entry| entry.summary.clone());
    if let Some(summary) =
        summary.or_else(|| subject.packages.iter().find_map(|package| package.facts.description.clone()))
    {
        lines.extend([String::new(), summary]);
    }
    let advice = "Start one, then say what the project is and how to run it.";
    Ok(Some(
        Finding::new(FindingId::Readme, "No README", advice).fixed_by(subject.script().append("README.md", &lines)),
    ))
}

pub fn license(subject: &ProbeInput) -> Result<Option<Finding>> {
    let is_license =
        |name: &str| words::split(name).any(|word| LICENSE_WORDS.contains(&word.as_str())) && !is_code(name);
    let finding = || {
        let file = quote(subject.folder.path().join("LICENSE"));
        let advice = format!(
            "Choose one, as with `gh repo license view mit > {file}` (`gh repo license list` has the others), or \
             accept this finding if the code is private (`chime doctor --explain license`)."
        );
        Finding::new(FindingId::License, "No licence", advice)
    };
    Ok((!has_document(subject.folder, is_license)?).then(finding))
}

fn is_code(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| CODE_ENDINGS.contains(&ending))
}

pub fn gitignore(subject: &ProbeInput) -> Option<Finding> {
    let ProbeInput { folder, packages, .. } = subject;
    let has_one = |dir: &str| folder.has(&files::join(dir, ".gitignore"));
    let each_package_has_one = !packages.is_empty() && packages.iter().all(|package| has_one(&package.dir));
    if has_one("") || folder.outer_dirs().any(|dir| has_one(&dir)) || each_package_has_one {
        return None;
    }
    let usual = |toolchain| match toolchain {
        Toolchain::Node => vec!["node_modules".to_owned()],
        Toolchain::Python => ["__pycache__/", ".venv", "*.egg-info/"].map(str::to_owned).into(),
        Toolchain::Go => vec!["*.test".to_owned()],
        Toolchain::Ruby => [".bundle/", "*.gem"].map(str::to_owned).into(),
        // A plain `target` would also hide a source folder of that name.
        Toolchain::Rust => {
            let crates = packages.iter().filter(|package| package.toolchain == Toolchain::Rust);
            crates.map(|package| format!("/{}", package.file("target"))).collect()
        }
    };
    let lines =
        toolchain::toolchains(packages).into_iter().flat_map(usual).chain([".env", ".DS_Store"].map(str::to_owned));
    let script = subject.script().append(".gitignore", &lines.collect::<Vec<_>>());
    Some(
        Finding::new(FindingId::Gitignore, "No .gitignore", "Keep build output and secrets out of commits.")
            .fixed_by(script),
    )
}
