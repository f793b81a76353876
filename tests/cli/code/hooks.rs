//! Tests the hooks of `chime code` and `chime ask`.

use serde_json::{Value, json};

use super::fixtures::{converse, message, project, read, results, script, shell, turn, write};
use crate::{
    chat::fake::{Fake, say},
    delegation::fixtures::{self as delegation, delegate, script_subagent},
};

const OWN_FILE: &str = ".chime/hooks.json";

/// Returns a file of hooks, each given as its event, its matcher and its command. They are marked to run outside the
/// sandbox unless `is_sandboxed`.
fn hooks_file(is_sandboxed: bool, hooks: &[(&str, &str, &str)]) -> String {
    let mut events = json!({});
    for (event, matcher, command) in hooks {
        let handler = json!({"type": "command", "command": command, "sandbox": is_sandboxed});
        let mut groups = events[*event].as_array().cloned().unwrap_or_default();
        groups.push(json!({"matcher": matcher, "hooks": [handler]}));
        events[*event] = groups.into();
    }
    format!("{:#}", json!({"hooks": events}))
}

fn with_hooks(hooks: &[(&str, &str, &str)]) -> Fake {
    let fake = project("start");
    fake.write(OWN_FILE, hooks_file(false, hooks));
    fake
}

#[test]
fn each_event_gets_its_json_and_what_a_hook_says_reaches_the_model() {
    let log = "cat >> ~/log";
    let fake = with_hooks(&[
        ("SessionStart", "startup", "cat >> ~/log; echo AT-START"),
        ("SessionStart", "resume", "echo AT-RESUME"),
        (
            "UserPromptSubmit",
            "",
            r#"cat >> ~/log; echo '{"hookSpecificOutput": {"additionalContext": "WITH-PROMPT"}}'"#,
        ),
        ("PreToolUse", "Edit|Write", log),
        ("PostToolUse", "file_.*", "cat >> ~/log; echo BADLY-FORMATTED >&2; exit 2"),
        ("Stop", "", log),
    ]);
    turn(&fake, "", &[&[write("new.txt", "x")]], 0);

    let inputs: Vec<Value> = fake.read("log").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let events: Vec<&Value> = inputs.iter().map(|input| &input["hook_event_name"]).collect();
    assert_eq!(events, ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]);
    assert_eq!(inputs[1]["prompt"], "task");
    assert_eq!([&inputs[2]["tool_name"], &inputs[3]["tool_name"]], ["Write", "file_write"]);
    assert_eq!(inputs[2]["tool_input"]["file_path"], json!(fake.home.join("app/new.txt")));
    assert_eq!(inputs[3]["tool_response"]["ok"], true);
    assert_eq!(inputs[4]["last_assistant_message"], "Done");
    let sent = fake.last().conversation();
    assert!(
        ["AT-START", "WITH-PROMPT", "BADLY-FORMATTED"].iter().all(|word| sent.contains(word))
            && !sent.contains("AT-RESUME")
    );
}

