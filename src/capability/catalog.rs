//! The list of all commands as a value. It builds the clap tree, parses a command line and finds the command to run.

use std::ffi::OsString;

use clap::{ArgMatches, Command, error::ErrorKind};

use super::{CommandSpec, Context, Outcome, Suggestion, examples_help, help, usage_error};
use crate::error::{Code, Error, Result};

/// The word or words that several commands start with, such as `projects` or `colima schedule`.
pub struct Group {
    pub name: &'static str,
    pub about: &'static str,
    /// The verb that runs when the group is given alone.
    pub default: Option<&'static str>,
}

pub struct Catalog {
    /// Builds the top-level command, with the program's own help and its global flags.
    pub root: fn() -> Command,
    pub groups: &'static [Group],
    pub commands: &'static [CommandSpec],
    pub suggestions: &'static [Suggestion],
}

impl Catalog {
    /// Builds the whole clap tree. In its help, a group has the category of its first command.
    pub fn command(&self) -> Command {
        let root = self.add_subcommands((self.root)(), "", &|_| true);
        help::list_by_category(root, |name| {
            let first = self.commands.iter().find(|command| command.top_level_name() == name)?;
            Some(first.category)
        })
    }

    /// Returns each command whose name starts with `prefix`, with the rest of its name.
    fn commands_under(&self, prefix: &str) -> impl Iterator<Item = (&CommandSpec, &str)> {
        self.commands.iter().filter_map(move |command| Some((command, command.name.strip_prefix(prefix)?)))
    }

    /// Adds the commands and groups whose names start with `prefix` to `parent`, in the order of the list.
    fn add_subcommands(&self, mut parent: Command, prefix: &str, is_wanted: &dyn Fn(&CommandSpec) -> bool) -> Command {
        for (command, rest) in self.commands_under(prefix).filter(|(command, _)| is_wanted(command)) {
            match rest.split_once(' ') {
                None => parent = parent.subcommand(command.command()),
                Some((word, _)) if parent.find_subcommand(word).is_none() => {
                    let group = self.groups.iter().find(|group| group.name.strip_prefix(prefix) == Some(word));
                    let group = group.unwrap_or_else(|| panic!("`{prefix}{word}` must be listed as a group"));
                    parent = parent.subcommand(self.group_command(group, word));
                }
                Some(_) => {}
            }
        }
        parent
    }

    fn group_command(&self, group: &Group, word: &str) -> Command {
        let prefix = format!("{} ", group.name);
        let first_examples = self.commands_under(&prefix).filter_map(|(command, _)| command.examples.first());
        let command = Command::new(word.to_owned())
            .about(group.about)
            .subcommand_required(group.default.is_none())
            .disable_help_subcommand(true)
            .after_help(examples_help(first_examples));
        self.add_subcommands(command, &prefix, &|_| true)
    }

    /// Parses a command line, in which a group's default verb may be left out before a flag.
    pub fn parse(&self, words: &[OsString]) -> Result<ArgMatches, clap::Error> {
        // Building the whole tree takes longer than most commands take to run. Only help and errors need all of it.
        let is_named = |command: &CommandSpec| words.iter().any(|word| word == command.top_level_name());
        match self.add_subcommands((self.root)(), "", &is_named).try_get_matches_from(words) {
            Err(cause) if cause.kind() != ErrorKind::DisplayVersion => {}
            parsed => return parsed,
        }

        match self.command().try_get_matches_from(words) {
            Err(cause) if cause.kind() == ErrorKind::UnknownArgument => match self.with_default_verb(words) {
                Some(completed) => self.command().try_get_matches_from(completed),
                None => Err(cause),
            },
            parsed => parsed,
        }
    }

    /// Inserts a group's default verb between the group and a flag, so that `tasks --all` is `tasks list --all`.
    fn with_default_verb(&self, words: &[OsString]) -> Option<Vec<OsString>> {
        for index in 2..words.len() {
            if !words[index].as_encoded_bytes().starts_with(b"-") {
                continue;
            }
            let group = self.groups.iter().find(|group| {
                let group_words: Vec<OsString> = group.name.split(' ').map(OsString::from).collect();
                words[..index].ends_with(&group_words)
            });
            if let Some(verb) = group.and_then(|group| group.default) {
                let mut completed = words.to_vec();
                completed.insert(index, verb.into());
                return Some(completed);
            }
        }
        None
    }

    /// Returns the command that a parsed line asks for, and its arguments. A group's default verb has none.
    pub fn chosen<'a>(&self, mut matches: &'a ArgMatches) -> Result<(&CommandSpec, Option<&'a ArgMatches>)> {
        let mut words = Vec::new();
        while let Some((word, inner)) = matches.subcommand() {
            words.push(word);
            matches = inner;
        }
        let command = self.named(&words.join(" "))?;
        let is_spelt_out = command.name.split(' ').count() == words.len();
        Ok((command, is_spelt_out.then_some(matches)))
    }

    /// Runs the command that a parsed line asks for.
    pub fn dispatch(&self, matches: &ArgMatches, cx: &Context) -> Outcome {
        match self.chosen(matches) {
            Ok((command, Some(matches))) => command.run(matches, cx),
            Ok((command, None)) => match command.command().try_get_matches_from([command.name]) {
                Ok(defaults) => command.run(&defaults, cx),
                Err(cause) => usage_error(&cause).into(),
            },
            Err(error) => error.into(),
        }
    }

    /// Runs the command that these words would run after `chime`.
    pub fn run_line(&self, words: &[&str], cx: &Context) -> Outcome {
        let words: Vec<OsString> = ["chime"].iter().chain(words).map(OsString::from).collect();
        self.parse(&words).map_or_else(|cause| usage_error(&cause).into(), |matches| self.dispatch(&matches, cx))
    }

    /// Finds a command by its name, an alias, its tool name, or the name of the group whose default it is.
    pub fn named(&self, name: &str) -> Result<&CommandSpec> {
        let group = self.groups.iter().find(|group| group.name == name);
        let full_name = match group.and_then(|group| group.default) {
            Some(verb) => format!("{name} {verb}"),
            None => name.to_owned(),
        };
        let is_meant = |command: &&CommandSpec| {
            command.name == full_name
                || command.tool_name() == full_name
                || command.alias_names().any(|alias| alias == name)
        };
        self.commands.iter().find(is_meant).ok_or_else(|| {
            let names = self.commands.iter().map(|command| command.name);
            Error::unknown(Code::UnknownCommand, "command", name, names, "see `chime --help`")
        })
    }
}
