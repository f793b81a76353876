//! Finds files that exist but were never written, for the `placeholder` rule.

use super::{ProbeInput, Problem, documents, workflows};
use crate::{error::Result, project::files::ProjectFiles};

/// A phrase from the README of each common generator.
const GENERATED_READMES: &[&str] = &[
    "bootstrapped with [Create React App]",
    "bootstrapped with [`create-next-app`]",
    "minimal setup to get React working in Vite",
    "get you started developing with Vue",
    "Everything you need to build a Svelte project",
    "[Angular CLI](https://github.com/angular/angular-cli) version",
    "framework TypeScript starter repository",
    "This README would normally document",
    "TODO: Delete this and the text",
    "starting point for a Flutter application",
    "For help getting started with Flutter",
    "Laravel is a web application framework with expressive",
    "To start your Phoenix ",
    "**TODO: Add description**",
    "TODO: Give a short introduction of your project",
    "get started with GitLab, here's a list",
];
/// The size above which a README that has such a phrase is taken to have been added to.
const MAX_GENERATED_BYTES: usize = 7000;
/// The blanks in the copyright line of a licence's template, in lower case.
const LICENSE_BLANKS: &[&str] =
    &["[year]", "<year>", "{year}", "[fullname]", "<copyright holder", "todo: add your license"];

/// Returns the path of each file that this rule reads.
pub fn judged_files(files: &ProjectFiles) -> Vec<String> {
    let is_judged = |name: &&String| documents::is_readme(name) || documents::is_license(name) || *name == ".gitignore";
    files.root_listing().keys().filter(is_judged).cloned().chain(workflows::paths(files)).collect()
}

pub fn unfinished_files(input: &ProbeInput) -> Result<Vec<Problem>> {
    let files = input.files;
    let mut problems = Vec::new();
    let mut examine = |path: &str, describe: fn(&str) -> Option<&'static str>, advice: &str| {
        let Some(text) = files.read(path) else { return };
        if let Some(fault) = if text.trim().is_empty() { Some("is empty") } else { describe(&text) } {
            problems.push(Problem::new(format!("{path} {fault}"), advice).with_path(path));
        }
    };

    for name in files.root_listing().keys() {
        if documents::is_readme(name) {
            examine(name, readme_fault, "Say what the project is, and how to run it.");
        } else if documents::is_license(name) {
            examine(name, license_fault, "Put in a licence's whole text, with the year and your name.");
        }
    }
    examine(".gitignore", |_| None, "Remove it and run the doctor again, which then offers one for your toolchains.");
    for path in workflows::paths(files) {
        examine(&path, workflow_fault, "Make it run the project's gate, or remove it.");
    }
    Ok(problems)
}

fn readme_fault(text: &str) -> Option<&'static str> {
    let is_underline = |line: &str| line.chars().all(|c| c == '=' || c == '-');
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    match lines[..] {
        [title] if title.starts_with('#') || title.starts_with("\"#") => Some("has only a title"),
        [_, second] if is_underline(second) => Some("has only a title"),
        _ if text.len() <= MAX_GENERATED_BYTES && GENERATED_READMES.iter().any(|phrase| text.contains(phrase)) => {
            Some("is still a generator's")
        }
        _ => None,
    }
}

/// Looks only at the first lines, because the Apache licence and the GPL end with a template that is meant to stay.
fn license_fault(text: &str) -> Option<&'static str> {
    let start = text.lines().take(6).collect::<String>().to_lowercase();
    LICENSE_BLANKS.iter().any(|blank| start.contains(blank)).then_some("still has a template's blanks")
}

fn workflow_fault(text: &str) -> Option<&'static str> {
    if text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#')) {
        return Some("has only comments");
    }
    text.contains("echo Hello, world!").then_some("is still GitHub's sample")
}
