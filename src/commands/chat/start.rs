//! `chime chat`: a conversation with a model that runs commands.

use super::SessionArgs;
use crate::{
    agent::chat::repl::{Report, converse},
    capability::{Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
};

/// Talk with a model that runs chime's commands for you
///
/// It never edits a project, and asks before it deletes anything. /help lists the commands of the chat. Ctrl-C stops a
/// turn, and Ctrl-D or `exit` leaves. From a pipe, each line is a turn.
#[derive(clap::Args)]
pub struct Chat {
    #[command(flatten)]
    opening: SessionArgs,
}

impl Capability for Chat {
    const NAME: &'static str = "chat";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Start talking", "chime chat"), ("Go on where you left off", "chime chat --continue")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if cx.is_json {
            return Err(Error::new(Code::Usage, "`chat` is interactive, and has no --json", "use `chime ask --json`"));
        }
        converse(self.opening.agent(cx)?, None, cx)
    }
}
