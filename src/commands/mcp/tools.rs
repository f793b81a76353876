//! `chime mcp tools`: lists a server's tools, or shows one of them in full.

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

/// Connect to a server and list its tools, or show one tool with its arguments
#[derive(clap::Args)]
pub struct Tools {
    /// The server's name
    server: String,

    /// Show only this tool, with its full description and schema
    tool: Option<String>,

    #[command(flatten)]
    timeout_args: TimeoutArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    server: String,
    protocol_version: Option<&'static str>,
    trust: Trust,
    tools: Vec<Tool>,
    /// Whether one tool was asked for by name, and so is shown in full.
    #[serde(skip)]
    is_single_tool: bool,
}

impl Capability for Tools {
    const NAME: &'static str = "mcp tools";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().mcp_client();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("List a server's tools", "chime mcp tools files"),
        ("Show the arguments of one tool", "chime mcp tools files read_text_file"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut handle = ServerHandle::open(&self.server, self.timeout_args, cx)?;
        cx.events.start_step(&format!("asking {}", self.server), None);
        let mut tools = match &self.tool {
            Some(name) => vec![handle.tool(name)?],
            None => handle.tools()?.to_vec(),
        };
        if cx.caller != Caller::User {
            // A model needs only these fields to call a tool.
            for tool in &mut tools {
                tool.definition.retain(|key, _| key == "description" || key == "inputSchema");
            }
        }
        Ok(Report {
            server: self.server,
            protocol_version: handle.protocol_version(),
            trust: handle.trust,
            tools,
            is_single_tool: self.tool.is_some(),
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.is_single_tool
            && let [tool] = self.tools.as_slice()
        {
            page.line(tool.name.strong());
            page.block("  ", tool.description());
            page.gap();
            page.document(&json_text(tool.input_schema()));
            return;
        }

        page.table(
            ["TOOL", "DESCRIPTION"],
            self.tools.iter().map(|tool| [tool.name.strong(), first_line(tool.description(), 160).plain()]),
        );
        page.gap();
        let tools = count(self.tools.len(), "tool");
        let version = self.protocol_version.unwrap_or_default();
        page.paragraph(&format!(
            "{tools}, over MCP {version}. For one's arguments: `chime mcp tools {} TOOL`",
            quote(&self.server)
        ));
    }
}
