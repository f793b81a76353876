//! Tests how sessions are saved, resumed, branched and summarised.

use serde_json::json;

use super::fake::{BACKENDS, Ending, Fake, call, say, status};
use crate::world::column;

fn session_file(report: &serde_json::Value) -> String {
    format!(".chime/sessions/{}.jsonl", report["session"].as_str().unwrap())
}

#[test]
fn sessions_are_continued_by_folder_resumed_by_id_shown_and_removed() {
    let fake = Fake::with_script([call(&[("projects_list", "{}")]), say("None"), say("b"), say("c"), say("d")]);
    fake.run_script("other", "true");
    assert_eq!(fake.error_code("ask x --continue", 2), "unknown-session");
    let id = fake.json("ask here", 0)["session"].as_str().unwrap().to_owned();
    fake.json("-C other ask there", 0);
    assert_eq!(fake.json("ask again --continue", 0)["session"], id);
    fake.json(&format!("-C other ask more --resume {}", &id[..6]), 0);
    assert!(fake.last().conversation().contains("again"));
    assert!(!fake.last().conversation().contains("there"));

    assert_eq!(column(&fake.json("sessions", 0)["sessions"], "title"), ["here", "there"]);
    let shown = fake.json(&format!("sessions show {id}"), 0);
    assert_eq!(shown["turns"], 3);
    assert_eq!(shown["messages"][1]["toolCalls"][0]["name"], "projects_list");
    assert!(fake.chime(&format!("sessions export {id}")).stdout.contains("## You\n\nagain\n"));
    let file = format!(".chime/sessions/{id}.jsonl");
    assert_eq!(fake.chime(&format!("sessions export {id} --format jsonl")).stdout, fake.read(&file));
    assert!(fake.run_script(".", &format!("ls -l {file}")).starts_with("-rw-------"));
    fake.json(&format!("sessions remove {id} ../env"), 2);
    fake.json(&format!("sessions remove {id}"), 0);
    assert_eq!(column(&fake.json("sessions", 0)["sessions"], "title"), ["there"]);
}

#[test]
fn a_session_file_truncated_anywhere_resumes_with_a_result_for_every_call() {
    for backend in BACKENDS {
        let fake = Fake::with_script([call(&[("projects_list", "{}"), ("handoff_list", "{}")]), say("Nöne")]);
        let file = session_file(&fake.json(&format!("ask x --backend {backend}"), 0));
        let whole = fake.read(&file).into_bytes();
        let line_ends = (0..whole.len()).filter(|&index| whole[index] == b'\n').skip(1);
        for cut in line_ends.flat_map(|end| [end - 9, end, end + 1]) {
            fake.write(&file, &whole[..cut]);
            fake.then([say("On")]).json(&format!("ask y --continue --backend {backend}"), 0);
            fake.json("sessions", 0);
        }
    }
}

