//! Reads the user's lines and runs each as a message or a slash command, until the user leaves.

use std::mem;

use schemars::JsonSchema;
use serde::Serialize;

use super::{conversation::Conversation, session_kind, slash};
use crate::{
    agent::{
        Agent, TurnInput,
        coder::{self, Coder},
        delegation::notifications,
    },
    capability::{Context, LineEditorOptions, Outcome, Page, Render, Verdict},
    error::{Code, Error, Result},
    llm::route,
};

/// The empty report of a conversation, which prints no JSON. Use `chime ask --json` for that.
#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    /// The worst error of any line. It is only set when there is no terminal.
    #[serde(skip)]
    failure: Option<Error>,
    /// Whether any line in `chime code` ended with exit code 1. It is only set when there is no terminal.
    #[serde(skip)]
    has_refusal: bool,
}

/// Runs a conversation until the user leaves or the input ends. `opening` is the first message, unless it has no text,
/// in which case its images wait for the first that the user types.
pub fn run(agent: Agent, coder: Option<Coder>, mut opening: TurnInput, cx: &Context) -> Result<Report> {
    let mut chat = Conversation::new(agent, coder, mem::take(&mut opening.images), cx)?;
    let mut opening = Some(opening).filter(|input| !input.typed.is_empty());
    announce_start(&chat, cx);

    let history_path = cx.settings.data_path("history")?;
    let slash_commands = slash::names(&chat, cx);
    let mut worst_error: Option<Error> = None;
    let mut has_refusal = false;
    loop {
        let outcome = if let Some(input) = opening.take() {
            chat.send(input, cx)
        } else {
            let status = chat.status_line(cx);
            let options = LineEditorOptions { status: &status, history: &history_path, commands: &slash_commands };
            let Some(line) = cx.prompt.read_message(&options, cx.cancel)? else { break };
            match line.trim() {
                "" => continue,
                "exit" | "quit" | "/exit" | "/quit" => break,
                typed => run_line(typed, &mut chat, cx),
            }
        };

        if cx.cancel.is_requested() {
            let has_resumed = cx.prompt.is_interactive() && cx.cancel.try_resume();
            if !has_resumed {
                return Err(Error::interrupted());
            }
        }
        match outcome.error() {
            Some(error) if error.code == Code::Interrupted => cx.events.inform("stopped"),
            error => {
                cx.prompt.show_outcome(&outcome);
                has_refusal |= outcome.exit_code() == 1 && chat.coder.is_some();
                worst_error = Error::worst(worst_error.into_iter().chain(error.cloned()));
            }
        }
    }
    announce_end(&chat, cx);

    // A user at a terminal has seen each error already. A script needs the exit code.
    if cx.prompt.is_interactive() {
        return Ok(Report::default());
    }
    let failure = worst_error.map(|error| Error { message: format!("a turn failed: {error}"), ..error });
    Ok(Report { failure, has_refusal })
}

fn run_line(line: &str, chat: &mut Conversation, cx: &Context) -> Outcome {
    // Pasted text may start with `!` too, as a Markdown image does, and is a message.
    let command = line.strip_prefix('!').filter(|command| !command.contains('\n') && !command.starts_with('['));
    if let (Some(command), Some(coder)) = (command, &mut chat.coder) {
        return coder::slash::run_shell(command.trim(), coder, cx).unwrap_or_else(Outcome::from);
    }
    if route::parse_tier_prefix(line).is_none() && slash::is_command(line, chat, cx) {
        return slash::run(line, chat, cx);
    }
    chat.send(TurnInput::typed(line), cx)
}

fn announce_start(chat: &Conversation, cx: &Context) {
    cx.events.inform(&format!("backend={}", chat.agent.setup.describe_backend()));
    let summary = chat.agent.session.summary();
    if summary.turns > 0 {
        cx.events.inform(&format!("resuming {}: {}", summary.id, summary.title));
    }
}

fn announce_end(chat: &Conversation, cx: &Context) {
    let session = &chat.agent.session;
    if chat.coder.is_some() {
        notifications::report_unfinished(session.id(), cx);
    }
    if cx.prompt.is_interactive() && session.path().exists() {
        cx.events.inform(&format!("resume with `chime {} --resume {}`", session_kind(cx), session.id()));
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match &self.failure {
            Some(error) => Verdict::Incomplete(error.clone()),
            None => (!self.has_refusal).into(),
        }
    }

    fn text(&self, _: &mut Page) {}
}
