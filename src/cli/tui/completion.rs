//! Suggests slash commands and their values after `/` and paths after `@`, and finds the paths that a message mentions.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, OnceLock},
    thread,
};

use regex::Regex;

use super::picker::Picker;
use crate::{
    capability::{CommandHelp, MenuItem},
    sys::{env, paths},
};

/// The most paths that `@` searches. Any other is still completed folder by folder.
const MAX_PATHS: usize = 100_000;
const MAX_SUGGESTIONS: usize = 50;
/// The commands that the menu lists first.
const COMMON_COMMANDS: [&str; 8] = ["/help", "/model", "/mode", "/diff", "/undo", "/resume", "/clear", "/settings"];

/// Matches `@path` and `@"a path"` at the start of a word. The closing quote may be missing while it is typed.
static MENTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:^|[\s(])(@(?:"([^"\n]*)"?|(\S*)))"#).expect("the pattern is valid"));

/// Matches the help of an argument that is one of several words, such as `[true|false]`.
static CHOICE_OF_WORDS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\[?[\w-]+(\|[\w-]+)+\]?$").expect("the pattern is valid"));

/// Returns the paths that follow an `@`.
pub fn mentions(text: &str) -> Vec<String> {
    if !text.contains('@') {
        return Vec::new();
    }
    let paths = MENTION.captures_iter(text).filter_map(|found| found.get(2).or(found.get(3)));
    paths.map(|path| path.as_str().to_owned()).filter(|path| !path.is_empty()).collect()
}

/// The suggestions for the word before the cursor.
pub struct Completion {
    pub picker: Picker,
    /// Where the word starts in the draft.
    pub start: usize,
    /// What each of the picker's items stands for.
    pub suggestions: Vec<Suggestion>,
}

pub struct Suggestion {
    /// The text that replaces the word.
    pub replacement: String,
    /// Whether it is a command that can run without arguments.
    pub can_run: bool,
}

/// A project's paths, each with its lower-case form. A folder's path ends with a slash.
type PathList = Vec<(String, String)>;

pub struct Completer {
    commands: Vec<CommandHelp>,
    folder: PathBuf,
    /// The paths under the folder, which a thread lists from the first `@` of each message on.
    paths: Option<Arc<OnceLock<PathList>>>,
}

impl Completer {
    pub fn new(commands: Vec<CommandHelp>, folder: &Path) -> Self {
        Self { commands, folder: folder.to_owned(), paths: None }
    }

    pub fn forget_paths(&mut self) {
        self.paths = None;
    }

    pub fn is_listing(&self) -> bool {
        self.paths.as_ref().is_some_and(|paths| paths.get().is_none())
    }

    /// Returns the suggestions for the end of `text`, if there are any.
    pub fn complete(&mut self, text: &str) -> Option<Completion> {
        if let Some(name) = text.strip_prefix('/').filter(|name| !name.contains(char::is_whitespace)) {
            return self.complete_command(&name.to_lowercase());
        }
        if let Some(completion) = self.complete_value(text) {
            return Some(completion);
        }
        if !text.contains('@') || text.starts_with('!') {
            return None;
        }
        let found = MENTION.captures_iter(text).last()?;
        let (word, typed) = (found.get(1)?, found.get(2).or(found.get(3))?);
        if typed.end() < text.len() {
            return None;
        }
        let paths = self.matching_paths(typed.as_str());
        let suggestions =
            paths.iter().map(|path| Suggestion { replacement: mention_of(path), can_run: false }).collect();
        let items: Vec<MenuItem> = paths.into_iter().map(|path| MenuItem::new(path, "")).collect();
        (!items.is_empty()).then(|| Completion { picker: Picker::new(items, 0), start: word.start(), suggestions })
    }

    fn complete_command(&self, typed: &str) -> Option<Completion> {
        let mut commands: Vec<&CommandHelp> =
            self.commands.iter().filter(|command| command.name[1..].contains(typed)).collect();
        commands.sort_by_key(|command| {
            (command.name[1..] != *typed, !command.name[1..].starts_with(typed), rarity(&command.name))
        });
        let to_item =
            |command: &&CommandHelp| MenuItem::new(format!("{} {}", command.name, command.arguments), &command.about);
        let to_suggestion = |command: &&CommandHelp| Suggestion {
            replacement: format!("{} ", command.name),
            can_run: command.arguments.is_empty() || command.arguments.starts_with('['),
        };
        (!commands.is_empty()).then(|| Completion {
            picker: Picker::new(commands.iter().map(to_item).collect(), 0),
            start: 0,
            suggestions: commands.iter().map(to_suggestion).collect(),
        })
    }

