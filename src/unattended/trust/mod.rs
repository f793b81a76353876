//! Says what `chime run` may do in each repository, and changes that when the user asks or the record demands it.
//!
//! `record.rs` holds the levels and their journal, and `evidence.rs` weighs what happened. A scope is the root of a
//! repository, or `None` for the default.

mod evidence;
mod record;

use std::path::Path;

pub use self::{
    evidence::{Evidence, READY},
    record::{Actor, JournalEntry, Level, Trust},
};
use super::tasks::{History, TaskDraft};
use crate::{
    capability::Context,
    error::Result,
    project::{Registry, git},
    sys::paths,
};

/// Returns the scope of a project's folder: the root of its repository.
pub fn repository_at(folder: &Path) -> String {
    let folder = paths::canonical_or_same(folder);
    paths::to_text(git::enclosing_root(&folder).unwrap_or(&folder))
}

impl Trust {
    /// Returns the level that holds for a task, and the scope from which it comes. Research, and a project that cannot
    /// be found, get the default.
    pub fn of_task(&self, draft: &TaskDraft, registry: &Result<Registry>, cx: &Context) -> (Level, Option<String>) {
        let find_project = |name| registry.as_ref().ok()?.project(name, cx.settings, cx.cancel).ok();
        let repository = draft.project.as_deref().and_then(find_project).map(|project| repository_at(&project.path));
        (self.level(repository.as_deref()), self.scope_of(repository.as_deref()).map(str::to_owned))
    }
}

/// Lowers by one level each repository whose record demands it, provided that the user has set a level for it.
pub fn demote_where_due(history: &History, cx: &Context) -> Result<()> {
    let trust = Trust::read(cx.settings);
    let is_due = |trust: &Trust, scope: Option<&str>| -> Result<Option<(Level, String)>> {
        // T0 is for the user and for drift. A poor record only calls for supervision.
        let lower = trust.level(scope).below().filter(|lower| *lower > Level::T0 && trust.is_set(scope));
        let Some(lower) = lower else { return Ok(None) };
        Ok(Evidence::gather(scope, trust, history)?.cause_for_demotion.map(|cause| (lower, cause)))
    };
    for repository in history.repositories()? {
        let scope = Some(repository.as_str());
        if is_due(&trust, scope)?.is_none() {
            continue;
        }
        // The record is weighed again under the lock, so that two processes cannot both demote for one cause.
        Trust::edit(cx, |trust| {
            let Some((level, cause)) = is_due(trust, scope)? else { return Ok(()) };
            cx.events.warn(&format!("the trust in {repository} is lowered to {level}: {cause}"));
            trust.set(scope, level, Actor::Chime, cause, history.mark()?)
        })?;
    }
    Ok(())
}
