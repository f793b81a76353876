//! Moves entities from state to state: at the user's word, on the evidence, and with the passing of time.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    entity::{Content, Entity, EntityId, Kind, State},
    evidence::Evidence,
    inventory::is_latest_plan,
};
use crate::{
    config::{Settings, extensions::LEARNED_SKILLS_FOLDER},
    error::{Code, Error, Result},
    sys::{clock::Time, paths, store},
    unattended::{
        tasks::{
            History,
            mutation::{Change, MutationId},
            standing_plan,
        },
        trust::Actor,
    },
};

const ARCHIVE_AFTER_DAYS: i64 = 30;

/// Makes a move that the user asks for. A move to killed is only queued, and then the mutation's id is returned too.
pub fn move_for_user(
    written: &str,
    to: State,
    reason: &str,
    history: &History,
    settings: &Settings,
) -> Result<(Entity, Option<MutationId>)> {
    history.store.in_transaction(|_| {
        let entity = history.find_entity(written)?;
        require_legal(&entity, to)?;
        if entity.state == State::New && to == State::Experimental {
            let message = format!("{} is a draft, which only its mutation can put on trial", entity.label());
            return Err(Error::new(Code::WrongState, message, "read and approve it; see `chime mutations list`"));
        }
        if to == State::Killed {
            let files = own_files(&entity, settings)?;
            let is_shared = files.as_deref().map_or(Ok(false), |files| is_shared(files, entity.id, history))?;
            let deletes = files.filter(|_| !is_shared).as_deref().map(paths::to_text);
            let change = Change::Kill { entity: entity.id, name: entity.name.clone(), deletes };
            let (mutation, _) = history.propose(change, Some(reason.to_owned()), "you", Time::now()?)?;
            return Ok((entity, Some(mutation)));
        }
        if to == State::Experimental {
            install(&entity, history, settings)?;
        }
        Ok((history.save_move(entity, to, Actor::Person, reason)?, None))
    })
}

fn require_legal(entity: &Entity, to: State) -> Result<()> {
    let Some(why) = entity.state.why_illegal(to) else { return Ok(()) };
    let legal: Vec<String> = entity.state.legal_moves().iter().map(ToString::to_string).collect();
    let hint = if legal.is_empty() {
        "see `chime ontology list`".to_owned()
    } else {
        format!("it can move to: {}", legal.join(", "))
    };
    Err(Error::new(
        Code::WrongState,
        format!("{} cannot move from {} to {to}: {why}", entity.label(), entity.state),
        hint,
    ))
}

/// Puts a draft on trial, once the user has approved its mutation.
pub fn approve_draft(id: EntityId, mutation: MutationId, history: &History, settings: &Settings) -> Result<()> {
    let entity = history.entity(id)?;
    if entity.kind == Kind::Plan && !is_latest_plan(&standing_plan::read(settings)?, &history.entities()?, history)? {
        let message = format!("PLAN.md has been edited since {} was drafted", entity.label());
        return Err(Error::new(Code::WrongState, message, "reject this mutation"));
    }
    install(&entity, history, settings)?;
    history.save_move(entity, State::Experimental, Actor::Person, &format!("{mutation} was approved")).map(drop)
}

/// Retires a draft whose mutation was not approved.
pub fn decline_draft(id: EntityId, by: Actor, reason: &str, history: &History) -> Result<()> {
    let entity = history.entity(id)?;
    if entity.state == State::New {
        history.save_move(entity, State::Deprecated, by, reason)?;
    }
    Ok(())
}

/// Returns the `SKILL.md` of the learned skill with this name.
pub fn learned_skill_path(name: &str, settings: &Settings) -> Result<PathBuf> {
    Ok(paths::resolve_symlinks(&settings.data_path(LEARNED_SKILLS_FOLDER)?).join(name).join("SKILL.md"))
}

/// Writes the files of a learned skill, unless they are there. The user may have edited them.
fn install(entity: &Entity, history: &History, settings: &Settings) -> Result<()> {
    let Some(content) = history.content(entity.id)?.filter(|_| entity.kind == Kind::Skill) else { return Ok(()) };
    let path = learned_skill_path(&entity.name, settings)?;
    if paths::exists(&path)? { Ok(()) } else { write_skill(&content, &path) }
}

