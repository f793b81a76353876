//! Defines the options with which a caller starts an agent.

use std::path::PathBuf;

use super::{
    ModelFlags,
    session::{Session, SessionStore},
};
use crate::{config::Settings, error::Result, llm::spend::SharedBudget};

/// The argument of `Agent::start`.
pub struct AgentOptions {
    pub model: ModelFlags,
    pub session: SessionChoice,
    /// The budget that this agent shares with its parent or its task. With `None`, each turn has its own.
    pub budget: Option<SharedBudget>,
    /// Text that follows the system prompt.
    pub instructions: String,
}

/// The session that an agent records its conversation in.
#[derive(Clone)]
pub enum SessionChoice {
    /// A new session. `kind` is stored as the `door` of its header.
    New { kind: &'static str, folder: PathBuf },
    /// The session in this file.
    Resume(PathBuf),
    /// A subagent's session. `id` is set once the job has run, even if nothing was written to the session, because
    /// the job's spending is recorded under that id.
    Subagent { id: Option<String>, folder: PathBuf, parent: Option<String> },
}

/// The `door` in the header of a subagent's session.
const SUBAGENT_KIND: &str = "agent";

impl SessionChoice {
    pub(super) fn open(self, settings: &Settings) -> Result<Session> {
        let store = SessionStore::new(settings)?;
        match self {
            Self::New { kind, folder } => store.start(kind, &folder),
            Self::Resume(path) => store.resume(&path),
            Self::Subagent { id, folder, parent } => {
                let session = match id {
                    Some(id) => store.resume_or_start(&id, SUBAGENT_KIND, &folder)?,
                    None => store.start(SUBAGENT_KIND, &folder)?,
                };
                Ok(session.with_parent(parent))
            }
        }
    }
}
