//! The conversational door.

pub mod ask;
mod first_run;
pub mod start;

use crate::{
    agent::{Agent, ModelFlags, ModelSetup, chat::session_kind, session::SessionStore},
    capability::Context,
    error::{Code, Result},
};

#[derive(clap::Args)]
pub struct SessionArgs {
    /// Go on with the latest session that was started in this folder
    #[arg(short = 'c', long = "continue")]
    go_on: bool,

    /// Go on with this session
    #[arg(long, value_name = "ID", conflicts_with = "go_on")]
    resume: Option<String>,

    #[command(flatten)]
    flags: ModelFlags,
}

impl SessionArgs {
    pub fn agent(self, cx: &Context) -> Result<Agent> {
        let shelf = SessionStore::new(cx.settings)?;
        let earlier = match (&self.resume, self.go_on) {
            (Some(id), _) => Some(shelf.find(id)?),
            (None, true) => Some(shelf.latest(session_kind(cx), cx.folder, cx.events)?),
            (None, false) => None,
        };
        let setup = match ModelSetup::ready(self.flags.clone(), cx) {
            Err(error) if error.code == Code::NoBackend && cx.prompt.is_interactive() => {
                first_run::run(cx)?.then_some(()).ok_or(error)?;
                ModelSetup::ready(self.flags, cx)?
            }
            setup => setup?,
        };
        let session = earlier.map_or_else(|| shelf.start(session_kind(cx), cx.folder), |path| shelf.resume(&path))?;
        Agent::new(setup, session, cx)
    }
}
