//! The list of capabilities as a value, and the command tree that it yields.

use std::ffi::OsString;

use clap::{ArgMatches, Command, error::ErrorKind};
use schemars::Schema;
use serde_json::{Map, Value};

use super::{
    Action, Capability, Context, Effect, Outcome, TextRole, Theme, ToolPolicy, arguments,
    hooks::{CallInfo, Hook, run_with_hooks},
};
use crate::{
    error::{Code, Error, Result},
    sys::redact,
};

/// A capability without its types.
pub struct CommandSpec {
    pub name: &'static str,
    pub effect: Effect,
    pub tool: ToolPolicy,
    pub examples: &'static [(&'static str, &'static str)],
    pub(super) people_only: &'static [&'static str],
    aliases: &'static [&'static str],
    augment: fn(Command) -> Command,
    run: fn(&ArgMatches, &Context) -> Outcome,
    report_schema: fn() -> Schema,
}

/// The first word, or words, of several capabilities.
pub struct Group {
    pub name: &'static str,
    pub about: &'static str,
    /// The verb that the group alone means.
    pub default: Option<&'static str>,
}

pub struct Catalog {
    /// The program's own help and global flags.
    pub root: fn() -> Command,
    pub groups: &'static [Group],
    pub commands: &'static [CommandSpec],
    pub hooks: &'static [&'static dyn Hook],
}

impl CommandSpec {
    pub const fn of<C: Capability>() -> Self {
        Self {
            name: C::NAME,
            effect: C::EFFECT,
            tool: C::TOOL,
            examples: C::EXAMPLES,
            people_only: C::PEOPLE_ONLY,
            aliases: C::ALIASES,
            augment: C::augment_args,
            run: |matches, cx| {
                Outcome::of(
                    C::from_arg_matches(matches).map_err(|cause| usage_error(&cause)).and_then(|args| args.run(cx)),
                )
            },
            report_schema: Outcome::schema::<C::Report>,
        }
    }

    pub fn tool_name(&self) -> String {
        self.name.replace([' ', '-'], "_")
    }

    /// Its other names, each with its group.
    pub fn alias_names(&self) -> impl Iterator<Item = String> {
        self.aliases
            .iter()
            .map(|alias| self.group().map_or_else(|| (*alias).to_owned(), |group| format!("{group} {alias}")))
    }

    /// The first word of its name.
    pub fn top_level_name(&self) -> &'static str {
        self.name.split(' ').next().unwrap_or_default()
    }

    fn group(&self) -> Option<&str> {
        self.name.rsplit_once(' ').map(|(group, _)| group)
    }

    pub fn command(&self) -> Command {
        let verb = self.name.rsplit(' ').next().unwrap_or(self.name);
        let command = (self.augment)(Command::new(verb)).visible_aliases(self.aliases);
        command.after_help(examples_help(self.examples.iter()))
    }

    pub fn description(&self) -> String {
        let command = self.command();
        command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default()
    }

    pub fn argument_schema(&self) -> Value {
        arguments::schema(self)
    }

    pub fn report_schema(&self) -> Schema {
        (self.report_schema)()
    }

    pub fn run(&self, matches: &ArgMatches, cx: &Context) -> Outcome {
        let call = CallInfo { command: self, caller: cx.caller };
        run_with_hooks(cx.catalog.hooks, &call, || (self.run)(matches, cx))
    }

    /// Runs it as a tool. The arguments become a command line, so both are held to the same rules.
    pub fn call(&self, arguments: &Map<String, Value>, cx: &Context) -> Outcome {
        let cx = cx.as_tool();
        let decode = || {
            if !self.tool.is_offered_in(cx.toolset()) {
                cx.authorize(Action::ActAsPerson, &format!("use `{}`", self.name), &format!("chime {}", self.name))?;
            }
            if cx.rights.is_some_and(|rights| !rights.has_tool(&self.tool_name())) {
                let message = format!("{} is not among this agent's tools", self.tool_name());
                return Err(Error::new(Code::UnknownCommand, message, "do without it, and say so in your report"));
            }
            let words = arguments::command_line(self, arguments)?;
            let command = self.command().no_binary_name(true).bin_name(format!("chime {}", self.name));
            command.try_get_matches_from(words).map_err(|cause| usage_error(&cause))
        };
        decode().map_or_else(Outcome::from, |matches| self.run(&matches, &cx))
    }
}

impl Catalog {
    pub fn command(&self) -> Command {
        self.with_members((self.root)(), "", &|_| true)
    }

    fn members(&self, prefix: &str) -> impl Iterator<Item = (&CommandSpec, &str)> {
        self.commands.iter().filter_map(move |member| Some((member, member.name.strip_prefix(prefix)?)))
    }

    /// Adds the capabilities and groups whose names start with `prefix`, in the order of the list.
    fn with_members(&self, parent: Command, prefix: &str, is_wanted: &dyn Fn(&CommandSpec) -> bool) -> Command {
        self.members(prefix).filter(|(member, _)| is_wanted(member)).fold(parent, |parent, (member, rest)| {
            match rest.split_once(' ') {
                None => parent.subcommand(member.command()),
                Some((word, _)) if parent.find_subcommand(word).is_some() => parent,
                Some((word, _)) => {
                    let group = self.groups.iter().find(|group| group.name.strip_prefix(prefix) == Some(word));
                    parent.subcommands(group.map(|group| self.group_command(group, word)))
                }
            }
        })
    }

