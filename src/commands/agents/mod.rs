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

/// Of the project here, and for a subagent in a copy of the person's own.
fn roster(cx: &Context) -> Result<AgentDefinitions> {
    cx.authorize(Action::Search, "read the agents' files", "chime agents")?;
    let project =
        cx.rights.map_or_else(|| permissions::root(cx), |rights| Ok(rights.path_policy.project().to_owned()))?;
    AgentDefinitions::load(Some(&project), cx.settings, cx.catalog)
}
