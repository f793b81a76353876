//! Tests every capability as a tool: its arguments match its command's flags, and a model has fewer rights than
//! the user.

use heck::ToKebabCase;
use serde_json::{Map, Value, json};

use crate::{
    server::Server,
    world::{Run, World},
};

/// The flags that only the user may pass. No tool has them as arguments.
const USER_ONLY_FLAGS: &[&str] = &[
    "url",
    "save",
    "forget",
    "out",
    "confirm",
    "disk",
    "at",
    "every",
    "stdin",
    "mode",
    "allow-host",
    "allow-path",
    "whole",
    "ranking",
    "embeddings",
    "fetch",
    "fix",
    "accept",
    "prune",
    "clean",
];

/// The flags that only the user may pass to one command, although other tools have an argument of that name.
const USER_ONLY_IN_ONE_COMMAND: &[(&str, &str)] = &[
    ("status", "jobs"),
    ("status", "dry-run"),
    ("doctor", "dry-run"),
    ("branches", "dry-run"),
    ("disk", "dry-run"),
    ("doctor", "jobs"),
    ("doctor", "reason"),
    ("doctor", "infer"),
    ("doctor", "path"),
    ("doctor", "record"),
    ("briefing", "signal"),
    ("ontology list", "no-update"),
    ("review show", "diff"),
    ("branches", "jobs"),
    ("disk", "jobs"),
    ("log", "jobs"),
    ("projects scan", "tag"),
];

/// Returns every capability's entry in `chime schema`.
pub fn commands(world: &World) -> Vec<Value> {
    let schema: Value = serde_json::from_str(&world.chime("schema").stdout).unwrap();
    schema["commands"].as_array().unwrap().clone()
}

fn call(world: &World, tool: &str, arguments: &Value) -> Run {
    call_in(".", world, tool, arguments)
}

/// Runs `chime tool call` in a folder of the home.
fn call_in(folder: &str, world: &World, tool: &str, arguments: &Value) -> Run {
    let mut command = world.command("chime");
    command.args(["-C", folder, "tool", "call", tool, "--json", "--arguments", &arguments.to_string()]);
    world.run(&mut command)
}

/// Deletes everything that chime has stored in the home.
fn clear_state(world: &World) {
    let _ = std::fs::remove_dir_all(world.home.join(".chime"));
}

/// Returns a value that the argument with this name and schema accepts.
fn sample_value(name: &str, schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "boolean" => json!(true),
        "integer" => json!(if name == "expect" { 200 } else { 2 }),
        _ if matches!(name, "decision" | "verdict") && schema["enum"].is_null() => json!("approved"),
        "object" => json!({}),
        "array" if name == "calls" => json!("[]"),
        "array" => json!([sample_value(name, &schema["items"])]),
        _ => schema["enum"].get(0).cloned().unwrap_or(json!("5")),
    }
}

/// A capability that is also a tool, as `chime schema` and its `-h` describe it.
struct Tool<'a> {
    world: &'a World,
    command: &'a str,
    name: &'a str,
    is_coding_tool: bool,
    properties: &'a Map<String, Value>,
    required: Vec<&'a str>,
    help: String,
}

impl<'a> Tool<'a> {
    fn new(world: &'a World, entry: &'a Value) -> Self {
        let command = entry["name"].as_str().unwrap();
        let required = entry["arguments"]["required"].as_array().unwrap();
        Self {
            world,
            command,
            name: entry["tool"].as_str().unwrap(),
            is_coding_tool: entry["door"] == "coder",
            properties: entry["arguments"]["properties"].as_object().unwrap(),
            required: required.iter().map(|key| key.as_str().unwrap()).collect(),
            help: world.chime(&format!("{command} -h")).stdout,
        }
    }

    fn call(&self, arguments: &Value) -> Run {
        let folder = if self.is_coding_tool { "app" } else { "." };
        call_in(folder, self.world, self.name, arguments)
    }

    fn assert_each_flag_is_an_argument_or_user_only(&self) {
        let flags = self.help.lines().filter_map(|line| line.get(6..)?.strip_prefix("--")?.split(' ').next());
        for flag in flags.filter(|flag| !["help", "json", "color"].contains(flag)) {
            let is_argument = self.properties.keys().any(|key| key.to_kebab_case() == flag);
            let is_user_only = USER_ONLY_FLAGS.contains(&flag)
                || USER_ONLY_IN_ONE_COMMAND.contains(&(self.command, flag))
                || (self.command == "jobs resume" && flag != "background");
            assert_ne!(is_argument, is_user_only, "{} --{flag}", self.command);
        }
    }

    fn assert_required_arguments_are_enforced(&self) {
        let is_refused = self.call(&json!({})).stdout.contains("required arguments");
        assert_eq!(is_refused, !self.required.is_empty(), "{}", self.command);
    }

    /// Returns sample values for the argument `key` and for the arguments that must come with it.
    fn sample_arguments(&self, key: &str) -> Map<String, Value> {
        let is_needed =
            |other: &str| other == key || self.required.contains(&other) || (key == "ignored" && other == "atRisk");
        let needed = self.properties.iter().filter(|(other, _)| is_needed(other));
        needed.map(|(name, schema)| (name.clone(), sample_value(name, schema))).collect()
    }