#[test]
fn a_call_is_saved_before_it_runs_and_gets_a_result_after_ctrl_c_or_a_kill() {
    for (signal, code) in [("INT", 130), ("KILL", 137)] {
        let fake =
            Fake::with_script([call(&[("check", r#"{"projects": ["app"]}"#), ("projects_list", "{}")]), say("On")]);
        let gate = format!("grep -q check ~/.chime/sessions/* && kill -{signal} $PPID; sleep 1");
        fake.register(json!([{"name": "app", "path": ".", "check": ["sh", "-c", gate]}]));
        assert_eq!(fake.shell("chime ask x; exit $?").code, code);
        fake.json("ask y --continue", 0);
        assert!(fake.last().results()[1].contains("may or may not have run"));
    }
}

#[test]
fn a_session_has_one_writer_and_a_damaged_or_newer_file_is_not_modified() {
    let fake = Fake::with_script([say("a"), say("Never").ending(Ending::Silent)]);
    let report = fake.json("ask x", 0);
    let mut first = fake
        .command("chime")
        .args(["ask", "y", "--continue", "--json"])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    fake.await_requests(2);
    assert_eq!(fake.error_code("ask z --continue", 3), "locked");
    assert_eq!(fake.error_code(&format!("sessions remove {}", report["session"]), 3), "locked");
    first.kill().unwrap();
    first.wait().unwrap();

    let file = session_file(&report);
    let resume = format!("ask z --resume {}", report["session"]);
    let whole = fake.read(&file);
    for (text, reason) in [
        (whole.replace("\"id\":2,", "\"id\":2"), "line 3"),
        (whole.replace("\"version\":1", "\"version\":2"), "later chime"),
    ] {
        fake.write(&file, &text);
        assert!(fake.json(&resume, 2)["error"]["message"].as_str().unwrap().contains(reason));
        assert_eq!(fake.read(&file), text);
        assert_eq!(fake.error_code("sessions", 3), "incomplete");
    }
}

#[test]
fn a_session_in_version_1_of_the_format_opens() {
    let fake = Fake::with_script([say("Still")]);
    fake.write(".chime/sessions/0123456789.jsonl", include_str!("../data/session-1.jsonl"));
    fake.json("ask more --resume 0123", 0);
    assert_eq!(fake.last().results(), ["{}"]);
    assert!(fake.last().conversation().contains("Earlier things"));
    assert!(!fake.last().conversation().contains("abandoned"));
}

#[test]
fn the_tree_fork_new_and_model_commands_select_what_is_sent() {
    let fake = Fake::with_script(["A", "B", "C", "D", "E", "F"].map(say));
    let run = fake.shell(
        r"printf '%s\n' one two '/tree 1' three /tree '/fork 2' four /new five '/model gemini' six | chime chat",
    );
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert!(run.stdout.contains("*  1  one\n   2  │ two\n*  3  │ three\n"), "{}", run.snapshot());
    let prompts_in = |request: usize| {
        ["one", "two", "three", "four", "five"]
            .into_iter()
            .filter(|word| fake.received()[request].conversation().contains(&format!("\"{word}\"")))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [2, 3, 4, 5].map(prompts_in),
        [vec!["one", "three"], vec!["one", "two", "four"], vec!["five"], vec!["five"]]
    );
    assert_eq!(fake.last().model(), "gemini-3.8-flash");
    assert_eq!(fake.json("sessions", 0)["sessions"].as_array().unwrap().len(), 3);
}

#[test]
fn the_history_is_summarised_on_request_near_the_limit_and_after_a_too_long_error() {
    let fake = Fake::with_script([say("Old answer"), say("Summary one"), say("b")]);
    let assert_summarised = |summary: &str| {
        let request = fake.last();
        assert!(request.conversation().contains(summary), "{summary}");
        assert_eq!(request.body["messages"].as_array().unwrap().len(), 1, "{summary}");
    };
    fake.shell(r"printf '%s\n' first /compact second | chime chat");
    assert_summarised("Summary one");
    assert!(fake.received()[1].conversation().contains("Old answer"));

    let too_long = status(400, json!({"error": {"message": "prompt is too long"}}));
    fake.then([too_long.clone(), say("Half a").ending(Ending::CutShort)]);
    assert!(fake.chime("ask third --continue").stderr.contains("the history stays as it was"));
    fake.then([too_long, say("Summary two"), say("c")]);
    assert_eq!(fake.json("ask third --continue", 0)["costUsd"], 0.0061);
    assert_summarised("Summary two");
    assert!(fake.last().conversation().contains("third"));

    fake.write(
        ".chime/config.json",
        r#"{"models": {"small": {"inputUsd": 1, "outputUsd": 1, "contextTokens": 2000}}}"#,
    );
    let report = fake.then([say("Summary three"), say("d")]).json("ask fourth --continue --model small", 0);
    assert_summarised("Summary three");
    assert!(fake.chime(&format!("sessions show {}", report["session"])).stdout.contains("Old answer"));
}
