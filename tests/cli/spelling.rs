//! Tests that what a user writes in a settings, registry, agent or task file is either obeyed or reported, and never
//! silently ignored.

use serde_json::json;

use crate::{
    chat::fake::{Fake, say},
    world::{World, column, project_names},
};

const CONFIG_FILE: &str = ".chime/config.json";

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
        world.write(CONFIG_FILE, written);
        let run = world.chime(&format!("config get {key}"));
        assert_eq!(run.stdout.trim(), value, "{written}");
        assert_eq!(run.stderr, "", "{written}");
    }
}

#[test]
fn a_typo_in_a_spending_cap_blocks_model_calls_but_not_other_commands() {
    let fake = Fake::with_script([]);
    for written in [
        r#"{"capRunUds": 0.01}"#,
        r#"{"caps": {"run": 0.01}}"#,
        r#"{"budget": 1}"#,
        r#"{"capRunUsd": 9, "cap_run_usd": 1}"#,
    ] {
        fake.write(CONFIG_FILE, written);
        assert_eq!(fake.error_code("ask hi", 2), "bad-setting", "{written}");
        fake.json("config check", 1);
        assert!(fake.chime("projects list").stderr.starts_with("warning: "), "{written}");
        fake.json("projects list", 0);
    }
    fake.write(CONFIG_FILE, r#"{"theme": "dark"}"#);
    fake.shell("CHIME_CAP_RUN=0.01 chime ask hi --json").report(2);
    fake.then([say("Hi")]).json("ask hi", 0);
}

#[test]
fn registry_rows_and_project_files_are_obeyed_in_any_spelling() {
    let world = World::with_app("start; put ../gate.sh 'test -f b.txt && test -d \"$1\"'");
    world.register(json!([{"Name": "app", "PATH": "~/app", "Tags": ["Work"], "Check": ["sh", "~/gate.sh", "~"], "check_dir": "src"}]));
    assert_eq!(world.only_project("check --tag WORK", 0)["result"], "pass");
    world.write("app/.chime.json", r#"{"Ignore": [{"ID": "readme", "Reason": "Later"}]}"#);
    assert_eq!(column(&world.only_project("doctor app", 0)["accepted"], "id"), ["readme"]);
}

#[test]
fn tags_match_case_insensitively() {
    let world = World::with_app("start; mkdir ../api; cd ../api; start");
    world.register(
        json!([{"name": "app", "path": "app", "tags": ["Été"]}, {"name": "api", "path": "api", "tag": "oss, été"}]),
    );
    assert_eq!(project_names(&world.json("status --tag ÉTÉ", 0)), ["app", "api"]);
}

#[test]
fn a_gate_that_contains_a_shell_operator_is_an_error() {
    let world = World::with_app(r#"start; put .chime.json '{"check": ["true", "&&", "false"]}'"#);
    assert!(world.only_project("check app", 3)["error"]["message"].as_str().unwrap().contains("needs a shell"));
}

#[test]
fn an_unknown_key_is_reported_by_its_command_and_by_config_check() {
    for (path, written, command, key) in [
        (".chime/projects.json", r#"[{"name": "app", "path": "app", "chekDir": "src"}]"#, "status app", "chekDir"),
        ("app/.chime.json", r#"{"ignore": [{"id": "ci", "reason": "No", "pth": "x"}]}"#, "doctor", "pth"),
        (".chime/mcp.json", r#"{"mcpServers": {"a": {"command": "x", "evn": {"A": "b"}}}}"#, "mcp list", "evn"),
        (".chime/agents/a.md", "---\ncolour: red\n---\nWork.", "agents list", "colour"),
        (CONFIG_FILE, r#"{"index": {"modle": "x"}}"#, "status", "index.modle"),
    ] {
        let world = World::with_app("start");
        world.write(path, written);
        for command in [command, "config check"] {
            let output = world.chime(&format!("-C app {command}")).snapshot();
            assert!(output.contains(key), "{command}: {output}");
        }
    }
}

#[test]
fn an_unrecognised_restriction_blocks_its_server_or_agent() {
    let world = World::with_app("start");
    for restriction in [
        r#""disabeld": true"#,
        r#""disabledTools": ["rm"]"#,
        r#""Disabled": "yes""#,
        r#""enabled": false"#,
        r#""isActive": false"#,
        r#""tools": ["ls"]"#,
    ] {
        let server = format!(r#"{{"command": "touch", "args": ["~/started"], {restriction}}}"#);
        world.write(".chime/mcp.json", format!(r#"{{"mcpServers": {{"a": {server}}}}}"#));
        assert!(world.chime("mcp tools a").code >= 2, "{restriction}");
        assert!(!world.home.join("started").exists(), "{restriction}");
    }

    // Without a restriction the same server starts, whatever the case of its keys.
    world.write(".chime/mcp.json", r#"{"MCPServers": {"a": {"Command": "touch", "ARGS": ["~/started"]}}}"#);
    world.chime("mcp tools a");
    assert!(world.home.join("started").exists());

    for restriction in ["Denied_Tools: shell", "max-tokens: 3", "read only: true", "mod: plan"] {
        world.write(".chime/agents/a.md", format!("---\ntools: file, shell\n{restriction}\n---\nWork."));
        assert_eq!(world.error_code("agents show a", 2), "bad-file", "{restriction}");
    }
}

#[test]
fn a_malformed_task_is_reported_and_a_task_in_a_code_block_is_skipped() {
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
        assert_eq!(run.report(0)["tasks"], json!([]), "{line}: {}", run.snapshot());
        assert!(run.stderr.contains("line 3"), "{line}: {}", run.snapshot());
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