    /// Completes the argument of a command whose help lists its values, as in `[true|false]`.
    fn complete_value(&self, text: &str) -> Option<Completion> {
        let (name, typed) = text.split_once(' ')?;
        let command = self
            .commands
            .iter()
            .find(|command| command.name == name && CHOICE_OF_WORDS.is_match(&command.arguments))?;
        let values: Vec<&str> =
            command.arguments.trim_matches(['[', ']']).split('|').filter(|value| value.starts_with(typed)).collect();
        (!values.is_empty()).then(|| Completion {
            picker: Picker::new(values.iter().map(|value| MenuItem::new(*value, "")).collect(), 0),
            start: name.len() + 1,
            suggestions: values
                .iter()
                .map(|value| Suggestion { replacement: (*value).to_owned(), can_run: false })
                .collect(),
        })
    }

    /// Returns the entries of the typed folder that start with the typed name, and then the project's other matches.
    fn matching_paths(&mut self, typed: &str) -> Vec<String> {
        let (parent, name) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
        let folder = paths::resolve(Path::new(parent), &self.folder, env::home().as_deref());
        let is_match = |entry: &str| entry.starts_with(name) && (!name.is_empty() || !entry.starts_with('.'));
        let entries = paths::readable_children(&folder).filter(|path| is_match(&paths::file_name(path)));
        let mut matches: Vec<String> = entries
            .take(MAX_SUGGESTIONS * 20)
            .map(|path| format!("{parent}{}{}", paths::file_name(&path), if path.is_dir() { "/" } else { "" }))
            .collect();
        matches.sort();

        let paths = self.paths.get_or_insert_with(|| list_in_background(self.folder.clone()));
        if let Some(paths) = paths.get().filter(|_| !name.is_empty()) {
            let wanted = typed.to_lowercase();
            let mut ranked: Vec<_> =
                paths.iter().filter_map(|(path, lower)| Some((rank(lower, &wanted)?, path.len(), path))).collect();
            ranked.sort_unstable();
            let others: Vec<String> = ranked
                .into_iter()
                .map(|(.., path)| path)
                .filter(|path| !matches.contains(path))
                .take(MAX_SUGGESTIONS)
                .cloned()
                .collect();
            matches.extend(others);
        }
        matches
    }
}

fn rarity(command: &str) -> usize {
    COMMON_COMMANDS.iter().position(|common| *common == command).unwrap_or(usize::MAX)
}

/// Returns how well a path matches, where lower is better: by its name, by any part, or by scattered letters of its
/// name.
fn rank(path: &str, wanted: &str) -> Option<u8> {
    let name = path.trim_end_matches('/').rsplit('/').next()?;
    if path.contains(wanted) {
        return Some(if name.starts_with(wanted) {
            0
        } else if name.contains(wanted) {
            1
        } else {
            2
        });
    }
    let mut letters = name.chars();
    wanted.chars().all(|c| letters.any(|letter| letter == c)).then_some(3)
}

/// Returns the text that mentions a path. A folder's mention stays open, so that completion goes on inside it.
fn mention_of(path: &str) -> String {
    match (path.contains(char::is_whitespace), path.ends_with('/')) {
        (true, true) => format!("@\"{path}"),
        (true, false) => format!("@\"{path}\" "),
        (false, true) => format!("@{path}"),
        (false, false) => format!("@{path} "),
    }
}

fn list_in_background(folder: PathBuf) -> Arc<OnceLock<PathList>> {
    let list = Arc::new(OnceLock::new());
    let shared = Arc::clone(&list);
    let walk = move || {
        let entries =
            ignore::WalkBuilder::new(&folder).hidden(false).filter_entry(|entry| entry.file_name() != ".git").build();
        let to_text = |entry: ignore::DirEntry| {
            let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
            let path = format!("{}{slash}", entry.path().strip_prefix(&folder).ok()?.to_str()?);
            let lower = path.to_lowercase();
            Some((path, lower))
        };
        shared.get_or_init(|| entries.flatten().skip(1).take(MAX_PATHS).filter_map(to_text).collect());
    };
    if thread::Builder::new().spawn(walk).is_err() {
        list.get_or_init(Vec::new);
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_argument_that_is_a_choice_of_words_is_completed() {
        let complete = |arguments: &str, typed: &str| {
            let command =
                CommandHelp { name: "/set".to_owned(), arguments: arguments.to_owned(), about: String::new() };
            let completion = Completer::new(vec![command], Path::new("/")).complete(typed)?;
            let values: Vec<String> = completion.suggestions.into_iter().map(|value| value.replacement).collect();
            Some(values.join(" "))
        };
        assert_eq!(complete("[on|off|auto]", "/set o").as_deref(), Some("on off"));
        assert_eq!(complete("[on|off|auto]", "/set on x"), None);
        assert_eq!(complete("[on|off] [why]", "/set off"), None);
    }
}
