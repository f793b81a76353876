//! Tests `chime mcp serve` on stdio.

use serde_json::{Value, json};

use super::fixtures::{
    STATELESS_VERSION, StdioClient, call, initialize, list_tools, request, slow_call, stateless, with_slow_gate,
};
use crate::{
    tools::commands,
    world::{World, column},
};

#[test]
fn the_server_lists_the_general_toolset_with_its_schemas() {
    let world = World::new();
    let all = list_tools(&world, &[]);
    let commands = commands(&world);
    let is_served = |command: &&Value| {
        command["door"] == "secretary"
            && command["tool"].as_str().is_some_and(|name| {
                !name.starts_with("mcp_")
                    && !["colima_clean", "colima_compact", "peers_list", "peers_answer"].contains(&name)
            })
    };
    let served: Vec<&Value> = commands.iter().filter(is_served).collect();
    assert_eq!(served.len(), all.as_array().unwrap().len());
    for (tool, command) in all.as_array().unwrap().iter().zip(served) {
        assert_eq!(tool["name"], command["tool"]);
        assert_eq!(tool["inputSchema"], command["arguments"]);
        assert_eq!(tool["annotations"]["readOnlyHint"], command["effect"] == "read");
        let is_destructive =
            ["check", "jobs_stop", "memory_remove", "wiki_add", "wiki_remove"].iter().any(|name| tool["name"] == *name);
        assert_eq!(tool["annotations"]["destructiveHint"], is_destructive);
        assert_eq!(tool["outputSchema"]["type"], "object");
    }
    assert_eq!(
        column(&list_tools(&world, &["--groups", "doctor,memory", "--read-only"]), "name"),
        ["doctor", "memory_show", "memory_search"]
    );

    let mut read_only_client = StdioClient::initialized(&world, &["--read-only"]);
    for hidden in
        ["handoff_propose", "check", "colima_clean", "config_set", "mcp_call", "config set", "file_read", "shell"]
    {
        assert_eq!(read_only_client.round_trip(&call(1, hidden, json!({})))["error"]["code"], -32602, "{hidden}");
    }
    for flags in ["--groups docter", "--groups mcp", "--groups check --read-only", "--as '!'", "--json", "--no-auth"] {
        assert_eq!(world.chime(&format!("mcp serve {flags} < /dev/null")).code, 2, "{flags}");
    }
}

#[test]
fn the_reports_on_repositories_are_read_only_tools_without_the_flags_that_write() {
    let tools = list_tools(&World::new(), &["--read-only"]);
    let tool = |name: &str| tools.as_array().unwrap().iter().find(|tool| tool["name"] == name);
    for name in ["status", "doctor", "branches", "disk", "log"] {
        let arguments = &tool(name).unwrap()["inputSchema"]["properties"];
        for flag in ["fetch", "fix", "accept", "prune", "clean", "confirm"] {
            assert!(arguments.get(flag).is_none(), "{name} has {flag}");
        }
    }
}

