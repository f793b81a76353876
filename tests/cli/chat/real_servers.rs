//! Tests chime against model servers that others wrote: aimock, LiteLLM and a real provider.

use std::{
    net::{TcpListener, TcpStream},
    process::Stdio,
};

use serde_json::json;

use super::{
    dialects::KEY,
    fake::{BACKENDS, Fake, call, say},
};
use crate::world::{CHIME, ChildGuard, World, column, wait_until};

#[test]
#[ignore = "needs Node, and aimock from .ci/run"]
fn aimock_replies_are_read_on_every_protocol() {
    let world = World::new();
    let fixtures = json!({"fixtures": [
        {"match": {"userMessage": "jobs", "hasToolResult": true}, "response": {"content": "There are four, said at some length."}},
        {"match": {"userMessage": "jobs"}, "response": {"toolCalls": [
            {"name": "tool_call", "arguments": {"name": "config_get", "arguments": {"key": "checkJobs"}}},
            {"name": "projects_list", "arguments": {}},
        ]}},
    ]});
    world.write("fixtures.json", fixtures.to_string());
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/node_modules/@copilotkit/aimock/dist/cli.js");
    let arguments = [
        program,
        "--host",
        "127.0.0.1",
        "--port",
        &address.port().to_string(),
        "--fixtures",
        "fixtures.json",
        "--strict",
    ];
    let _server = ChildGuard(world.command("node").args(arguments).stdout(Stdio::null()).spawn().unwrap());
    wait_until(|| TcpStream::connect(address).is_ok());
    let variables = format!(
        "ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL=http://{address} GEMINI_API_KEY=k GOOGLE_GEMINI_BASE_URL=http://{address} \
         OPENAI_API_KEY=k OPENAI_BASE_URL=http://{address}/v1 \
         AZURE_OPENAI_API_KEY=k AZURE_OPENAI_ENDPOINT=http://{address}/v1"
    );
    for backend in BACKENDS {
        let report =
            world.shell(&format!("{variables} chime ask 'how many jobs?' --backend {backend} --json")).report(0);
        assert_eq!(column(&report["toolCalls"], "name"), ["config_get", "projects_list"]);
        assert_eq!(report["toolCalls"][0]["ok"], true, "{report:#}");
        assert_eq!(report["text"], "There are four, said at some length.", "{report:#}");
    }
}

/// LiteLLM reads chime's Responses requests and writes the events with its own code. The model behind it is the fake.
#[test]
#[ignore = "needs LiteLLM from .ci/peers"]
fn a_tool_conversation_runs_over_responses_through_litellm() {
    let fake = Fake::with_script([call(&[("projects_list", "{}")]), say("There are none."), say("Still none.")]);
    fake.stop_requiring_signatures();
    let upstream = json!({"model": "anthropic/claude-sonnet-5-5", "api_base": fake.url, "api_key": KEY});
    fake.write("litellm.yaml", json!({"model_list": [{"model_name": "m", "litellm_params": upstream}]}).to_string());

    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut litellm = fake.command(concat!(env!("CARGO_MANIFEST_DIR"), "/target/python/bin/litellm"));
    litellm.args(["--config", "litellm.yaml", "--host", "127.0.0.1", "--port", &address.port().to_string()]);
    // Without these, LiteLLM would download its tables when it starts.
    litellm.env("LITELLM_LOCAL_MODEL_COST_MAP", "True").env("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True");
    litellm.env("LITELLM_MASTER_KEY", KEY);
    let mut server = ChildGuard(litellm.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    while TcpStream::connect(address).is_err() {
        assert_eq!(server.0.try_wait().unwrap(), None, "LiteLLM did not start");
        std::thread::sleep(std::time::Duration::from_millis(200));
    }

    let provider =
        json!({"protocol": "responses", "baseUrl": format!("http://{address}/v1"), "keyVariables": ["OPENAI_API_KEY"]});
    fake.write(".chime/config.json", json!({"providers": {"litellm": provider}}).to_string());
    let report = fake.json("ask 'how many projects?' --backend litellm --model m --effort low", 0);
    assert_eq!(column(&report["toolCalls"], "name"), ["projects_list"]);
    assert_eq!(report["text"], "There are none.");
    assert_eq!(report["usage"]["outputTokens"], 200);
    assert!(fake.last().results()[0].contains("projects: none"));

    fake.json("ask 'and now?' --backend litellm --model m --continue", 0);
    assert!(fake.last().conversation().contains("There are none."));
}

/// Calls a real provider, which costs about a cent. `.ci/run` skips this test by name.
#[test]
#[ignore = "calls a real provider: set a key, or CHIME_BACKEND"]
fn live_smoke_test() {
    let world = World::new();
    let mut ask = std::process::Command::new(CHIME);
    ask.env("CHIME_HOME", &world.home).args([
        "ask",
        "--json",
        "--max-cost",
        "0.25",
        "Call projects_list, then say how many projects I have.",
    ]);
    let report = world.run(&mut ask).report(0);
    assert!(column(&report["toolCalls"], "name").contains(&"projects_list"), "{report:#}");
    assert_ne!(report["text"], "", "{report:#}");
}
