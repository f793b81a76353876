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
/// What is for people only is refused. A gate or an address that a repository chose, and not your
/// registry, needs your consent; with no terminal it exits 5. `chime schema` gives the arguments.
#[derive(clap::Args)]
pub struct Call {
    /// The tool's name, such as projects_list
    #[arg(value_name = "TOOL")]
    name: String,

    /// Its arguments, as a JSON object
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
        "Score every project, as a tool",
        r#"chime tool call doctor --arguments '{"all": true, "minScore": 75}' --json"#,
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let declaration = cx.catalog.named(&self.name)?;
        let rights =
            (declaration.tool.toolset == Toolset::Coding).then(|| PermissionArgs::default().rights(cx)).transpose()?;
        Ok(Report(declaration.call(&self.arguments.unwrap_or_default(), &Context { rights: rights.as_ref(), ..*cx })))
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
