//! `chime mcp trust`: sets the user's trust in a server.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    journal,
    list::{self, ServerRow},
};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Result},
    mcp::client::{Change, Journal, ServerHandle, Summary, TimeoutArgs, Trust as Level, servers_in},
    sys::{
        clock::{Time, parse_duration},
        text::escape_invisible,
        words::count,
    },
};

/// Set what a model may do with a server or a peer
///
/// With `allow`, a model calls the server without asking until a tool changes. chime lists the tools
/// straight away, to record what you allowed. With `ask`, each call by a model needs your consent.
/// With `refuse`, nobody can use the server, including you. For a server in the project's .mcp.json,
/// `ask` or `allow` also lets the server start, until its entry changes.
#[derive(clap::Args)]
pub struct Trust {
    /// The server's name
    server: String,

    /// The level of trust
    #[arg(ignore_case = true)]
    level: Level,

    /// How long `allow` waits for the list of tools
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = parse_duration)]
    timeout: Duration,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    server: ServerRow,
    /// The tools that `allow` covers. Null for another level, or if the server did not answer.
    tools: Option<Vec<String>>,
    /// The changes that chime found while listing the tools, which `allow` covers too.
    changes: Vec<Change>,
}

impl Capability for Trust {
    const NAME: &'static str = "mcp trust";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Let a model call a peer without asking", "chime mcp trust desk allow"),
        ("Let this project's server start", "chime mcp trust db ask"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let server = servers_in(cx).find(&self.server)?;
        let journal = Journal::of(&server, cx.settings)?;
        let was_refused = journal.read_trust()? == Some(Level::Refuse);
        let set_trust = |level| journal.set_trust(level, Time::now()?, cx.cancel);
        if self.level != Level::Refuse {
            // An entry that does not parse can only be refused.
            server.definition()?;
        }

        let mut tools = None;
        let mut changes = Vec::new();
        if self.level == Level::Allow {
            // A refused or untrusted server may not start, so it needs `ask` before its tools can be listed.
            set_trust(Level::Ask)?;
            match self.list_tools(cx) {
                Ok((names, new_changes)) => {
                    tools = Some(names);
                    changes = new_changes;
                }
                Err(error) if error.code == Code::Interrupted => {
                    if was_refused {
                        set_trust(Level::Refuse)?;
                    }
                    return Err(error);
                }
                Err(error) => {
                    let allowed = if journal.read()?.tools.is_some() {
                        "the tools that it last had"
                    } else {
                        "whatever tools it lists first"
                    };
                    cx.events.warn(&format!("{}; so you allow {allowed}", error.message));
                }
            }
        }

        set_trust(self.level)?;
        Ok(Report { server: ServerRow::new(&server, cx), tools, changes })
    }
}

impl Trust {
    /// Lists the server's tools and records them in its journal. Returns their names, and how they have changed.
    fn list_tools(&self, cx: &Context) -> Result<(Vec<String>, Vec<Change>)> {
        cx.events.start_step(&format!("asking {}", self.server), None);
        let mut handle = ServerHandle::open(&self.server, TimeoutArgs { timeout: Some(self.timeout) }, cx)?;
        let changes = handle.refresh()?;
        let names = handle.cached_tools().iter().map(|tool| tool.name.clone()).collect();
        Ok((names, changes))
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(self.server.name.strong() + "  " + list::styled_trust(self.server.trust));

        let no_summary = Summary::default();
        let summary = self.server.summary.as_ref().unwrap_or(&no_summary);
        let variables: Vec<&str> = summary.reads.iter().map(String::as_str).collect();
        let covered = self.tools.as_ref().map(|tools| format!("{}: {}", count(tools.len(), "tool"), tools.join(", ")));
        page.fields([
            ("target", field_value(&summary.target)),
            ("starts in", summary.cwd.as_deref().and_then(field_value)),
            ("given", field_value(&summary.given.join(", "))),
            ("gets your", field_value(&variables.join(", "))),
            ("defined in", Some(page.path(&self.server.file))),
            ("covers", covered),
        ]);

        for change in &self.changes {
            journal::render_change(page, change);
        }
    }
}

/// Returns `text` with its hidden characters made visible, or `None` if it is empty.
fn field_value(text: &str) -> Option<String> {
    let text = escape_invisible(text);
    (!text.is_empty()).then_some(text)
}
