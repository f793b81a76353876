//! `chime chat`: starts a conversation with a model that runs commands.

use super::SessionArgs;
use crate::{
    agent::{
        TurnInput,
        chat::repl::{self, Report},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::setup,
    error::{Code, Error, Result},
};

/// Talk with a model that runs chime's commands for you
///
/// The model never edits a project, and chime asks you before it deletes anything. /help lists the slash commands.
/// Ctrl-C stops a turn, and Ctrl-D or `exit` leaves. When stdin is a pipe, each line is one turn.
#[derive(clap::Args)]
pub struct Chat {
    #[command(flatten)]
    session_args: SessionArgs,
}

impl Capability for Chat {
    const NAME: &'static str = "chat";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const USES_SCREEN: bool = true;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Start a conversation", "chime chat"),
        ("Continue the latest conversation in this folder", "chime chat --continue"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if cx.is_json {
            return Err(Error::new(Code::Usage, "`chat` is interactive, and has no --json", "use `chime ask --json`"));
        }
        let agent = self.session_args.start_agent(cx)?;
        if cx.prompt.screen().is_some() && setup::is_first_run(cx.settings) {
            cx.events.inform("New here? `chime setup` finds your projects, and sets a theme.");
        }
        repl::run(agent, None, TurnInput::default(), cx)
    }
}
