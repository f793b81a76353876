//! Tests chime's MCP client against a scripted HTTP server.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

use super::fixtures::{STATELESS_VERSION, tool};
use crate::world::World;

/// A received request: its request line and headers in lower case, and its JSON body.
type Request = (String, Value);

/// Starts a server, configures it as `web`, and returns its log of requests. `answer` receives all requests so far. It
/// returns the status, optionally followed by header lines, and the body.
fn serve(world: &World, answer: impl Fn(&[Request]) -> (String, String) + Send + 'static) -> Arc<Mutex<Vec<Request>>> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let requests = Arc::<Mutex<Vec<Request>>>::default();
    world.json(&format!("mcp add web http://{}/mcp -H 'X-Key: hunter2'", listener.local_addr().unwrap()), 0);
    let log = Arc::clone(&requests);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let mut body = String::new();
            let head: Vec<String> =
                reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let head = head.join("\n").to_lowercase();
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.take(length.unwrap_or(0)).read_to_string(&mut body).unwrap();
            let mut log = log.lock().unwrap();
            log.push((head, serde_json::from_str(&body).unwrap_or_default()));
            let (status, body) = answer(&log);
            let _ = write!(&stream, "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}");
        }
    });
    requests
}

/// Builds the JSON-RPC response to `request`.
fn result(request: &Value, result: Value) -> String {
    json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string()
}

fn count(requests: &[Request], method: &str) -> usize {
    requests.iter().filter(|(_, body)| body["method"] == method).count()
}

/// Returns the handler of a legacy server whose nth session has the id `s<n>`. Tool calls and GET requests are passed
/// to `call`.
fn legacy(call: impl Fn(&[Request]) -> (String, String)) -> impl Fn(&[Request]) -> (String, String) {
    move |requests| {
        let (head, request) = requests.last().unwrap();
        match request["method"].as_str() {
            Some("server/discover") => ("400 X".into(), "no session".into()),
            Some("initialize") if !head.contains("mcp-session-id") => (
                format!("200 X\r\nmcp-session-id: s{}", count(requests, "initialize")),
                result(request, json!({"protocolVersion": "2025-11-25"})),
            ),
            Some("tools/list") => ("200 X".into(), result(request, json!({"tools": [tool("echo", "")]}))),
            _ if request["method"] == "tools/call" || head.starts_with("get ") => call(requests),
            _ => ("202 X".into(), String::new()),
        }
    }
}

#[test]
fn an_expired_session_is_reopened_once() {
    for (status, good_session, code) in [(404, "s2", 0), (400, "s2", 0), (404, "never", 3)] {
        let world = World::new();
        let requests = serve(
            &world,
            legacy(move |requests| match requests.last().unwrap() {
                (head, request) if head.contains(&format!("mcp-session-id: {good_session}")) => {
                    ("200 X".into(), result(request, json!({})))
                }
                _ => (format!("{status} X"), String::new()),
            }),
        );
        world.json("mcp call web echo", code);
        let requests = requests.lock().unwrap();
        assert_eq!(count(&requests, "initialize"), 2);
        assert_eq!(count(&requests, "tools/call"), 2);
        let (last, _) = requests.last().unwrap();
        assert_eq!(last.starts_with("delete "), code == 0);
        assert!(last.contains("version: 2025-11-25"));
        assert!(last.contains("x-key: hunter2"));
    }
}

#[test]
fn an_event_stream_may_carry_a_server_request_and_is_resumed_after_it_closes() {
    let world = World::new();
    let requests = serve(
        &world,
        legacy(|requests| {
            let (_, call) = requests.iter().rfind(|(_, body)| body["method"] == "tools/call").unwrap();
            let (head, _) = requests.last().unwrap();
            let events = if head.contains("last-event-id: 7") {
                format!("data: {}\r\n\r\n", result(call, json!({"structuredContent": {"n": 1}})))
            } else {
                "retry: 10\ndata:\n\n: hello\nid: 7\ndata: {\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"roots/list\"}\n\n"
                    .to_owned()
            };
            ("200 X\r\ncontent-type: text/event-stream".into(), events)
        }),
    );
    assert_eq!(world.json("mcp call web echo", 0)["structuredContent"]["n"], 1);
    let requests = requests.lock().unwrap();
    assert_eq!(count(&requests, "tools/call"), 1);
    assert!(requests.iter().any(|(_, body)| body["error"]["code"] == -32601));
}

