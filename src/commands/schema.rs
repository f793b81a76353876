//! `chime schema`: prints the JSON Schema of each command's arguments and report.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{
    capability::{Capability, CommandSpec, Context, Effect, Exposure, Page, Render, ToolPolicy, Toolset},
    error::Result,
};

/// Print the JSON Schema of a command's arguments and of its --json report
#[derive(clap::Args)]
pub struct Schema {
    /// A command such as `projects list`, or its tool name [default: every command]
    command: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Report {
    One(Description),
    All { commands: Vec<Description> },
}

#[derive(Serialize, JsonSchema)]
pub struct Description {
    name: &'static str,
    /// The command's name as a tool, or null if it is for people only.
    tool: Option<String>,
    description: String,
    effect: Effect,
    exposure: Exposure,
    #[serde(rename = "door")]
    toolset: Toolset,
    /// The schema of the flags and positionals, in camelCase. Those for people only are left out.
    arguments: Value,
    report: Value,
}

impl Capability for Schema {
    const NAME: &'static str = "schema";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("What does `chime doctor --json` print?", "chime schema doctor")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        Ok(match self.command.as_slice() {
            [] => Report::All { commands: cx.catalog.commands.iter().map(describe).collect() },
            words => Report::One(describe(cx.catalog.named(&words.join(" "))?)),
        })
    }
}

fn describe(spec: &CommandSpec) -> Description {
    Description {
        name: spec.name,
        tool: (spec.tool.exposure != Exposure::PeopleOnly).then(|| spec.tool_name()),
        description: spec.description(),
        effect: spec.effect,
        exposure: spec.tool.exposure,
        toolset: spec.tool.toolset,
        arguments: spec.argument_schema(),
        report: spec.report_schema().into(),
    }
}

impl Render for Report {
    const IS_DOCUMENT: bool = true;

    fn text(&self, page: &mut Page) {
        page.json(self);
    }
}