#[test]
fn the_server_speaks_both_the_legacy_and_the_stateless_protocol() {
    let world = World::new();
    let mut client = StdioClient::new(&world, &[]);
    assert_eq!(client.round_trip(&request(1, "tools/list", json!({})))["error"]["code"], -32602);
    let discovered = client.round_trip(&stateless(request("d", "server/discover", json!({}))))["result"].take();
    assert_eq!(discovered["supportedVersions"], json!([STATELESS_VERSION]));
    assert_eq!(discovered["resultType"], "complete");
    assert_eq!(discovered["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "chime");
    assert!(client.round_trip(&stateless(request(1, "tools/list", json!({}))))["result"]["ttlMs"].is_u64());
    assert_eq!(client.round_trip(&stateless(request(1, "ping", json!({}))))["error"]["code"], -32601);

    let from_future =
        stateless(request(1, "tools/list", json!({}))).to_string().replace(STATELESS_VERSION, "2099-01-01");
    let from_future: Value = serde_json::from_str(&from_future).unwrap();
    assert_eq!(
        client.round_trip(&from_future)["error"]["data"],
        json!({"supported": [STATELESS_VERSION], "requested": "2099-01-01"})
    );

    for (requested, agreed) in
        [("2024-11-05", "2024-11-05"), ("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")]
    {
        assert_eq!(client.round_trip(&initialize(requested))["result"]["protocolVersion"], agreed);
    }
    assert_eq!(client.round_trip(&request(u64::MAX, "ping", json!({})))["result"], json!({}));
    assert_eq!(client.round_trip(&request(1, "tools/list", json!({"cursor": "x"})))["error"]["code"], -32602);
    assert_eq!(client.round_trip(&request(1, "prompts/list", json!({})))["error"]["code"], -32601);
}

#[test]
fn a_result_is_the_json_report_and_only_exit_2_and_above_is_an_error() {
    let world = World::with_app("start");
    let mut client = StdioClient::initialized(&world, &[]);
    for (arguments, line, code) in [
        (json!({"projects": ["app"]}), "doctor app", 0),
        (json!({"projects": ["app"], "minScore": 100}), "doctor app --min-score 100", 1),
        (json!({"projects": ["nope"]}), "doctor nope", 2),
        (json!({"projects": ["./gone"]}), "doctor ./gone", 3),
    ] {
        let result = client.call_tool("doctor", arguments);
        let report = world.json(line, code);
        assert_eq!(result["structuredContent"], report);
        assert_eq!(result["isError"], json!(code >= 2));
        assert_eq!(result["content"][0]["text"], report.to_string());
    }
    assert_eq!(client.call_tool("doctor", json!({"minScore": "high"}))["isError"], true);
    world.chime("config set checkJobs 7");
    assert_eq!(client.call_tool("config_get", json!({"key": "checkJobs"}))["structuredContent"]["value"], "7");
}

#[test]
fn a_caller_writes_under_its_own_name_only() {
    let world = World::new();
    let mut client = StdioClient::initialized(&world, &[]);
    let mut named = StdioClient::initialized(&world, &["--as", "codex"]);
    let proposal = json!({"to": "a", "title": "t", "rationale": "r"});
    client.call_tool("handoff_propose", proposal.clone());
    client.round_trip(&stateless(call(1, "handoff_propose", proposal.clone())));
    named.round_trip(&stateless(call(1, "handoff_propose", proposal.clone())));
    client.call_tool("handoff_propose", json!({"title": "t", "from": "old-agent"}));
    assert_eq!(
        column(&serde_json::from_str(&world.read(".chime/handoff/ledger.json")).unwrap(), "from"),
        ["old-agent", "new-agent", "codex", "old-agent"]
    );
    assert_eq!(named.call_tool("ledger_propose", proposal)["structuredContent"]["from"], "codex");
    for tool in ["handoff_review", "ledger_review"] {
        for from in ["chime", "claude"] {
            let result = named.call_tool(tool, json!({"id": "P3", "verdict": "approve", "from": from}));
            assert_eq!(result["structuredContent"]["error"]["code"], "needs-consent");
        }
    }
    let self_review = named.call_tool("handoff_review", json!({"id": "P3", "verdict": "approve"}));
    assert_eq!(self_review["structuredContent"]["counted"], false);
    assert!(self_review["content"][1]["text"].as_str().unwrap().starts_with("warning: "));
}

#[test]
fn check_runs_only_a_gate_that_the_registry_declares() {
    let world = World::with_app(r#"start; put .chime.json '{"check": ["touch", "ran"]}'"#);
    let mut client = StdioClient::initialized(&world, &[]);
    world.register(json!([{"name": "app", "path": "app"}]));
    assert_eq!(
        client.call_tool("check", json!({"all": true, "infer": true}))["structuredContent"]["error"]["code"],
        "needs-consent"
    );
    assert!(!world.home.join("app/ran").exists());
    world.register(json!([{"name": "app", "path": "app", "check": ["touch", "ran"]}]));
    assert_eq!(client.call_tool("check", json!({"all": true}))["isError"], false);
    assert!(world.home.join("app/ran").exists());
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_keeps_running() {
    let world = World::new();
    let mut client = StdioClient::initialized(&world, &[]);
    let too_deep = "[".repeat(100_000);
    let too_long = request(1, "ping", json!({"pad": "x".repeat(5 << 20)})).to_string();
    for (line, code) in [
        (&b"{"[..], -32700),
        (b"\xff\xfe", -32700),
        (too_deep.as_bytes(), -32700),
        (too_long.as_bytes(), -32600),
        (b"7", -32600),
        (br#"[{"jsonrpc":"2.0","id":1,"method":"ping"}]"#, -32600),
        (br#"{"id":1,"method":"ping"}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":1,"method":7}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":[]}"#, -32602),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/call"}"#, -32602),
        (
            br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"status","arguments":1,"_meta":1}}"#,
            -32602,
        ),
    ] {
        client.write(&[line, b"\n"].concat());
        assert_eq!(client.next()["error"]["code"], code, "{}", String::from_utf8_lossy(&line[..line.len().min(80)]));
    }
    client.write(
        "\r\n{\"jsonrpc\":\"2.0\",\"method\":\"nope\"}\n{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n".as_bytes(),
    );
    client.write(
        "\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"last\",\"method\":\"ping\",\"params\":{\"half\":\"\\ud83d\"}}\r\n"
            .as_bytes(),
    );
    assert_eq!(client.finish(), [json!({"jsonrpc": "2.0", "id": "last", "result": {}})]);
}

#[test]
fn a_slow_call_sends_progress_blocks_no_other_call_and_can_be_cancelled() {
    let world = with_slow_gate();
    let mut client = StdioClient::initialized(&world, &[]);
    client.send(&slow_call("slow"));
    let first = client.next()["params"].take();
    let second = client.next()["params"].take();
    assert_eq!(first["progressToken"], "p");
    assert_eq!(first["total"], 1);
    assert!(first["progress"].as_f64() < second["progress"].as_f64());
    assert_eq!(client.call_tool("projects_list", json!({}))["isError"], false);
    assert_eq!(client.round_trip(&slow_call("slow"))["error"]["code"], -32600);
    world.await_text("slow/pid");
    client.send(&json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}}));
    world.await_end_of("slow/pid");
    assert!(client.finish().iter().all(|message| message.get("id").is_none()));
}

#[test]
fn every_call_before_the_end_of_stdin_is_answered() {
    let world = World::new();
    let mut client = StdioClient::initialized(&world, &[]);
    for id in 0..100 {
        client.send(&call(id, "handoff_propose", json!({"title": "t"})));
    }
    assert_eq!(client.finish().iter().filter(|answer| answer["result"]["isError"] == false).count(), 100);
    assert_eq!(world.json("handoff list", 0)["proposals"].as_array().unwrap().len(), 100);
}

#[test]
fn a_disconnect_or_a_signal_stops_a_running_gate() {
    let world = with_slow_gate();
    world.write("calls", format!("{}\n", stateless(call(1, "check", json!({"all": true})))));
    assert_eq!(world.shell("chime mcp serve < calls | until test -s slow/pid; do sleep 0.05; done").code, 0);
    world.await_end_of("slow/pid");
    for (signal, code) in [("TERM", Some(130)), ("KILL", None)] {
        world.write("slow/pid", "");
        let mut client = StdioClient::initialized(&world, &[]);
        client.send(&slow_call("slow"));
        world.await_text("slow/pid");
        world.shell(&format!("kill -{signal} {}", client.server.0.id()));
        assert_eq!(client.server.0.wait().unwrap().code(), code);
        world.await_end_of("slow/pid");
    }
}

#[test]
fn the_printed_settings_start_the_server() {
    let world = World::new();
    for client in ["claude", "codex", "gemini", "cursor"] {
        let printed = world.shell(&format!("CHIME_HOME='it\"s' chime mcp config {client} --groups handoff")).stdout;
        let server = match client {
            "codex" => toml::from_str::<Value>(&printed).unwrap()["mcp_servers"]["chime"].take(),
            _ => serde_json::from_str::<Value>(&printed).unwrap()["mcpServers"]["chime"].take(),
        };
        world.write(".chime/mcp.json", json!({"mcpServers": {"it": server}}).to_string());
        let report = world.json(r#"mcp call it handoff_propose --args '{"title": "t"}'"#, 0);
        assert_eq!(report["structuredContent"]["proposal"]["from"], client);
        assert!(world.read("it\"s/handoff/ledger.json").contains(client));
        assert_eq!(world.error_code("mcp call it status", 2), "unknown-tool");
    }
}

#[test]
fn the_printed_settings_let_codex_and_gemini_wait_for_a_long_call() {
    let world = World::new();
    let codex: Value = toml::from_str(&world.shell("CHIME_HOME=elsewhere chime mcp config codex").stdout).unwrap();
    assert_eq!(codex["mcp_servers"]["chime"]["tool_timeout_sec"], 1800);
    assert_eq!(codex["mcp_servers"]["chime"].get("timeout"), None);

    let entry = |client: &str| {
        let settings: Value = serde_json::from_str(&world.chime(&format!("mcp config {client}")).stdout).unwrap();
        settings["mcpServers"]["chime"].as_object().unwrap().clone()
    };
    assert_eq!(entry("gemini")["timeout"], 1_800_000);
    for client in ["claude", "cursor"] {
        assert_eq!(entry(client).keys().collect::<Vec<_>>(), ["command", "args"], "{client}");
    }
}

#[test]
fn a_cursor_user_is_told_of_groups_outside_the_settings_to_paste() {
    let world = World::new();
    let run = world.chime("mcp config cursor");
    assert!(!run.stdout.contains("--groups"), "{}", run.snapshot());
    let (_, suggested_flags) = run.stderr.split_once("such as ").unwrap();

    let narrowed = world.chime(&format!("mcp config cursor {}", suggested_flags.trim()));
    assert!(narrowed.stdout.contains("--groups"), "{}", narrowed.snapshot());
    assert!(!narrowed.stderr.contains("--groups"), "{}", narrowed.snapshot());
    assert!(!world.chime("mcp config claude").stderr.contains("--groups"));
}
