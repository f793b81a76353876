//! One command with its types erased, and the two ways to run it: from a parsed command line, or as a tool.

use clap::{ArgMatches, Command};
use schemars::Schema;
use serde_json::{Map, Value};

use super::{
    Action, Capability, Category, Context, Effect, Outcome, ToolPolicy, arguments, examples_help, usage_error,
};
use crate::error::{Code, Error, Result};

/// A `Capability` as a value, so that all commands fit in one list.
pub struct CommandSpec {
    pub name: &'static str,
    pub category: Category,
    pub effect: Effect,
    pub tool: ToolPolicy,
    pub uses_screen: bool,
    pub examples: &'static [(&'static str, &'static str)],
    people_only: &'static [&'static str],
    secondary: &'static [&'static str],
    item_fields: &'static [&'static str],
    aliases: &'static [&'static str],
    add_arguments: fn(Command) -> Command,
    run: fn(&ArgMatches, &Context) -> Outcome,
    report_schema: fn() -> Schema,
}

impl CommandSpec {
    /// Describes the command `C`, which `chime --help` lists under `category`.
    pub const fn of<C: Capability>(category: Category) -> Self {
        Self {
            name: C::NAME,
            category,
            effect: C::EFFECT,
            tool: C::TOOL,
            uses_screen: C::USES_SCREEN,
            examples: C::EXAMPLES,
            people_only: C::PEOPLE_ONLY,
            secondary: C::SECONDARY,
            item_fields: C::ITEM_FIELDS,
            aliases: C::ALIASES,
            add_arguments: C::augment_args,
            run: run_capability::<C>,
            report_schema: Outcome::schema::<C::Report>,
        }
    }

    pub fn tool_name(&self) -> String {
        arguments::tool_name(self.name)
    }

    /// Returns the command's aliases as full names, each with its group in front.
    pub fn alias_names(&self) -> impl Iterator<Item = String> {
        self.aliases.iter().map(|alias| match self.name.rsplit_once(' ') {
            Some((group, _)) => format!("{group} {alias}"),
            None => (*alias).to_owned(),
        })
    }

    /// Returns the first word of the name, such as `projects` for `projects list`.
    pub fn top_level_name(&self) -> &'static str {
        self.name.split(' ').next().unwrap_or(self.name)
    }

    /// Returns the last word of the name, such as `list` for `projects list`.
    pub fn verb(&self) -> &'static str {
        self.name.rsplit(' ').next().unwrap_or(self.name)
    }

    /// Builds the clap command, without the groups above it or the global flags.
    pub fn command(&self) -> Command {
        let command = (self.add_arguments)(Command::new(self.verb()));
        command.visible_aliases(self.aliases).after_help(examples_help(self.examples))
    }

    /// Returns the command's long help, which is also its description as a tool.
    pub fn description(&self) -> String {
        let command = self.command();
        let about = command.get_long_about().or(command.get_about());
        about.map(ToString::to_string).unwrap_or_default()
    }

    pub fn argument_schema(&self) -> Value {
        arguments::schema(&self.command(), self.people_only, self.item_fields)
    }

    /// Returns the schema without the arguments that a model seldom needs.
    pub fn primary_argument_schema(&self) -> Value {
        arguments::schema(&self.command(), &[self.people_only, self.secondary].concat(), self.item_fields)
    }

    pub fn report_schema(&self) -> Schema {
        (self.report_schema)()
    }

    /// Runs the command with parsed arguments. The command line, a model's call and an MCP request all end here.
    pub fn run(&self, matches: &ArgMatches, cx: &Context) -> Outcome {
        (self.run)(matches, cx)
    }

    /// Runs the command as a tool, with no more than a model's rights.
    pub fn call(&self, arguments: &Map<String, Value>, cx: &Context) -> Outcome {
        let cx = cx.as_tool();
        match self.parse_tool_call(arguments, &cx) {
            Ok(matches) => self.run(&matches, &cx),
            Err(error) => error.into(),
        }
    }

    /// Returns whether a tool call with these arguments would get as far as running.
    pub fn accepts(&self, arguments: &Map<String, Value>, cx: &Context) -> bool {
        self.parse_tool_call(arguments, &cx.as_tool()).is_ok()
    }

    /// Turns the arguments into a command line for clap, so that a tool call has the same ranges, conflicts and
    /// defaults as a typed command.
    fn parse_tool_call(&self, arguments: &Map<String, Value>, cx: &Context) -> Result<ArgMatches> {
        let full_name = format!("chime {}", self.name);
        if !self.tool.is_offered_in(cx.toolset()) {
            cx.authorize(Action::ActAsUser, &format!("use `{}`", self.name), &full_name)?;
        }
        if cx.rights.is_some_and(|rights| !rights.has_tool(&self.tool_name())) {
            let message = format!("{} is not among this agent's tools", self.tool_name());
            return Err(Error::new(Code::UnknownCommand, message, "do without it, and say so in your report"));
        }

        let command = self.command().no_binary_name(true).bin_name(full_name);
        let words = arguments::command_line(self.name, &command, self.people_only, arguments)?;
        command.try_get_matches_from(words).map_err(|cause| usage_error(&cause))
    }
}

/// This function is compiled once for each command, so it does as little as it can.
fn run_capability<C: Capability>(matches: &ArgMatches, cx: &Context) -> Outcome {
    match C::from_arg_matches(matches) {
        Ok(command) => Outcome::of(command.run(cx)),
        Err(cause) => usage_error(&cause).into(),
    }
}
