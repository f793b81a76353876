//! `chime sessions list`: lists saved conversations.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::session::{SessionStore, SessionSummary},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
};

/// List the saved conversations, most recent first
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    sessions: Vec<SessionSummary>,
    /// An error for each session file that could not be read.
    unreadable: Vec<Error>,
}

impl Capability for List {
    const NAME: &'static str = "sessions list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Find a conversation to resume", "chime sessions list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = SessionStore::new(cx.settings)?;
        let mut report = Report { sessions: Vec::new(), unreadable: Vec::new() };
        for path in store.files()? {
            if SessionStore::warn_if_empty(&path, cx.events) {
                continue;
            }
            cx.cancel.check()?;
            match store.read(&path) {
                Ok(session) => report.sessions.push(session.summary()),
                Err(error) => report.unreadable.push(error),
            }
        }
        Ok(report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match self.unreadable.first() {
            Some(error) => Verdict::Incomplete(Error { code: Code::Incomplete, ..error.clone() }),
            None => Verdict::Yes,
        }
    }

    fn text(&self, page: &mut Page) {
        if self.sessions.is_empty() && self.unreadable.is_empty() {
            page.line("No sessions yet. `chime chat` starts one.");
        }
        let to_row = |session: &SessionSummary| {
            let day = session.updated_at.split('T').next().unwrap_or_default();
            [
                session.id.strong(),
                day.plain(),
                session.turns.to_string().plain(),
                page.path(&session.folder).plain(),
                session.title.plain(),
            ]
        };
        let rows: Vec<_> = self.sessions.iter().map(to_row).collect();
        page.table(["ID", "LAST", "TURNS", "FOLDER", "BEGAN WITH"], rows);
    }
}
