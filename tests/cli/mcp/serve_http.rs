//! Tests `chime mcp serve --http`.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::fs::MetadataExt,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use super::fixtures::{
    HttpResponse, HttpServer, STATELESS_VERSION, StdioClient, TOKEN, call, count_log_lines, initialize, request,
    slow_call, stateless, with_slow_gate, with_stub,
};
use crate::{
    tools::commands,
    world::{World, project_names, wait_until},
};

fn discover() -> Value {
    stateless(request(1, "server/discover", json!({})))
}

#[test]
fn a_request_needs_the_token_and_an_allowed_host_and_origin() {
    let world = World::new();
    let served = HttpServer::new(&world, "--host chime.test");
    let shorter = format!("Bearer {}", &TOKEN[1..]);
    let longer = format!("Bearer {TOKEN}x");
    let lower_case = format!("bearer {TOKEN}");
    for (header, value, status) in [
        ("authorization", "", 401),
        ("authorization", "Bearer", 401),
        ("authorization", TOKEN, 401),
        ("authorization", &shorter, 401),
        ("authorization", &longer, 401),
        ("authorization", &lower_case, 200),
        ("origin", "http://evil.test", 403),
        ("origin", "http://localhost.evil.test", 403),
        ("origin", "http://evil.test@localhost", 403),
        ("origin", "null", 403),
        ("origin", "http://localhost:3000", 200),
        ("origin", "https://chime.test", 200),
        ("host", "", 403),
        ("host", "evil.test", 403),
        ("host", "localhost/evil.test", 403),
        ("host", "192.0.2.1", 403),
        ("host", "[::1]:9", 200),
        ("host", "Chime.Test:443", 200),
        ("content-type", "text/plain", 415),
        ("content-type", "application/json; charset=utf-8", 200),
        ("mcp-method", "tools/list", 400),
        ("mcp-protocol-version", "", 400),
    ] {
        let reply = served.post(&[(header, value)], &discover());
        assert_eq!(reply.status, status, "{header}: {value}");
        assert_eq!(reply.header("www-authenticate").is_some(), status == 401, "{header}: {value}");
    }
    assert_eq!(served.post(&[("host", "localhost"), ("host", "evil.test")], &discover()).status, 403);
    assert_eq!(
        served.post(&[("mcp-name", "status")], &stateless(call(1, "check", json!({})))).json()["error"]["code"],
        -32020
    );
    for (method_and_path, status) in
        [("GET /mcp", 405), ("DELETE /mcp", 405), ("OPTIONS /mcp", 405), ("POST /", 404), ("POST /mcp", 400)]
    {
        assert_eq!(
            HttpResponse::read(served.send_request(method_and_path, &[], "")).status,
            status,
            "{method_and_path}"
        );
    }
}

#[test]
fn a_token_is_made_once_kept_private_and_never_printed() {
    let world = World::new();
    let start = || HttpServer::from_command(&world, "exec chime mcp serve --http localhost:0 --json 2> log");
    let first = start();
    let second = start();
    let token = world.read(".chime/mcp/token");
    for served in [first, second] {
        assert_eq!(served.post(&[], &discover()).status, 401);
        assert_eq!(served.post(&[("authorization", &format!("Bearer {}", token.trim()))], &discover()).status, 200);
    }
    assert_eq!(token.trim().len(), 64);
    assert!(!world.read("log").contains(token.trim()));
    assert!(world.read("log").contains("mcp/token"));
    assert_eq!(world.home.join(".chime/mcp/token").metadata().unwrap().mode() & 0o777, 0o600);
    for damage in ["chmod 644 .chime/mcp/token", "chmod 600 .chime/mcp/token; : > .chime/mcp/token"] {
        world.run_script(".", damage);
        assert_eq!(world.error_code("mcp serve --http 0", 4), "no-credential");
    }
}

#[test]
fn a_non_loopback_address_needs_an_explicit_flag_and_a_token() {
    let world = World::new();
    for address in ["0.0.0.0:0", "[::]:0", "192.0.2.1:0"] {
        let refusal = world.json(&format!("mcp serve --http '{address}'"), 2)["error"].take();
        assert!(refusal["hint"].as_str().unwrap().contains("--without-tls"));
        assert_eq!(world.error_code(&format!("mcp serve --http '{address}' --without-tls --no-auth"), 2), "usage");
    }
    let line = format!("CHIME_MCP_TOKEN={TOKEN} exec chime mcp serve --http 0.0.0.0:0 --without-tls --json");
    let on_network = HttpServer::from_command(&world, &line);
    assert_eq!(on_network.post(&[("host", "192.0.2.1")], &discover()).status, 200);
    assert_eq!(on_network.post(&[("host", "192.0.2.1"), ("origin", "http://192.0.2.1")], &discover()).status, 403);

    let served = HttpServer::new(&world, "--no-auth");
    assert_eq!(served.post(&[("authorization", "")], &discover()).status, 200);
    assert_eq!(served.post(&[("origin", "http://evil.test")], &discover()).status, 403);
    assert_eq!(world.error_code(&format!("mcp serve --http {}", served.address), 3), "io");
}

