//! Starts subagents, runs them as jobs, and brings back their results and changes.
//!
//! `parent.rs` builds a job's spec, `launch.rs` starts the job, `child.rs` runs it, and `patch.rs` applies what it
//! changed. `stop.rs` and `resume.rs` stop and continue a job, and `panel.rs` runs a panel of reviewers. The `agents`,
//! `jobs` and `handoff panel` commands are built on these.

pub mod access;
mod channel;
mod child;
pub mod launch;
mod launched;
pub mod notifications;
pub mod panel;
mod parent;
pub mod patch;
mod resume;
mod stop;
pub mod view;
mod workdir;

use std::{collections::HashMap, time::Duration};

use parking_lot::{Mutex, MutexGuard, RwLock};

pub use self::{
    launched::Launched,
    parent::{JobRequest, Parent},
    resume::{ResumeRequest, restart, resume},
    stop::stop,
};
use super::jobs::{JobId, MissionId, PanelVote};
use crate::exchange::handoff::Vote;

/// The time between two reads of a job's record while waiting for it to change.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A conversation's position in the tree of subagents. The default is that of a conversation that the user started.
#[derive(Default)]
pub struct AgentPosition {
    /// The nesting level, which is 0 outside a subagent.
    pub depth: usize,
    /// The pool that this conversation's subagents count against.
    pub pool: Option<String>,
    /// The mission that this conversation's subagents are filed under.
    pub mission: Option<MissionId>,
    /// The vote that this conversation may cast, if it is a panel member.
    pub panel_vote: Option<PanelVote>,
    /// A tool call's request to end the turn.
    pub ending: Option<Ending>,
}

/// The reason why a tool call ends a subagent's turn.
#[derive(Clone)]
pub enum Ending {
    /// The subagent asked its parent this question.
    Question(String),
    /// A panel member cast this vote, with this comment.
    Vote(Vote, String),
}

/// The state that one conversation's delegating tool calls share.
#[derive(Default)]
pub struct DelegationState {
    position: Mutex<AgentPosition>,
    /// The lock that is held for writing while the user is asked something, so that one subagent asks at a time and the
    /// others print nothing meanwhile.
    prompt_lock: RwLock<()>,
    /// The lock that is held for writing while a patch is applied, so that no copy is made of a half-patched project.
    files_lock: RwLock<()>,
    /// The last message about each job that the user has been shown, so that none is shown twice.
    announced: Mutex<HashMap<JobId, String>>,
}

impl DelegationState {
    pub fn position(&self) -> MutexGuard<'_, AgentPosition> {
        self.position.lock()
    }
}
