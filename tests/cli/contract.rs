//! What every command promises about streams, JSON and exit codes.

use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use serde_json::json;

use crate::{
    tools::commands,
    world::{World, column},
};

#[test]
fn every_help_has_an_example_and_every_example_parses() {
    let world = World::new();
    let names: Vec<String> =
        commands(&world).iter().map(|command| command["name"].as_str().unwrap().to_owned()).collect();
    for name in names.iter().map(String::as_str).chain([
        "",
        "projects",
        "config",
        "tool",
        "ledger",
        "handoff",
        "memory",
        "colima",
        "colima schedule",
        "sessions",
        "mcp",
        "file",
        "index",
        "wiki",
        "web",
        "agents",
        "jobs",
        "missions",
        "tasks",
        "tasks import",
        "escalations",
        "mutations",
        "schedule",
    ]) {
        let help = world.chime(&format!("{name} --help")).stdout;
        let examples: Vec<&str> =
            help.split_once("Examples:").unwrap().1.lines().filter(|line| line.starts_with("  chime ")).collect();
        assert!(!examples.is_empty(), "{name}");
        for example in examples {
            // A folder that is not there stops the command right after its line is parsed.
            let line = example.trim().trim_start_matches("chime ").split(['|', '>']).next().unwrap();
            assert_eq!(world.error_code(&format!("-C /nowhere {line}"), 2), "missing-folder", "{example}");
        }
    }
}

#[test]
fn usage_errors_are_json_too_and_name_the_nearest_match() {
    let world = World::new();
    assert_eq!(world.error_code("docter", 2), "unknown-command");
    for line in [
        "doctor --min-score 101",
        "doctor --skip nope",
        "check --timeout soon",
        "check --jobs 0",
        "doctor --format sarif",
        "projects show",
    ] {
        assert_eq!(world.error_code(line, 2), "usage", "{line}");
    }
    world.command("chime").arg("docter").assert().code(2).stdout("").stderr(contains("doctor"));
    world.command("chime").assert().code(2).stderr(contains("Usage:"));
}

#[test]
fn a_closed_pipe_is_silent_and_keeps_the_exit_code() {
    let world = World::with_app("start");
    for (bar, code) in [("0", 0), ("100", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run =
            world.run(world.command("chime").args(["doctor", "app", "--min-score", bar]).stdout(Stdio::from(writer)));
        assert_eq!((run.code, run.stderr.as_str()), (code, ""));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_not_a_success() {
    assert_eq!(World::with_app("start").chime("status app > /dev/full").code, 3);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let world = World::new();
    let name = "a\u{1b}]0;x\u{7}\u{9b}\u{202e}b";
    world.sh(
        &format!("src/{name}"),
        &format!("start; put 'node_modules/{name}'; put '{name}/id.pyc'; save '{name}'; put '{name}.js'"),
    );
    world.sh("src/plain", "start");
    world.register(json!([{"name": name, "path": format!("src/{name}"), "summary": name, "check": ["sh", "-c", format!("echo '{name}'; false")]}]));
    let lines = [
        "status --all",
        "status --root src",
        "status --all --at-risk",
        "doctor --all",
        "doctor --all --format markdown",
        "doctor --all --format sarif",
    ];
    let unknown = format!("status 'x{name}'");
    for line in lines.into_iter().chain([
        "doctor --all --json",
        "check --all",
        "iterate --all",
        "projects",
        "projects --json",
        &unknown,
    ]) {
        let run = world.chime(line);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("]0;x") && !said.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{line}: {said:?}");
    }
    assert_eq!(world.only("status --all", 0)["git"]["lastCommit"]["subject"], name);
}

#[test]
fn credentials_in_urls_are_never_printed() {
    let world = World::with_app("start; git remote add origin https://me:hunter2@example.com/a.git");
    let url = "https://me:hunter2@example.com/?token=hunter2";
    world.register(json!([{"name": "app", "path": "app", "remotes": [url], "deployedUrl": url, "check": ["echo", format!("https://example.com/,{url}")], "fullGate": url}]));
    for line in [
        "status app",
        "doctor app",
        "check app",
        "projects",
        "projects show app",
        "projects scan .",
        "health --url me:hunter2@example.com",
    ] {
        for format in ["", "--json"] {
            let said = world.chime(&format!("{line} {format}")).snapshot();
            assert!(!said.contains("hunter2"), "{line}: {said}");
        }
    }
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let world = World::with_app("start");
    assert!(!world.chime("doctor app").stdout.contains('\u{1b}'));
    assert!(world.shell("NO_COLOR=1 chime doctor app --color always").stdout.contains('\u{1b}'));
    assert!(!world.chime("doctor app --color always --json").stdout.contains('\u{1b}'));
}

#[test]
fn it_works_with_no_home_and_says_when_git_is_missing() {
    let world = World::with_app("start");
    world.shell("HOME=/nowhere chime doctor app --json").report(0);
    let report = world.shell(&format!("PATH=/nowhere {} status app --json", crate::world::CHIME)).report(4);
    assert_eq!(report["error"]["code"], "missing-program");
}

#[test]
fn lists_of_things_that_get_finished_take_open_and_all_alike() {
    let world = World::new();
    let tasks = ["a", "b"].map(|word| {
        world.json(&format!("handoff propose --title {word}"), 0);
        world.json(&format!("missions add {word}"), 0);
        world.json(&format!("mutations propose 'Study {word}' --research"), 0);
        world.json(&format!("tasks add 'Study {word}' --research"), 0)["id"].as_str().unwrap().to_owned()
    });
    for finish in
        ["handoff close P1 done", "missions close M1", "mutations reject Q1", &format!("tasks done {}", tasks[0])]
    {
        world.json(finish, 0);
    }
    for (group, noun, ids, by_default) in [
        ("handoff", "proposals", ["P1", "P2"], 1),
        ("missions", "missions", ["M1", "M2"], 0),
        ("mutations", "mutations", ["Q1", "Q2"], 1),
        ("tasks", "tasks", [&tasks[0], &tasks[1]], 0),
    ] {
        for (flag, first) in [("--all", 0), ("--open", 1), ("", by_default)] {
            let report = world.json(&format!("{group} list {flag}"), 0);
            assert_eq!(column(&report[noun], "id"), ids[first..], "{group} {flag}");
        }
        assert_eq!(world.error_code(&format!("{group} list --open --all"), 2), "usage");
    }
}