    /// Returns an argument as it is typed on the command line: a switch, a flag with a value, or a positional.
    fn as_typed(&self, key: &str, value: &Value) -> String {
        let flag = format!("--{}", key.to_kebab_case());
        let is_flag = self.help.contains(&format!("  {flag} ")) || self.help.contains(&format!(", {flag} "));
        // A sample list has one item.
        let value = value.get(0).unwrap_or(value);
        if !is_flag {
            value.to_string()
        } else if value.is_boolean() {
            flag
        } else {
            format!("{flag} {value}")
        }
    }

    fn assert_argument_matches_its_flag(&self, key: &str) {
        let arguments = self.sample_arguments(key);
        let words: Vec<String> = arguments.iter().map(|(key, value)| self.as_typed(key, value)).collect();

        clear_state(self.world);
        let as_command =
            self.world.shell(&format!("CHIME_AGENT=chime chime {} --json {}", self.command, words.join(" ")));
        assert!(!as_command.stdout.contains("; see --help"), "{}", as_command.snapshot());
        assert!(!as_command.stdout.contains("unexpected argument"), "{}", as_command.snapshot());

        clear_state(self.world);
        let as_tool = self.call(&arguments.into());
        let refusals = ["has no stdin", "needs-consent", "give both", "a person starts it"];
        if !refusals.iter().any(|refusal| as_tool.stdout.contains(refusal)) {
            assert_eq!(as_tool.snapshot(), as_command.snapshot(), "{} {key}", self.command);
        }
    }

    fn assert_unknown_arguments_are_refused(&self) {
        for unknown in USER_ONLY_FLAGS.iter().chain(&["nope", "json", "color"]) {
            assert_eq!(self.call(&json!({*unknown: true})).report(2)["error"]["code"], "usage");
        }
    }
}

#[test]
fn each_argument_does_what_its_flag_does() {
    let world = World::with_app("start");
    let commands = commands(&world);
    for entry in commands.iter().filter(|entry| entry["tool"].is_string() && entry["name"] != "schema") {
        let tool = Tool::new(&world, entry);
        tool.assert_each_flag_is_an_argument_or_user_only();
        tool.assert_required_arguments_are_enforced();
        // The coding tools change their folder, and give a model a shorter report. Their tests are in `code/`.
        if !tool.is_coding_tool {
            // `--format` is the one flag that cannot go with `--json`.
            for key in tool.properties.keys().filter(|key| *key != "format") {
                tool.assert_argument_matches_its_flag(key);
            }
        }
        tool.assert_unknown_arguments_are_refused();
    }
}

#[test]
fn a_value_cannot_become_a_flag_or_another_argument() {
    let world = World::with_app("start");
    assert_eq!(call(&world, "projects_scan", &json!({"dir": "--save"})).report(2)["error"]["code"], "missing-folder");
    assert_eq!(call(&world, "mcp_tools", &json!({"tool": "a"})).report(2)["error"]["code"], "usage");
    assert_eq!(call_in("app", &world, "file_find", &json!({"path": "src"})).report(0)["files"], json!(["src/b.txt"]));
    assert_eq!(call(&world, "doctor", &json!({"all": "yes"})).report(2)["error"]["code"], "usage");
}

#[test]
fn a_tool_call_has_no_stdin_and_discloses_no_file() {
    let world = World::with_app("put secret");
    for arguments in [json!({}), json!({"files": ["/dev/stdin"]})] {
        assert_eq!(call(&world, "ledger_verify", &arguments).report(2)["error"]["code"], "usage");
    }
    call(&world, "ledger_propose", &json!({"to": "a", "title": "t", "rationale": "r", "diffFile": "app/secret"}))
        .report(5);
}

#[test]
fn user_only_commands_are_refused() {
    let world = World::new();
    let user_only: Vec<Value> = commands(&world).into_iter().filter(|command| command["tool"].is_null()).collect();
    assert!(user_only.iter().any(|command| command["name"] == "config set"));
    for command in user_only {
        let report = call(&world, command["name"].as_str().unwrap(), &json!({})).report(5);
        assert_eq!(report["error"]["code"], "needs-consent");
    }
}

#[test]
fn a_model_runs_and_reaches_only_what_the_registry_declares() {
    let server = Server::start();
    let gate = ["touch", "ran"];
    let url = server.url("/200");
    let project_file = json!({"check": gate, "deployedUrl": url});
    let world = World::with_app(&format!("start; put .chime.json '{project_file}'"));
    for tool in ["check", "health"] {
        call(&world, tool, &json!({"projects": ["app"]})).report(5);
    }
    assert!(!world.home.join("app/ran").exists());
    assert!(server.requests().is_empty());

    world.register(json!([{"name": "app", "path": "app", "check": gate, "deployedUrl": url}]));
    for tool in ["check", "health"] {
        call(&world, tool, &json!({"projects": ["app"]})).report(0);
    }
}
