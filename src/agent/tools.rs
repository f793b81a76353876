//! The capabilities as a model's tools: a few up front, and two that reach the rest.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::truncate;
use crate::{
    capability::{CommandSpec, Context, Effect, Exposure, Outcome, SubagentRule, Toolset},
    error::{Code, Error, Result},
    llm::{Call, Tool, ToolResult},
    mcp::GROUP as SERVERS,
    sys::jsonc,
};

const HELP: &str = "tool_help";
const CALL: &str = "tool_call";
const MAX_UP_FRONT: usize = 14;

/// The list stays the same for a whole conversation.
pub fn tools(cx: &Context) -> Vec<Tool> {
    if offered(cx).count() <= MAX_UP_FRONT && offered(cx).all(|it| !it.tool.is_mcp_client) {
        return offered(cx).map(describe).collect();
    }
    let is_up_front = |command: &&CommandSpec| {
        command.tool.exposure_in(cx.toolset()) == Exposure::UpFront || command.tool.subagents == SubagentRule::Exclusive
    };
    let mut groups: Vec<&str> = offered(cx).filter(|it| !is_up_front(it)).map(CommandSpec::top_level_name).collect();
    groups.dedup();
    let groups = format!(
        "{}, or a server's name. colima is Docker's disk, and mcp the person's other tool servers",
        groups.join(", ")
    );
    let help = Tool {
        name: HELP.to_owned(),
        description: "List a group's further tools, with their arguments".to_owned(),
        schema: json!({"type": "object", "properties": {"group": {"type": "string", "description": groups}}, "required": ["group"]}),
    };
    let call = Tool {
        name: CALL.to_owned(),
        description: "Call a tool that tool_help lists; a server's is SERVER.TOOL".to_owned(),
        schema: json!({"type": "object", "properties": {"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}}, "required": ["name"]}),
    };
    offered(cx).filter(is_up_front).map(describe).chain([help, call]).collect()
}

fn offered<'a>(cx: &'a Context) -> impl Iterator<Item = &'a CommandSpec> {
    let listed_tools = cx.rights.and_then(|rights| rights.tools.as_ref());
    let is_available = move |command: &CommandSpec| match listed_tools {
        Some(tools) => tools.contains(&command.tool_name()),
        None => command.tool.subagents != SubagentRule::Exclusive,
    };
    cx.catalog.commands.iter().filter(move |command| command.tool.is_offered_in(cx.toolset()) && is_available(command))
}

fn describe(declaration: &CommandSpec) -> Tool {
    let mut schema = declaration.argument_schema();
    if let Some(schema) = schema.as_object_mut() {
        schema.retain(|key, value| key != "additionalProperties" && *value != json!([]));
    }
    Tool { name: declaration.tool_name(), description: declaration.description(), schema }
}

enum Target<'a> {
    Help,
    Capability(&'a CommandSpec),
}

/// A call, with `tool_call` unwrapped.
pub struct Resolved<'a> {
    pub name: String,
    pub arguments: Map<String, Value>,
    target: Result<Target<'a>>,
}

pub struct Finished {
    pub result: ToolResult,
    /// From exit code 2 up. A plain no is a result like any other.
    pub error: Option<Error>,
    pub is_yes: bool,
}

impl<'a> Resolved<'a> {
    pub fn new(call: &Call, cx: &'a Context) -> Self {
        let (name, arguments) = match call.parsed_arguments().map_err(|cause| cause.to_string()) {
            Ok(arguments) if call.name == CALL => match unwrapped(arguments) {
                Ok((name, arguments)) => (name, Ok(arguments)),
                Err(why) => (call.name.clone(), Err(why)),
            },
            arguments => (call.name.clone(), arguments),
        };
        let target = match &arguments {
            Err(why) => Err(Error::new(
                Code::Usage,
                format!("the arguments are not the JSON object that {name} takes: {why}"),
                "follow its schema",
            )),
            Ok(_) if name == HELP => Ok(Target::Help),
            Ok(_) => cx
                .catalog
                .named(&name)
                .ok()
                .filter(|it| it.tool.is_offered_in(cx.toolset()))
                .map(Target::Capability)
                .ok_or_else(|| {
                    let names: Vec<String> = offered(cx).map(CommandSpec::tool_name).collect();
                    Error::unknown(
                        Code::UnknownCommand,
                        "tool",
                        &name,
                        names.iter().map(String::as_str),
                        "see tool_help",
                    )
                }),
        };
        Self { name, arguments: arguments.unwrap_or_default(), target }
    }

    pub fn may_run_beside(&self, other: &Self) -> bool {
        let likes_company = matches!(self.target, Ok(Target::Capability(declaration)) if declaration.tool.is_parallel);
        self.only_reads() && other.only_reads() || likes_company && self.name == other.name
    }