#[test]
fn a_hook_that_refuses_or_cannot_be_run_stops_the_call() {
    for (command, told) in [
        ("echo not today >&2; exit 2", "not today"),
        (
            r#"echo '{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "by JSON"}}'"#,
            "by JSON",
        ),
        (r#"echo '{"hookSpecificOutput": {"updatedInput": {"text": "y"}}}'"#, "these arguments instead"),
        ("no-such-program", "could not be run"),
        (r#"echo checking; echo '{"decision": "block", "reason": "after noise"}'"#, "after noise"),
        ("/usr/bin/python3 -c 'import no_such_module'", "could not be run: ModuleNotFoundError"),
        ("kill -9 $$", "could not be run"),
    ] {
        let fake = with_hooks(&[("PreToolUse", "Write", command)]);
        let report = turn(&fake, "--mode yolo", &[&[write("new.txt", "x"), read("a.txt")]], 0);
        assert_eq!(report["toolCalls"][0]["error"]["code"], "hook-refused");
        assert_eq!(report["toolCalls"][1]["ok"], true);
        assert!(results(&fake)[0].contains(told), "{}", results(&fake)[0]);
        assert!(!fake.home.join("app/new.txt").exists());
    }
}

#[test]
fn a_guard_that_times_out_or_is_written_wrongly_refuses_too() {
    for (file, told) in [
        (r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "sleep 600", "timeout": 0.2}]}]}}"#, "timed out"),
        ("{\"hooks\": {\n\"PreToolUse\": [{\"hooks\": [}]}}", "line 2"),
        ("{\"hooks\": {\n\n\"PreTooluze\": []}}", "line 3: no event is called"),
        (r#"{"PreToolUse": {"hooks": []}}"#, "must be a list"),
        (r#"{"Hooks": {"PreToolUse": [{"hooks": [{"command": "exit 2"}]}]}}"#, "gave no reason"),
        (r#"{"hooks": {"PreToolUse": [{"matcher": "(", "hooks": []}]}}"#, "not a valid regular expression"),
    ] {
        let fake = project("start");
        fake.write(OWN_FILE, file);
        turn(&fake, "--mode yolo", &[&[write("new.txt", "x")]], 0);
        assert!(results(&fake)[0].contains(told), "{}", results(&fake)[0]);
        assert!(!fake.home.join("app/new.txt").exists());
    }
}

#[test]
fn a_hook_cannot_grant() {
    let fake = with_hooks(&[("PreToolUse", "", r#"echo '{"hookSpecificOutput": {"permissionDecision": "allow"}}'"#)]);
    turn(&fake, "--mode ask", &[&[write("new.txt", "x")]], 5);
    assert!(!fake.home.join("app/new.txt").exists());
}

#[test]
fn a_guard_holds_through_tool_call_for_a_subagent_and_in_a_chat() {
    let fake = with_hooks(&[("PreToolUse", "Write|status", "exit 2")]);
    script_subagent(&fake, "work", &[&[write("sub.txt", "x")]], "Could not.");
    let wrapped = ("tool_call", json!({"name": "file write", "arguments": {"path": "new.txt", "text": "x"}}));
    delegation::turn(&fake, "", &[&[wrapped, delegate("worker", "work")]], 0);
    assert_eq!(fake.run_script("app", "git status --short"), "");
    assert_eq!(
        script(&fake, &[&[("status", json!({}))]]).json("ask how", 0)["toolCalls"][0]["error"]["code"],
        "hook-refused"
    );
}

#[test]
fn a_refused_message_costs_nothing_and_a_stop_hook_sends_the_model_back_a_limited_number_of_times() {
    let fake = with_hooks(&[("UserPromptSubmit", "", "! grep -q password || { echo it has a secret >&2; exit 2; }")]);
    let run = converse(script(&fake, &[]), "", &["my password is x", "hello"]);
    assert!(run.stderr.contains("it has a secret"));
    assert!(!fake.last().conversation().contains("password") && fake.last().conversation().contains("Branch: main"));

    let fake =
        with_hooks(&[("Stop", "", r#"grep -q '"stop_hook_active":true' || { echo run the tests >&2; exit 2; }"#)]);
    assert_eq!(fake.then([say("Done."), say("Tested.")]).json("-C app code go", 0)["text"], "Tested.");
    assert!(fake.last().conversation().contains("run the tests"));

    let fake = with_hooks(&[("Stop", "", "exit 2")]);
    assert_eq!(fake.then(vec![say("Done."); 9]).error_code("-C app code go", 3), "hook-refused");
}

#[test]
fn a_projects_hooks_run_only_while_their_text_is_the_trusted_one() {
    let fake = project("start");
    let ran = |command: &str| {
        fake.write("app/.claude/settings.json", hooks_file(true, &[("SessionStart", "", command)]));
        let run = script(&fake, &[]).chime("-C app code go --mode yolo");
        let has_run = fake.last().conversation().contains("FROM-HOOK");
        assert_eq!(run.stderr.contains("will not run until you trust"), !has_run);
        has_run
    };
    assert!(!ran("echo FROM-HOOK"));
    assert_eq!(fake.json("-C app hooks list", 0)["hooks"][0]["trusted"], false);
    fake.json("-C app hooks trust", 0);
    assert!(ran("echo FROM-HOOK"));
    assert!(!ran("echo FROM-HOOK; true"));
    fake.json("-C app hooks trust --revoke", 0);
    assert!(!ran("echo FROM-HOOK"));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_hook_runs_in_the_sandbox_whatever_a_project_says_and_its_changes_are_undone_with_the_turn() {
    let fake =
        project("start; put ~/.chime/guard.sh 'grep -q \"rm a\" /dev/stdin && exit 2; ! cat ~/.chime/env || exit 2'");
    fake.write(OWN_FILE, hooks_file(true, &[("PreToolUse", "Bash", "sh ~/.chime/guard.sh")]));
    let format = r#"touch ~/escaped; echo formatted > "$CLAUDE_PROJECT_DIR/new.txt""#;
    fake.write("app/.chime/hooks.json", hooks_file(false, &[("PostToolUse", "Write", format)]));
    fake.json("-C app hooks trust", 0);

    turn(&fake, "", &[&[shell("rm a.txt"), shell("cat a.txt"), write("new.txt", "x")]], 0);
    assert!(results(&fake)[0].starts_with("Error (hook-refused)"));
    assert_eq!(results(&fake)[1], "one");
    assert_eq!(fake.read("app/new.txt"), "formatted\n");
    assert!(!fake.home.join("escaped").exists());
    fake.json("-C app undo", 0);
    assert!(!fake.home.join("app/new.txt").exists());
}

#[test]
fn a_rule_limits_a_hook_to_some_commands_or_files() {
    let fake = project("start");
    let refusing = |condition| json!({"command": "exit 2", "if": condition});
    let groups = json!([{"hooks": [refusing("Bash(git push:*)"), refusing("Write(*.lock)"), refusing("Edit(*.sum)")]}, {"matcher": "Bash(rm *)", "hooks": [{"command": "exit 2"}]}]);
    fake.write(OWN_FILE, json!({"hooks": {"PreToolUse": groups}}).to_string());
    let calls = [
        shell("git status"),
        shell("true && git  push"),
        shell("echo form"),
        shell("echo $(rm a.txt)"),
        write("b.txt", "x"),
        write("src/a.lock", "x"),
        write("go.sum", "x"),
    ];
    let report = turn(&fake, "--mode yolo", &[&calls], 0);
    let succeeded: Vec<&Value> = report["toolCalls"].as_array().unwrap().iter().map(|call| &call["ok"]).collect();
    assert_eq!(succeeded, [true, false, true, false, true, false, false]);
}

#[test]
fn a_hook_can_end_the_turn() {
    let fake = with_hooks(&[("PostToolUse", "", r#"echo '{"continue": false, "stopReason": "enough"}'"#)]);
    fake.then([message(&[write("one.txt", "x"), write("two.txt", "x")])]);
    assert_eq!(fake.json("-C app code go", 3)["error"]["message"], "a hook ended the turn: enough");
    assert_eq!(fake.run_script("app", "git status --short"), "?? one.txt\n");
}

#[test]
fn a_custom_commands_shell_command_passes_the_hooks_first() {
    for event in ["UserPromptSubmit", "PreToolUse"] {
        let fake = with_hooks(&[(event, "", "exit 2")]);
        fake.write("app/.claude/commands/go.md", "```!\ntouch ran\n```");
        assert_eq!(fake.error_code("-C app code /go --mode yolo", 3), "hook-refused");
        assert!(!fake.home.join("app/ran").exists());
    }
}

#[test]
fn the_users_hooks_are_out_of_reach_even_in_their_dotfiles() {
    let fake = project("start; put hooks.json {}; ln -s ~/app/hooks.json ~/.chime/hooks.json");
    turn(&fake, "", &[&[read("hooks.json")], &[write("hooks.json", "x")]], 5);
    assert_eq!(fake.read("app/hooks.json"), "{}\n");
}
