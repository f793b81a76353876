use schemars::JsonSchema;
use serde::Serialize;

use super::{conversation::Conversation, slash};
use crate::{
    agent::{Agent, coder::Coder, delegation::notifications},
    capability::{Context, LineEditorOptions, Page, Render, Verdict},
    error::{Code, Error, Result},
    llm::{route, spend::Usd},
};

/// A chat prints no JSON. `chime ask --json` does.
#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The worst that a turn came to, if nobody was watching.
    #[serde(skip)]
    failure: Option<Error>,
    #[serde(skip)]
    has_refusal: bool,
}

pub fn converse(agent: Agent, coder: Option<Coder>, cx: &Context) -> Result<Report> {
    let mut chat = Conversation { agent, coder, spent: Usd::default(), model: String::new() };
    chat.note_model(cx)?;
    cx.events.inform(&format!("backend={}", chat.agent.setup.describe_backend()));
    if let listing @ crate::agent::session::Listing { turns: 1.., .. } = chat.agent.session.listing() {
        cx.events.inform(&format!("going on with {}: {}", listing.id, listing.title));
    }
    let (history, commands, mut failure) = (cx.settings.data_path("history")?, slash::names(cx), None::<Error>);
    let mut has_refusal = false;
    while let Some(line) = cx
        .prompt
        .message(&LineEditorOptions { status: &chat.status(cx), history: &history, commands: &commands }, cx.cancel)?
    {
        let outcome = match line.trim() {
            "" => continue,
            "exit" | "quit" | "/exit" | "/quit" => break,
            typed if route::forced(typed).is_none() && slash::is_command(typed) => slash::run(typed, &mut chat, cx),
            typed => chat.say(typed, cx),
        };
        let was_interrupted = cx.cancel.requested();
        if was_interrupted && !(cx.prompt.is_interactive() && cx.cancel.resume()) {
            return Err(Error::interrupted());
        }
        match outcome.error() {
            Some(error) if error.code == Code::Interrupted => cx.events.inform("stopped"),
            error => {
                cx.prompt.show(&outcome);
                has_refusal |= outcome.exit_code() == 1 && chat.coder.is_some();
                failure = Error::worst(failure.into_iter().chain(error.cloned()));
            }
        }
    }
    if chat.coder.is_some() {
        notifications::of_those_left(chat.agent.session.id(), cx);
    }
    if cx.prompt.is_interactive() && chat.agent.session.path().exists() {
        cx.events.inform(&format!(
            "go on with `chime {} --resume {}`",
            crate::agent::chat::session_kind(cx),
            chat.agent.session.id()
        ));
    }
    let failure = failure.filter(|_| !cx.prompt.is_interactive());
    Ok(Report {
        has_refusal: has_refusal && !cx.prompt.is_interactive(),
        failure: failure.map(|error| Error { message: format!("a turn failed: {error}"), ..error }),
    })
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure.clone().map_or((!self.has_refusal).into(), Verdict::Incomplete)
    }

    fn text(&self, _: &mut Page) {}
}