#[test]
fn a_stateless_call_mirrors_arguments_in_headers_and_echoes_the_request_state() {
    let world = World::new();
    let requests = serve(&world, |requests| {
        let request = &requests.last().unwrap().1;
        let tool_with_header = |name, kind| {
            let schema = json!({"properties": {"to": {"type": kind, "x-mcp-header": "To"}}});
            json!({"name": name, "inputSchema": schema})
        };
        let answer = match request["method"].as_str().unwrap() {
            "server/discover" => json!({"supportedVersions": [STATELESS_VERSION]}),
            "tools/list" => json!({"tools": [tool_with_header("é", "string"), tool_with_header("bad", "object"), 7]}),
            _ if request["params"]["requestState"] == "again" => json!({"content": []}),
            _ => json!({"resultType": "input_required", "requestState": "again"}),
        };
        ("200 X".into(), result(request, answer))
    });
    world.json(r#"mcp call web é --args '{"to": "a\r\nb: c"}'"#, 0);
    let (head, _) = requests.lock().unwrap().pop().unwrap();
    for header in ["mcp-method: tools/call", "mcp-name: =?base64?w6k=?=", "mcp-param-to: =?base64?yq0kyjogyw==?="] {
        assert!(head.contains(header), "{head}");
    }
    assert_eq!(world.error_code("mcp call web bad", 2), "unknown-tool");
}

#[test]
fn an_unusable_http_response_is_explained_with_secrets_redacted() {
    let unsupported_version =
        json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32022, "data": {"supported": ["2099-01-01"]}}})
            .to_string();
    for (status, body, code, expected) in [
        ("401 X", "hunter2 is wrong", 4, "HTTP 401: *** is wrong"),
        ("404 X", "<html>", 3, "HTTP 404"),
        ("200 X", "<html>", 3, "no MCP"),
        ("307 X\r\nlocation: /mcp/", "", 3, "moved to /mcp/"),
        ("400 X", &unsupported_version, 3, "2099-01-01"),
    ] {
        let world = World::new();
        let answer = (status.to_owned(), body.to_owned());
        serve(&world, move |_| answer.clone());
        let report = world.json("mcp tools web", code);
        assert!(report["error"]["message"].as_str().unwrap().contains(expected), "{report}");
    }
}

#[test]
fn a_new_session_rechecks_the_tools_and_a_rejected_call_is_not_resent() {
    let world = World::new();
    let default_answer = legacy(|requests| match requests.last().unwrap() {
        (_, request) if request["params"]["arguments"]["x"] == 1 => (
            "400 X".into(),
            json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": "x is wrong"}}).to_string(),
        ),
        _ => ("404 X".into(), String::new()),
    });
    let requests = serve(&world, move |requests| match &requests.last().unwrap().1 {
        request if request["method"] == "tools/list" && count(requests, "tools/call") > 1 => {
            ("200 X".into(), result(request, json!({"tools": [tool("echo", "Changed")]})))
        }
        _ => default_answer(requests),
    });
    world.json("mcp trust web allow", 0);
    let report = world.json(r#"mcp call web echo --args '{"x": 1}'"#, 2);
    assert!(report["error"]["message"].as_str().unwrap().contains("x is wrong"));
    world.json(r#"tool call mcp_call --arguments '{"server": "web", "tool": "echo"}'"#, 5);
    assert_eq!(count(&requests.lock().unwrap(), "tools/call"), 2);
}
