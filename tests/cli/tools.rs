//! The table as a whole: a tool's arguments are its command's flags, and a model has fewer rights.

use serde_json::{Map, Value, json};

use crate::world::{Run, World};

const PEOPLE_ONLY_FLAGS: &[&str] = &[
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
];

pub fn commands(world: &World) -> Vec<Value> {
    serde_json::from_str::<Value>(&world.chime("schema").stdout).unwrap()["commands"].as_array().unwrap().clone()
}

fn call(world: &World, tool: &str, arguments: &Value) -> Run {
    call_in(".", world, tool, arguments)
}

fn call_in(folder: &str, world: &World, tool: &str, arguments: &Value) -> Run {
    world.run(world.command("chime").args([
        "-C",
        folder,
        "tool",
        "call",
        tool,
        "--json",
        "--arguments",
        &arguments.to_string(),
    ]))
}

fn afresh(world: &World) -> &World {
    let _ = std::fs::remove_dir_all(world.home.join(".chime"));
    world
}

fn sample(name: &str, schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "boolean" => json!(true),
        "integer" => json!(if name == "expect" { 200 } else { 2 }),
        _ if matches!(name, "decision" | "verdict") && schema["enum"].is_null() => json!("approved"),
        "object" => json!({}),
        "array" if name == "calls" => json!("[]"),
        "array" => json!([sample(name, &schema["items"])]),
        _ => schema["enum"].get(0).cloned().unwrap_or(json!("5")),
    }
}

fn kebab(name: &str) -> String {
    name.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase())).collect()
}

#[test]
fn each_argument_does_what_its_flag_does() {
    let world = World::with_app("start");
    for command in commands(&world).iter().filter(|command| command["tool"].is_string() && command["name"] != "schema")
    {
        let (name, tool) = (command["name"].as_str().unwrap(), command["tool"].as_str().unwrap());
        let folder = if command["door"] == "coder" { "app" } else { "." };
        let call = |world, tool, arguments: &Value| call_in(folder, world, tool, arguments);
        let properties = command["arguments"]["properties"].as_object().unwrap();
        let help = world.chime(&format!("{name} -h")).stdout;
        let flags = help.lines().filter_map(|line| line.get(6..)?.strip_prefix("--")?.split(' ').next());
        for flag in flags.filter(|flag| !["help", "json", "color"].contains(flag)) {
            assert_ne!(
                properties.keys().any(|key| kebab(key) == flag),
                PEOPLE_ONLY_FLAGS.contains(&flag) || name == "jobs resume" && flag != "background",
                "{name} --{flag}"
            );
        }
        let required: Vec<&str> =
            command["arguments"]["required"].as_array().unwrap().iter().map(|key| key.as_str().unwrap()).collect();
        assert_eq!(
            call(&world, tool, &json!({})).stdout.contains("required arguments"),
            !required.is_empty(),
            "{name}"
        );
        // `--format` is the one flag that cannot go with `--json`.
        // The coder's tools change their folder, and answer a model more briefly; `code/` has their tests.
        for key in properties.keys().filter(|key| *key != "format" && folder == ".") {
            let chosen = properties.iter().filter(|(other, _)| {
                *other == key || required.contains(&other.as_str()) || (key == "ignored" && *other == "atRisk")
            });
            let arguments: Map<_, _> = chosen.map(|(key, schema)| (key.clone(), sample(key, schema))).collect();
            let words = arguments.iter().map(|(key, value)| {
                match (
                    help.contains(&format!("  --{} ", kebab(key))) || help.contains(&format!(", --{} ", kebab(key))),
                    value.get(0).unwrap_or(value),
                ) {
                    (true, Value::Bool(_)) => format!("--{}", kebab(key)),
                    (true, value) => format!("--{} {value}", kebab(key)),
                    (false, value) => value.to_string(),
                }
            });
            let by_hand = afresh(&world)
                .shell(&format!("CHIME_AGENT=chime chime {name} --json {}", words.collect::<Vec<_>>().join(" ")));
            assert!(!by_hand.stdout.contains("; see --help"), "{}", by_hand.snapshot());
            let as_tool = call(afresh(&world), tool, &arguments.into());
            if !["has no stdin", "needs-consent", "give both"].iter().any(|refusal| as_tool.stdout.contains(refusal)) {
                assert_eq!(as_tool.snapshot(), by_hand.snapshot(), "{name} {key}");
            }
        }
        for stranger in PEOPLE_ONLY_FLAGS.iter().chain(&["nope", "json", "color"]) {
            assert_eq!(call(&world, tool, &json!({*stranger: true})).report(2)["error"]["code"], "usage");
        }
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
fn commands_for_people_are_refused() {
    let world = World::new();
    let for_people: Vec<Value> = commands(&world).into_iter().filter(|command| command["tool"].is_null()).collect();
    assert!(for_people.iter().any(|command| command["name"] == "config set"));
    for command in for_people {
        assert_eq!(
            call(&world, command["name"].as_str().unwrap(), &json!({})).report(5)["error"]["code"],
            "needs-consent"
        );
    }
}

#[test]
fn a_model_runs_and_reaches_only_what_the_registry_declares() {
    let server = crate::server::Server::start();
    let own = json!({"check": ["touch", "ran"], "deployedUrl": server.url("/200")});
    let world = World::with_app(&format!("start; put .chime.json '{own}'"));
    for tool in ["check", "health"] {
        call(&world, tool, &json!({"projects": ["app"]})).report(5);
    }
    assert!(!world.home.join("app/ran").exists() && server.requests().is_empty());
    world.register(json!([{"name": "app", "path": "app", "check": own["check"], "deployedUrl": own["deployedUrl"]}]));
    for tool in ["check", "health"] {
        call(&world, tool, &json!({"projects": ["app"]})).report(0);
    }
}
