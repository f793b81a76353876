//! Builds the state that a command's tool calls share, and says which parts a subagent or an attempt inherits.

use super::{
    CurrentTurn, RunCap,
    coder::{plans::Plans, todos::Todos},
    delegation::DelegationState,
    instructions::Instructions,
};
use crate::{
    capability::StateMap,
    mcp::client::ConnectionPool,
    search::web::{LastPage, guard::ApprovedHosts},
    workspace::{
        edit::ReadTracker,
        sandbox::{BackgroundCommands, Sandbox},
        snapshot::Recorder,
    },
};

/// Returns the state that a command starts with. No value opens a file or starts a process until it is used.
pub fn root() -> StateMap {
    StateMap::empty()
        .with(Recorder::disabled())
        .with(ReadTracker::default())
        .with(Sandbox::default())
        .with(BackgroundCommands::default())
        .with(Instructions::default())
        .with(Todos::default())
        .with(Plans::default())
        .with(DelegationState::default())
        .with(CurrentTurn::default())
        .with(RunCap::default())
        .with(ApprovedHosts::default())
        .with(LastPage::default())
        .with(ConnectionPool::default())
}

/// Returns a subagent's state. A subagent that works in its parent's own files shares the parent's recorder, so that
/// its edits are undone with the parent's turn, and can reach the servers that the parent has started.
pub fn for_subagent(parent: &StateMap, is_isolated: bool) -> StateMap {
    if is_isolated {
        root()
    } else {
        root().sharing::<Recorder>(parent).with(parent.get::<Sandbox>().in_same_network())
    }
}

/// Returns the state of an unattended agent, whose sandbox uses the package caches named `caches` and no others.
pub fn for_attempt(caches: &'static str) -> StateMap {
    root().with(Sandbox::with_cache_label(caches))
}

/// Returns the state for applying a job's patch as a turn of its own. It shares the locks that keep a subagent from
/// copying a half-patched project.
pub fn for_patch(parent: &StateMap) -> StateMap {
    root().sharing::<DelegationState>(parent)
}
