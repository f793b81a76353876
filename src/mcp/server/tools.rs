//! Chooses the commands that a client is offered, and describes each one as an MCP tool.

use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};

use crate::{
    capability::{Catalog, CommandSpec, Effect, Toolset},
    error::{Code, Error, Result},
};

/// The flags that narrow the set of tools that the server offers.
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
    /// Returns the commands to offer. Fails if a group is unknown, or if no command is left.
    pub fn select<'a>(&self, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>> {
        let mut commands: Vec<&CommandSpec> =
            catalog.commands.iter().filter(|command| may_be_served(command)).collect();

        let mut known_groups: Vec<&str> = commands.iter().map(|command| command.top_level_name()).collect();
        known_groups.dedup();
        let groups: Vec<&str> = self.groups.iter().map(|group| group.trim()).collect();
        if let Some(unknown) = groups.iter().find(|group| !known_groups.contains(group)) {
            let choices = format!("choose from {}", known_groups.join(", "));
            return Err(Error::unknown(Code::Usage, "group of tools", unknown, known_groups, &choices));
        }

        if !groups.is_empty() {
            commands.retain(|command| groups.contains(&command.top_level_name()));
        }
        if self.read_only {
            commands.retain(|command| command.effect == Effect::Read);
        }
        if commands.is_empty() {
            let hint = "leave out --read-only, or add a group";
            return Err(Error::new(Code::Usage, "no tool of those groups only reads", hint));
        }
        Ok(commands)
    }
}

fn may_be_served(command: &CommandSpec) -> bool {
    command.tool.is_offered_in(Toolset::General) && command.effect != Effect::Destroy && !command.tool.is_mcp_client
}

/// Returns the command's entry in the result of `tools/list`.
pub fn definition(command: &CommandSpec) -> Value {
    let effect = command.effect;
    json!({
        "name": command.tool_name(),
        "title": format!("chime {}", command.name),
        "description": command.description(),
        "inputSchema": command.argument_schema(),
        "outputSchema": output_schema(command),
        "annotations": {
            "readOnlyHint": effect == Effect::Read,
            // MCP calls any change destructive unless it is purely additive.
            "destructiveHint": !matches!(effect, Effect::Read | Effect::Record) || command.tool.is_destructive,
            "idempotentHint": effect == Effect::Read,
            "openWorldHint": effect == Effect::Exec || command.tool.is_open_world,
        },
    })
}

/// Returns a schema that accepts the command's report or a failure. Clients validate failures against the schema too,
/// and a failure may have only `ok` and `error`.
fn output_schema(command: &CommandSpec) -> Value {
    let mut report = command.report_schema();
    RecursiveTransform(make_portable).transform(&mut report);
    let mut report = Value::from(report);

    // Each `$ref` points at the root's `$defs`, so the definitions move up to the new root.
    let mut schema = json!({"type": "object"});
    if let Some(keywords) = report.as_object_mut() {
        keywords.shift_remove("$schema");
        if let Some(definitions) = keywords.shift_remove("$defs") {
            schema["$defs"] = definitions;
        }
    }

    let failure = json!({
        "type": "object",
        "properties": {"ok": {"const": false}, "error": {"type": "object"}},
        "required": ["ok", "error"],
    });
    schema["anyOf"] = json!([report, failure]);
    schema
}

/// Rewrites what some clients reject or warn about, without changing the schema's meaning: formats such as `uint64`, a
/// list of types, and the schema `true`.
fn make_portable(schema: &mut Schema) {
    const ALL_TYPES: [&str; 6] = ["object", "array", "string", "number", "boolean", "null"];
    let alternatives = |types: &[Value]| -> Value { types.iter().map(|name| json!({"type": name})).collect() };

    if schema.as_bool() == Some(false) {
        return;
    }
    let keywords = schema.ensure_object();
    keywords.retain(|keyword, value| keyword != "format" && (keyword != "additionalProperties" || *value != true));
    if let Some(Value::Array(types)) = keywords.get("type").cloned() {
        keywords.shift_remove("type");
        keywords.insert("anyOf".to_owned(), alternatives(&types));
    } else if keywords.keys().all(|keyword| keyword == "description") {
        keywords.insert("anyOf".to_owned(), alternatives(&ALL_TYPES.map(Value::from)));
    }
}
