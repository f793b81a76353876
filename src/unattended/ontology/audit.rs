//! Finds the entities that need the user's attention.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    entity::{Entity, EntityId, Kind, State},
    inventory,
};
use crate::{
    capability::Context,
    error::Result,
    sys::{clock::Time, paths, words::display_as_json},
    unattended::tasks::History,
};

const PATIENCE_DAYS: i64 = 30;

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AuditProblem")]
pub enum Problem {
    /// It is on trial, and the evidence has not moved it for 30 days.
    Stale,
    /// It is learned or on trial, and no task has used it for 30 days.
    Unused,
    /// Its file is gone, or its server no longer has it.
    Missing,
}
display_as_json!(Problem);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "AuditFinding")]
pub struct Finding {
    pub id: EntityId,
    pub kind: Kind,
    pub name: String,
    pub problem: Problem,
    pub detail: String,
}

pub fn run(history: &History, now: Time, cx: &Context) -> Result<Vec<Finding>> {
    let tools = inventory::server_tools(cx)?;
    let mut findings = Vec::new();
    // A draft has no file yet, and its mutation waits in the briefing already.
    for entity in history.entities()?.into_iter().filter(|entity| entity.state.is_live() && entity.state != State::New)
    {
        if let Some((problem, detail)) = examine(&entity, &tools, history, now)? {
            findings.push(Finding { id: entity.id, kind: entity.kind, name: entity.name, problem, detail });
        }
    }
    Ok(findings)
}

fn examine(entity: &Entity, tools: &[Entity], history: &History, now: Time) -> Result<Option<(Problem, String)>> {
    if entity.kind == Kind::McpTool && tools.iter().all(|tool| tool.name != entity.name) {
        return Ok(Some((Problem::Missing, "no server of yours has it any more".to_owned())));
    }
    if let Some(path) = &entity.path
        && !paths::exists(path.as_ref())?
    {
        return Ok(Some((Problem::Missing, format!("{path} is gone"))));
    }

    // What the user wrote may serve `chime code`, whose uses are not recorded, and a plan is idle when all work is.
    let is_watched = entity.state.is_on_trial() || (entity.is_learned() && entity.kind != Kind::Plan);
    let days_in_state = now.days_since(entity.moved_at);
    if !is_watched || days_in_state < PATIENCE_DAYS {
        return Ok(None);
    }
    let days_unused = history.uses(entity.id, false, 1)?.pop().map_or(days_in_state, |last| now.days_since(last.time));
    Ok(if days_unused >= PATIENCE_DAYS {
        Some((Problem::Unused, format!("no task has used it for {days_unused} days")))
    } else if entity.state.is_on_trial() {
        Some((Problem::Stale, format!("it has been {} for {days_in_state} days", entity.state)))
    } else {
        None
    })
}
