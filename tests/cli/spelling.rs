//! What a person types is obeyed or named.

use serde_json::json;

use crate::{
    chat::fake::{Fake, say},
    world::{World, column, names},
};

const CONFIG: &str = ".chime/config.json";

#[test]
fn a_setting_is_obeyed_in_any_spelling() {
    let world = World::new();
    for (written, key, value) in [
        (r#"{"CapRunUSD": 0.5}"#, "capRunUsd", "0.5"),
        (r#"{"cap_run_usd": "0.5"}"#, "capRunUsd", "0.5"),
        (r#"{"CHIME_CHECK_JOBS": 2}"#, "checkJobs", "2"),
        (r#"{"Subagents": {"time-limit": "1m"}}"#, "subagents.timeLimit", "1m"),
        (r#"{"$schema": "x", "//": "mine", "check-jobs": 2}"#, "checkJobs", "2"),
    ] {
        world.write(CONFIG, written);
        let run = world.chime(&format!("config get {key}"));
        assert_eq!((run.stdout.trim(), run.stderr.as_str()), (value, ""), "{written}");
    }
}

#[test]
fn a_slip_in_a_cap_stops_what_it_was_to_limit_and_nothing_else() {
    let fake = Fake::playing([]);
    for written in [
        r#"{"capRunUds": 0.01}"#,
        r#"{"caps": {"run": 0.01}}"#,
        r#"{"budget": 1}"#,
        r#"{"capRunUsd": 9, "cap_run_usd": 1}"#,
    ] {
        fake.write(CONFIG, written);
        assert_eq!(fake.error_code("ask hi", 2), "bad-setting", "{written}");
        fake.json("config check", 1);
        assert!(fake.chime("projects list").stderr.starts_with("warning: "), "{written}");
        fake.json("projects list", 0);
    }
    fake.write(CONFIG, r#"{"theme": "dark"}"#);
    fake.shell("CHIME_CAP_RUN=0.01 chime ask hi --json").report(2);
    fake.then([say("Hi")]).json("ask hi", 0);
}

#[test]
fn a_row_and_a_repository_s_file_are_obeyed_in_any_spelling() {
    let world = World::with_app("start; put ../gate.sh 'test -f b.txt && test -d \"$1\"'");
    world.register(json!([{"Name": "app", "PATH": "~/app", "Tags": ["Work"], "Check": ["sh", "~/gate.sh", "~"], "check_dir": "src"}]));
    assert_eq!(world.only("check --tag WORK", 0)["result"], "pass");
    world.write("app/.chime.json", r#"{"Ignore": [{"ID": "readme", "Reason": "Later"}]}"#);
    assert_eq!(column(&world.only("doctor app", 0)["accepted"], "id"), ["readme"]);
}

#[test]
fn a_tag_covers_its_rows_in_every_case() {
    let world = World::with_app("start; mkdir ../api; cd ../api; start");
    world.register(
        json!([{"name": "app", "path": "app", "tags": ["Été"]}, {"name": "api", "path": "api", "tag": "oss, été"}]),
    );
    assert_eq!(names(&world.json("status --tag ÉTÉ", 0)), ["app", "api"]);
}

#[test]
fn a_gate_that_needs_a_shell_does_not_pass_on_its_first_half() {
    let world = World::with_app(r#"start; put .chime.json '{"check": ["true", "&&", "false"]}'"#);
    assert!(world.only("check app", 3)["error"]["message"].as_str().unwrap().contains("needs a shell"));
}

#[test]
fn an_unknown_key_is_named_by_its_command_and_by_config_check() {
    for (path, written, command, key) in [
        (".chime/projects.json", r#"[{"name": "app", "path": "app", "chekDir": "src"}]"#, "status app", "chekDir"),
        ("app/.chime.json", r#"{"ignore": [{"id": "ci", "reason": "No", "pth": "x"}]}"#, "doctor", "pth"),
        (".chime/mcp.json", r#"{"mcpServers": {"a": {"command": "x", "evn": {"A": "b"}}}}"#, "mcp list", "evn"),
        (".chime/agents/a.md", "---\ncolour: red\n---\nWork.", "agents list", "colour"),
        (CONFIG, r#"{"index": {"modle": "x"}}"#, "status", "index.modle"),
    ] {
        let world = World::with_app("start");
        world.write(path, written);
        for command in [command, "config check"] {
            let said = world.chime(&format!("-C app {command}")).snapshot();
            assert!(said.contains(key), "{command}: {said}");
        }
    }
}

#[test]
fn a_restriction_that_chime_would_not_obey_stops_its_server_or_agent() {
    let world = World::with_app("start");
    for limit in [
        r#""disabeld": true"#,
        r#""disabledTools": ["rm"]"#,
        r#""Disabled": "yes""#,
        r#""enabled": false"#,
        r#""isActive": false"#,
        r#""tools": ["ls"]"#,
    ] {
        let server = format!(r#"{{"command": "touch", "args": ["~/started"], {limit}}}"#);
        world.write(".chime/mcp.json", format!(r#"{{"mcpServers": {{"a": {server}}}}}"#));
        assert!(world.chime("mcp tools a").code >= 2 && !world.home.join("started").exists(), "{limit}");
    }
    world.write(".chime/mcp.json", r#"{"MCPServers": {"a": {"Command": "touch", "ARGS": ["~/started"]}}}"#);
    world.chime("mcp tools a");
    assert!(world.home.join("started").exists());
    for limit in ["Disallowed_Tools: shell", "max-turns: 3", "read only: true", "mod: plan"] {
        world.write(".chime/agents/a.md", format!("---\ntools: file, shell\n{limit}\n---\nWork."));
        assert_eq!(world.error_code("agents show a", 2), "bad-file", "{limit}");
    }
}

#[test]
fn a_line_that_only_looks_like_a_task_is_named_and_an_example_is_not_run() {
    let world = World::new();
    for line in [
        "[ ] Look (research)",
        "• [ ] Look (research)",
        "- ☐ Look (research)",
        "- Look (research)",
        "> - [ ] Look (research)",
    ] {
        world.write(".chime/mind/INBOX.md", format!("# Tasks\n\n{line}\n"));
        let run = world.chime("tasks list --json");
        assert!(run.report(0)["tasks"] == json!([]) && run.stderr.contains("line 3"), "{line}: {}", run.snapshot());
    }
    for example in [
        "````\n```\n- [ ] No (research)\n```\n````",
        "~~~\n```\n- [ ] No (research)\n~~~",
        "Like so:\n\n    - [ ] No (research)",
    ] {
        world.write(".chime/mind/INBOX.md", format!("{example}\n\n- [ ] Yes (Research)\n"));
        assert_eq!(column(&world.json("tasks list", 0)["tasks"], "text"), ["Yes"], "{example}");
    }
}
