//! `chime mcp journal`: shows how each server's tools and definition have changed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::list;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Error, Result},
    mcp::client::{self, Change, Server, Trust, servers_in},
    sys::{clock::Time, text::escape_invisible, words::count},
};

/// Show how each server's tools have changed, as far as chime has seen, without starting any server
#[derive(clap::Args)]
pub struct Journal {
    /// Show only this server
    server: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    servers: Vec<Row>,
    /// The reason why the project's servers could not be read.
    #[serde(skip)]
    project_error: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    name: String,
    /// The server's trust, or null for a project's server whose current entry has not been trusted.
    trust: Option<Trust>,
    /// The hash of each tool's definition, by tool name. Null until the server is first used.
    hashes: Option<BTreeMap<String, String>>,
    /// The changes, oldest first. An edit of the server's entry is dated when chime first acted on it, or with the
    /// current time if chime has not yet done so.
    changes: Vec<Change>,
    /// For a peer, each change of the decision on it, oldest first.
    decisions: Vec<client::peer::JournalEntry>,
}

impl Capability for Journal {
    const NAME: &'static str = "mcp journal";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See why a server asks for consent again", "chime mcp journal desk")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (servers, project_error) = match &self.server {
            Some(name) => (vec![servers_in(cx).find(name)?], None),
            None => list::visible_servers(cx)?,
        };
        let rows = servers.iter().map(|server| Row::new(server, cx)).collect::<Result<_>>()?;
        Ok(Report { servers: rows, project_error })
    }
}

impl Row {
    fn new(server: &Server, cx: &Context) -> Result<Self> {
        let journal = client::Journal::of(server, cx.settings)?;
        let record = journal.read()?;
        let trust = journal.effective_trust(&record);
        let unrecorded_change = journal.entry_change(&record, Time::now()?);

        let hashes = record.tools.map(|tools| tools.into_iter().map(|(name, tool)| (name, tool.hash)).collect());
        let mut changes = record.changes;
        changes.extend(unrecorded_change);
        Ok(Self { name: server.name.clone(), trust, hashes, changes, decisions: record.decisions })
    }
}

/// Prints a heading for the change, and the old and new value of each field.
pub(super) fn render_change(page: &mut Page, change: &Change) {
    let trust_note = if change.lowered_trust { "  allow dropped to ask" } else { "" };
    let subject = change.tool.as_deref().unwrap_or("its entry in mcpServers");
    page.gap();
    page.line(
        format!("  {}  ", change.at.format_seconds()).faint()
            + format!("{} ", change.kind)
            + subject.strong()
            + trust_note.warn(),
    );
    for field in &change.fields {
        page.line(format!("    {}", field.path));
        if let Some(before) = &field.before {
            page.block("    - ".bad(), &visible_value(before));
        }
        if let Some(after) = &field.after {
            page.block("    + ".good(), &visible_value(after));
        }
    }
}

/// Returns a field's value in a form that shows an empty string and hidden characters.
fn visible_value(value: &str) -> String {
    if value.is_empty() { "\"\"".to_owned() } else { escape_invisible(value) }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.project_error.clone().into()
    }

    fn text(&self, page: &mut Page) {
        if self.servers.is_empty() {
            page.paragraph("no servers yet: add one with `chime mcp add`");
        }
        for server in &self.servers {
            let summary = match &server.hashes {
                Some(hashes) => format!("{}, {}", count(hashes.len(), "tool"), count(server.changes.len(), "change")),
                None => "not used yet".to_owned(),
            };
            page.gap();
            page.line(server.name.strong() + "  " + list::styled_trust(server.trust) + "  " + summary.faint());
            for change in &server.changes {
                render_change(page, change);
            }
            page.gap_if(!server.decisions.is_empty());
            for entry in &server.decisions {
                let label = format!("  {}  ", entry.at.format_seconds()).faint();
                page.item(label + entry.judgement.decision.to_string().strong().padded(9), &entry.judgement.reason);
            }
        }
    }
}