    fn group_command(&self, group: &Group, word: &str) -> Command {
        let prefix = format!("{} ", group.name);
        let command = Command::new(word.to_owned())
            .about(group.about)
            .subcommand_required(group.default.is_none())
            .disable_help_subcommand(true)
            .after_help(examples_help(self.members(&prefix).filter_map(|(member, _)| member.examples.first())));
        self.with_members(command, &prefix, &|_| true)
    }

    /// Parses a command line, in which a group's default verb may be left out before a flag.
    pub fn parse(&self, words: &[OsString]) -> Result<ArgMatches, clap::Error> {
        // Building every command takes longer than most take to run. Only help and errors need them all.
        let is_named = |member: &CommandSpec| words.iter().any(|word| word == member.top_level_name());
        match self.with_members((self.root)(), "", &is_named).try_get_matches_from(words) {
            Err(cause) if cause.kind() != ErrorKind::DisplayVersion => {}
            parsed => return parsed,
        }
        self.command().try_get_matches_from(words).or_else(|cause| {
            let verb_at = |at: usize| {
                let is_before = |group: &&Group| {
                    words[..at].ends_with(&group.name.split(' ').map(OsString::from).collect::<Vec<_>>())
                };
                Some((at, self.groups.iter().find(is_before)?.default?))
            };
            match (2..words.len()).filter(|at| words[*at].as_encoded_bytes().starts_with(b"-")).find_map(verb_at) {
                Some((at, verb)) if cause.kind() == ErrorKind::UnknownArgument => self
                    .command()
                    .try_get_matches_from([&words[..at], &[verb.into()], &words[at..]].concat())
                    .map_err(|_| cause),
                _ => Err(cause),
            }
        })
    }

    /// What a parsed command line asks for, with its arguments unless it is a group's default.
    pub fn chosen<'a>(&self, mut matches: &'a ArgMatches) -> Result<(&CommandSpec, Option<&'a ArgMatches>)> {
        let mut words = Vec::new();
        while let Some((word, inner)) = matches.subcommand() {
            words.push(word);
            matches = inner;
        }
        let declaration = self.named(&words.join(" "))?;
        Ok((declaration, (declaration.name.split(' ').count() == words.len()).then_some(matches)))
    }

    pub fn dispatch(&self, matches: &ArgMatches, cx: &Context) -> Outcome {
        let run = || match self.chosen(matches)? {
            (declaration, Some(matches)) => Ok(declaration.run(matches, cx)),
            (declaration, None) => {
                let defaults = declaration.command().try_get_matches_from([declaration.name]);
                Ok(declaration.run(&defaults.map_err(|cause| usage_error(&cause))?, cx))
            }
        };
        run().unwrap_or_else(|error: Error| error.into())
    }

    /// By its command, an alias, its tool name, or the group whose default it is.
    pub fn named(&self, name: &str) -> Result<&CommandSpec> {
        let default = self.groups.iter().find(|group| group.name == name).and_then(|group| group.default);
        let full = default.map_or_else(|| name.to_owned(), |verb| format!("{name} {verb}"));
        let is_meant = |known: &&CommandSpec| {
            known.name == full || known.tool_name() == full || known.alias_names().any(|alias| alias == name)
        };
        self.commands.iter().find(is_meant).ok_or_else(|| {
            let names = self.commands.iter().map(|declaration| declaration.name);
            Error::unknown(Code::UnknownCommand, "command", name, names, "see `chime --help`")
        })
    }
}

fn examples_help<'a>(examples: impl Iterator<Item = &'a (&'a str, &'a str)>) -> String {
    let header = Theme::DEFAULT.style(TextRole::Heading).style("Examples:");
    let entries: Vec<String> = examples.map(|(purpose, line)| format!("  # {purpose}\n  {line}")).collect();
    format!("{header}\n{}", entries.join("\n\n"))
}

/// clap's complaint as a message, with its tip and usage line as the hint.
pub fn usage_error(cause: &clap::Error) -> Error {
    let text = redact::urls(&cause.render().to_string());
    let mut paragraphs = text.split("\n\n").map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    let message = paragraphs.next().unwrap_or_default().trim_start_matches("error: ").to_owned();
    let hints = paragraphs.filter_map(|paragraph| match paragraph.strip_prefix("Usage: ") {
        Some(usage) => Some(format!("usage: {usage}")),
        None => paragraph.strip_prefix("tip: ").map(|tips| tips.replace(" tip: ", "; ")),
    });
    let hint = hints.chain(["see --help".to_owned()]).collect::<Vec<_>>().join("; ");
    let code = if cause.kind() == ErrorKind::InvalidSubcommand { Code::UnknownCommand } else { Code::Usage };
    Error::new(code, message, hint)
}
