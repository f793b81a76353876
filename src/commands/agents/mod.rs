//! Holds the `chime agents` commands (`list`, `show` and `run`), and the `subagent` and `ask-parent` tools.

pub mod ask_parent;
pub mod list;
pub mod run;
pub mod show;
pub mod subagent;

use crate::{
    agent::definition::AgentDefinitions,
    capability::{Action, Context},
    error::Result,
    workspace::permissions,
};

/// Loads the agent definitions for the current project. A subagent in a copy gets those of the user's own project.
fn load_definitions(cx: &Context) -> Result<AgentDefinitions> {
    cx.authorize(Action::Search, "read the agents' files", "chime agents")?;
    AgentDefinitions::load(Some(&permissions::own_project_root(cx)?), cx.settings, cx.catalog)
}
