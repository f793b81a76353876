//! The client, against a scripted HTTP server.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

use super::rig::{MODERN, tool};
use crate::world::World;

/// The head in lower case, and the body.
type Heard = (String, Value);

/// Adds the server `web`. `answer` gets what was heard so far, and gives a status with more headers, and a body.
fn serve(world: &World, answer: impl Fn(&[Heard]) -> (String, String) + Send + 'static) -> Arc<Mutex<Vec<Heard>>> {
    let (listener, heard) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<Heard>>>::default());
    world.json(&format!("mcp add web http://{}/mcp -H 'X-Key: hunter2'", listener.local_addr().unwrap()), 0);
    let log = Arc::clone(&heard);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut reader, mut body) = (BufReader::new(&stream), String::new());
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
    heard
}

fn result(request: &Value, result: Value) -> String {
    json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string()
}

fn count(heard: &[Heard], method: &str) -> usize {
    heard.iter().filter(|(_, body)| body["method"] == method).count()
}

/// A legacy server whose nth session is `s<n>`, and whose answer to a call is `call`'s.
fn legacy(call: impl Fn(&[Heard]) -> (String, String)) -> impl Fn(&[Heard]) -> (String, String) {
    move |heard| {
        let (head, request) = heard.last().unwrap();
        match request["method"].as_str() {
            Some("server/discover") => ("400 X".into(), "no session".into()),
            Some("initialize") if !head.contains("mcp-session-id") => (
                format!("200 X\r\nmcp-session-id: s{}", count(heard, "initialize")),
                result(request, json!({"protocolVersion": "2025-11-25"})),
            ),
            Some("tools/list") => ("200 X".into(), result(request, json!({"tools": [tool("echo", "")]}))),
            _ if request["method"] == "tools/call" || head.starts_with("get ") => call(heard),
            _ => ("202 X".into(), String::new()),
        }
    }
}

#[test]
fn a_lost_session_is_opened_again_once() {
    for (status, good_session, code) in [(404, "s2", 0), (400, "s2", 0), (404, "never", 3)] {
        let world = World::new();
        let heard = serve(
            &world,
            legacy(move |heard| match heard.last().unwrap() {
                (head, request) if head.contains(&format!("mcp-session-id: {good_session}")) => {
                    ("200 X".into(), result(request, json!({})))
                }
                _ => (format!("{status} X"), String::new()),
            }),
        );
        world.json("mcp call web echo", code);
        let heard = heard.lock().unwrap();
        assert_eq!((count(&heard, "initialize"), count(&heard, "tools/call")), (2, 2));
        let (last, _) = heard.last().unwrap();
        assert!(
            last.starts_with("delete ") == (code == 0)
                && last.contains("version: 2025-11-25")
                && last.contains("x-key: hunter2")
        );
    }
}

#[test]
fn a_stream_may_ask_back_and_go_on_after_it_was_closed() {
    let world = World::new();
    let heard = serve(
        &world,
        legacy(|heard| {
            let (_, call) = heard.iter().rfind(|(_, body)| body["method"] == "tools/call").unwrap();
            let events = match heard.last().unwrap().0.contains("last-event-id: 7") {
            true => format!("data: {}\r\n\r\n", result(call, json!({"structuredContent": {"n": 1}}))),
            false => "retry: 10\ndata:\n\n: hello\nid: 7\ndata: {\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"roots/list\"}\n\n".to_owned(),
        };
            ("200 X\r\ncontent-type: text/event-stream".into(), events)
        }),
    );
    assert_eq!(world.json("mcp call web echo", 0)["structuredContent"]["n"], 1);
    let heard = heard.lock().unwrap();
    assert!(count(&heard, "tools/call") == 1 && heard.iter().any(|(_, body)| body["error"]["code"] == -32601));
}

#[test]
fn a_modern_call_mirrors_its_arguments_and_returns_the_server_s_state() {
    let world = World::new();
    let heard = serve(&world, |heard| {
        let request = &heard.last().unwrap().1;
        let marked = |name, kind| json!({"name": name, "inputSchema": {"properties": {"to": {"type": kind, "x-mcp-header": "To"}}}});
        let answer = match request["method"].as_str().unwrap() {
            "server/discover" => json!({"supportedVersions": [MODERN]}),
            "tools/list" => json!({"tools": [marked("é", "string"), marked("bad", "object"), 7]}),
            _ if request["params"]["requestState"] == "again" => json!({"content": []}),
            _ => json!({"resultType": "input_required", "requestState": "again"}),
        };
        ("200 X".into(), result(request, answer))
    });
    world.json(r#"mcp call web é --args '{"to": "a\r\nb: c"}'"#, 0);
    let (head, _) = heard.lock().unwrap().pop().unwrap();
    assert!(
        ["mcp-method: tools/call", "mcp-name: =?base64?w6k=?=", "mcp-param-to: =?base64?yq0kyjogyw==?="]
            .iter()
            .all(|it| head.contains(it)),
        "{head}"
    );
    assert_eq!(world.error_code("mcp call web bad", 2), "unknown-tool");
}

#[test]
fn what_is_no_mcp_server_is_named_without_its_secret() {
    let newer = json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32022, "data": {"supported": ["2099-01-01"]}}})
        .to_string();
    for (status, body, code, said) in [
        ("401 X", "hunter2 is wrong", 4, "HTTP 401: *** is wrong"),
        ("404 X", "<html>", 3, "HTTP 404"),
        ("200 X", "<html>", 3, "no MCP"),
        ("307 X\r\nlocation: /mcp/", "", 3, "moved to /mcp/"),
        ("400 X", &newer, 3, "2099-01-01"),
    ] {
        let (world, answer) = (World::new(), (status.to_owned(), body.to_owned()));
        serve(&world, move |_| answer.clone());
        let report = world.json("mcp tools web", code);
        assert!(report["error"]["message"].as_str().unwrap().contains(said), "{report}");
    }
}

#[test]
fn a_new_session_s_tools_are_judged_again_and_a_plain_refusal_is_not_resent() {
    let world = World::new();
    let usual = legacy(|heard| match heard.last().unwrap() {
        (_, request) if request["params"]["arguments"]["x"] == 1 => (
            "400 X".into(),
            json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": "x is wrong"}}).to_string(),
        ),
        _ => ("404 X".into(), String::new()),
    });
    let heard = serve(&world, move |heard| match &heard.last().unwrap().1 {
        request if request["method"] == "tools/list" && count(heard, "tools/call") > 1 => {
            ("200 X".into(), result(request, json!({"tools": [tool("echo", "Changed")]})))
        }
        _ => usual(heard),
    });
    world.json("mcp trust web allow", 0);
    assert!(
        world.json(r#"mcp call web echo --args '{"x": 1}'"#, 2)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("x is wrong")
    );
    world.json(r#"tool call mcp_call --arguments '{"server": "web", "tool": "echo"}'"#, 5);
    assert_eq!(count(&heard.lock().unwrap(), "tools/call"), 2);
}
