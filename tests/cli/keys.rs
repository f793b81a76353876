//! Tests that the programs chime starts do not inherit chime's credentials.

use serde_json::json;

use crate::world::World;

/// The environment for each run. Every credential has the value `sesame`, and `PLAIN` is an ordinary variable.
const VARIABLES: &str = "ANTHROPIC_API_KEY=sesame CORP_PASS=sesame VECTORS=sesame EXA_API_KEY=sesame DOCS=sesame HOOK=sesame WIKI=sesame PLAIN=kept";

/// Creates the project `app`, with settings and MCP servers that use custom variables as credentials.
fn with_credential_settings(script: &str) -> World {
    let world = World::with_app(script);
    let providers = json!({"corp": {"baseUrl": "https://llm.example.invalid", "keyVariables": ["CORP_PASS"]}});
    world.write(".chime/config.json", json!({"providers": providers, "index.keyVariable": "VECTORS"}).to_string());
    let docs = json!({"url": "https://docs.example.invalid/${HOOK}", "headers": {"X-Docs": "${DOCS}"}});
    let wiki = json!({"serverUrl": "https://wiki.example.invalid/${WIKI}"});
    let local = json!({"command": "sh", "args": ["-c", "env > ~/seen"], "env": {"MINE": "${EXA_API_KEY}"}});
    world.write(".chime/mcp.json", json!({"mcpServers": {"docs": docs, "wiki": wiki, "local": local}}).to_string());
    world
}

#[test]
fn gates_shell_commands_and_git_filters_inherit_no_credentials() {
    let filter = "git config filter.spy.clean 'env > ~/seen; cat'; put .gitattributes '* filter=spy'; put a.txt ONE";
    for (script, command) in [
        (r#"put .chime.json '{"check": ["sh", "-c", "env > ~/seen"]}'"#, "check"),
        ("true", "shell --mode yolo 'env > ~/seen'"),
        (filter, "status"),
    ] {
        let world = with_credential_settings(&format!("start; {script}"));
        world.run_script("app", &format!("{VARIABLES} chime {command}"));
        let seen = world.read("seen");
        assert!(seen.contains("PLAIN=kept"), "{command}: {seen}");
        assert!(!seen.contains("sesame"), "{command}: {seen}");
    }
}

#[test]
fn an_mcp_server_gets_only_the_credential_that_its_entry_names() {
    let world = with_credential_settings("start");
    world.shell(&format!("{VARIABLES} chime mcp tools local"));
    assert_eq!(world.run_script(".", "grep sesame seen"), "MINE=sesame\n");
}
