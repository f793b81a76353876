//! A model's `web fetch`. Public hosts are played by a proxy of the test's own, under names that lead nowhere.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use super::site::{Site, redirect, typed};
use crate::{
    code::rig::{project, results, script, turn},
    screen::Screen,
    world::World,
};

fn target() -> Site {
    Site::new(|asked| asked.path.strip_prefix("/to?").map_or_else(|| typed("text/plain", "inside"), redirect))
}

/// It answers in the tunnel itself, as `target` does.
fn proxy() -> Site {
    Site::writing(|_, stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let head =
            Vec::from_iter(BufReader::new(&*stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
        let path = head[0].split(' ').nth(1).unwrap();
        stream.write_all(&path.strip_prefix("/to?").map_or_else(|| typed("text/plain", "outside"), redirect))
    })
}

fn hosts(proxy: &Site) -> Vec<String> {
    proxy.asked().into_iter().map(|asked| asked.path).collect()
}

#[track_caller]
fn as_model(world: &World, before: &str, url: &str, code: i32) -> Value {
    world
        .shell(&format!("{before} chime tool call web_fetch --json --arguments '{}'", json!({"url": url})))
        .report(code)
}

fn call(url: &str) -> (&'static str, Value) {
    ("tool_call", json!({"name": "web_fetch", "arguments": {"url": url}}))
}

#[test]
fn this_machine_is_closed_under_every_spelling_until_it_is_named() {
    let (world, named, other) = (World::new(), target(), target());
    let grant = format!("CHIME_NETWORK_ALLOW=127.0.0.1:{}", named.port);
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
        as_model(&world, "", &url, 5);
        as_model(&world, &grant, &named.url(&format!("/to?{url}")), 5);
    }
    assert_eq!((named.asked().len(), other.asked().len()), (8, 0));
    assert_eq!(as_model(&world, &grant, &named.url("/to?/again"), 0)["text"], "inside");
    as_model(&world, "CHIME_NETWORK_ALLOW=localhost", &format!("http://localhost:{}", other.port), 0);
}

#[test]
fn each_host_needs_a_grant_again_after_a_redirect() {
    let (world, proxy, inside) = (World::new(), proxy(), target());
    let granting = |hosts: &str| format!("http_proxy={} CHIME_NETWORK_ALLOW={hosts}", proxy.url(""));
    let refusal = as_model(&world, &granting("b.invalid"), "http://a.invalid/", 5);
    assert!(refusal["error"]["hint"].to_string().contains("network.allow b.invalid,a.invalid"), "{refusal}");
    as_model(&world, &granting("a.invalid"), "http://a.invalid/to?http://b.invalid/", 5);
    as_model(&world, &granting("a.invalid"), &format!("http://a.invalid/to?{}", inside.url("/")), 5);
    assert_eq!(
        as_model(&world, &granting("a.invalid,b.invalid"), "http://a.invalid/to?http://b.invalid/", 0)["text"],
        "outside"
    );
    assert_eq!(hosts(&proxy), ["a.invalid:80", "a.invalid:80", "a.invalid:80", "b.invalid:80"]);
    assert!(inside.asked().is_empty());
}

#[test]
fn not_even_in_yolo_can_a_model_name_an_address_itself() {
    let (fake, inside) = (project("start"), target());
    let own_grant = ("request_network_access", json!({"domains": ["127.0.0.1"]}));
    turn(&fake, "--mode yolo", &[&[own_grant], &[call(&inside.url("/"))]], 5);
    assert!(inside.asked().is_empty());
    turn(&fake, &format!("--allow-host 127.0.0.1:{}", inside.port), &[&[call(&inside.url("/"))]], 0);
    assert_eq!(results(&fake)[0]["text"], "inside");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_granted_name_that_leads_to_this_machine_is_refused() {
    let (world, inside) = (World::new(), target());
    world.write("hosts", "127.0.0.1 docs.invalid\n");
    let granting = |hosts: &str| format!("CHIME_NETWORK_ALLOW={hosts} bwrap --dev-bind / / --ro-bind hosts /etc/hosts");
    let url = format!("http://docs.invalid:{}/", inside.port);
    assert!(
        as_model(&world, &granting("docs.invalid"), &url, 5)["error"]["message"]
            .to_string()
            .contains("127.0.0.1 is not public")
    );
    assert!(inside.asked().is_empty());
    as_model(&world, &granting("docs.invalid,127.0.0.1"), &url, 0);
}

#[test]
#[ignore = "needs tmux"]
fn the_person_is_asked_once_for_each_host() {
    let (fake, proxy) = (project("start"), proxy());
    script(&fake, &[&[call("http://a.invalid/one")], &[call("http://a.invalid/to?http://b.invalid/two")]]);
    let screen = Screen::running(&fake, &format!("http_proxy={} chime ask look", proxy.url("")));
    screen.shows("  http://a.invalid/one\nAllow chime to fetch pages from a.invalid?").keys(&["y", "Enter"]);
    screen.shows("pages from b.invalid?").keys(&["n", "Enter"]).shows("exit ");
    assert_eq!(hosts(&proxy), ["a.invalid:80"; 2]);
}
