//! The conversational door.

pub mod ask;
mod first_run;
pub mod start;

use crate::{
    agent::{Agent, AgentOptions, ModelFlags, SessionChoice, chat::session_kind, session::SessionStore},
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
        let store = SessionStore::new(cx.settings)?;
        let kind = session_kind(cx);
        let session = match &self.resume {
            Some(id) => SessionChoice::Resume(store.find(id)?),
            None if self.go_on => SessionChoice::Resume(store.latest(kind, cx.folder, cx.events)?),
            None => SessionChoice::New { kind, folder: cx.folder.to_owned() },
        };
        let start = || {
            let options = AgentOptions {
                model: self.flags.clone(),
                session: session.clone(),
                budget: None,
                instructions: String::new(),
            };
            Agent::start(options, cx)
        };

        match start() {
            Err(error) if error.code == Code::NoBackend && cx.prompt.is_interactive() => {
                let chose_backend = first_run::run(cx)?;
                if !chose_backend {
                    return Err(error);
                }
                start()
            }
            started => started,
        }
    }
}
