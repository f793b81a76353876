//! `chime mcp remove`: removes a server from the user's `mcp.json`, and deletes its journal.

use schemars::JsonSchema;
use serde::Serialize;

use super::list::ServerRow;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    mcp::client::{Journal, servers_in},
};

/// Remove a server from ~/.chime/mcp.json, and delete its trust and its journal
#[derive(clap::Args)]
pub struct Remove {
    /// The server's name
    server: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The server as it was before its removal.
    server: ServerRow,
}

impl Capability for Remove {
    const NAME: &'static str = "mcp remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Remove a server", "chime mcp remove files")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let server = servers_in(cx).find(&self.server)?;
        let row = ServerRow::new(&server, cx);
        servers_in(cx).remove(&server, cx.cancel)?;
        Journal::of(&server, cx.settings)?.delete()?;
        Ok(Report { server: row })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line("Removed ".plain() + self.server.name.strong() + " from " + page.path(&self.server.file));
    }
}
