//! Tests `chime health`, which checks that deployed sites are up, against a local web server.

use serde_json::{Value, json};

use crate::{server::Server, world::World};

#[test]
fn a_site_is_up_if_it_ends_in_2xx_or_returns_the_expected_code() {
    let world = World::new();
    let server = Server::start();
    let cases = [
        ("/204", "", 0, 204),
        ("/to?/200", "", 0, 200),
        ("/sign-in", "", 0, 200),
        ("/to?/404", "", 1, 404),
        ("/401", "--expect 401", 0, 401),
        ("/200", "--expect 401", 1, 200),
        ("/to?/500", "--expect 302", 0, 302),
    ];
    for (path, flags, exit_code, http_code) in cases {
        let row = world.only_project(&format!("health --url '{}' {flags}", server.url(path)), exit_code);
        assert_eq!(row["up"], exit_code == 0, "{path}");
        assert_eq!(row["httpCode"], http_code, "{path}");
        assert!(row["latencyMs"].is_u64(), "{path}");
    }
}

#[test]
fn a_site_that_is_down_is_reported_with_the_cause() {
    let world = World::new();
    let server = Server::start();
    // The client end of a connection holds a port on which nothing listens, and which no other test can take.
    let connection = std::net::TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    let closed_address = connection.local_addr().unwrap();
    let cases = [
        (format!("http://{closed_address}/"), "refused"),
        (server.url("/200").replace("http", "https"), "tls"),
        (server.url("/silent --timeout 300ms"), "timeout"),
        (server.url("/loop"), "redirect"),
        (server.url("/500"), "status"),
        // The resolver refuses a label this long without sending a query.
        (format!("http://{}.invalid/", "a".repeat(70)), "dns"),
    ];
    for (url, cause) in cases {
        assert_eq!(world.only_project(&format!("health --url {url}"), 1)["cause"], cause);
    }
}

#[test]
fn all_sites_are_checked_concurrently() {
    let world = World::new();
    let server = Server::start();
    // The server answers this path only after twenty requests have arrived.
    let row = |number| json!({"name": format!("site{number}"), "path": "gone", "deployedUrl": server.url("/when-twenty-wait")});
    world.register((0..20).map(row).collect::<Value>());
    assert_eq!(world.json("health --all --timeout 60", 0)["projects"].as_array().unwrap().len(), 20);
}

#[test]
fn wait_polls_until_the_site_is_up_or_the_time_runs_out() {
    let world = World::new();
    let server = Server::start();
    assert_eq!(world.only_project(&format!("health --url {} --wait 1m", server.url("/third-time")), 0)["attempts"], 3);
    assert_eq!(world.only_project(&format!("health --url {} --wait 600ms", server.url("/503")), 1)["httpCode"], 503);
}

#[test]
fn a_project_without_a_url_is_skipped_and_a_bad_url_is_an_error() {
    let world = World::with_app("start");
    let server = Server::start();
    assert_eq!(world.error_code("health app", 2), "nothing-to-check");
    world.write("site/.chime.json", json!({"deployedUrl": server.url("/200")}).to_string());
    assert_eq!(world.json("health app site", 0)["projects"][0]["skipped"], true);
    world.write("app/.chime.json", r#"{"deployedUrl": "file:///etc/hostname"}"#);
    assert_eq!(world.json("health app site", 3)["projects"][1]["up"], true);
}

#[test]
fn credentials_are_sent_to_their_own_host_only_and_never_shown() {
    let world = World::new();
    let server = Server::start();
    let other = Server::start();
    let url = server.url(&format!("/to?{}", other.url("/200"))).replacen("//", "//me:hunter2@", 1);
    let run = world.chime(&format!("health --json --url '{url}'"));
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert!(!run.stdout.contains("hunter2"), "{}", run.snapshot());
    assert!(server.requests()[0].contains("Basic bWU6aHVudGVyMg=="));
    assert!(!other.requests()[0].contains("Basic"));
}

#[test]
fn a_low_limit_on_open_files_is_raised_or_else_kept_to() {
    let world = World::with_app("start");
    let limit_after = |setting: &str| world.run_script("app", &format!("{setting}; chime exec -- sh -c 'ulimit -n'"));
    assert!(limit_after("ulimit -n 200; ulimit -Sn 100").contains("200"));

    let server = Server::start();
    let row = |number| json!({"name": format!("site{number}"), "path": "app", "deployedUrl": server.url(&format!("/silent#{number}"))});
    world.register((0..128).map(row).collect::<Value>());
    let report = world.shell("ulimit -n 127; chime health --all --timeout 0.3 --json").report(1);
    assert_eq!(report["projects"].as_array().unwrap().len(), 128);
    assert!(!report.to_string().contains("open files"), "{report}");
}
