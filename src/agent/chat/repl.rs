//! Reads the user's lines and runs each as a message or a slash command, until the user leaves.

use std::{cell::RefCell, mem};

use schemars::JsonSchema;
use serde::Serialize;

use super::{conversation::Conversation, session_kind, sessions, shell, slash, status};
use crate::{
    agent::{
        Agent, TurnInput,
        coder::{self, Coder, CoderStatus},
        delegation::notifications,
        mentions,
        tool_loop::background_endings,
    },
    capability::{CommandHelp, Context, LineEditorOptions, Outcome, Page, Render, UserInput, Verdict},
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
    let commands = slash::describe_all(&chat, cx);
    chat.show_status(cx);
    status::open_editor(commands.clone(), cx)?;
    cx.events.inform(&format!("backend={}", chat.agent.setup.describe_backend()));
    sessions::announce_resumed(&chat, cx);

    let mut worst_error: Option<Error> = None;
    let mut has_refusal = false;
    loop {
        let outcome = if let Some(input) = opening.take() {
            status::show_task(&input.typed, cx);
            chat.send(input, cx)
        } else {
            let Some(input) = read_input(&mut chat, &commands, cx)? else { break };
            match input.text.trim() {
                "" => continue,
                "exit" | "quit" | "/exit" | "/quit" => break,
                _ => run_input(&input, &mut chat, cx).unwrap_or_else(Outcome::from),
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

/// Waits for the user's next line. Meanwhile a screen keeps its status current, and announces what ends.
fn read_input(chat: &mut Conversation, commands: &[CommandHelp], cx: &Context) -> Result<Option<UserInput>> {
    let endings = RefCell::new(Vec::new());
    let refresh = || {
        coder::apply_chosen_mode(cx);
        if let Some(rights) = cx.rights {
            CoderStatus::show(rights, chat.agent.session.id(), cx);
            endings.borrow_mut().extend(background_endings(cx));
        }
    };
    let mut status = String::new();
    if cx.prompt.screen().is_some() {
        chat.show_status(cx);
        endings.borrow_mut().extend(background_endings(cx));
    } else {
        status = status::line(&chat.agent, &chat.model, chat.spent, cx);
    }

    let history = &cx.settings.data_path("history")?;
    let input =
        cx.prompt.read_message(&LineEditorOptions { status: &status, history, commands, refresh: &refresh }, cx.cancel);
    coder::apply_chosen_mode(cx);
    for ending in endings.into_inner() {
        chat.notify(ending);
    }
    input
}

fn run_input(input: &UserInput, chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let line = input.text.trim();
    if !input.starts_with_paste {
        // Pasted text may start with `!` too, as a Markdown image does, and is a message.
        let command = line.strip_prefix('!').filter(|command| !command.contains('\n') && !command.starts_with('['));
        if let Some(command) = command.filter(|_| chat.coder.is_some() || cx.prompt.screen().is_some()) {
            return shell::run(command.trim(), chat, cx);
        }
        if route::parse_tier_prefix(line).is_none() && slash::is_command(line, chat, cx) {
            return Ok(slash::run(line, chat, cx));
        }
    }
    let mentions::Attachments { texts, images } = mentions::read(&input.mentions, cx).inspect_err(|_| {
        if let Some(screen) = cx.prompt.screen() {
            screen.return_message();
        }
    })?;
    let message =
        TurnInput { appended: texts, images, is_verbatim: input.starts_with_paste, ..TurnInput::typed(&input.text) };
    Ok(chat.send(message, cx))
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
