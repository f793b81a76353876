//! Describes the tools that a model has: a few in every request, and the rest through `tool_help`.

use serde_json::{Map, Value, json};

use super::{CALL_TOOL, HELP_TOOL, outline::outline, wording};
use crate::{
    capability::{Category, CommandSpec, Context, Exposure, Outcome, SubagentRule, Toolset},
    error::{Code, Error},
    llm::ToolDefinition,
    mcp::COMMAND_GROUP as MCP_GROUP,
};

/// The most tools that are all described up front, with no need for `tool_help` and `tool_call`.
const MAX_UP_FRONT: usize = 16;
/// The most groups that are all named to a coding agent. Of a longer list, it gets those that serve its work.
const MAX_NAMED_GROUPS: usize = 12;
/// The group that lists every group.
const ALL_GROUPS: &str = "all";

/// Returns the tools to describe in each request. The list stays the same for a whole conversation.
pub fn definitions(cx: &Context) -> Vec<ToolDefinition> {
    let describe = |command: &CommandSpec| to_tool(command, command.primary_argument_schema());
    let has_mcp_client = offered_commands(cx).any(|command| command.tool.is_mcp_client);
    if offered_commands(cx).count() <= MAX_UP_FRONT && !has_mcp_client {
        return offered_commands(cx).map(describe).collect();
    }

    let (up_front, on_demand): (Vec<&CommandSpec>, Vec<&CommandSpec>) = offered_commands(cx).partition(|command| {
        command.tool.exposure_in(cx.toolset()) == Exposure::UpFront || command.tool.subagents == SubagentRule::Exclusive
    });
    up_front.into_iter().map(describe).chain([help_tool(&on_demand, cx), call_tool()]).collect()
}

/// Returns the commands of the caller's toolset. A subagent gets only those that its rights list.
pub(super) fn offered_commands<'a>(cx: &'a Context) -> impl Iterator<Item = &'a CommandSpec> {
    let listed_tools = cx.rights.and_then(|rights| rights.tools.as_ref());
    let is_available = move |command: &CommandSpec| match listed_tools {
        Some(tools) => tools.contains(&command.tool_name()),
        None => command.tool.subagents != SubagentRule::Exclusive,
    };
    let is_offered = |command: &&CommandSpec| command.tool.is_offered_in(cx.toolset()) && !command.tool.shares_model;
    cx.catalog.commands.iter().filter(is_offered).filter(move |command| is_available(command))
}

/// Returns the first word of a tool's name, such as `shell` for `shell_stop`.
fn group_of(command: &CommandSpec) -> &'static str {
    command.name.split([' ', '-']).next().unwrap_or(command.name)
}

fn groups_of<'a>(commands: impl IntoIterator<Item = &'a CommandSpec>) -> Vec<&'static str> {
    let mut groups = Vec::new();
    for group in commands.into_iter().map(group_of) {
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    groups
}

fn help_tool(on_demand: &[&CommandSpec], cx: &Context) -> ToolDefinition {
    let groups = groups_of(on_demand.iter().copied());
    let group_description = if cx.toolset() == Toolset::General {
        format!("{}, or a server's name. colima is Docker's disk; mcp lists tool servers", groups.join(", "))
    } else if groups.len() <= MAX_NAMED_GROUPS {
        groups.join(", ")
    } else {
        let serves_coding = |command: &&CommandSpec| {
            command.tool.toolset == Toolset::Coding
                || matches!(command.category, Category::Search | Category::Subagents)
        };
        let named = groups_of(on_demand.iter().copied().filter(serves_coding));
        format!("{}, mcp (the person's tool servers), or {ALL_GROUPS}", named.join(", "))
    };
    ToolDefinition {
        name: HELP_TOOL.to_owned(),
        description: "List a group's further tools and arguments".to_owned(),
        schema: json!({
            "type": "object",
            "properties": {"group": {"type": "string", "description": group_description}},
            "required": ["group"],
        }),
    }
}

fn call_tool() -> ToolDefinition {
    ToolDefinition {
        name: CALL_TOOL.to_owned(),
        description: "Call any other tool; a server's is SERVER.TOOL".to_owned(),
        schema: json!({
            "type": "object",
            "properties": {"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}},
            "required": ["name"],
        }),
    }
}

/// Describes a command as a tool. The schema leaves out what tells a model nothing, because it goes with every request.
fn to_tool(command: &CommandSpec, mut schema: Value) -> ToolDefinition {
    if let Some(schema) = schema.as_object_mut() {
        schema.retain(|key, value| key != "additionalProperties" && *value != json!([]));
    }
    let properties = schema["properties"].as_object_mut().into_iter().flat_map(Map::values_mut);
    for property in properties.filter_map(Value::as_object_mut) {
        property.retain(|key, value| key != "minimum" && *value != "The file");
        if let Some(Value::String(description)) = property.get_mut("description") {
            *description = wording::with_argument_names(description, command);
        }
    }
    let description = wording::with_argument_names(&wording::without_exit_codes(&command.description()), command);
    ToolDefinition { name: command.tool_name(), description: description.replace("\n\n", ". "), schema }
}

/// Runs `tool_help` for one of chime's groups. Returns `None` if there is no such group.
pub(super) fn describe_group(group: &str, cx: &Context) -> Option<String> {
    if group == ALL_GROUPS || group.is_empty() {
        return Some(format!("The groups: {}", groups_of(offered_commands(cx)).join(", ")));
    }
    let is_in_group = |command: &&CommandSpec| {
        [group_of(command), command.top_level_name(), command.tool_name().as_str()].contains(&group)
    };
    let mut paragraphs: Vec<String> = offered_commands(cx)
        .filter(is_in_group)
        .map(|command| to_tool(command, command.argument_schema()))
        .map(|tool| format!("{}: {}\nArguments: {}", tool.name, tool.description, tool.schema))
        .collect();
    if paragraphs.is_empty() {
        return None;
    }
    if group == MCP_GROUP {
        paragraphs.push(outline(&json!(run_mcp_command("list", &Map::new(), cx))));
    }
    Some(paragraphs.join("\n\n"))
}

/// Lists an MCP server's tools. If no server has this name, the error suggests the nearest command group.
pub(super) fn list_server_tools(name: &str, cx: &Context) -> Outcome {
    let mut arguments = Map::new();
    arguments.insert("server".to_owned(), name.into());
    let outcome = run_mcp_command("tools", &arguments, cx);
    if outcome.error().is_some_and(|error| error.code == Code::UnknownServer) {
        let groups = groups_of(offered_commands(cx));
        return Error::unknown(Code::Usage, "group or server", name, groups, "the group mcp lists the servers").into();
    }
    outcome
}

fn run_mcp_command(verb: &str, arguments: &Map<String, Value>, cx: &Context) -> Outcome {
    match cx.catalog.named(&format!("{MCP_GROUP} {verb}")) {
        Ok(command) => command.call(arguments, cx),
        Err(error) => error.into(),
    }
}
