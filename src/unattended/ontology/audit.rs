//! Finds the entities that need the user's attention.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    entity::{Entity, EntityId, Kind, State},
    evidence::Evidence,
    inventory,
};
use crate::{
    capability::Context,
    error::Result,
    sys::{clock::Time, paths, text, words::display_as_json},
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
    /// Its file is gone or cannot be read, or its server no longer has it.
    Missing,
    /// It is learned and stable, and its tasks now do worse than those that went without it in its trial.
    Declining,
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
    let installed = inventory::installed_by_user(cx)?;
    let mut findings = Vec::new();
    // A draft has no file yet, and its mutation waits in the briefing already.
    for entity in history.entities()?.into_iter().filter(|entity| entity.state.is_live() && entity.state != State::New)
    {
        if let Some((problem, detail)) = examine(&entity, &installed, history, now)? {
            findings.push(Finding { id: entity.id, kind: entity.kind, name: entity.name, problem, detail });
        }
    }
    Ok(findings)
}

fn examine(entity: &Entity, installed: &[Entity], history: &History, now: Time) -> Result<Option<(Problem, String)>> {
    let of_kind = || installed.iter().filter(|other| other.kind == entity.kind);
    if of_kind().all(|other| other.name != entity.name) {
        if entity.kind == Kind::McpTool {
            return Ok(Some((Problem::Missing, "no server of yours has it any more".to_owned())));
        }
        if let Some(other) = of_kind().find(|other| other.path.is_some() && other.path == entity.path) {
            return Ok(Some((Problem::Missing, format!("its file now defines {}", other.name))));
        }
    }
    if let Some(path) = &entity.path
        && !paths::exists(path.as_ref())?
    {
        return Ok(Some((Problem::Missing, format!("{path} is gone"))));
    }
    if let Some(path) = entity.path.as_ref().filter(|_| entity.is_learned())
        && let Err(error) = text::read(path.as_ref())
    {
        return Ok(Some((Problem::Missing, error.message)));
    }

    if entity.is_learned() && entity.state == State::Stable {
        let evidence = Evidence::of(entity.id, history)?;
        if evidence.shows_harm() {
            return Ok(Some((Problem::Declining, evidence.describe())));
        }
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
