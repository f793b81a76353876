//! `chime tool call`: runs a command from JSON arguments, with the rights of a model.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    capability::{Capability, Context, Effect, Outcome, Page, Render, ToolPolicy, Toolset, Verdict},
    error::Result,
    workspace::permissions::PermissionArgs,
};

/// Run a command from JSON arguments, with only the rights of a model
///
/// Commands and flags that are only for people are refused. A gate or an address that comes from a repository, and not
/// from your registry, needs your consent, so with no terminal the command exits 5. `chime schema` lists the arguments.
#[derive(clap::Args)]
pub struct Call {
    /// The tool's name, such as projects_list
    #[arg(value_name = "TOOL")]
    name: String,

    /// The tool's arguments, as a JSON object
    #[arg(long, visible_alias = "args", value_name = "JSON", value_parser = parse_object)]
    arguments: Option<Map<String, Value>>,
}

fn parse_object(text: &str) -> Result<Map<String, Value>, serde_json::Error> {
    serde_json::from_str(text)
}

/// The report of the tool that was called.
#[derive(Serialize, JsonSchema)]
pub struct Report(#[schemars(with = "Map<String, Value>")] Outcome);

impl Capability for Call {
    const NAME: &'static str = "tool call";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Score every project through a tool call",
        r#"chime tool call doctor --arguments '{"all": true, "minScore": 75}' --json"#,
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let command = cx.catalog.named(&self.name)?;
        let is_coding_tool = command.tool.toolset == Toolset::Coding;
        let rights = if is_coding_tool { Some(PermissionArgs::default().rights(cx)?) } else { None };
        let cx = &match &rights {
            Some(rights) => cx.with_rights(rights),
            None => cx.without_rights_in(cx.folder),
        };
        Ok(Report(command.call(&self.arguments.unwrap_or_default(), cx)))
    }
}

impl Render for Report {
    const IS_DOCUMENT: bool = true;

    fn verdict(&self) -> Verdict {
        self.0.verdict().clone()
    }

    fn text(&self, page: &mut Page) {
        self.0.text(page);
    }
}
