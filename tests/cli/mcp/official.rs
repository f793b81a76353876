//! Tests chime against the official MCP inspector, conformance suite and reference server, which `.ci/run` installs.

use std::{
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use super::fixtures::{HttpServer, STATELESS_VERSION, TOKEN};
use crate::world::{CHIME, ChildGuard, World, column, wait_until};

const NODE_MODULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/node_modules");
const LEGACY: &str = "2025-11-25";
/// A Node preload script that binds every server to loopback. The official ones would listen on every interface.
const BIND_TO_LOOPBACK: &str = r#"
const server = require("net").Server.prototype, listen = server.listen;
server.listen = function (port, ...rest) {
    const bind = this._listen2;
    this._listen2 = (_, at, __, ...more) => bind.call(this, "127.0.0.1", at, 4, ...more);
    return listen.call(this, port, ...rest);
};"#;

fn node(world: &World, script: &str) -> Command {
    world.write("loopback.cjs", BIND_TO_LOOPBACK);
    let mut node = world.command(concat!(env!("CARGO_MANIFEST_DIR"), "/target/node22/bin/node"));
    node.args(["-r", "./loopback.cjs", &format!("{NODE_MODULES}/{script}")]);
    node
}

/// Runs one conformance scenario, and returns the checks that ended in a failure or a warning.
fn failed_checks(world: &World, arguments: &[&str], scenario: &str, version: &str) -> Vec<Value> {
    let mut suite = node(world, "@modelcontextprotocol/conformance/dist/index.js");
    let run =
        world.run(suite.args(arguments).args(["--scenario", scenario, "--spec-version", version, "-o", "results"]));
    let mut checks: Vec<Value> =
        serde_json::from_str(&world.run_script(".", "cat results/*/checks.json; rm -r results")).unwrap();
    assert!(checks.iter().any(|check| check["status"] == "SUCCESS"), "{scenario}: {}", run.snapshot());
    checks.retain(|check| check["status"] == "FAILURE" || check["status"] == "WARNING");
    assert!(run.code == 0 || !checks.is_empty(), "{scenario}: {}", run.snapshot());
    checks
}

#[test]
#[ignore = "needs Node 22 and the inspector, from .ci/run"]
fn the_inspector_lists_and_calls_tools_in_both_protocol_modes() {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app"}]));
    let served = HttpServer::new(&world, "");
    let bearer = format!("Authorization: Bearer {TOKEN}");
    for target in [&[CHIME, "mcp", "serve"][..], &[&served.url, "--header", &bearer]] {
        for mode in ["legacy", "modern"] {
            let inspect = |arguments: &str| {
                let mut inspector = node(&world, ".bin/mcp-inspector");
                inspector.arg("--cli").args(target).args(["--protocol-era", mode, "--method"]);
                let run = world.run(inspector.args(arguments.split(' ')));
                assert!(!run.stderr.contains("Warning"), "{:.2000}", run.stderr);
                serde_json::from_str::<Value>(&run.stdout).unwrap_or_else(|_| panic!("{}", run.snapshot()))
            };
            assert!(column(&inspect("tools/list --strict")["tools"], "name").contains(&"ledger_verify"));
            let result = inspect("tools/call --tool-name doctor --tool-arg all=true minScore=100");
            assert_eq!(result["isError"], false);
            assert_eq!(result["structuredContent"]["projects"][0]["name"], "app");
            assert_eq!(result["_meta"].is_object(), mode == "modern");
            assert_eq!(inspect("tools/call --tool-name ledger_review")["structuredContent"]["error"]["code"], "usage");
        }
    }
}

#[test]
#[ignore = "needs Node 22 and the conformance suite, from .ci/run"]
fn the_server_passes_the_conformance_scenarios_that_apply() {
    let world = World::new();
    let served = HttpServer::new(&world, "--no-auth");
    let shared_scenarios = ["tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"];
    for (version, version_scenarios) in [
        (LEGACY, ["server-initialize", "server-session-lifecycle", "ping"]),
        (STATELESS_VERSION, ["server-stateless", "http-header-validation", "caching"]),
    ] {
        for scenario in version_scenarios.into_iter().chain(shared_scenarios) {
            let mut failed = failed_checks(&world, &["server", "--url", &served.url], scenario, version);
            let needs_what_chime_lacks = |check: &Value| {
                let id = check["id"].as_str().unwrap();
                let reason = check["errorMessage"].as_str().unwrap_or_default();
                reason.contains("does not list the diagnostic tool")
                    || id.starts_with("sep-2549-prompts")
                    || id.starts_with("sep-2549-resources")
            };
            failed.retain(|check| !needs_what_chime_lacks(check));
            assert_eq!(failed, [] as [Value; 0], "{scenario}");
        }
    }
}

#[test]
#[ignore = "needs Node 22 and the conformance suite, from .ci/run"]
fn the_client_passes_the_conformance_scenarios_that_apply() {
    let world = World::new();
    let add = r#"chime mcp call it add_numbers --args '{"a": 2, "b": 3}'"#;
    let extract_json = |path: &str| format!("node -p 'JSON.stringify(JSON.parse(fs.readFileSync(0)){path})'");
    let call_each = format!(
        "chime mcp tools it --json | {} | chime mcp batch it",
        extract_json(".tools.map(it => ({tool: it.name}))")
    );
    let call_as_instructed =
        format!("printf %s \"$MCP_CONFORMANCE_CONTEXT\" | {} | chime mcp batch it", extract_json(".toolCalls"));
    let echo_calls =
        extract_json(".tools.slice(0, 1).map(it => ({tool: \"json_schema_echo\", args: {schema: it.inputSchema}}))");
    let echo = format!("chime mcp tools it --json | {echo_calls} | chime mcp batch it");
    for (scenario, version, script) in [
        ("initialize", LEGACY, "chime mcp tools it"),
        ("tools_call", LEGACY, add),
        ("sse-retry", LEGACY, &call_each),
        ("tools_call", STATELESS_VERSION, add),
        ("request-metadata", STATELESS_VERSION, "chime mcp tools it"),
        ("http-standard-headers", STATELESS_VERSION, &call_each),
        ("http-custom-headers", STATELESS_VERSION, &call_as_instructed),
        ("http-invalid-tool-headers", STATELESS_VERSION, &call_each),
        ("json-schema-ref-no-deref", STATELESS_VERSION, "chime mcp tools it"),
        ("json-schema-2020-12-preservation", STATELESS_VERSION, &echo),
    ] {
        world.write("client.sh", format!("rm -rf .chime; chime mcp add it \"$1\" && {script}"));
        let mut failed = failed_checks(&world, &["client", "--command", "sh client.sh"], scenario, version);
        // A busy host may reconnect late, so only a reconnection that comes too early counts as a failure.
        failed.retain(|check| check["id"] != "client-sse-retry-timing" || check["details"]["tooEarly"] == true);
        assert_eq!(failed, [] as [Value; 0], "{scenario}");
    }
}

#[test]
#[ignore = "needs Node 22 and server-everything, from .ci/run"]
fn the_client_drives_server_everything_over_both_transports() {
    let world = World::new();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = node(&world, ".bin/mcp-server-everything");
    let program = server.get_program().to_str().unwrap();
    let args: Vec<&str> = server.get_args().map(|arg| arg.to_str().unwrap()).collect();
    let servers =
        json!({"stdio": {"command": program, "args": args}, "http": {"url": format!("http://{address}/mcp")}});
    world.write(".chime/mcp.json", json!({"mcpServers": servers}).to_string());
    server.arg("streamableHttp").env("PORT", address.port().to_string()).stdout(Stdio::null()).stderr(Stdio::null());
    let _server = ChildGuard(server.spawn().unwrap());
    wait_until(|| TcpStream::connect(address).is_ok());

    let calls = json!([
        {"tool": "get-sum", "args": {"a": 2, "b": 3}},
        {"tool": "get-tiny-image"},
        {"tool": "get-structured-content", "args": {"location": "Chicago"}},
        {"tool": "trigger-long-running-operation", "args": {"duration": 0.2, "steps": 2}},
        {"tool": "get-sum", "args": {"a": "two"}},
    ]);
    for server in ["stdio", "http"] {
        assert!(world.json(&format!("mcp trust {server} allow"), 0)["tools"].as_array().unwrap().len() > 10);
        let results = world.json(&format!("mcp batch {server} --calls '{calls}'"), 1)["results"].take();
        assert_eq!(results[0]["content"][0]["text"], "The sum of 2 and 3 is 5.");
        assert!(results[1]["content"][1]["data"].is_string());
        assert!(results[2]["structuredContent"]["temperature"].is_number());
        assert_eq!(results[3]["ok"], true);
        assert_eq!(results[4]["isError"], true);
        assert_eq!(world.json(&format!("mcp journal {server}"), 0)["servers"][0]["trust"], "allow");
    }
}
