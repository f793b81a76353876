//! `chime mcp call`: calls one tool of a server.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    mcp::{
        client::{ServerHandle, TimeoutArgs, ToolResult},
        messages::Object,
    },
};

/// Call one tool of a server; exit 1 if the tool reports a failure
#[derive(clap::Args)]
pub struct Call {
    /// The server's name
    server: String,

    /// The tool's name
    tool: String,

    /// The tool's arguments, as a JSON object
    #[arg(long, visible_alias = "arguments", value_name = "JSON", value_parser = parse_object)]
    args: Option<Object>,

    #[command(flatten)]
    timeout_args: TimeoutArgs,
}

fn parse_object(text: &str) -> Result<Object, serde_json::Error> {
    serde_json::from_str(text)
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    server: String,
    tool: String,
    #[serde(flatten)]
    result: ToolResult,
}

impl Capability for Call {
    const NAME: &'static str = "mcp call";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().mcp_client();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Read a peer's board", r#"chime mcp call desk handoff_list --args '{"to": "codex"}'"#)];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut handle = ServerHandle::open(&self.server, self.timeout_args, cx)?;
        cx.events.start_step(&format!("asking {}", self.server), None);
        let result = call_for_caller(&mut handle, &self.tool, &self.args.unwrap_or_default(), cx)?;
        if result.is_error && cx.caller == Caller::User && !cx.is_json {
            cx.events.warn(&format!("`{}` of `{}` says that it failed", self.tool, self.server));
        }
        Ok(Report { server: self.server, tool: self.tool, result })
    }
}

/// Calls a tool, and trims the result unless the caller is the user.
pub(super) fn call_for_caller(
    handle: &mut ServerHandle,
    tool: &str,
    arguments: &Object,
    cx: &Context,
) -> Result<ToolResult> {
    let mut result = handle.call(tool, arguments)?;
    if cx.caller != Caller::User {
        result.trim_for_model();
    }
    Ok(result)
}

/// Prints a result's text blocks and a label for each other block, or the structured content if there are no blocks.
pub(super) fn render_result(page: &mut Page, result: &ToolResult) {
    for block in &result.content {
        match block.text() {
            Some(text) if page.is_terminal() && result.is_repeated_by(text) => page.json(&result.structured_content),
            Some(text) if text.ends_with('\n') => page.untrusted_text(text),
            Some(text) => page.untrusted_text(&format!("{text}\n")),
            None => page.line(format!("[{}; --json has it]", block.label()).faint()),
        }
    }
    if result.content.is_empty() && !result.structured_content.is_null() {
        page.json(&result.structured_content);
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.result.is_error).into()
    }

    fn text(&self, page: &mut Page) {
        render_result(page, &self.result);
    }

    fn model_text(&self) -> Option<String> {
        let ToolResult { content, structured_content, is_error, .. } = &self.result;
        let mut lines = Vec::new();
        if *is_error {
            lines.push("[The tool says that it failed.]".to_owned());
        }
        lines.extend(content.iter().map(|block| block.text().map_or_else(|| json!(block).to_string(), str::to_owned)));
        if !structured_content.is_null() {
            lines.push(structured_content.to_string());
        }
        Some(lines.join("\n"))
    }
}
