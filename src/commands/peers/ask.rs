//! `chime peers ask`: puts a question to a peer's model.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::text_args,
    config::MODEL_TIMEOUT,
    error::{Code, Error, Result},
    mcp::client::{ServerHandle, TimeoutArgs, peer::Answer},
};

/// Put a question to a peer's model, which has no tools; the peer pays, and must serve with --share-model
#[derive(clap::Args)]
#[command(mut_arg("timeout", |arg| arg.help("How long the peer may take [default: 5m]")))]
pub struct Ask {
    /// The peer's name
    peer: String,

    /// The question; `-` reads it from stdin
    #[arg(required = true)]
    text: Vec<String>,

    #[command(flatten)]
    timeout_args: TimeoutArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    peer: String,
    #[serde(flatten)]
    answer: Answer,
}

impl Capability for Ask {
    const NAME: &'static str = "peers ask";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Get a second opinion", "chime peers ask desk 'When is a retry not idempotent?'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let question = text_args::or_stdin(self.text.join(" "), cx)?;
        if question.trim().is_empty() {
            return Err(Error::new(Code::Usage, "the question is empty", "give it as an argument, or `-` for stdin"));
        }
        let timeout = Some(self.timeout_args.timeout.map_or_else(|| cx.settings.get(&MODEL_TIMEOUT), Ok)?);
        let mut handle = ServerHandle::open(&self.peer, TimeoutArgs { timeout }, cx)?;
        cx.events.start_step(&format!("asking {}", self.peer), None);
        Ok(Report { answer: handle.ask_model(&question)?, peer: self.peer })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.answer.text(page);
    }
}
