//! Tests what is booked and what is kept when a reply or a command does not run to its end.

use std::process::Stdio;

use serde_json::{Value, json};

use super::fake::{BACKENDS, Ending, Fake, Step, call, events, say};
use crate::{
    code::fixtures::project,
    world::{ChildGuard, wait_until},
};

/// Runs chime with its stdout in the file `out`, and sends it Ctrl-C once `file` contains `text`.
fn interrupt(fake: &Fake, line: &str, file: &str, text: &str) {
    fake.write(file, "");
    let mut command = fake.command("sh");
    command.args(["-c", &format!("exec chime {line} > out")]).stderr(Stdio::null());
    let mut chime = ChildGuard(command.spawn().unwrap());
    wait_until(|| fake.read(file).contains(text));
    fake.run_script(".", &format!("kill -INT {}", chime.0.id()));
    assert_eq!(chime.0.wait().unwrap().code(), Some(130));
}

fn spending(fake: &Fake) -> Value {
    fake.json("cost", 0)["groups"][0].take()
}

#[test]
fn a_stopped_reply_is_booked_at_what_came_and_stays_in_the_history() {
    for backend in BACKENDS {
        let fake = Fake::with_script([say("The first half").ending(Ending::Silent), say("Shorter")]);
        interrupt(&fake, &format!("ask x --backend {backend}"), "out", "first half");
        let booked = spending(&fake);
        assert_eq!(booked["unsettledCalls"], 0);
        assert!((1000..5000).contains(&booked["inputTokens"].as_u64().unwrap()), "{booked}");
        assert!((100..8000).contains(&booked["outputTokens"].as_u64().unwrap()), "{booked}");

        fake.json(&format!("ask 'no, shorter' --continue --backend {backend}"), 0);
        let history = fake.last().conversation();
        assert!(history.contains("The first half"), "{history}");
        assert!(history.contains(r"stopped your last reply before it ended.]\nno, shorter"), "{history}");
    }
}

#[test]
fn a_providers_own_error_is_booked_at_the_counts_so_far_and_a_cut_stream_at_its_worst_case() {
    let start = json!({"type": "message_start", "message": {"usage": {"input_tokens": 1000, "output_tokens": 1}}});
    let overloaded = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}});
    let fake = Fake::with_script(vec![events(&[start.clone(), overloaded.clone()]); 3]);
    // Each try is 1,000 tokens in at $2 and one out at $10 for a million.
    assert_eq!(fake.json("ask x", 3)["costUsd"], 0.00603);

    let text = json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "Half a"}});
    let fake = Fake::with_script(vec![events(&[start, text, overloaded]); 3]);
    let report = fake.json("ask x --model claude-haiku-5-5 --effort off", 3);
    assert_eq!(report["usage"]["outputTokens"], 3 * 2);
    fake.then([say("Rest")]).json("ask x --continue", 0);
    assert_eq!(fake.last().conversation().matches("Half a").count(), 1);

    let fake = Fake::with_script([say("Cut").ending(Ending::Broken), say("Whole")]);
    assert!(fake.json("ask x", 0)["costUsd"].as_f64().unwrap() > 0.16);
    assert_eq!(spending(&fake)["unsettledCalls"], 1);
}

#[test]
fn openrouter_charges_nothing_for_a_reply_that_ends_in_an_error() {
    let error = json!({"error": {"code": 502, "message": "Lost"}, "choices": [{"finish_reason": "error"}]});
    let failing: Step = events(&[json!({"choices": [{"delta": {"content": "Half"}}]}), error]);
    let fake = Fake::with_script(vec![failing; 3]);
    assert_eq!(fake.json("ask x --backend openrouter", 3)["costUsd"], 0.0);
}

fn check_stopped_command(mode: &str) {
    let fake = project("");
    let command = json!({"command": "echo partial result; echo trouble >&2; echo up > flag; sleep 600"});
    fake.then([call(&[("shell", &command.to_string())]), say("I see")]);
    interrupt(&fake, &format!("-C app code x --mode {mode}"), "app/flag", "up");

    fake.json("-C app code why --continue", 0);
    assert!(fake.last().results()[0].starts_with("partial result\ntrouble\n[The person stopped this"));
}

#[test]
fn a_stopped_command_gives_the_model_its_output_so_far() {
    check_stopped_command("yolo");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_stopped_command_in_the_sandbox_gives_the_model_its_output_so_far() {
    check_stopped_command("build");
}

#[test]
fn what_was_said_stays_when_the_retries_fail_with_no_text() {
    let start = json!({"type": "message_start", "message": {"usage": {"input_tokens": 1000, "output_tokens": 1}}});
    let text = json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "Half a"}});
    let overloaded = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}});
    let busy = || Step::Raw(529, "", String::new());
    let fake = Fake::with_script([events(&[start, text, overloaded]), busy(), busy()]);
    assert_eq!(fake.json("ask x", 3)["text"], "Half a");
}
