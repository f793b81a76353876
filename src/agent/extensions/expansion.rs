//! Turns a custom command and its arguments into the message that it sends.

use std::{path::Path, sync::LazyLock};

use regex::{Captures, Regex};

use super::commands::CustomCommand;
use crate::{
    agent::truncate,
    capability::{Context, Rights},
    config::{SHELL_TIMEOUT, extensions::PACKAGE_VARIABLES},
    error::Result,
    sys::{paths, pattern::regex},
    workspace::{
        command,
        sandbox::{SearchPath, ShellCommand},
    },
};

/// Everything in a body that is replaced. One pass replaces it all, so an argument's own text is never expanded.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x)
        (?m:^```!\n(?<block>(?s:.*?))\n```$)
        | \B!`(?<inline>[^`\n]+)`
        | \\(?<escaped>\$(?:\d|ARGUMENTS))
        | \$ARGUMENTS\[(?<index>\d+)\]
        | (?<all>\$ARGUMENTS\b)
        | \$(?<position>\d)\b(?<decimals>[.,]\d)?
        | \$\{(?<variable>[A-Z_]+)\}",
    )
});
/// One argument. Only quotes are special, so that `#12` and `C:\dir` stay as they are typed.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| regex(r#""([^"]*)"(?:\s|$)|'([^']*)'(?:\s|$)|(\S+)"#));

enum Placeholder<'a> {
    Shell(&'a str),
    /// `$ARGUMENTS`.
    All,
    /// `$ARGUMENTS[N]`.
    Index(usize),
    /// `$N`.
    Position(usize),
    Variable(&'a str),
    /// Text that only looks like a placeholder, such as the price `$1.50`.
    Text(&'a str),
}

impl<'a> Placeholder<'a> {
    fn of(found: &Captures<'a>) -> Self {
        let group = |name| found.name(name).map(|part| part.as_str());
        let number = |name| group(name).and_then(|digits| digits.parse().ok());
        if let Some(line) = group("block").or(group("inline")) {
            Self::Shell(line)
        } else if group("all").is_some() {
            Self::All
        } else if let Some(index) = number("index") {
            Self::Index(index)
        } else if let (Some(position), None) = (number("position"), group("decimals")) {
            Self::Position(position)
        } else if let Some(name) = group("variable") {
            Self::Variable(name)
        } else {
            Self::Text(group("escaped").unwrap_or(found.get_match().as_str()))
        }
    }
}

/// Returns the shell commands whose output a command includes.
pub fn shell_commands(command: &CustomCommand) -> Vec<&str> {
    let line_of = |found| if let Placeholder::Shell(line) = Placeholder::of(&found) { Some(line) } else { None };
    PLACEHOLDER.captures_iter(&command.body).filter_map(line_of).collect()
}

/// Returns the message to send. Each shell command must pass `check_command`, and then runs as a model's does, with the
/// arguments as its parameters.
pub fn expand(
    command: &CustomCommand,
    arguments: &str,
    check_command: &dyn Fn(&str) -> Result<()>,
    rights: &Rights,
    cx: &Context,
) -> Result<String> {
    let body = &command.body;
    let words: Vec<&str> = ARGUMENT.captures_iter(arguments).map(|found| found.extract::<1>().1[0]).collect();
    // Claude Code once counted from `$1`, and now counts from `$0`. Only a file of the newer kind has a `$0`.
    let counts_from_zero =
        PLACEHOLDER.captures_iter(body).any(|found| matches!(Placeholder::of(&found), Placeholder::Position(0)));
    let parameters = if counts_from_zero { words.clone() } else { [&[command.name.as_str()], &words[..]].concat() };

    let (mut message, mut copied_to, mut has_used_arguments) = (String::new(), 0, false);
    for found in PLACEHOLDER.captures_iter(body) {
        let (whole, placeholder) = (found.get_match(), Placeholder::of(&found));
        let replacement = match placeholder {
            Placeholder::Shell(line) => {
                check_command(line)?;
                Some(run_shell(line, command, arguments, &parameters, rights, cx)?)
            }
            Placeholder::All => Some(arguments.to_owned()),
            Placeholder::Index(index) => Some(words.get(index).copied().unwrap_or_default().to_owned()),
            Placeholder::Position(position) => parameters.get(position).map(|word| (*word).to_owned()),
            Placeholder::Variable(name) => {
                variables(command).find(|(known, _)| *known == name).map(|(_, path)| paths::to_text(path))
            }
            Placeholder::Text(text) => Some(text.to_owned()),
        };
        let is_argument = matches!(placeholder, Placeholder::All | Placeholder::Index(_) | Placeholder::Position(_));
        has_used_arguments |= is_argument && replacement.is_some();
        message += &body[copied_to..whole.start()];
        message += replacement.as_deref().unwrap_or(whole.as_str());
        copied_to = whole.end();
    }
    message += &body[copied_to..];

    if !has_used_arguments && !arguments.is_empty() {
        message += &format!("\n\nARGUMENTS: {arguments}");
    }
    if let Some(folder) = &command.skill_folder {
        message +=
            &format!("\n\n[That is the skill {}. Its paths are relative to {}.]", command.name, folder.display());
    }
    Ok(message)
}

fn variables(command: &CustomCommand) -> impl Iterator<Item = (&'static str, &Path)> {
    let of_package =
        command.package_folder.iter().flat_map(|folder| PACKAGE_VARIABLES.map(|name| (name, folder.as_path())));
    of_package.chain(command.skill_folder.as_deref().map(|folder| ("CLAUDE_SKILL_DIR", folder)))
}

fn run_shell(
    line: &str,
    command: &CustomCommand,
    arguments: &str,
    parameters: &[&str],
    rights: &Rights,
    cx: &Context,
) -> Result<String> {
    let mut job = ShellCommand { search_path: SearchPath::VenvFirst, ..ShellCommand::in_shell(line, cx.folder) };
    job.argv.extend(parameters.iter().map(Into::into));
    job.variables.push(("ARGUMENTS", arguments.into()));
    job.variables.extend(variables(command).map(|(name, folder)| (name, folder.into())));

    cx.events.inform(&format!("/{} runs {line}", command.name));
    let (result, _) = command::run(&job, line, rights, cx.control(cx.settings.get(&SHELL_TIMEOUT)?), &cx.as_tool())?;
    cx.cancel.check()?;
    let output = truncate::stream(result.output.merged_text().trim_end(), cx);
    Ok(if result.output.succeeded() { output } else { format!("{output}\n[That command {}.]", result.output.ending()) })
}