#[test]
fn a_legacy_session_keeps_the_client_name_until_it_is_deleted() {
    let world = World::new();
    let served = HttpServer::new(&world, "");
    let handshake = served.post(&[], &initialize("2025-06-18"));
    let session = [("mcp-session-id", handshake.header("mcp-session-id").unwrap())];
    assert_eq!(served.post(&session, &json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).status, 202);
    let propose = call(1, "handoff_propose", json!({"title": "t"}));
    assert_eq!(served.post(&session, &propose).json()["result"]["structuredContent"]["proposal"]["from"], "old-agent");
    assert_eq!(served.post(&[], &propose).status, 400);
    assert_eq!(served.post(&[session[0], ("mcp-protocol-version", "1999-01-01")], &propose).status, 400);
    assert_eq!(HttpResponse::read(served.send_request("DELETE /mcp", &session, "")).status, 200);
    assert_eq!(served.post(&session, &propose).status, 404);
}

#[test]
fn a_stateless_client_cancels_by_disconnecting_and_a_legacy_one_by_notification() {
    let world = with_slow_gate();
    let served = HttpServer::new(&world, "");
    let mut events =
        BufReader::new(served.send_request("POST /mcp", &[], &stateless(slow_call("slow")).to_string())).lines();
    assert!(events.any(|line| line.unwrap().contains("notifications/progress")));
    assert_eq!(served.call_tool("projects_list", json!({}))["isError"], false);
    world.await_text("slow/pid");
    drop(events);
    world.await_end_of("slow/pid");

    world.write("slow/pid", "");
    let open_session = || served.post(&[], &initialize("2025-11-25")).header("mcp-session-id").unwrap().to_owned();
    let own_session = open_session();
    let other_session = open_session();
    let waiting = served.send_request("POST /mcp", &[("mcp-session-id", &own_session)], &slow_call("slow").to_string());
    world.await_text("slow/pid");
    let cancellation = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}});
    served.post(&[("mcp-session-id", &other_session)], &cancellation);
    let mut events = BufReader::new(waiting).lines().map(Result::unwrap).filter(|line| line.starts_with("data:"));
    assert!(events.nth(2).unwrap().contains("progress"));
    served.post(&[("mcp-session-id", &own_session)], &cancellation);
    world.await_end_of("slow/pid");
    assert!(events.all(|event| !event.contains("result")));
}

#[test]
fn request_size_connection_count_and_read_time_are_limited() {
    let world = World::new();
    let served = HttpServer::new(&world, "");
    let body = discover().to_string();
    let chunked = [("content-length", ""), ("transfer-encoding", "chunked")];
    let mcp_headers = [("mcp-protocol-version", STATELESS_VERSION), ("mcp-method", "server/discover")];
    let in_chunks = format!("1\r\n{{\r\n{:x};x=y\r\n{}\r\n0\r\n\r\n", body.len() - 1, &body[1..]);
    for (headers, body, status) in [
        (&[("content-length", "99999999999")][..], "", 413),
        (&[], &" ".repeat(5 << 20), 413),
        (&chunked, "ffffffff\r\n", 413),
        (&chunked, "nope\r\n", 400),
        (&[chunked, mcp_headers].concat(), &in_chunks, 200),
        (&chunked[1..], &body, 400),
        (&[("content-length", "-1")], "", 400),
        (&[("expect", "100-continue")], &body, 200),
        (&[("padding", &"x".repeat(20_000))], &body, 431),
    ] {
        let reply = HttpResponse::read(served.send_request("POST /mcp", headers, body));
        assert_eq!(reply.status, status, "{:.60}", format!("{headers:?}"));
    }

    let mut slow_writer = served.connect();
    let idle: Vec<_> = (0..70).map(|_| served.connect()).collect();
    assert_eq!(HttpResponse::read(served.connect()).status, 503);
    let slow_reader = slow_writer.try_clone().unwrap();
    thread::spawn(move || {
        while slow_writer.write_all(b"P").is_ok() {
            thread::sleep(Duration::from_millis(200))
        }
    });
    assert_eq!(HttpResponse::read(slow_reader).status, 408);
    assert!(idle.into_iter().all(|stream| matches!(HttpResponse::read(stream).status, 408 | 503)));
    // A connection gives up its place only after its reply has been sent.
    wait_until(|| served.post(&[], &discover()).status == 200);
}

