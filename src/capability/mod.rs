//! One declaration per capability, and the one path that every caller takes: decode, gate, run, render.

mod arguments;
mod catalog;
mod consent;
mod context;
mod hooks;
mod line;
mod outcome;
mod page;
mod permission;
mod prompt;
mod rights;
mod state;
mod table;
mod theme;
mod tool_policy;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    catalog::{Catalog, CommandSpec, Group, usage_error},
    consent::is_yes,
    context::Context,
    line::{Line, Styled},
    outcome::{Outcome, Render, Verdict, json_text},
    page::{OutputOptions, Page},
    permission::{Action, Caller, ChosenBy},
    prompt::{ConsentRequest, LineEditorOptions, NonInteractive, Prompt},
    rights::{Access, Grants, Mode, PathGrant, Rights},
    state::StateMap,
    theme::{TextRole, Theme},
    tool_policy::{Exposure, PanelRule, SubagentRule, ToolPolicy, Toolset},
};
use crate::error::Result;

/// A command. Its fields are its flags, and its doc comment is its help and its tool description.
pub trait Capability: clap::Args + 'static {
    /// `projects list` is also the tool `projects_list`.
    const NAME: &'static str;
    const ALIASES: &'static [&'static str] = &[];
    const EFFECT: Effect;
    const TOOL: ToolPolicy;
    /// The fields that no tool call may set.
    const PEOPLE_ONLY: &'static [&'static str] = &[];
    /// What each does, and its command line.
    const EXAMPLES: &'static [(&'static str, &'static str)];

    type Report: Serialize + JsonSchema + Render + 'static;

    fn run(self, cx: &Context) -> Result<Self::Report>;
}

/// The most that a capability can do.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Read,
    /// Changes chime's own files, or writes where the person said to.
    Record,
    /// Changes a project's files.
    Edit,
    /// Runs a project's code.
    Exec,
    /// Deletes data, or stops what is running.
    Destroy,
}
