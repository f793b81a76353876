//! Rewrites text that was written for the command line, so that it names what a model can call.

use std::sync::LazyLock;

use heck::ToLowerCamelCase;
use regex::{Captures, Regex};

use super::list::offered_commands;
use crate::{
    capability::{CommandSpec, Context},
    sys::pattern::regex,
};

static EXIT_CODES: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"[;,] (?:and )?exits? (?:\d|with)[^.\n]*|\s*(?:Exits|It exits|The exit code is) \d[^.]*\.")
});
static FLAG: LazyLock<Regex> = LazyLock::new(|| regex(r"--([a-z][a-z-]*)"));
static QUOTED_COMMAND: LazyLock<Regex> = LazyLock::new(|| regex(r"`(chime )?([a-z][^`]*)`"));

/// Removes what a command's help says of exit codes, which a model never sees.
pub fn without_exit_codes(help: &str) -> String {
    EXIT_CODES.replace_all(help, "").into_owned()
}

/// Writes each of the command's flags, such as `--old-text`, as the argument that a call gives.
pub fn with_argument_names(text: &str, command: &CommandSpec) -> String {
    if !text.contains("--") {
        return text.to_owned();
    }
    let schema = command.argument_schema();
    let rename = |flag: &Captures| {
        let name = flag[1].to_lower_camel_case();
        if schema["properties"].get(&name).is_some() { name } else { flag[0].to_owned() }
    };
    FLAG.replace_all(text, rename).into_owned()
}

/// Writes each quoted command as the tool that does the same, and marks those that only the user can run.
pub fn with_tool_names(hint: &str, cx: &Context) -> String {
    let rename = |quoted: &Captures| {
        let (line, has_program) = (&quoted[2], quoted.get(1).is_some());
        // Without `chime` in front, one word may be anything, such as the name of an argument.
        let is_named = |command: &&CommandSpec| {
            let rest = line.strip_prefix(command.name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
                && (has_program || command.name.contains(' '))
        };
        let group_default = || cx.catalog.named(line).ok().filter(|_| has_program);
        let command = cx.catalog.commands.iter().find(is_named).or_else(group_default);
        match command.filter(|command| offered_commands(cx).any(|offered| offered.name == command.name)) {
            Some(command) => match line.strip_prefix(command.name).unwrap_or_default().trim() {
                "" => command.tool_name(),
                arguments => format!("{} ({})", command.tool_name(), with_argument_names(arguments, command)),
            },
            None if has_program => format!("{} (which only the person can run)", &quoted[0]),
            None => quoted[0].to_owned(),
        }
    };
    QUOTED_COMMAND.replace_all(hint, rename).into_owned()
}
