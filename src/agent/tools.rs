//! Offers chime's commands to a model as tools, and runs the calls that it makes.
//!
//! To keep each request small, only a few tools are described up front. The model lists the others with `tool_help`,
//! and calls them through `tool_call`.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::truncate;
use crate::{
    capability::{CommandSpec, Context, Effect, Exposure, Outcome, SubagentRule, Toolset},
    error::{Code, Error, Result},
    llm::{ToolCall, ToolDefinition, ToolResult},
    mcp::COMMAND_GROUP as MCP_GROUP,
    sys::jsonc,
};

const HELP_TOOL: &str = "tool_help";
const CALL_TOOL: &str = "tool_call";
/// The most tools that are all described up front, with no need for `tool_help` and `tool_call`.
const MAX_UP_FRONT: usize = 14;

/// Returns the tools to describe in each request. The list stays the same for a whole conversation.
pub fn definitions(cx: &Context) -> Vec<ToolDefinition> {
    let has_mcp_client = offered_commands(cx).any(|command| command.tool.is_mcp_client);
    if offered_commands(cx).count() <= MAX_UP_FRONT && !has_mcp_client {
        return offered_commands(cx).map(to_tool).collect();
    }

    let (up_front, on_demand): (Vec<&CommandSpec>, Vec<&CommandSpec>) = offered_commands(cx).partition(|command| {
        command.tool.exposure_in(cx.toolset()) == Exposure::UpFront || command.tool.subagents == SubagentRule::Exclusive
    });
    let mut groups: Vec<&str> = on_demand.into_iter().map(CommandSpec::top_level_name).collect();
    groups.dedup();
    up_front.into_iter().map(to_tool).chain([help_tool(&groups), call_tool()]).collect()
}

fn help_tool(groups: &[&str]) -> ToolDefinition {
    let group_description = format!(
        "{}, or a server's name. colima is Docker's disk, and mcp the person's other tool servers",
        groups.join(", ")
    );
    ToolDefinition {
        name: HELP_TOOL.to_owned(),
        description: "List a group's further tools, with their arguments".to_owned(),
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
        description: "Call a tool that tool_help lists; a server's is SERVER.TOOL".to_owned(),
        schema: json!({
            "type": "object",
            "properties": {"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}},
            "required": ["name"],
        }),
    }
}

/// Returns the commands of the caller's toolset. A subagent gets only those that its rights list.
fn offered_commands<'a>(cx: &'a Context) -> impl Iterator<Item = &'a CommandSpec> {
    let listed_tools = cx.rights.and_then(|rights| rights.tools.as_ref());
    let is_available = move |command: &CommandSpec| match listed_tools {
        Some(tools) => tools.contains(&command.tool_name()),
        None => command.tool.subagents != SubagentRule::Exclusive,
    };
    cx.catalog.commands.iter().filter(move |command| command.tool.is_offered_in(cx.toolset()) && is_available(command))
}

/// Describes a command as a tool. The schema leaves out `additionalProperties` and any empty list.
fn to_tool(command: &CommandSpec) -> ToolDefinition {
    let mut schema = command.argument_schema();
    if let Some(schema) = schema.as_object_mut() {
        schema.retain(|key, value| key != "additionalProperties" && *value != json!([]));
    }
    ToolDefinition { name: command.tool_name(), description: command.description(), schema }
}

/// The thing that a tool call runs.
enum Target<'a> {
    Help,
    Command(&'a CommandSpec),
}

/// A model's call, matched to its target. For `tool_call`, this is the call that it wraps.
pub struct ResolvedCall<'a> {
    pub name: String,
    pub arguments: Map<String, Value>,
    /// The target, or the error to return to the model if the name or the arguments are invalid.
    target: Result<Target<'a>>,
}

/// The result of running a call.
pub struct CallOutcome {
    pub result: ToolResult,
    /// The error of a command that exited with 2 or more. Exit code 1 means "no", which is an ordinary result.
    pub error: Option<Error>,
    pub exited_zero: bool,
}

