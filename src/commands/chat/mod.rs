//! `chime chat` and `chime ask`, and the flags that they share with `chime code`.

pub mod ask;
pub mod start;

use std::path::PathBuf;

use crate::{
    agent::{
        Agent, AgentOptions, ModelFlags, SessionChoice,
        chat::{session_kind, sessions},
        session::SessionStore,
    },
    capability::Context,
    commands::setup,
    error::{Code, Error, Result},
    llm::images,
    sys::image::Image,
};

// The flag that attaches images. This is not a doc comment, because clap would use that as help.
#[derive(clap::Args)]
pub struct AttachArgs {
    /// Show this PNG, JPEG, GIF or WebP image to the model; repeat it for more
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    attach: Vec<PathBuf>,
}

impl AttachArgs {
    pub fn read(&self, cx: &Context) -> Result<Vec<Image>> {
        let files = self.attach.iter().map(|written| cx.resolve(written)).collect::<Result<Vec<_>>>()?;
        images::read_attachments(&files, cx.cancel)
    }
}

// The flags that choose a session and a model. This is not a doc comment, because clap would use that as help.
#[derive(clap::Args)]
pub struct SessionArgs {
    /// Continue the latest session that was started in this folder
    #[arg(short = 'c', long = "continue")]
    go_on: bool,

    /// Resume the session with this id, or pick one of this folder's
    #[arg(long, value_name = "ID", conflicts_with = "go_on")]
    resume: Option<Option<String>>,

    #[command(flatten)]
    flags: ModelFlags,
}

impl SessionArgs {
    /// Starts an agent on the chosen session. If no backend is set up and there is a terminal, offers to set one up.
    pub fn start_agent(self, cx: &Context) -> Result<Agent> {
        let store = SessionStore::new(cx.settings)?;
        let kind = session_kind(cx);
        let session = match &self.resume {
            Some(Some(id)) => SessionChoice::Resume(store.find(id)?),
            Some(None) => SessionChoice::Resume(sessions::pick(None, cx)?.ok_or_else(|| {
                Error::new(Code::Interrupted, "no session was picked", "leave out --resume to start a new one")
            })?),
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
                let chose_backend = setup::provider::choose("chime needs a model for this. Which do you have?", cx)?;
                if !chose_backend {
                    return Err(error);
                }
                start()
            }
            started => started,
        }
    }
}
