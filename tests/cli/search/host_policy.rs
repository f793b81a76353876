//! Tests which hosts a model may reach with `web fetch`. A mock proxy plays the public hosts, under `.invalid` names
//! that never resolve.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::mock_server::{MockServer, redirect, reply_with_type};
use crate::{
    code::fixtures::{project, reports, script, turn},
    screen::Screen,
    world::World,
};

/// Answers `/to?URL` with a redirect to that URL, and any other path with `text`.
fn redirect_or_text(path: &str, text: &str) -> Vec<u8> {
    match path.strip_prefix("/to?") {
        Some(url) => redirect(url),
        None => reply_with_type("text/plain", text),
    }
}

/// Starts a server that plays a private service on loopback. Its pages read "inside".
fn local_service() -> MockServer {
    MockServer::new(|request| redirect_or_text(&request.path, "inside"))
}

/// Starts a proxy that accepts each `CONNECT` and then answers the tunnelled request itself. Its pages read "outside".
fn proxy() -> MockServer {
    MockServer::with_raw_handler(|_, stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let head: Vec<String> =
            BufReader::new(&*stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let path = head[0].split(' ').nth(1).unwrap();
        stream.write_all(&redirect_or_text(path, "outside"))
    })
}

/// Returns the `host:port` of each tunnel that the proxy was asked for.
fn hosts(proxy: &MockServer) -> Vec<String> {
    proxy.requests().into_iter().map(|request| request.path).collect()
}

/// Fetches `url` with a model's permissions. `prefix` goes before `chime` on the shell's command line.
#[track_caller]
fn fetch_as_model(world: &World, prefix: &str, url: &str, code: i32) -> Value {
    world
        .shell(&format!("{prefix} chime tool call web_fetch --json --arguments '{}'", json!({"url": url})))
        .report(code)
}

fn fetch_call(url: &str) -> (&'static str, Value) {
    ("tool_call", json!({"name": "web_fetch", "arguments": {"url": url}}))
}

#[test]
fn every_spelling_of_loopback_is_refused_unless_it_is_allowed() {
    let world = World::new();
    let allowed = local_service();
    let other = local_service();
    let grant = format!("CHIME_NETWORK_ALLOW=127.0.0.1:{}", allowed.port);
    for host in [
        "127.0.0.1",
        "localhost",
        "LOCALHOST.",
        "2130706433",
        "0x7f.1",
        "0.0.0.0",
        "[::ffff:127.0.0.1]",
        "a.invalid@127.0.0.1",
    ] {
        let url = format!("http://{host}:{}/", other.port);
        fetch_as_model(&world, "", &url, 5);
        fetch_as_model(&world, &grant, &allowed.url(&format!("/to?{url}")), 5);
    }
    assert_eq!(allowed.requests().len(), 8);
    assert_eq!(other.requests().len(), 0);
    assert_eq!(fetch_as_model(&world, &grant, &allowed.url("/to?/again"), 0)["text"], "inside");
    fetch_as_model(&world, "CHIME_NETWORK_ALLOW=localhost", &format!("http://localhost:{}", other.port), 0);
}

#[test]
fn each_host_needs_a_grant_again_after_a_redirect() {
    let world = World::new();
    let proxy = proxy();
    let inside = local_service();
    let granting = |hosts: &str| format!("http_proxy={} CHIME_NETWORK_ALLOW={hosts}", proxy.url(""));
    let refusal = fetch_as_model(&world, &granting("b.invalid"), "http://a.invalid/", 5);
    assert!(refusal["error"]["hint"].to_string().contains("network.allow b.invalid,a.invalid"), "{refusal}");
    fetch_as_model(&world, &granting("a.invalid"), "http://a.invalid/to?http://b.invalid/", 5);
    fetch_as_model(&world, &granting("a.invalid"), &format!("http://a.invalid/to?{}", inside.url("/")), 5);
    assert_eq!(
        fetch_as_model(&world, &granting("a.invalid,b.invalid"), "http://a.invalid/to?http://b.invalid/", 0)["text"],
        "outside"
    );
    assert_eq!(hosts(&proxy), ["a.invalid:80", "a.invalid:80", "a.invalid:80", "b.invalid:80"]);
    assert!(inside.requests().is_empty());
}

#[test]
fn a_model_cannot_grant_itself_a_loopback_address_even_in_yolo_mode() {
    let fake = project("start");
    let inside = local_service();
    let own_grant = ("request_network_access", json!({"domains": ["127.0.0.1"]}));
    turn(&fake, "--mode yolo", &[&[own_grant], &[fetch_call(&inside.url("/"))]], 5);
    assert!(inside.requests().is_empty());
    turn(&fake, &format!("--allow-host 127.0.0.1:{}", inside.port), &[&[fetch_call(&inside.url("/"))]], 0);
    assert_eq!(reports(&fake)[0]["text"], "inside");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn an_allowed_name_that_resolves_to_loopback_is_refused() {
    let world = World::new();
    let inside = local_service();
    world.write("hosts", "127.0.0.1 docs.invalid\n");
    let granting = |hosts: &str| format!("CHIME_NETWORK_ALLOW={hosts} bwrap --dev-bind / / --ro-bind hosts /etc/hosts");
    let url = format!("http://docs.invalid:{}/", inside.port);
    let refusal = fetch_as_model(&world, &granting("docs.invalid"), &url, 5);
    assert!(refusal["error"]["message"].to_string().contains("127.0.0.1 is not public"));
    assert!(inside.requests().is_empty());
    fetch_as_model(&world, &granting("docs.invalid,127.0.0.1"), &url, 0);
}

#[test]
#[ignore = "needs tmux"]
fn the_user_is_asked_once_for_each_host() {
    let fake = project("start");
    let proxy = proxy();
    script(&fake, &[&[fetch_call("http://a.invalid/one")], &[fetch_call("http://a.invalid/to?http://b.invalid/two")]]);
    let screen = Screen::start(&fake, &format!("http_proxy={} chime ask look", proxy.url("")));
    screen.wait_for("  http://a.invalid/one\nAllow chime to fetch pages from a.invalid?").send_keys(&["y", "Enter"]);
    screen.wait_for("pages from b.invalid?").send_keys(&["n", "Enter"]).wait_for("exit ");
    assert_eq!(hosts(&proxy), ["a.invalid:80"; 2]);
}
