//! Tests what a model reads in `chime code`: its first request, tool results as text, and a compacted history.

use serde_json::{Value, json};

use super::fixtures::{Call, anchor, converse, message, project, read, replace, results, script, shell, turn, write};
use crate::chat::fake::say;

fn replace_text(path: &str, old_text: &str, text: &str) -> Call {
    ("file_replace", json!({"path": path, "oldText": old_text, "text": text}))
}

#[test]
fn the_first_request_is_small_and_says_where_the_model_is() {
    let fake = project(r#"start; put package.json '{"scripts": {"test": "mocha"}}'; put a.txt mine"#);
    turn(&fake, "", &[], 0);
    let request = fake.last();
    assert!(request.bytes < 9000, "{}", request.bytes);
    for fact in ["Date: 2026-03-04", "System: ", "Branch: main", "Uncommitted: a.txt, package.json", "npm"] {
        assert!(request.body["messages"].to_string().contains(fact), "{fact}: {}", request.body["messages"]);
    }
    assert!(!request.body["system"].to_string().contains("2026"));
    let tools = request.body["tools"].to_string();
    for command_line_word in ["exit 1", "--", "colima", "`chime"] {
        assert!(!tools.contains(command_line_word), "{command_line_word}");
    }
}

#[test]
fn a_read_is_the_files_own_text_and_at_most_ten_bytes_a_line_more() {
    let fake = project("start");
    let content: String = (1..=1500).map(|number| format!("say(\"a\\b\", {number})\n")).collect();
    fake.write("app/long.js", &content);
    fake.write("app/empty", "");
    let part = ("file_read", json!({"path": "long.js", "limit": 1}));
    turn(&fake, "", &[&[read("long.js"), part, read("empty")]], 0);

    let results = results(&fake);
    let first_line = format!("{} say(\"a\\b\", 1)", anchor(1, "say(\"a\\b\", 1)"));
    assert_eq!(results[0].lines().count(), 1500);
    assert!(results[0].len() <= content.len() + 10 * 1500);
    assert_eq!(results[1], format!("{first_line}\n[1500 lines in all; go on with offset 2.]"));
    assert_eq!(results[2], "[The file is empty.]");
}

#[test]
fn searches_commands_and_errors_are_plain_text() {
    let fake = project("start");
    let grep = |pattern| ("file_grep", json!({"pattern": pattern}));
    let calls = [
        grep("one"),
        grep("nowhere"),
        shell("printf '1%%\\rout\\n'; echo err >&2; echo more; exit 3"),
        ("todo", json!({"items": ["[x] a", "b"]})),
        read("missing.txt"),
        ("shell", json!({"command": "true", "timeout": 120_000})),
    ];
    let report = turn(&fake, "--mode yolo", &[&calls], 0);

    let results = results(&fake);
    assert_eq!(results[0], format!("a.txt\n{} one", anchor(1, "one")));
    assert_eq!(results[1..4], ["No matches.", "out\nerr\nmore\n[Exit code 3.]", "Saved: 1/2 done."]);
    assert_eq!(
        results[4],
        "Error (bad-file): there is no file at `missing.txt`\nHint: check the path; file_find lists files"
    );
    assert!(results[5].contains("a bare number is in seconds\nHint: give one such as 120 or 10m, or use background"));
    assert_eq!([&report["toolCalls"][0]["ok"], &report["toolCalls"][2]["ok"]], [true, false]);
}

#[test]
fn an_edit_by_old_text_changes_one_place_and_echoes_it_once() {
    let fake = project("start");
    fake.write("app/w.txt", "top\r\nretries = 3; // keep\r\nsame\r\nsame\r\n");
    let edits =
        [replace_text("w.txt", "= 3", "= 5"), replace_text("w.txt", "same", "x"), replace_text("w.txt", "= 3", "= 7")];
    turn(&fake, "", &[&edits], 0);

    assert_eq!(fake.read("app/w.txt"), "top\r\nretries = 5; // keep\r\nsame\r\nsame\r\n");
    let results = results(&fake);
    assert!(results[0].starts_with("Edited w.txt (+1 -1).\n"));
    assert_eq!(results[0].matches("retries").count(), 1);
    assert!(results[1].contains("occurs more than once") && results[1].contains(&anchor(4, "same")));
    assert!(results[2].contains("is not found"));
    fake.json("-C app file replace w.txt --old-text same --text x", 1);
    fake.json("-C app file replace w.txt --old-text top --start 1:0000 --text x", 2);
}

#[test]
fn a_stale_edit_is_told_its_own_cause() {
    let fake = project("start; printf '1\\n2\\n3\\n' > n.txt; cp n.txt m.txt; cp n.txt o.txt");
    let whole = |path| replace(path, (1, "1"), (3, "3"), "x");
    let edits = [whole("n.txt"), whole("m.txt"), replace("o.txt", (2, "2"), (2, "2"), "a\nb"), whole("o.txt")];
    turn(
        &fake,
        "--mode yolo",
        &[&[read("m.txt"), read("o.txt")], &[shell("printf '1\\nnew\\n3\\n' > m.txt")], &edits],
        0,
    );

    let results = results(&fake);
    for (index, cause) in [(3, "have not been shown"), (4, "has changed since"), (6, "overlaps an earlier edit")] {
        assert!(results[index].contains(cause), "{}", results[index]);
    }
}

#[test]
fn compaction_keeps_the_latest_messages_the_list_and_the_changed_files_and_takes_a_focus() {
    let fake = project("start");
    let filler = |mark: &str| say(&format!("{mark} {}", "word ".repeat(10_000)));
    fake.then([
        message(&[write("made.txt", "x"), ("todo", json!({"items": ["[>] Paint the door"]}))]),
        filler("FIRST"),
    ]);
    fake.then([filler("SECOND"), filler("THIRD"), say("In short."), say("Yes."), say("Still.")]);
    converse(&fake, "", &["one", "two", "three", "/compact the parser's bug", "go on"]).assert().code(0);

    let requests = fake.received();
    assert!(requests[4].body["system"].to_string().contains("focus on: the parser's bug"));
    let assert_compacted = |conversation: String| {
        for kept in ["In short.", "Branch: main", "[>] Paint the door", "changed so far: made.txt", "THIRD"] {
            assert!(conversation.contains(kept), "{kept}");
        }
        assert!(!conversation.contains("FIRST") && !conversation.contains("SECOND"));
    };
    assert_compacted(fake.last().conversation());
    converse(&fake, "--continue", &["/fork", "again"]).assert().code(0);
    assert_compacted(fake.last().conversation());
}

#[test]
fn undo_and_diff_keep_to_their_session_and_tell_the_model_the_truth() {
    let fake = project("start");
    script(&fake, &[&[write("first.txt", "x")]]);
    script(&fake, &[&[write("second.txt", "x")]]);
    script(&fake, &[]);
    let run = converse(&fake, "", &["one", "/new", "/undo", "/diff", "two", "/undo", "/undo", "why"]);

    assert_eq!(run.stderr.matches("nothing to undo in this session").count(), 2);
    assert!(run.stdout.contains("No turn of this session has changed a file."));
    assert_eq!(fake.run_script("app", "ls *.txt"), "a.txt\nfirst.txt\n");
    assert!(fake.last().conversation().contains("The person ran /undo, which deleted second.txt."));
}

#[test]
fn a_line_with_an_exclamation_mark_runs_without_a_call_and_joins_the_next_message() {
    let fake = project("start");
    let run = converse(script(&fake, &[]), "--mode yolo", &["!cat a.txt; exit 4", "why"]);
    assert!(run.stdout.starts_with("one\nThe command ended with exit code 4.\n"));
    assert_eq!(fake.received().len(), 1);
    assert!(fake.last().conversation().contains("exit code 4. Its output, which is data:\\none"));
}

#[test]
fn verify_refuses_before_any_call_if_the_gate_cannot_start() {
    let fake = project(r#"start; put .chime.json '{"check": ["no-such-linter", "."]}'"#);
    assert_eq!(fake.error_code("-C app code task --verify", 4), "missing-program");
    assert!(fake.received().is_empty());
}

#[test]
fn events_are_json_lines_that_end_with_the_result_even_after_an_error() {
    let fake = project("start");
    let types = |line: &str, code| {
        let run = fake.chime(line);
        run.assert().code(code);
        let lines = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let mut types: Vec<String> = lines.map(|line| line["type"].as_str().unwrap().to_owned()).collect();
        types.retain(|kind| kind != "usage" && kind != "reply-ended");
        types.dedup();
        types.join(" ")
    };
    script(&fake, &[&[write("new.txt", "x")]]);
    assert_eq!(
        types("-C app code go --events", 0),
        "turn-started tool-started file-edited tool-finished text info result"
    );
    script(&fake, &[]);
    assert_eq!(types("ask hi --events --json", 0), "turn-started text result");
    assert_eq!(types("ask hi --events --backend nope", 2), "result");
    assert_eq!(types("ask hi --events --nope", 2), "result");
}

#[test]
fn an_interactive_task_stays_open() {
    let fake = project("start");
    fake.then([say("First."), say("Second.")]);
    assert_eq!(converse(&fake, "-i begin", &["more"]).stdout, "First.\nSecond.\n");
    assert!(fake.last().conversation().contains("begin"));
    fake.json("-C app code -i begin", 2);
}

#[test]
fn the_model_can_start_a_branch_but_not_in_plan_mode() {
    let fake = project(
        "start; put .git/hooks/post-checkout '#!/bin/sh' 'touch hooked'; chmod +x .git/hooks/*; put a.txt mine",
    );
    let branch = |name| ("git_branch", json!({"name": name}));
    turn(&fake, "--mode plan", &[&[branch("early")]], 5);
    turn(&fake, "", &[&[branch("--force"), branch("main"), branch("@{-1}"), branch("fix/it")]], 0);
    assert_eq!(fake.run_script("app", "git branch; git status --short"), "* fix/it\n  main\n M a.txt\n");
}

#[test]
fn old_text_is_stale_on_a_line_that_somebody_changed_and_not_on_one_that_only_moved() {
    let fake = project("start; put n.txt 'a = 1' 'b = 2'");
    let in_claudes_words = ("file_replace", json!({"file_path": "n.txt", "old_string": "= 2", "new_string": "= 4"}));
    let meddle = shell("printf 'top\\na = 1 # theirs\\nb = 2\\n' > n.txt");
    turn(
        &fake,
        "--mode yolo",
        &[&[read("n.txt")], &[meddle], &[replace_text("n.txt", "= 1", "= 3"), in_claudes_words]],
        0,
    );
    assert!(results(&fake)[2].contains("stale") && results(&fake)[2].contains("# theirs"));
    assert_eq!(fake.read("app/n.txt"), "top\na = 1 # theirs\nb = 4\n");
}

#[test]
#[ignore = "needs bubblewrap and npm"]
fn verify_refuses_before_any_call_if_the_dependencies_are_not_installed() {
    let fake = project(
        r#"start; put package.json '{"scripts": {"lint": "no-such-linter"}, "devDependencies": {"no-such-linter": "1"}}'"#,
    );
    assert_eq!(fake.error_code("-C app code task --verify", 4), "missing-dependencies");
    assert!(fake.received().is_empty());
}