impl<'a> ResolvedCall<'a> {
    pub fn new(call: &ToolCall, cx: &'a Context) -> Self {
        match name_and_arguments(call) {
            Ok((name, arguments)) => Self { target: find_target(&name, cx), name, arguments },
            Err(reason) => {
                let message = format!("the arguments are not the JSON object that {} takes: {reason}", call.name);
                let error = Error::new(Code::Usage, message, "follow its schema");
                Self { name: call.name.clone(), arguments: Map::new(), target: Err(error) }
            }
        }
    }

    /// Returns the command to run, or `None` for `tool_help` and for an invalid call.
    fn command(&self) -> Option<&'a CommandSpec> {
        match self.target {
            Ok(Target::Command(command)) => Some(command),
            _ => None,
        }
    }

    pub fn can_run_in_parallel_with(&self, other: &Self) -> bool {
        let both_only_read = self.only_reads() && other.only_reads();
        let is_parallel_tool = self.command().is_some_and(|command| command.tool.is_parallel);
        both_only_read || (is_parallel_tool && self.name == other.name)
    }

    fn only_reads(&self) -> bool {
        self.command().is_none_or(|command| command.effect == Effect::Read)
    }

    pub fn is_edit(&self) -> bool {
        self.command().is_some_and(|command| command.effect == Effect::Edit)
    }

    /// Returns the name and arguments as text that does not depend on the order of the arguments.
    pub fn signature(&self) -> String {
        let mut arguments = Value::from(self.arguments.clone());
        arguments.sort_all_objects();
        format!("{} {arguments}", self.name)
    }

    /// Describes the call for the user. A coding tool's arguments can hold whole files, so its summary has only the
    /// arguments that say what the call is about.
    pub fn summary(&self) -> String {
        let is_coding_tool = self.command().is_some_and(|command| command.tool.toolset == Toolset::Coding);
        if !is_coding_tool {
            return self.signature().trim_end_matches(" {}").to_owned();
        }

        let mut words = vec![self.name.as_str()];
        for key in ["command", "pattern", "path", "agent", "id"] {
            words.extend(self.arguments.get(key).and_then(Value::as_str));
        }
        words.join(" ")
    }

    pub fn run(&self, cx: &Context) -> CallOutcome {
        let outcome = match &self.target {
            Ok(Target::Help) => return self.run_help(cx),
            Ok(Target::Command(command)) => command.call(&self.arguments, cx),
            Err(error) => error.clone().into(),
        };
        self.to_call_outcome(&outcome, cx)
    }

    /// Turns a command's outcome into the JSON that the model reads. After a usage error, that includes the tool's
    /// schema, so that the model can correct its call.
    fn to_call_outcome(&self, outcome: &Outcome, cx: &Context) -> CallOutcome {
        let mut report = serde_json::to_value(outcome).unwrap_or_default();
        let error = consent_error_in_rows(&report).or_else(|| outcome.error().cloned());
        if error.as_ref().is_some_and(|error| error.code == Code::Usage) {
            report["schema"] = self.argument_schema(cx).into();
        }
        if error.as_ref().is_some_and(|error| error.code == Code::Interrupted) {
            // The usual hint is to run the command again, which is the opposite of what the user wants.
            let hint = "do not run it again unless you are asked to";
            report["error"] = json!(Error::new(Code::Interrupted, "the person stopped this before it finished", hint));
        }
        let content = truncate::json(&report, cx.settings);
        CallOutcome {
            result: ToolResult { content, is_error: error.is_some(), images: outcome.images().to_vec() },
            error,
            exited_zero: outcome.exit_code() == 0,
        }
    }

    fn argument_schema(&self, cx: &Context) -> Option<Value> {
        match cx.catalog.named(&self.name) {
            Ok(command) => Some(command.argument_schema()),
            // `tool_help` and `tool_call` are not in the catalog.
            Err(_) => definitions(cx).into_iter().find(|tool| tool.name == self.name).map(|tool| tool.schema),
        }
    }

    /// Runs `tool_help`, which lists the tools of a command group or of an MCP server.
    fn run_help(&self, cx: &Context) -> CallOutcome {
        let group = self.arguments.get("group").and_then(Value::as_str).unwrap_or_default();
        let tools: Vec<Value> = offered_commands(cx)
            .filter(|command| command.top_level_name() == group)
            .map(to_tool)
            .map(|tool| json!({"name": tool.name, "description": tool.description, "arguments": tool.schema}))
            .collect();
        if tools.is_empty() {
            return self.to_call_outcome(&list_server_tools(group, cx), cx);
        }

        let mut help = json!({"tools": tools});
        if group == MCP_GROUP {
            let mut server_list = json!(run_mcp_command("list", &Map::new(), cx));
            help["servers"] = server_list["servers"].take();
        }
        CallOutcome {
            result: ToolResult { content: truncate::json(&help, cx.settings), is_error: false, images: Vec::new() },
            error: None,
            exited_zero: true,
        }
    }
}

