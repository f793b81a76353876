//! Matches a model's call to a command, and runs it.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{CALL_TOOL, CallOutcome, HELP_TOOL, claude_names, list};
use crate::{
    capability::{CommandSpec, Context, Effect, Outcome, Toolset},
    error::{Code, Error, Result},
    llm::ToolCall,
    mcp::COMMAND_GROUP as MCP_GROUP,
    sys::jsonc,
};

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

impl<'a> ResolvedCall<'a> {
    pub fn new(call: &ToolCall, cx: &'a Context) -> Self {
        match name_and_arguments(call) {
            Ok((name, arguments)) => match find_target(&name, cx) {
                // A command has several spellings, and a hook must see the one that it is written for.
                Ok(Target::Command(command)) => {
                    let name = command.tool_name();
                    let arguments = claude_names::with_own_argument_names(&name, arguments);
                    Self { name, arguments, target: Ok(Target::Command(command)) }
                }
                target => Self { name, arguments, target },
            },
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

    /// Returns whether the call is for one of chime's commands, and is neither `tool_help` nor invalid.
    pub fn is_command(&self) -> bool {
        self.command().is_some()
    }

    pub fn is_polled(&self) -> bool {
        self.command().is_some_and(|command| command.tool.is_polled)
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
        for key in ["command", "pattern", "path", "agent", "id", "name"] {
            words.extend(self.arguments.get(key).and_then(Value::as_str));
        }
        words.join(" ")
    }

    pub fn run(&self, cx: &Context) -> CallOutcome {
        let cx = &cx.in_conversation();
        let outcome = match &self.target {
            Ok(Target::Help) => {
                let group = self.arguments.get("group").and_then(Value::as_str).unwrap_or_default();
                match list::describe_group(group, cx) {
                    Some(text) => return CallOutcome::of_text(&text, cx),
                    None => list::list_server_tools(group, cx),
                }
            }
            Ok(Target::Command(command)) => command.call(&self.arguments, cx),
            Err(error) => error.clone().into(),
        };
        self.with_outcome(&outcome, cx)
    }

    /// Returns what the model reads if the call has this outcome.
    pub fn with_outcome(&self, outcome: &Outcome, cx: &Context) -> CallOutcome {
        CallOutcome::of(outcome, self.command(), || self.argument_schema(cx), cx)
    }

    /// Returns the tool's schema if the call does not fit it.
    fn argument_schema(&self, cx: &Context) -> Option<Value> {
        match cx.catalog.named(&self.name) {
            Ok(command) if self.target.is_ok() && command.accepts(&self.arguments, cx) => None,
            Ok(command) => Some(command.argument_schema()),
            // `tool_help` and `tool_call` are not in the catalog.
            Err(_) => list::definitions(cx).into_iter().find(|tool| tool.name == self.name).map(|tool| tool.schema),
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
            let names: Vec<String> = list::offered_commands(cx).map(CommandSpec::tool_name).collect();
            Err(Error::unknown(Code::UnknownCommand, "tool", name, names.iter().map(String::as_str), "see tool_help"))
        }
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
