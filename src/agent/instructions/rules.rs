//! Reads a project's rules: instruction files in `.claude/rules/`, which may apply only to some paths.

use std::path::Path;

use super::files::{Author, InstructionFile, Reader};
use crate::{
    agent::extensions::{self, front_matter::FrontMatter},
    config::extensions::PROJECT_FOLDERS,
    workspace::edit::search::Globs,
};

pub struct Rule {
    pub file: InstructionFile,
    /// The files that the rule is about, or `None` if it always applies.
    pub paths: Option<Globs>,
}

pub fn read_all(reader: &Reader) -> Vec<Rule> {
    let root = &reader.rights.path_policy.root;
    let mut rules = Vec::new();
    for folder in PROJECT_FOLDERS.map(|name| root.join(name).join("rules")) {
        match extensions::markdown_files(&folder) {
            Ok(files) => rules.extend(files.iter().filter_map(|path| read_rule(path, reader))),
            Err(error) => reader.cx.events.warn(&format!("some rules are left out: {error}")),
        }
    }
    rules
}

fn read_rule(path: &Path, reader: &Reader) -> Option<Rule> {
    let InstructionFile { name, text } = reader.read(path, Author::Project)?;
    let skip = |line: usize, reason: &str| reader.cx.events.warn(&format!("{name} is left out: line {line}: {reason}"));
    let document = FrontMatter::parse_optional(&text).map_err(|error| skip(error.line, &error.message)).ok()?;

    let paths = match document.field("paths").filter(|field| !field.scalars.is_empty()) {
        Some(field) => {
            let patterns: Vec<String> = field.scalars.iter().flat_map(|scalar| split_patterns(&scalar.text)).collect();
            Some(Globs::new(&patterns).map_err(|error| skip(field.line, &error.message)).ok()?)
        }
        None => None,
    };
    Some(Rule { file: InstructionFile { name, text: document.body }, paths })
}

/// Splits a list of globs at its commas, but not at those in braces.
fn split_patterns(list: &str) -> Vec<String> {
    let mut is_in_braces = false;
    let is_separator = |c: char| {
        is_in_braces = c == '{' || (is_in_braces && c != '}');
        c == ',' && !is_in_braces
    };
    list.split(is_separator).map(|pattern| pattern.trim().to_owned()).filter(|pattern| !pattern.is_empty()).collect()
}
