//! Measures how far a patch lies from its task, by the words that they share. It calls no model.

use std::collections::HashSet;

use crate::{fleet::review::FileRole, unattended::tasks::similarity::keywords};

/// Words are compared by this many first letters, so that "retries" meets "retry".
const STEM_CHARS: usize = 4;
const MIN_WORD_CHARS: usize = 3;
/// The length from which a name that two files both change shows that they belong to one change.
const MIN_NAME_CHARS: usize = 6;
/// A file counts by the root of its changed lines, up to this many, so that no one file decides.
const MAX_WEIGHED_LINES: usize = 100;
/// The words with which any task may be worded, and which say nothing about where it leads.
const GENERAL_WORDS: &str = "add all also any are better bug can change clean code does don fail file fix from get has \
    have improve instead into its make more new not now only remove set should some support than them then there \
    they update use was when where which will with without work";

/// One file's part of a diff.
#[derive(Default)]
struct FileChange<'a> {
    path: &'a str,
    /// The path, the changed lines and the lines around them.
    text: String,
    changed_text: String,
    changed_lines: usize,
}

/// Returns the share of the patch, from 0 to 1, that has nothing to do with the task, and its largest such file. The
/// share is `None` if the task's words are too general to tell.
pub fn distance(task: &str, diff: &str) -> (Option<f64>, Option<String>) {
    let general = stems(GENERAL_WORDS);
    let wanted: HashSet<String> = stems(task).difference(&general).cloned().collect();
    let files = split_by_file(diff);
    if wanted.is_empty() || files.is_empty() {
        return (None, None);
    }

    let (related, others): (Vec<&FileChange>, Vec<_>) =
        files.iter().partition(|file| !stems(&file.text).is_disjoint(&wanted));
    let related_names: HashSet<&str> = related.iter().flat_map(|file| compound_names(&file.changed_text)).collect();
    // A change brings its callers, its tests, its manifests and its notes along, whatever their words are.
    let follows = |file: &&FileChange| {
        let is_companion = !matches!(FileRole::from_path(file.path), FileRole::Source | FileRole::Other);
        !related.is_empty()
            && (is_companion || compound_names(&file.changed_text).any(|name| related_names.contains(name)))
    };
    let strays: Vec<&FileChange> = others.into_iter().filter(|file| !follows(file)).collect();

    let weight = |file: &FileChange| (file.changed_lines.clamp(1, MAX_WEIGHED_LINES) as f64).sqrt();
    let share =
        strays.iter().map(|file| weight(file)).fold(0.0, |sum, one| sum + one) / files.iter().map(weight).sum::<f64>();
    (Some(share), strays.iter().max_by_key(|file| file.changed_lines).map(|file| file.path.to_owned()))
}

fn stems(text: &str) -> HashSet<String> {
    let is_word =
        |word: &String| !word.is_ascii() || (word.len() >= MIN_WORD_CHARS && word.contains(char::is_alphabetic));
    keywords(text).into_iter().filter(is_word).map(|word| word.chars().take(STEM_CHARS).collect()).collect()
}

/// Returns the identifiers of several words, such as `retry_upload`, which two files do not share by chance.
fn compound_names(text: &str) -> impl Iterator<Item = &str> {
    let is_compound =
        |name: &&str| name.len() >= MIN_NAME_CHARS && name.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_compound)
}

fn split_by_file(diff: &str) -> Vec<FileChange<'_>> {
    let mut files: Vec<FileChange> = Vec::new();
    let mut is_in_hunks = false;
    for line in diff.lines() {
        if let Some(paths) = line.strip_prefix("diff --git ") {
            let path = paths.rsplit_once(" b/").map_or(paths, |(_, path)| path);
            files.push(FileChange { path, text: format!("{path}\n"), ..FileChange::default() });
            is_in_hunks = false;
        }
        is_in_hunks |= line.starts_with("@@");
        let Some(file) = files.last_mut().filter(|_| is_in_hunks) else { continue };
        file.text.extend([line, "\n"]);
        if line.starts_with(['+', '-']) {
            file.changed_text.extend([line, "\n"]);
            file.changed_lines += 1;
        }
    }
    files
}
