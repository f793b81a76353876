//! Tests whom the dashboard lets in, and what it serves, over plain HTTP.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use serde_json::{Value, json};

use crate::world::{ChildGuard, World, wait_until};

const VIEWS: [&str; 6] = ["/", "/fleet", "/operator", "/cost", "/debug", "/federation"];

struct Dashboard {
    _process: ChildGuard,
    host: String,
    token: String,
}

impl Dashboard {
    fn start(world: &World, flags: &[&str]) -> Self {
        let mut command = world.command("chime");
        command.args(["dashboard", "--json"]).args(flags).env("BROWSER", "browser").stdout(Stdio::piped());
        let mut process = ChildGuard(command.spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let report: Value = serde_json::from_str(&line).unwrap();
        let (host, token) =
            report["url"].as_str().unwrap().trim_start_matches("http://").split_once("/?token=").unwrap();
        Self { _process: process, host: host.to_owned(), token: token.to_owned() }
    }

    /// Sends a request as it is given, and returns the status with the whole response.
    fn send(&self, start: &str, headers: &[&str], body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        write!(stream, "{start} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    /// Returns the headers Host, Cookie and Origin as the dashboard's own page sends them.
    fn own_headers(&self) -> [String; 3] {
        let Self { host, token, .. } = self;
        let port = host.rsplit(':').next().unwrap();
        [format!("Host: {host}"), format!("Cookie: chime-{port}={token}"), format!("Origin: http://{host}")]
    }

    /// Returns a view, once all of its reports have come.
    fn page(&self, path: &str) -> String {
        let [host, cookie, _] = self.own_headers();
        let get = || self.send(&format!("GET {path}"), &[&host, &cookie], "").1;
        wait_until(|| !get().contains("data-pending"));
        get()
    }

    fn post(&self, headers: &[&str], body: &Value) -> u16 {
        let body = body.to_string();
        self.send("POST /action", &[headers, &[&format!("Content-Length: {}", body.len())]].concat(), &body).0
    }
}

fn add_task() -> Value {
    json!({"key": "one", "action": "add-task", "text": "--help me", "project": ""})
}

#[test]
fn only_its_own_page_with_the_token_gets_in_and_acts_once() {
    let world = World::new();
    let dashboard = Dashboard::start(&world, &["--no-open"]);
    let [host, cookie, origin] = dashboard.own_headers();
    let (status, response) = dashboard.send(&format!("GET /?token={}", dashboard.token), &[&host], "");
    assert!(status == 303 && response.contains("HttpOnly; SameSite=Strict") && response.contains("location: /\r"));

    for path in ["/", "/dashboard.js", "/?token=wrong", "/session?id=x"] {
        assert_eq!(dashboard.send(&format!("GET {path}"), &[&host, &format!("{cookie}0")], "").0, 401, "{path}");
    }
    assert_eq!(dashboard.send("GET /", &["Host: rebound.example", &cookie], "").0, 403);
    assert_eq!(dashboard.post(&[&host, &origin], &add_task()), 401);
    assert_eq!(dashboard.post(&[&host, &cookie], &add_task()), 403);
    assert_eq!(dashboard.post(&[&host, &cookie, "Origin: http://127.0.0.1:1"], &add_task()), 403);
    assert_eq!(dashboard.send("POST /action", &[&host, &cookie, &origin, "Content-Length: 9999999"], "").0, 413);
    assert_eq!(world.json("tasks", 0)["tasks"], json!([]));

    for _ in 0..2 {
        assert_eq!(dashboard.post(&[&host, &cookie, &origin], &add_task()), 200);
    }
    assert_eq!(crate::world::column(&world.json("tasks", 0)["tasks"], "text"), ["--help me"]);
    let page = dashboard.page("/");
    assert!(page.contains("script-src 'self';") && !page.contains(&dashboard.token));
}

#[test]
fn the_address_that_the_browser_is_started_with_works_once() {
    let world = World::new();
    world.run_script("bin", r#"put browser '#!/bin/sh' 'echo "$1" > ~/opened'; chmod +x browser"#);
    let dashboard = Dashboard::start(&world, &[]);
    world.await_text("opened");
    let request = format!("GET /?{}", world.read("opened").trim().split_once('?').unwrap().1);
    let [host, ..] = dashboard.own_headers();
    assert_eq!([(); 2].map(|()| dashboard.send(&request, &[&host], "").0), [303, 401]);
}

#[test]
fn read_only_refuses_actions_and_writes_nothing_and_each_empty_widget_names_its_command() {
    let world = World::new();
    world.run_script(".chime/outbox", "true");
    let before = world.fingerprint();
    let dashboard = Dashboard::start(&world, &["--no-open", "--read-only"]);
    let pages = VIEWS.map(|view| dashboard.page(view)).concat();
    assert!(!pages.contains("<form") && !pages.contains("data-tool") && !pages.contains("class=\"error\""), "{pages}");
    assert!(pages.matches("This fills it").count() >= 25);

    let [host, cookie, origin] = dashboard.own_headers();
    assert_eq!(dashboard.post(&[&host, &cookie, &origin], &add_task()), 403);
    assert_eq!(world.fingerprint(), before);

    for command in pages.split("<code>chime ").skip(1).filter_map(|rest| rest.split('<').next()) {
        assert_eq!(world.chime(&format!("{} --help", command.replace("&#x2f;", "/"))).code, 0, "{command}");
    }
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_shown() {
    let world = World::with_app("healthy");
    world.register(json!([{"name": "app", "path": "app"}, {"name": "lost", "path": "lost"}]));
    world.write(".chime/mind/mind.db", "This is no database, but it is long enough to be taken for one.");
    world.write(".chime/dashboard.json", "{");
    let dashboard = Dashboard::start(&world, &["--no-open"]);
    let [review, fleet] = ["/", "/fleet"].map(|view| dashboard.page(view));
    assert!(
        review.contains("Something cannot be read") && review.contains("mind.db") && !review.contains("All is well")
    );
    assert!(
        fleet.contains("<strong>lost</strong>") && fleet.contains(">app</span>") && fleet.contains("dashboard.json")
    );
    assert!(!fleet.contains("cannot be drawn"), "{fleet}");

    let [host, cookie, origin] = dashboard.own_headers();
    let change = json!({"key": "k", "action": "layout", "change": {"theme": "dark"}});
    assert_eq!(dashboard.post(&[&host, &cookie, &origin], &change), 422);
    assert_eq!(world.read(".chime/dashboard.json"), "{");
}

#[test]
fn a_card_shows_reordered_text_as_escapes_and_acts_only_on_what_it_showed() {
    let world = World::new();
    world.json("mutations propose 'Say \u{202e}hello' --research", 0);
    let task = world.json("tasks add 'Not parked' --research", 0)["id"].clone();
    let dashboard = Dashboard::start(&world, &["--no-open"]);
    let page = dashboard.page("/");
    assert!(page.contains(r"\u{202e}hello") && !page.contains('\u{202e}'));

    let [host, cookie, origin] = dashboard.own_headers();
    for (action, id, cycle, status) in
        [("clear", &task, "", 422), ("apply", &json!("Q1"), "7", 422), ("apply", &json!("Q1"), "", 200)]
    {
        let body = json!({"key": format!("{action}{cycle}"), "action": action, "id": id, "cycle": cycle});
        assert_eq!(dashboard.post(&[&host, &cookie, &origin], &body), status, "{body}");
    }
}

#[test]
fn it_listens_beyond_loopback_only_when_told_twice_and_its_health_needs_no_token() {
    let world = World::new();
    assert_eq!(world.error_code("dashboard --no-open --address 0.0.0.0", 2), "usage");

    let dashboard = Dashboard::start(&world, &["--no-open", "--address", "0.0.0.0", "--without-tls"]);
    let [_, cookie, _] = dashboard.own_headers();
    let host = "Host: 192.0.2.1:80";
    assert_eq!(["/health", "/"].map(|path| dashboard.send(&format!("GET {path}"), &[host], "").0), [200, 401]);
    assert_eq!(dashboard.post(&[host, &cookie, "Origin: http://192.0.2.2:80"], &add_task()), 403);
    assert_eq!(dashboard.post(&[host, &cookie, "Origin: http://192.0.2.1:80"], &add_task()), 200);
    assert_eq!(dashboard.send("GET /", &["Host: rebound.example", &cookie], "").0, 403);
}

#[test]
fn a_blocked_task_awaits_the_user_as_it_does_in_the_briefing() {
    let world = World::new();
    world.write(".chime/mind/INBOX.md", "- [ ] Name no project\n");
    let page = Dashboard::start(&world, &["--no-open"]).page("/");
    assert!(page.contains("Awaiting you: 1 item") && page.contains("says what it needs"), "{page}");
    assert!(!page.contains("Nothing awaits you"));
}