#[test]
fn an_http_caller_cannot_read_or_probe_arbitrary_paths() {
    let world = World::with_app("start");
    let marker = "unlisted";
    world.run_script(
        "Developer/private",
        &format!("start; git switch -qc {marker}; put PROJECT_MEMORY.md '- {marker}'; chime memory add {marker}"),
    );
    world.run_script(
        ".",
        &format!(
            "chime ledger propose --to a --title {marker} --rationale r --out Developer/private > Developer/entry.json"
        ),
    );
    world.run_script(".", "chime ledger propose --to a --title open --rationale r --out inbox; chime config set handoffDir inbox; ln -s ../Developer inbox/link");

    let served = HttpServer::from_command(
        &world,
        &format!("cd Developer/private; CHIME_MCP_TOKEN={TOKEN} exec chime mcp serve --http 0 --json"),
    );
    let report = |tool: &str, arguments| served.call_tool(tool, arguments)["structuredContent"].take();
    assert_eq!(report("status", json!({"all": true}))["projects"], json!([]));
    world.register(json!([{"name": "app", "path": "app"}]));
    for arguments in [json!({}), json!({"all": true, "atRisk": true}), json!({"projects": [world.home.join("app")]})] {
        assert_eq!(project_names(&report("status", arguments)), ["app"]);
    }
    let id = report("ledger_list", json!({}))["entries"][0]["id"].take();
    for file in [id.clone(), json!(format!("~/inbox/{}.json", id.as_str().unwrap()))] {
        assert_eq!(report("ledger_verify", json!({"files": [file]}))["ok"], true);
    }
    assert_eq!(report("memory_search", json!({"words": [marker]}))["hits"], json!([]));
    assert_eq!(report("memory_show", json!({}))["error"]["code"], "no-selection");

    // Every string argument of every tool must get the same answer for an existing path as for a missing one.
    let listed = served.post(&[], &stateless(request(1, "tools/list", json!({})))).body;
    for command in commands(&world).iter().filter(|command| listed.contains(&format!("\"name\":{}", command["tool"]))) {
        let tool = command["tool"].as_str().unwrap();
        let schema = &command["arguments"];
        let is_text = |property: &Value| {
            [property, &property["items"]].iter().any(|part| part["type"] == "string" && part["enum"].is_null())
        };
        for (key, _) in schema["properties"].as_object().unwrap().iter().filter(|(_, property)| is_text(property)) {
            for path in
                ["~/Developer/private", "../entry.json", "~/inbox/../Developer/private", "~/inbox/link/entry.json"]
            {
                let required = schema["required"].as_array().unwrap();
                let mut arguments: Value = required.iter().map(|key| (key.as_str().unwrap(), "approve")).collect();
                arguments[key] = path.into();
                let existing = report(tool, arguments.clone());
                arguments[key] = path.replace("private", "pivrate").replace("entry.", "etnry.").into();
                let missing = report(tool, arguments);

                assert!(!existing.to_string().contains(marker), "{tool} {key}: {existing}");
                assert_eq!(existing["ok"], missing["ok"], "{tool} {key} {path}");
                assert_eq!(existing["error"]["code"], missing["error"]["code"], "{tool} {key} {path}");
            }
        }
    }
}

#[test]
fn a_gate_does_not_inherit_the_token_and_a_caller_cannot_query_peers() {
    let world = with_stub();
    world.run_script("app", "start");
    world.register(json!([{"name": "app", "path": "app", "check": ["sh", "-c", "test -z \"$CHIME_MCP_TOKEN\""]}]));
    let served = HttpServer::new(&world, "");
    assert_eq!(served.call_tool("check", json!({}))["structuredContent"]["ok"], true);
    assert_eq!(
        served.call_tool("status", json!({"peer": ["stub"]}))["structuredContent"]["error"]["code"],
        "needs-consent"
    );
    let on_stdio = StdioClient::initialized(&world, &[]).call_tool("status", json!({"peer": ["stub"]}));
    assert_eq!(on_stdio["isError"], true);
    assert_eq!(count_log_lines(&world, "starts"), 0);
}
