use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::list;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Error, Result},
    mcp::client::{self, Change, Server, Trust, servers_in},
    sys::{clock::Time, text::with_hidden_shown, words::count},
};

/// Show how each server's tools have changed, as far as chime has seen; it starts none
#[derive(clap::Args)]
pub struct Journal {
    /// Only this server
    server: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    servers: Vec<Row>,
    #[serde(skip)]
    unread: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    name: String,
    /// Null for a project's server that is not trusted as it is written now.
    trust: Option<Trust>,
    /// The hash of each tool's definition, by its name. Null before the first use.
    hashes: Option<BTreeMap<String, String>>,
    /// Oldest first. An edit of its entry has the time at which chime first acted on it, or else the present one.
    changes: Vec<Change>,
}

impl Capability for Journal {
    const NAME: &'static str = "mcp journal";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Why does this server ask again?", "chime mcp journal desk")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (servers, unread) = match &self.server {
            Some(name) => (vec![servers_in(cx).named(name)?], None),
            None => list::reachable(cx)?,
        };
        let row = |server: &Server| {
            let journal = client::Journal::of(server, cx.settings)?;
            let record = journal.read()?;
            let trust = journal.trust(&record);
            let unrecorded = journal.redefinition(&record, Time::now()?);
            let hashes = record.tools.map(|tools| tools.into_iter().map(|(name, seen)| (name, seen.hash)).collect());
            Ok(Row {
                name: server.name.clone(),
                trust,
                hashes,
                changes: record.changes.into_iter().chain(unrecorded).collect(),
            })
        };
        Ok(Report { servers: servers.iter().map(row).collect::<Result<_>>()?, unread })
    }
}

pub(super) fn show(page: &mut Page, change: &Change) {
    let lowered = if change.lowered_trust { "  allow dropped to ask" } else { "" };
    let what = change.tool.as_deref().unwrap_or("its entry in mcpServers");
    page.gap();
    page.line(
        format!("  {}  ", change.at.to_the_second()).faint()
            + format!("{} ", change.kind)
            + what.strong()
            + lowered.warn(),
    );
    for field in &change.fields {
        page.line(format!("    {}", field.path));
        for (mark, text) in [("    - ".bad(), &field.before), ("    + ".good(), &field.after)] {
            if let Some(text) = text {
                page.block(mark, &if text.is_empty() { "\"\"".to_owned() } else { with_hidden_shown(text) });
            }
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.unread.clone().into()
    }

    fn text(&self, page: &mut Page) {
        if self.servers.is_empty() {
            page.paragraph("no servers yet: add one with `chime mcp add`");
        }
        for server in &self.servers {
            let seen = server.hashes.as_ref().map_or("not used yet".to_owned(), |hashes| {
                format!("{}, {}", count(hashes.len(), "tool"), count(server.changes.len(), "change"))
            });
            page.gap();
            page.line(server.name.strong() + "  " + list::tinted(server.trust) + "  " + seen.faint());
            server.changes.iter().for_each(|change| show(page, change));
        }
    }
}
