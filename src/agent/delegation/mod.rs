//! How a subagent is briefed, run and heard from. `agents`, `jobs` and the panel are commands on top of it.

pub mod access;
mod channel;
mod child;
pub mod launch;
pub mod notifications;
mod parent;
pub mod patch;
pub mod view;

use std::time::Duration;

use parking_lot::{Mutex, MutexGuard, RwLock};

pub use self::parent::{JobRequest, Parent, adopt};
use super::jobs::{MissionId, PanelVote};
use crate::exchange::handoff::Vote;

/// Between two looks at a job's record.
pub const PAUSE: Duration = Duration::from_millis(50);

/// A conversation's place among subagents. The default is that of one which the person began.
#[derive(Default)]
pub struct AgentPosition {
    pub depth: usize,
    pub pool: Option<String>,
    /// Its subagents are filed under it.
    pub mission: Option<MissionId>,
    pub panel_vote: Option<PanelVote>,
    /// Set by a call, to end the turn.
    pub ending: Option<Ending>,
}

#[derive(Clone)]
pub enum Ending {
    Question(String),
    Vote(Vote, String),
}

#[derive(Default)]
pub struct DelegationState {
    position: Mutex<AgentPosition>,
    /// One child at a time asks the person, and the others are quiet meanwhile.
    prompt_lock: RwLock<()>,
    /// No copy is made of a project while a patch is half way into it.
    files: RwLock<()>,
}

impl DelegationState {
    pub fn position(&self) -> MutexGuard<'_, AgentPosition> {
        self.position.lock()
    }
}
