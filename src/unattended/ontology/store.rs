//! Reads and writes the ontology's tables in `mind.db`.

use rusqlite::params;

use super::entity::{Content, Entity, EntityId, Move, Role, State, Use};
use crate::{
    error::{Code, Error, Result},
    sys::{clock::Time, id::Id, json_store::encode},
    unattended::{tasks::History, trust::Actor},
};

/// The number of each entity's latest uses that are kept.
const MAX_STORED_USES: u32 = 1000;

impl History {
    /// Returns whether the user has ever asked for the ontology, or for anything that needs it.
    pub fn has_ontology(&self) -> Result<bool> {
        Ok(!self.store.query_rows::<(u32,)>("SELECT 1 FROM entities LIMIT 1", [])?.is_empty())
    }

    /// Returns every entity, oldest first.
    pub fn entities(&self) -> Result<Vec<Entity>> {
        let rows = self.store.query_records::<'E', _>("SELECT id, record FROM entities ORDER BY id", [])?;
        Ok(rows.into_iter().map(|(_, entity)| entity).collect())
    }

    pub fn entity(&self, id: EntityId) -> Result<Entity> {
        self.find_entity(&id.to_string())
    }

    /// Finds an entity by its id, or by its name if no other has that. A killed one is found by its id alone.
    pub fn find_entity(&self, written: &str) -> Result<Entity> {
        let all = self.entities()?;
        let written = written.trim();
        if let Some(entity) = all.iter().find(|entity| entity.id.to_string().eq_ignore_ascii_case(written)) {
            return Ok(entity.clone());
        }
        let is_named = |entity: &&Entity| entity.name.eq_ignore_ascii_case(written) && entity.state != State::Killed;
        match all.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [entity] => Ok(entity.clone()),
            [one, other, ..] => {
                let message = format!("`{written}` names both {} and {}", one.label(), other.label());
                Err(Error::new(Code::Usage, message, "give one of those ids"))
            }
            [] => {
                let names =
                    all.iter().filter(|entity| entity.state != State::Killed).map(|entity| entity.name.as_str());
                Err(Error::unknown(Code::UnknownEntity, "entity", written, names, "see `chime ontology list`"))
            }
        }
    }

    /// Stores a new entity with its first move, and returns it with its id.
    pub fn add_entity(&self, entity: Entity, content: Option<&Content>, reason: &str) -> Result<Entity> {
        self.store.in_transaction(|store| {
            let content = content.map(encode).transpose()?;
            let id = store.insert("INSERT INTO entities (record, content) VALUES ('', ?1)", [content])?;
            let entity = Entity { id, ..entity };
            self.save_entity(&entity)?;
            let by = if entity.is_learned() { Actor::Chime } else { Actor::Person };
            self.add_move(&entity, None, by, reason)?;
            Ok(entity)
        })
    }

    pub(super) fn save_entity(&self, entity: &Entity) -> Result<()> {
        self.store.execute("UPDATE entities SET record = ?2 WHERE id = ?1", params![entity.id.0, encode(entity)?])?;
        Ok(())
    }

    /// Stores a move of `entity`, without judging it. A move to experimental starts a trial with no evidence.
    pub(super) fn save_move(&self, entity: Entity, to: State, by: Actor, reason: &str) -> Result<Entity> {
        let from = entity.state;
        let entity = Entity { state: to, moved_at: Time::now()?, ..entity };
        self.save_entity(&entity)?;
        self.add_move(&entity, Some(from), by, reason)?;
        self.expire_mutations_of(entity.id, entity.moved_at)?;
        if to == State::Experimental {
            let sql = "UPDATE entities SET trial_start = (SELECT coalesce(max(id), 0) FROM uses) WHERE id = ?1";
            self.store.execute(sql, [entity.id.0])?;
        }
        // The text of `PLAN.md` is kept, or that file would be entered again as a new version.
        if to == State::Killed && entity.is_learned() {
            self.store.execute("UPDATE entities SET content = NULL WHERE id = ?1", [entity.id.0])?;
        }
        Ok(entity)
    }

    fn add_move(&self, entity: &Entity, from: Option<State>, by: Actor, reason: &str) -> Result<()> {
        let (to, role) = (entity.state, Role::of_move(from, entity.state));
        let step =
            Move { time: entity.moved_at, cycle: self.last_cycle()?, from, to, role, by, reason: reason.to_owned() };
        self.store
            .execute("INSERT INTO moves (entity, record) VALUES (?1, ?2)", params![entity.id.0, encode(&step)?])?;
        Ok(())
    }

    /// Returns an entity's moves, oldest first.
    pub fn moves(&self, Id(id): EntityId) -> Result<Vec<Move>> {
        let rows =
            self.store.query_records::<'M', _>("SELECT id, record FROM moves WHERE entity = ?1 ORDER BY id", [id])?;
        Ok(rows.into_iter().map(|(_, step)| step).collect())
    }

    /// Returns whether an entity is a draft whose mutation the user never decided on.
    pub fn is_expired_draft(&self, entity: &Entity) -> Result<bool> {
        let is_expiry = |step: &Move| step.from == Some(State::New) && step.by == Actor::Chime;
        Ok(!entity.state.is_live() && self.moves(entity.id)?.iter().any(is_expiry))
    }

    pub fn content(&self, Id(id): EntityId) -> Result<Option<Content>> {
        let query = "SELECT id, content FROM entities WHERE id = ?1 AND content IS NOT NULL";
        Ok(self.store.query_records::<'E', _>(query, [id])?.pop().map(|(_, content)| content))
    }

    /// Stores a use. `account` names the task's run of attempts, each of which replaces the record of the one before.
    pub(super) fn save_use(&self, Id(id): EntityId, account: &str, record: &Use) -> Result<()> {
        let sql = "REPLACE INTO uses (entity, account, task, is_withheld, record) VALUES (?1, ?2, ?3, ?4, ?5)";
        self.store.execute(sql, params![id, account, record.task, record.withheld, encode(record)?])?;
        let sql = "DELETE FROM uses WHERE entity = ?1 AND is_withheld = ?2 AND id <=
                   (SELECT id FROM uses WHERE entity = ?1 AND is_withheld = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?3)";
        self.store.execute(sql, params![id, record.withheld, MAX_STORED_USES]).map(drop)
    }

    /// Records whether the user has turned down the patch that a task made in this cycle.
    pub fn judge_uses(&self, task: &str, cycle: u32, is_rejected: bool) -> Result<()> {
        let sql = "UPDATE uses SET record = json_set(record, '$.outcome', iif(?3, 'rejected', 'succeeded'))
                   WHERE task = ?1 AND record ->> 'cycle' = ?2 AND record ->> 'outcome' != 'failed'";
        self.store.execute(sql, params![task, cycle, is_rejected]).map(drop)
    }

    /// Returns the latest `limit` tasks since its trial began on which an entity was used or withheld, newest first.
    pub fn uses(&self, Id(id): EntityId, is_withheld: bool, limit: u32) -> Result<Vec<Use>> {
        let query = "SELECT id, record FROM uses WHERE entity = ?1 AND is_withheld = ?2
                     AND id > (SELECT trial_start FROM entities WHERE id = ?1) ORDER BY id DESC LIMIT ?3";
        let rows = self.store.query_records::<'U', _>(query, params![id, is_withheld, limit])?;
        Ok(rows.into_iter().map(|(_, record)| record).collect())
    }
}
