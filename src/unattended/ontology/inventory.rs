//! Finds the skills, agents and MCP tools that are installed, and the versions of `PLAN.md`, and enters them.

use std::path::Path;

use super::{
    entity::{Content, Entity, Kind, Origin, State},
    graph::Relation,
    lifecycle::learned_skill_path,
};
use crate::{
    agent::{
        definition::AgentDefinitions,
        extensions::{Source, skills::Skills},
    },
    capability::Context,
    config::{ENGINES, LEARN_SKILLS},
    error::Result,
    mcp::client::{Journal, servers_in},
    sys::{clock::Time, paths, words::first_line},
    unattended::{
        tasks::{History, standing_plan},
        trust::Actor,
    },
};

const MAX_DESCRIPTION_CHARS: usize = 300;

/// Returns whether the user has asked for the ontology, or has turned on something that needs it.
pub fn is_wanted(history: &History, cx: &Context) -> Result<bool> {
    Ok(cx.settings.get(&LEARN_SKILLS)? || !cx.settings.get(&ENGINES)?.is_empty() || history.has_ontology()?)
}

/// Enters what the user has added since the last time, with the skills of the repository at `project`.
pub fn refresh(project: Option<&Path>, history: &History, cx: &Context) -> Result<()> {
    let mut found = Vec::new();
    for source in [skills(project, cx), agents(cx), server_tools(cx)] {
        // A damaged file must not stop the tasks that do not need it.
        match source {
            Ok(entities) => found.extend(entities),
            Err(error) => cx.events.warn(&format!("the ontology may lack something, as {error}")),
        }
    }
    let plan = standing_plan::read(cx.settings)?;
    history.store.in_transaction(|_| {
        let known = history.entities()?;
        for entity in found {
            let old = known.iter().rfind(|old| old.is_written_as(entity.kind, &entity.name, entity.project.as_deref()));
            // The user may write an agent of their own under the name of a built-in one that they have killed.
            match old.filter(|old| old.state != State::Killed || old.origin == entity.origin) {
                Some(old) if (&old.path, &old.description) == (&entity.path, &entity.description) => {}
                Some(old) => {
                    let Entity { path, description, origin, .. } = entity;
                    history.save_entity(&Entity { path, description, origin, ..old.clone() })?;
                }
                None => _ = history.add_entity(entity, None, "it is installed")?,
            }
        }
        // The data folder may have been moved or copied.
        for skill in known.iter().filter(|entity| entity.is_learned() && entity.path.is_some()) {
            let path = Some(paths::to_text(&learned_skill_path(&skill.name, cx.settings)?));
            if path != skill.path {
                history.save_entity(&Entity { path, ..skill.clone() })?;
            }
        }
        enter_plan(plan, &known, history)
    })
}

/// Returns what is installed now, outside any project.
pub(super) fn installed_by_user(cx: &Context) -> Result<Vec<Entity>> {
    Ok([skills(None, cx)?, agents(cx)?, server_tools(cx)?].concat())
}

impl Entity {
    /// Returns whether this is the entity of something installed. One that was killed with its file is not, so that the
    /// user can write another of that name.
    pub(super) fn is_written_as(&self, kind: Kind, name: &str, project: Option<&str>) -> bool {
        let is_deleted = self.state == State::Killed && self.path.is_none() && self.origin == Origin::Person;
        !self.is_learned() && !is_deleted && (self.kind, &*self.name, self.project.as_deref()) == (kind, name, project)
    }
}

fn installed(kind: Kind, name: &str, source: Source, description: &str, path: Option<String>) -> Result<Entity> {
    let origin = if source == Source::BuiltIn { Origin::BuiltIn } else { Origin::Person };
    Ok(Entity {
        path,
        ..Entity::new(kind, name, origin, &first_line(description, MAX_DESCRIPTION_CHARS), Time::now()?)
    })
}

fn skills(project: Option<&Path>, cx: &Context) -> Result<Vec<Entity>> {
    let mut entities = Vec::new();
    for skill in Skills::load(project, cx.settings)?.all() {
        let path = Some(paths::to_text(&skill.path));
        let entity = installed(Kind::Skill, &skill.name, skill.source, &skill.description, path)?;
        let project = project.filter(|_| skill.source == Source::Project).map(paths::to_text);
        entities.push(Entity { project, ..entity });
    }
    Ok(entities)
}

fn agents(cx: &Context) -> Result<Vec<Entity>> {
    let agents = AgentDefinitions::load(None, cx.settings, cx.catalog)?;
    let agents = agents.usable();
    agents
        .map(|agent| installed(Kind::Agent, &agent.name, agent.source, &agent.description, agent.path.clone()))
        .collect()
}

/// Returns the tools that the user's servers last listed, each named `SERVER.TOOL`. No server is started.
pub(super) fn server_tools(cx: &Context) -> Result<Vec<Entity>> {
    let mut entities = Vec::new();
    for server in servers_in(cx).user_servers()? {
        for (name, tool) in Journal::of(&server, cx.settings)?.read()?.tools.unwrap_or_default() {
            let (name, path) = (format!("{}.{name}", server.name), Some(paths::to_text(&server.file)));
            entities.push(installed(Kind::McpTool, &name, Source::User, tool.description(), path)?);
        }
    }
    Ok(entities)
}

/// Enters `PLAN.md` as a new version if its text has changed. The user's edit retires every earlier version, since a
/// learned one would otherwise override it.
fn enter_plan(text: String, known: &[Entity], history: &History) -> Result<()> {
    if is_latest_plan(&text, known, history)? {
        return Ok(());
    }
    let entity = Entity::new(Kind::Plan, &next_plan_name(known), Origin::Person, "A version of PLAN.md", Time::now()?);
    let entity = history.add_entity(entity, Some(&Content { text, script: None }), "PLAN.md has this text")?;
    for old in known.iter().filter(|old| old.kind == Kind::Plan && old.state.is_live()) {
        history.relate(entity.id, Relation::Replaces, &old.id.to_string(), "")?;
        history.save_move(old.clone(), State::Deprecated, Actor::Person, "PLAN.md was edited")?;
    }
    Ok(())
}

/// Returns whether `text` is that of the last version of `PLAN.md` that was entered.
pub(super) fn is_latest_plan(text: &str, known: &[Entity], history: &History) -> Result<bool> {
    let Some(latest) = known.iter().rfind(|plan| plan.kind == Kind::Plan && !plan.is_learned()) else {
        return Ok(false);
    };
    Ok(history.content(latest.id)?.is_some_and(|content| content.text == text))
}

pub fn next_plan_name(known: &[Entity]) -> String {
    format!("plan-{}", known.iter().filter(|entity| entity.kind == Kind::Plan).count() + 1)
}

/// Returns the version of the plan that became stable last.
pub fn stable_plan(known: &[Entity]) -> Option<&Entity> {
    let stable = known.iter().filter(|entity| entity.kind == Kind::Plan && entity.state == State::Stable);
    stable.max_by_key(|plan| plan.moved_at.unix_seconds())
}

pub fn plan_on_trial(known: &[Entity]) -> Option<&Entity> {
    known.iter().rfind(|entity| entity.kind == Kind::Plan && entity.state.is_on_trial())
}
