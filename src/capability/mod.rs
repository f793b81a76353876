//! Declares what a command is, and runs one for any caller.
//!
//! A command implements `Capability` once. That declaration gives its command line, its JSON Schema, its tool for a
//! model and its MCP tool, and every caller takes the same path: parse the arguments, check permissions, run, render.
//! Start with the trait below, then read `command_spec.rs` for that path and `permission.rs` for who may do what.
//!
//! This area holds no command and no engine. It imports only `config`, `sys` and `error`, and never prints.

mod arguments;
mod catalog;
mod command_prefix;
mod command_spec;
mod consent;
mod context;
mod help;
mod highlight;
mod json;
mod line;
mod outcome;
mod output_options;
mod page;
mod permission;
mod prompt;
mod question;
mod rights;
mod screen;
mod state;
mod table;
mod theme;
mod theme_sample;
mod tool_policy;
mod usage;
pub mod wrap;
mod wrong_guess;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    catalog::{Catalog, Group},
    command_prefix::CommandPrefix,
    command_spec::CommandSpec,
    context::Context,
    help::{Category, examples_help},
    highlight::Highlighter,
    json::json_text,
    line::{Line, Styled},
    outcome::{Outcome, Render, Verdict},
    output_options::OutputOptions,
    page::Page,
    permission::{Action, Caller, ChosenBy},
    prompt::{LineEditorOptions, NonInteractive, Prompt, UserInput},
    question::{Answer, ConsentRequest, Menu, MenuItem},
    rights::{Access, Grants, Mode, PathGrant, Rights},
    screen::{CommandHelp, Screen, Status},
    state::StateMap,
    theme::{ColourDepth, TextRole, Theme},
    theme_sample::theme_sample,
    tool_policy::{Exposure, PanelRule, SubagentRule, ToolPolicy, Toolset},
    usage::{Suggestion, usage_error},
};
use crate::error::Result;

/// A command. The type's fields are its flags, and its doc comment is both its help and its tool description.
pub trait Capability: clap::Args + 'static {
    /// The words that run the command. The command `projects list` is also the tool `projects_list`.
    const NAME: &'static str;
    /// Other spellings of the last word of `NAME`.
    const ALIASES: &'static [&'static str] = &[];
    const EFFECT: Effect;
    const TOOL: ToolPolicy;
    /// Whether the command talks with the user, and so gets a `Screen` on a terminal that is not plain.
    const USES_SCREEN: bool = false;
    /// The fields that are left out of the tool's schema, so that only a user can set them.
    const PEOPLE_ONLY: &'static [&'static str] = &[];
    /// The fields that a model seldom needs. They are left out of the description that goes with every request, and
    /// `tool_help` lists them.
    const SECONDARY: &'static [&'static str] = &[];
    /// The text fields of each object, if an argument is a list of objects.
    const ITEM_FIELDS: &'static [&'static str] = &[];
    /// The examples that end `--help`, each as a purpose and a command line. A test parses every line.
    const EXAMPLES: &'static [(&'static str, &'static str)];

    /// The command's result. `--json` prints it serialised, and `Render` gives its text and its exit code.
    type Report: Serialize + JsonSchema + Render + 'static;

    fn run(self, cx: &Context) -> Result<Self::Report>;
}

/// The most that a command can do.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Read,
    /// Changes chime's own files, or writes to a path that the user named.
    Record,
    /// Changes a project's files.
    Edit,
    /// Runs a project's code.
    Exec,
    /// Deletes data, or stops something that is running.
    Destroy,
}