    fn only_reads(&self) -> bool {
        !matches!(self.target, Ok(Target::Capability(declaration)) if declaration.effect != Effect::Read)
    }

    pub fn is_edit(&self) -> bool {
        matches!(self.target, Ok(Target::Capability(declaration)) if declaration.effect == Effect::Edit)
    }

    /// The same for two calls that differ only in the order of their arguments.
    pub fn signature(&self) -> String {
        let mut arguments = Value::from(self.arguments.clone());
        arguments.sort_all_objects();
        format!("{} {arguments}", self.name)
    }

    /// For the person to follow along. The coder's calls can hold whole files, so they show only what they are about.
    pub fn shown(&self) -> String {
        match &self.target {
            Ok(Target::Capability(declaration)) if declaration.tool.toolset == Toolset::Coding => {
                let about = ["command", "pattern", "path", "agent", "id"]
                    .into_iter()
                    .filter_map(|key| self.arguments.get(key)?.as_str());
                Vec::from_iter([self.name.as_str()].into_iter().chain(about)).join(" ")
            }
            _ => self.signature().trim_end_matches(" {}").to_owned(),
        }
    }

    pub fn run(&self, cx: &Context) -> Finished {
        let outcome = match &self.target {
            Ok(Target::Help) => return self.help(cx),
            Ok(Target::Capability(declaration)) => declaration.call(&self.arguments, cx),
            Err(error) => error.clone().into(),
        };
        self.finished(&outcome, cx)
    }

    fn finished(&self, outcome: &Outcome, cx: &Context) -> Finished {
        let (mut report, error) = (serde_json::to_value(outcome).unwrap_or_default(), outcome.error().cloned());
        // A command on many projects has the cause in a row.
        let rows = report["projects"].as_array().into_iter().flatten();
        let denial = rows.map(|row| &row["error"]).find(|it| it["code"] == json!(Code::NeedsConsent));
        let error = denial.and_then(|it| jsonc::typed(it).ok()).or(error);
        if error.as_ref().is_some_and(|error| error.code == Code::Usage) {
            let own = || tools(cx).into_iter().find(|tool| tool.name == self.name).map(|tool| tool.schema);
            report["schema"] = cx.catalog.named(&self.name).ok().map(CommandSpec::argument_schema).or_else(own).into();
        }
        Finished {
            result: ToolResult { content: truncate::json(&report, cx.settings), is_error: error.is_some() },
            error,
            is_yes: outcome.exit_code() == 0,
        }
    }

    fn help(&self, cx: &Context) -> Finished {
        let wanted = self.arguments.get("group").and_then(Value::as_str).unwrap_or_default();
        let listed = |tool: Tool| json!({"name": tool.name, "description": tool.description, "arguments": tool.schema});
        let tools: Vec<Value> =
            offered(cx).filter(|it| it.top_level_name() == wanted).map(describe).map(listed).collect();
        let of_servers = |verb: &str, arguments: Map<String, Value>| {
            cx.catalog.named(&format!("{SERVERS} {verb}")).map_or_else(Outcome::from, |it| it.call(&arguments, cx))
        };
        if tools.is_empty() {
            let outcome = of_servers("tools", Map::from_iter([("server".to_owned(), wanted.into())]));
            let groups = offered(cx).map(CommandSpec::top_level_name);
            let slip =
                Error::unknown(Code::Usage, "group or server", wanted, groups, "the group mcp lists the servers");
            let is_slip = outcome.error().is_some_and(|error| error.code == Code::UnknownServer);
            return self.finished(&if is_slip { slip.into() } else { outcome }, cx);
        }
        let mut help = json!({"tools": tools});
        if wanted == SERVERS {
            help["servers"] = json!(of_servers("list", Map::new()))["servers"].take();
        }
        Finished {
            result: ToolResult { content: truncate::json(&help, cx.settings), is_error: false },
            error: None,
            is_yes: true,
        }
    }
}

fn unwrapped(arguments: Map<String, Value>) -> Result<(String, Map<String, Value>), String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Wrapper {
        name: String,
        #[serde(default)]
        arguments: Value,
    }
    let Wrapper { name, arguments } = jsonc::typed(&arguments.into())?;
    let arguments = match arguments {
        Value::Null => Ok(Map::new()),
        // Models often write an object with no fixed shape as text.
        Value::String(text) => serde_json::from_str(&text).map_err(|cause| cause.to_string()),
        other => jsonc::typed(&other),
    };
    // No tool of chime's has a dot in its name.
    Ok(match name.split_once('.') {
        Some((server, tool)) => {
            let call = [("server", server.into()), ("tool", tool.into()), ("args", arguments?.into())];
            (format!("{SERVERS}_call"), call.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
        }
        None => (name, arguments?),
    })
}
