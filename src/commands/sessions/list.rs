use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::session::{Listing, SessionStore},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
};

/// List the saved conversations, the latest first
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    sessions: Vec<Listing>,
    /// Why a file could not be read.
    unreadable: Vec<Error>,
}

impl Capability for List {
    const NAME: &'static str = "sessions list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Find one to resume", "chime sessions list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (shelf, mut report) =
            (SessionStore::new(cx.settings)?, Report { sessions: Vec::new(), unreadable: Vec::new() });
        for path in shelf.files()?.into_iter().filter(|path| !SessionStore::skips(path, cx.events)) {
            cx.cancel.check()?;
            match shelf.read(&path) {
                Ok(session) => report.sessions.push(session.listing()),
                Err(error) => report.unreadable.push(error),
            }
        }
        Ok(report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.unreadable
            .first()
            .map_or(Verdict::Yes, |error| Verdict::Incomplete(Error { code: Code::Incomplete, ..error.clone() }))
    }

    fn text(&self, page: &mut Page) {
        if self.sessions.is_empty() && self.unreadable.is_empty() {
            page.line("No sessions yet. `chime chat` starts one.");
        }
        let cells = |it: &Listing| {
            let day = it.updated_at.split('T').next().unwrap_or_default();
            [it.id.strong(), day.plain(), it.turns.to_string().plain(), page.path(&it.folder).plain(), it.title.plain()]
        };
        let rows: Vec<_> = self.sessions.iter().map(cells).collect();
        page.table(["ID", "LAST", "TURNS", "FOLDER", "BEGAN WITH"], rows);
    }
}
