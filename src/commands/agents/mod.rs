pub mod ask_parent;
pub mod list;
pub mod run;
pub mod show;
pub mod subagent;

use crate::{
    agent::definition::Roster,
    capability::{Context, Need},
    error::Result,
    workspace::permissions,
};

/// Of the project here, and for a subagent in a copy of the person's own.
fn roster(cx: &Context) -> Result<Roster> {
    cx.permit(Need::Find, "read the agents' files", "chime agents")?;
    let project = cx.rights.map_or_else(|| permissions::root(cx), |rights| Ok(rights.bounds.project().to_owned()))?;
    Roster::load(Some(&project), cx.settings, cx.catalog)
}
