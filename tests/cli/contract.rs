//! Tests what every command promises about streams, JSON and exit codes.

use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;
use predicates::{boolean::PredicateBooleanExt, str::contains};
use serde_json::json;

use crate::{
    tools::commands,
    world::{CHIME, World, column},
};

/// The words that name a group of commands. The empty one is `chime` itself.
const GROUPS: &[&str] = &[
    "",
    "projects",
    "config",
    "tool",
    "themes",
    "ledger",
    "handoff",
    "memory",
    "colima",
    "colima schedule",
    "sessions",
    "mcp",
    "peers",
    "ontology",
    "engines",
    "file",
    "index",
    "wiki",
    "web",
    "skills",
    "hooks",
    "extensions",
    "agents",
    "jobs",
    "missions",
    "review",
    "trust",
    "cycles",
    "tasks",
    "tasks import",
    "escalations",
    "mutations",
    "schedule",
];

#[test]
fn every_help_has_an_example_and_every_example_parses() {
    let world = World::new();
    let commands = commands(&world);
    let names = commands.iter().map(|command| command["name"].as_str().unwrap());
    for name in names.chain(GROUPS.iter().copied()) {
        let help = world.chime(&format!("{name} --help")).stdout;
        let (_, section) = help.split_once("Examples:").unwrap();
        let examples: Vec<&str> = section.lines().filter(|line| line.starts_with("  chime ")).collect();
        assert!(!examples.is_empty(), "{name}");
        for example in examples {
            // A missing folder stops the command right after its line is parsed.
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
    for (min_score, code) in [("0", 0), ("100", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut doctor = world.command("chime");
        doctor.args(["doctor", "app", "--min-score", min_score]).stdout(Stdio::from(writer));
        doctor.assert().code(code).stderr("");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_not_a_success() {
    World::with_app("start").chime("status app > /dev/full").assert().code(3);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let world = World::new();
    let name = "a\u{1b}]0;x\u{7}\u{9b}\u{202e}b";
    world.run_script(
        &format!("src/{name}"),
        &format!("start; put 'node_modules/{name}'; put '{name}/id.pyc'; save '{name}'; put '{name}.js'"),
    );
    world.run_script("src/plain", "start");
    let gate = ["sh", "-c", &format!("echo '{name}'; false")];
    world.register(json!([{"name": name, "path": format!("src/{name}"), "summary": name, "check": gate}]));

    let unknown_project = format!("status 'x{name}'");
    for line in [
        "status --all",
        "status --root src",
        "status --all --at-risk",
        "doctor --all",
        "doctor --all --format markdown",
        "doctor --all --format sarif",
        "doctor --all --json",
        "check --all",
        "iterate --all",
        "projects",
        "projects --json",
        &unknown_project,
    ] {
        let run = world.chime(line);
        let output = run.stdout + &run.stderr;
        assert!(output.contains("]0;x"), "{line}: {output:?}");
        assert!(!output.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{line}: {output:?}");
    }
    assert_eq!(world.only_project("status --all", 0)["git"]["lastCommit"]["subject"], name);
}

#[test]
fn credentials_in_urls_are_never_printed() {
    let world = World::with_app("start; git remote add origin https://me:hunter2@example.com/a.git");
    let url = "https://me:hunter2@example.com/?token=hunter2";
    let gate = ["echo", &format!("https://example.com/,{url}")];
    world.register(
        json!([{"name": "app", "path": "app", "remotes": [url], "deployedUrl": url, "check": gate, "fullGate": url}]),
    );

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
            let output = world.chime(&format!("{line} {format}")).snapshot();
            assert!(!output.contains("hunter2"), "{line}: {output}");
        }
    }
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let world = World::with_app("start");
    let has_colour = || contains("\u{1b}");
    world.chime("doctor app").assert().stdout(has_colour().not());
    world.shell("NO_COLOR=1 chime doctor app --color always").assert().stdout(has_colour());
    world.chime("doctor app --color always --json").assert().stdout(has_colour().not());
}

#[test]
fn chime_works_with_no_home_and_says_when_git_is_missing() {
    let world = World::with_app("start");
    world.shell("HOME=/nowhere chime doctor app --json").report(0);
    let report = world.shell(&format!("PATH=/nowhere {CHIME} status app --json")).report(4);
    assert_eq!(report["error"]["code"], "missing-program");
}

#[test]
fn open_and_all_mean_the_same_in_every_list() {
    let world = World::new();
    let mut task_ids = Vec::new();
    for word in ["a", "b"] {
        world.json(&format!("handoff propose --title {word}"), 0);
        world.json(&format!("missions add {word}"), 0);
        world.json(&format!("mutations propose 'Study {word}' --research"), 0);
        let task = world.json(&format!("tasks add 'Study {word}' --research"), 0);
        task_ids.push(task["id"].as_str().unwrap().to_owned());
    }
    for finish in
        ["handoff close P1 done", "missions close M1", "mutations reject Q1", &format!("tasks done {}", task_ids[0])]
    {
        world.json(finish, 0);
    }

    // The first item of each list is finished, so a list that hides finished items skips one.
    for (group, field, ids, skipped_by_default) in [
        ("handoff", "proposals", ["P1", "P2"], 1),
        ("missions", "missions", ["M1", "M2"], 0),
        ("mutations", "mutations", ["Q1", "Q2"], 1),
        ("tasks", "tasks", [&task_ids[0], &task_ids[1]], 0),
    ] {
        for (flag, skipped) in [("--all", 0), ("--open", 1), ("", skipped_by_default)] {
            let report = world.json(&format!("{group} list {flag}"), 0);
            assert_eq!(column(&report[field], "id"), ids[skipped..], "{group} {flag}");
        }
        assert_eq!(world.error_code(&format!("{group} list --open --all"), 2), "usage");
    }
}
