//! Which capabilities a client is offered, and how they look as MCP tools.

use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};

use crate::{
    capability::{Catalog, CommandSpec, Effect, Toolset},
    error::{Code, Error, Result},
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ToolFilter {
    /// Offer only the tools that change nothing and run nothing
    #[arg(long)]
    pub read_only: bool,

    /// Offer only these commands or groups, such as doctor,handoff
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub groups: Vec<String>,
}

impl ToolFilter {
    pub fn offered<'a>(&self, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>> {
        let may_be_served = |it: &&CommandSpec| {
            it.tool.is_offered_in(Toolset::General) && it.effect != Effect::Destroy && !it.tool.is_mcp_client
        };
        let mut offered: Vec<&CommandSpec> = catalog.commands.iter().filter(may_be_served).collect();
        let mut known: Vec<&str> = offered.iter().map(|it| it.top_level_name()).collect();
        known.dedup();
        let wanted: Vec<&str> = self.groups.iter().map(|group| group.trim()).collect();
        if let Some(slip) = wanted.iter().find(|group| !known.contains(group)) {
            let choices = format!("choose from {}", known.join(", "));
            return Err(Error::unknown(Code::Usage, "group of tools", slip, known, &choices));
        }
        offered.retain(|it| {
            (wanted.is_empty() || wanted.contains(&it.top_level_name()))
                && (it.effect == Effect::Read || !self.read_only)
        });
        if offered.is_empty() {
            return Err(Error::new(
                Code::Usage,
                "no tool of those groups only reads",
                "leave out --read-only, or add a group",
            ));
        }
        Ok(offered)
    }
}

pub fn tool(declaration: &CommandSpec) -> Value {
    let effect = declaration.effect;
    json!({
        "name": declaration.tool_name(),
        "title": format!("chime {}", declaration.name),
        "description": declaration.description(),
        "inputSchema": declaration.argument_schema(),
        "outputSchema": output_schema(declaration),
        "annotations": {
            "readOnlyHint": effect == Effect::Read,
            // In MCP, all that is not purely additive is destructive.
            "destructiveHint": !matches!(effect, Effect::Read | Effect::Record) || declaration.tool.is_destructive,
            "idempotentHint": effect == Effect::Read,
            "openWorldHint": effect == Effect::Exec || declaration.tool.is_open_world,
        },
    })
}

/// Clients hold failures to it too, and the report of a failure may be only `ok` and `error`.
fn output_schema(declaration: &CommandSpec) -> Value {
    let mut report = declaration.report_schema();
    RecursiveTransform(make_portable).transform(&mut report);
    let mut report = Value::from(report);
    let mut schema = json!({"type": "object"});
    if let Some(definitions) = report.as_object_mut().and_then(|report| {
        report.shift_remove("$schema");
        report.shift_remove("$defs")
    }) {
        schema["$defs"] = definitions;
    }
    let failure = json!({"type": "object", "properties": {"ok": {"const": false}, "error": {"type": "object"}}, "required": ["ok", "error"]});
    schema["anyOf"] = json!([report, failure]);
    schema
}

/// The same meaning without what some clients refuse or warn of: formats such as `uint64`, a list of types, and `true`.
fn make_portable(schema: &mut Schema) {
    const ANY: [&str; 6] = ["object", "array", "string", "number", "boolean", "null"];
    let one_of = |kinds: &[Value]| Value::from_iter(kinds.iter().map(|kind| json!({"type": kind})));
    if schema.as_bool() == Some(false) {
        return;
    }
    let keywords = schema.ensure_object();
    keywords.retain(|keyword, value| keyword != "format" && (keyword != "additionalProperties" || *value != true));
    if let Some(Value::Array(kinds)) = keywords.get("type").cloned() {
        keywords.shift_remove("type");
        keywords.insert("anyOf".to_owned(), one_of(&kinds));
    } else if keywords.keys().all(|keyword| keyword == "description") {
        keywords.insert("anyOf".to_owned(), one_of(&ANY.map(Value::from)));
    }
}
