use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, json_text},
    error::Result,
    mcp::client::{ServerHandle, TimeoutArgs, Tool, Trust},
    sys::{
        shell::quote,
        words::{count, first_line},
    },
};

/// Start or reach a server and list its tools, or show one with its arguments
#[derive(clap::Args)]
pub struct Tools {
    /// The server's name
    server: String,

    /// Only this tool, in full
    tool: Option<String>,

    #[command(flatten)]
    patience: TimeoutArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    server: String,
    protocol_version: Option<&'static str>,
    trust: Trust,
    tools: Vec<Tool>,
    #[serde(skip)]
    is_in_full: bool,
}

impl Capability for Tools {
    const NAME: &'static str = "mcp tools";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().mcp_client();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("What can this server do?", "chime mcp tools files"),
        ("What does one tool take?", "chime mcp tools files read_text_file"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut link = ServerHandle::open(&self.server, self.patience, cx)?;
        cx.events.step(&format!("asking {}", self.server), None);
        let mut tools = match &self.tool {
            Some(name) => vec![link.tool(name)?],
            None => link.tools()?.to_vec(),
        };
        if cx.caller != Caller::Person {
            let is_needed = |key: &str| matches!(key, "description" | "inputSchema");
            tools.iter_mut().for_each(|tool| tool.definition.retain(|key, _| is_needed(key)));
        }
        Ok(Report {
            server: self.server,
            protocol_version: link.protocol_version(),
            trust: link.trust,
            tools,
            is_in_full: self.tool.is_some(),
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let ([tool], true) = (self.tools.as_slice(), self.is_in_full) {
            page.line(tool.name.strong());
            page.block("  ", tool.description());
            page.gap();
            return page.document(&json_text(tool.input_schema()));
        }
        page.table(
            ["TOOL", "DESCRIPTION"],
            self.tools.iter().map(|tool| [tool.name.strong(), first_line(tool.description(), 160).plain()]),
        );
        page.gap();
        let (tools, version) = (count(self.tools.len(), "tool"), self.protocol_version.unwrap_or_default());
        page.paragraph(&format!(
            "{tools}, over MCP {version}. For one's arguments: `chime mcp tools {} TOOL`",
            quote(&self.server)
        ));
    }
}
