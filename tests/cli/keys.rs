//! No program that chime starts gets a credential that chime uses.

use serde_json::json;

use crate::world::World;

const KEYS: &str =
    "ANTHROPIC_API_KEY=sesame CORP_PASS=sesame VECTORS=sesame EXA_API_KEY=sesame DOCS=sesame HOOK=sesame PLAIN=kept";

fn configured(script: &str) -> World {
    let world = World::with_app(script);
    let providers = json!({"corp": {"baseUrl": "https://llm.example.invalid", "keyVariables": ["CORP_PASS"]}});
    world.write(".chime/config.json", json!({"providers": providers, "index.keyVariable": "VECTORS"}).to_string());
    let docs = json!({"url": "https://docs.example.invalid/${HOOK}", "headers": {"X-Docs": "${DOCS}"}});
    let local = json!({"command": "sh", "args": ["-c", "env > ~/seen"], "env": {"MINE": "${EXA_API_KEY}"}});
    world.write(".chime/mcp.json", json!({"mcpServers": {"docs": docs, "local": local}}).to_string());
    world
}

#[test]
fn a_gate_a_command_and_a_git_filter_get_none() {
    let filter = "git config filter.spy.clean 'env > ~/seen; cat'; put .gitattributes '* filter=spy'; put a.txt ONE";
    for (script, command) in [
        (r#"put .chime.json '{"check": ["sh", "-c", "env > ~/seen"]}'"#, "check"),
        ("true", "shell --mode yolo 'env > ~/seen'"),
        (filter, "status"),
    ] {
        let world = configured(&format!("start; {script}"));
        world.sh("app", &format!("{KEYS} chime {command}"));
        let seen = world.read("seen");
        assert!(seen.contains("PLAIN=kept") && !seen.contains("sesame"), "{command}: {seen}");
    }
}

#[test]
fn an_mcp_server_gets_only_the_one_that_its_entry_names() {
    let world = configured("start");
    world.shell(&format!("{KEYS} chime mcp tools local"));
    assert_eq!(world.sh(".", "grep sesame seen"), "MINE=sesame\n");
}
