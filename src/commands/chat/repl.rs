use schemars::JsonSchema;
use serde::Serialize;

use super::{Opening, slash};
use crate::{
    agent::Agent,
    capability::{Capability, Context, Editing, Effect, Exposure, Outcome, Page, Render, Verdict},
    error::{Code, Error, Result},
    llm::route,
    spend::Usd,
};

/// Talk with a model that runs chime's commands for you
///
/// It never edits a project, and asks before it deletes anything. /help lists the commands of the chat. Ctrl-C stops a
/// turn, and Ctrl-D or `exit` leaves. From a pipe, each line is a turn.
#[derive(clap::Args)]
pub struct Chat {
    #[command(flatten)]
    opening: Opening,
}

/// A chat prints no JSON. `chime ask --json` does.
#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The worst that a turn came to, if nobody was watching.
    #[serde(skip)]
    failure: Option<Error>,
}

pub(super) struct Conversation {
    pub agent: Agent,
    /// Since the chat was opened.
    pub spent: Usd,
    /// The one that answered last, or would.
    pub model: String,
}

impl Capability for Chat {
    const NAME: &'static str = "chat";
    const EFFECT: Effect = Effect::Destroy;
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Start talking", "chime chat"), ("Go on where you left off", "chime chat --continue")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if cx.is_json {
            return Err(Error::new(Code::Usage, "`chat` is interactive, and has no --json", "use `chime ask --json`"));
        }
        let mut chat = Conversation { agent: self.opening.agent(cx)?, spent: Usd::default(), model: String::new() };
        chat.note_model(cx)?;
        cx.events.inform(&format!("backend={}", chat.agent.setup.describe_backend()));
        if let listing @ crate::agent::session::Listing { turns: 1.., .. } = chat.agent.session.listing() {
            cx.events.inform(&format!("going on with {}: {}", listing.id, listing.title));
        }
        let (history, commands, mut failure) = (cx.settings.own_file("history")?, slash::names(), None::<Error>);
        while let Some(line) =
            cx.prompt.message(&Editing { status: &chat.status(), history: &history, commands: &commands }, cx.cancel)?
        {
            let outcome = match line.trim() {
                "" => continue,
                "exit" | "quit" | "/exit" | "/quit" => break,
                typed if route::forced(typed).is_none() && slash::is_command(typed) => slash::run(typed, &mut chat, cx),
                typed => chat.say(typed, cx),
            };
            let was_interrupted = cx.cancel.requested();
            if was_interrupted && !(cx.prompt.is_there() && cx.cancel.resume()) {
                return Err(Error::interrupted());
            }
            match outcome.error() {
                Some(error) if error.code == Code::Interrupted => cx.events.inform("stopped"),
                error => {
                    cx.prompt.show(&outcome);
                    failure = Error::worst(failure.into_iter().chain(error.cloned()));
                }
            }
        }
        if cx.prompt.is_there() && chat.agent.session.path().exists() {
            cx.events.inform(&format!("go on with `chime chat --resume {}`", chat.agent.session.id()));
        }
        let failure = failure.filter(|_| !cx.prompt.is_there());
        Ok(Report { failure: failure.map(|error| Error { message: format!("a turn failed: {error}"), ..error }) })
    }
}

impl Conversation {
    pub fn note_model(&mut self, cx: &Context) -> Result<()> {
        self.model = self.agent.setup.unrouted_candidates(cx.settings)?.remove(0);
        Ok(())
    }

    fn status(&self) -> String {
        format!("{} · {} · {}% of context", self.model, self.spent, self.agent.context_percent(&self.model))
    }

    fn say(&mut self, typed: &str, cx: &Context) -> Outcome {
        let report = self.agent.turn(typed, None, cx);
        if let Ok(report) = &report {
            (self.spent, self.model) = (self.spent + report.cost_usd, report.model.clone());
        }
        Outcome::of(report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure.clone().into()
    }

    fn text(&self, _: &mut Page) {}
}
