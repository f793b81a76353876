//! Says what to type in place of an unknown command or flag.

use std::ffi::OsString;

use clap::{
    Command,
    error::{ContextKind, ErrorKind},
};

use super::{Catalog, usage_error};
use crate::error::Error;

/// The most names that one hint offers.
const MAX_OFFERED: usize = 4;

impl Catalog {
    /// Returns the error for a command line that did not parse.
    ///
    /// For an unknown command or flag the hint is chime's own, because clap offers any name with a few letters in
    /// common: `health` for `fetch`, or `--min-score` for `--ignore`.
    pub fn parse_error(&self, cause: &clap::Error, words: &[OsString]) -> Error {
        let error = usage_error(cause);
        let unknown = match cause.kind() {
            ErrorKind::InvalidSubcommand => cause.get(ContextKind::InvalidSubcommand),
            ErrorKind::UnknownArgument => cause.get(ContextKind::InvalidArg),
            _ => None,
        };
        let Some(unknown) = unknown.map(ToString::to_string) else { return error };
        let is_flag = cause.kind() == ErrorKind::UnknownArgument;
        if is_flag && !looks_like_flag(&unknown, words) {
            // The word is a value, and clap's own tip says how to pass one that starts with a hyphen.
            return error;
        }

        let mut root = self.command();
        root.build();
        let (mut path, mut command) = deepest_command(&root, words, &unknown);
        // A flag after a group's name belongs to the group's default verb.
        let group = self.groups.iter().find(|group| group.name == path.join(" "));
        if is_flag && let Some(default) = group.and_then(|group| command.find_subcommand(group.default?)) {
            path.push(default.get_name());
            command = default;
        }

        let typed = [path.as_slice(), &[unknown.as_str()]].concat().join(" ");
        let advice = match self.suggestions.iter().find(|suggestion| suggestion.typed.contains(&typed.as_str())) {
            Some(suggestion) => Some(suggestion.hint.to_owned()),
            None if is_flag && path.is_empty() && words.iter().any(|word| root.find_subcommand(word).is_some()) => {
                Some(format!("put `{unknown}` after the command"))
            }
            None if is_flag => flag_advice(command, &unknown),
            None => self.command_advice(command, &path, &unknown),
        };

        let help = [&["chime"], path.as_slice(), &["--help"]].concat().join(" ");
        match advice {
            Some(advice) => error.with_hint(format!("{advice}\nsee `{help}`")),
            None => error.with_hint(format!("see `{help}`")),
        }
    }

    /// Offers the subcommands of `parent` that `unknown` may be a typo for, and those of any group that have that verb.
    fn command_advice(&self, parent: &Command, path: &[&str], unknown: &str) -> Option<String> {
        let siblings = || parent.get_subcommands().filter(|sibling| !sibling.is_hide_set()).map(Command::get_name);
        let mut names: Vec<String> = Vec::new();
        if path.is_empty() {
            let with_that_verb = self.commands.iter().filter(|command| command.verb() == unknown);
            names.extend(with_that_verb.map(|command| command.name.to_owned()));
        }
        if names.is_empty() {
            names.extend(close_names(unknown, siblings()).into_iter().map(|name| [path, &[name]].concat().join(" ")));
        }

        if !names.is_empty() {
            return Some(did_you_mean(names.iter().map(|name| format!("chime {name}"))));
        }
        // The top level has too many commands to list in a hint.
        if path.is_empty() {
            return None;
        }
        Some(format!("the commands of `{}` are {}", path.join(" "), siblings().collect::<Vec<_>>().join(", ")))
    }
}

/// Returns whether `unknown` was typed as a flag, and is not the start of a text such as "-1 is wrong".
fn looks_like_flag(unknown: &str, words: &[OsString]) -> bool {
    let name = unknown.trim_start_matches('-');
    let is_in_text = words.iter().filter_map(|word| word.to_str()).any(|word| {
        let before_value = word.split('=').next().unwrap_or(word);
        word.starts_with(unknown) && before_value.contains(char::is_whitespace)
    });
    unknown.starts_with('-') && name.starts_with(char::is_alphabetic) && !is_in_text
}

/// Follows the words before `unknown` down the tree. Returns the names on the way, and the command that they lead to.
fn deepest_command<'a>(root: &'a Command, words: &[OsString], unknown: &str) -> (Vec<&'a str>, &'a Command) {
    let mut path = Vec::new();
    let mut command = root;
    let mut words = words.iter().skip(1).take_while(|word| *word != unknown);
    while let Some(word) = words.next() {
        if word == "-C" || word == "--color" {
            // The value of a global flag may be spelt like a command.
            words.next();
        } else if let Some(subcommand) = command.find_subcommand(word).filter(|_| word != "help") {
            path.push(subcommand.get_name());
            command = subcommand;
        }
    }
    (path, command)
}

/// Offers the flags of `command` that `unknown` may be a typo for, or else lists all of its flags.
fn flag_advice(command: &Command, unknown: &str) -> Option<String> {
    let visible = || command.get_arguments().filter(|argument| !argument.is_hide_set());
    let close = close_names(unknown.trim_start_matches('-'), visible().filter_map(clap::Arg::get_long));
    if !close.is_empty() {
        return Some(did_you_mean(close.iter().map(|name| format!("--{name}"))));
    }

    let flags: Vec<String> = visible()
        .filter_map(clap::Arg::get_long)
        .filter(|name| !matches!(*name, "help" | "version" | "color"))
        .map(|name| format!("--{name}"))
        .collect();
    if flags.is_empty() {
        return None;
    }
    Some(format!("`{}` takes {}", command.get_name(), flags.join(", ")))
}

/// Returns the names that start with `typed`, or differ from it in at most one letter of four, closest first.
fn close_names<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    if typed.is_empty() {
        return Vec::new();
    }
    let typed = typed.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&typed, name);
    let is_close = |name: &&str| name.starts_with(&typed) || distance(name) <= typed.len().max(name.len()) / 4;
    let mut close: Vec<&str> = names.filter(is_close).collect();
    close.sort_by_key(|name| distance(name));
    close
}

fn did_you_mean(names: impl Iterator<Item = String>) -> String {
    let quoted: Vec<String> = names.take(MAX_OFFERED).map(|name| format!("`{name}`")).collect();
    format!("did you mean {}?", quoted.join(" or "))
}