/// Writes a skill's script, and then its text to `path`, so that a kill leaves no skill without its script.
pub fn write_skill(content: &Content, path: &Path) -> Result<()> {
    if let Some(script) = &content.script {
        let script_path = path.with_file_name(&script.name);
        store::write_private(&script_path, script.text.as_bytes())?;
        fs::set_permissions(&script_path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .map_err(|cause| Error::io("write", &script_path, &cause))?;
    }
    store::write_private(path, content.text.as_bytes())
}

/// Returns the file or folder that killing an entity deletes. That of a project or a package is never deleted.
fn own_files(entity: &Entity, settings: &Settings) -> Result<Option<PathBuf>> {
    let Some(path) = entity.path.as_deref().map(Path::new) else { return Ok(None) };
    let (holder, files) = match entity.kind {
        Kind::Skill if entity.is_learned() => (LEARNED_SKILLS_FOLDER, path.parent()),
        Kind::Skill => ("skills", path.parent()),
        Kind::Agent => ("agents", Some(path)),
        Kind::McpTool | Kind::Plan => return Ok(None),
    };
    let holder = paths::resolve_symlinks(&settings.data_path("")?).join(holder);
    Ok(files.filter(|files| files.starts_with(&holder) && *files != holder).map(Path::to_owned))
}

/// Returns whether `files` define an entity besides `id`, as they do after the name in a `SKILL.md` was changed.
fn is_shared(files: &Path, id: EntityId, history: &History) -> Result<bool> {
    let lies_there = |other: &Entity| other.path.as_deref().is_some_and(|path| Path::new(path).starts_with(files));
    Ok(history.entities()?.iter().any(|other| other.id != id && other.state != State::Killed && lies_there(other)))
}

/// Kills an entity, once the user has approved that. `deletes` is what they were told would be deleted.
pub fn kill(id: EntityId, deletes: Option<&str>, mutation: MutationId, history: &History) -> Result<()> {
    let mut entity = history.entity(id)?;
    require_legal(&entity, State::Killed).map_err(|error| error.with_hint("reject this mutation"))?;
    if let Some(files) = deletes.map(Path::new)
        && !is_shared(files, id, history)?
    {
        if files.is_dir() && !files.is_symlink() {
            fs::remove_dir_all(files).map_err(|cause| Error::io("delete", files, &cause))?;
        } else {
            store::remove(files)?;
        }
        entity.path = None;
    }
    history.save_move(entity, State::Killed, Actor::Person, &format!("{mutation} was approved")).map(drop)
}

/// Makes each move that `judge` asks for, in one transaction, and returns a line for each.
fn move_each(history: &History, judge: impl Fn(&Entity) -> Result<Option<(State, String)>>) -> Result<Vec<String>> {
    history.store.in_transaction(|_| {
        let mut lines = Vec::new();
        for entity in history.entities()? {
            if let Some((to, reason)) = judge(&entity)? {
                lines.push(format!("{} is now {to}: {reason}", entity.label()));
                history.save_move(entity, to, Actor::Chime, &reason)?;
            }
        }
        Ok(lines)
    })
}

/// Archives what has been deprecated for long enough.
pub fn archive_old(now: Time, history: &History) -> Result<Vec<String>> {
    move_each(history, |entity| {
        let is_due = entity.state == State::Deprecated && now.days_since(entity.moved_at) >= ARCHIVE_AFTER_DAYS;
        Ok(is_due.then(|| (State::Archived, format!("it was deprecated for {ARCHIVE_AFTER_DAYS} days"))))
    })
}

/// Moves each learned entity that is on trial one step up, or deprecates it, where its evidence says so.
pub fn follow_evidence(history: &History) -> Result<Vec<String>> {
    move_each(history, |entity| {
        if !entity.is_learned() || !entity.state.is_on_trial() {
            return Ok(None);
        }
        Ok(Evidence::of(entity.id, history)?.next_move(entity.state))
    })
}

/// Deprecates each learned plan that is on trial, because drift is high.
pub fn end_plan_trials(drift: &str, history: &History) -> Result<Vec<String>> {
    move_each(history, |entity| {
        let is_due = entity.kind == Kind::Plan && entity.is_learned() && entity.state.is_on_trial();
        Ok(is_due.then(|| (State::Deprecated, format!("drift is high: {drift}"))))
    })
}