fn find_target<'a>(name: &str, cx: &'a Context) -> Result<Target<'a>> {
    if name == HELP_TOOL {
        return Ok(Target::Help);
    }
    match cx.catalog.named(name) {
        Ok(command) if command.tool.is_offered_in(cx.toolset()) => Ok(Target::Command(command)),
        _ => {
            let names: Vec<String> = offered_commands(cx).map(CommandSpec::tool_name).collect();
            Err(Error::unknown(Code::UnknownCommand, "tool", name, names.iter().map(String::as_str), "see tool_help"))
        }
    }
}

/// Returns the first refusal for lack of consent in the report of a command on several projects. Such a command puts
/// each project's error in that project's row.
fn consent_error_in_rows(report: &Value) -> Option<Error> {
    let rows = report["projects"].as_array()?;
    let error = rows.iter().map(|row| &row["error"]).find(|error| error["code"] == json!(Code::NeedsConsent))?;
    jsonc::from_value(error).ok()
}

/// Lists an MCP server's tools. If no server has this name, the error suggests the nearest command group.
fn list_server_tools(name: &str, cx: &Context) -> Outcome {
    let mut arguments = Map::new();
    arguments.insert("server".to_owned(), name.into());
    let outcome = run_mcp_command("tools", &arguments, cx);
    if outcome.error().is_some_and(|error| error.code == Code::UnknownServer) {
        let groups = offered_commands(cx).map(CommandSpec::top_level_name);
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

/// Returns the name and arguments of the tool that a call is meant for, or the reason why they cannot be read.
fn name_and_arguments(call: &ToolCall) -> Result<(String, Map<String, Value>), String> {
    let arguments = call.parsed_arguments().map_err(|cause| cause.to_string())?;
    if call.name == CALL_TOOL { unwrap_tool_call(arguments) } else { Ok((call.name.clone(), arguments)) }
}

/// Reads the inner call from the arguments of `tool_call`. A call to `SERVER.TOOL` becomes a call to `mcp_call`.
fn unwrap_tool_call(outer_arguments: Map<String, Value>) -> Result<(String, Map<String, Value>), String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Wrapper {
        name: String,
        #[serde(default)]
        arguments: Value,
    }

    let Wrapper { name, arguments } = jsonc::from_value(&outer_arguments.into())?;
    let arguments: Map<String, Value> = match arguments {
        Value::Null => Map::new(),
        // Models often send an object that has no fixed schema as a string of JSON.
        Value::String(text) => serde_json::from_str(&text).map_err(|cause| cause.to_string())?,
        other => jsonc::from_value(&other)?,
    };

    // None of chime's own tools has a dot in its name.
    let Some((server, tool)) = name.split_once('.') else { return Ok((name, arguments)) };
    let mut mcp_arguments = Map::new();
    mcp_arguments.insert("server".to_owned(), server.into());
    mcp_arguments.insert("tool".to_owned(), tool.into());
    mcp_arguments.insert("args".to_owned(), arguments.into());
    Ok((format!("{MCP_GROUP}_call"), mcp_arguments))
}
