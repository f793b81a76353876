use schemars::JsonSchema;
use serde::Serialize;

use super::list::Listed;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    mcp::client::{Journal, servers_in},
};

/// Take a server out of ~/.chime/mcp.json, with its trust and its journal
#[derive(clap::Args)]
pub struct Remove {
    /// The server's name
    server: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// As it was.
    server: Listed,
}

impl Capability for Remove {
    const NAME: &'static str = "mcp remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Forget a server", "chime mcp remove files")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let server = servers_in(cx).named(&self.server)?;
        let listed = Listed::new(&server, cx);
        servers_in(cx).remove(&server, cx.cancel)?;
        Journal::of(&server, cx.settings)?.forget().map(|()| Report { server: listed })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line("Removed ".plain() + self.server.name.strong() + " from " + page.path(&self.server.file));
    }
}
