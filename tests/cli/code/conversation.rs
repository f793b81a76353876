//! Tests the system prompt, the limits, `--verify` and the slash commands of `chime code`.

use serde_json::json;

use super::fixtures::{Call, converse, message, project, read, script, shell, turn, write};
use crate::{
    chat::fake::{BACKENDS, Fake, say},
    world::column,
};

fn system_prompt(fake: &Fake, request: usize) -> String {
    fake.received()[request].body["system"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn the_first_request_is_small_on_every_protocol() {
    for backend in BACKENDS {
        let fake = project("start");
        let todo = ("todo", json!({"items": ["[x] Look", "[>] Write", "Test"]}));
        let run =
            script(&fake, &[&[todo, write("new", "x")]]).chime(&format!("-C app/src code task --backend {backend}"));
        assert!(fake.received()[0].bytes < 12_000, "{}", fake.received()[0].bytes);
        assert_eq!(run.stdout, "Done\n");
        assert!(run.stderr.contains("  [x] Look\n  [>] Write\n  [ ] Test\n"));
        assert!(run.stderr.contains("changed 1 file: new"));
        assert_eq!(fake.read("app/new"), "x");
        assert!(fake.last().conversation().contains("started you in src/"));
    }
}

#[test]
fn chime_code_has_its_own_round_and_token_limits() {
    let fake = project("start");
    let reads =
        |count: usize| (0..count).map(|limit| message(&[("file_read", json!({"path": "a.txt", "limit": limit}))]));
    assert_eq!(fake.then(reads(50)).error_code("-C app code task", 6), "round-limit");
    let request = fake.last().body;
    assert_eq!(request["max_tokens"], 16_384);
    assert!(column(&request["tools"], "name").len() <= 14);
    let report = fake
        .then(reads(2))
        .shell("CHIME_CODE_MAX_ITERATIONS=2 CHIME_CODE_MAX_TOKENS=99 CHIME_MAX_TOKENS=7 chime -C app code task --json")
        .report(6);
    assert!(report["error"]["hint"].as_str().unwrap().contains("CHIME_CODE_MAX_ITERATIONS"));
    assert_eq!(fake.last().body["max_tokens"], 99);
    assert_eq!(fake.error_code("-C app code", 2), "usage");
}

#[test]
fn rerunning_a_command_after_each_edit_is_allowed_but_repeating_a_call_is_stopped() {
    let fake = project("start");
    let rounds: Vec<[Call; 2]> = (0..7).map(|round| [write("new", &round.to_string()), shell("true")]).collect();
    let messages: Vec<&[Call]> = rounds.iter().map(|round| round.as_slice()).collect();
    turn(&fake, "--mode yolo", &messages, 0);
    for call in [read("a.txt"), shell("echo more >> a.txt")] {
        assert_eq!(fake.then(vec![message(&[call]); 5]).error_code("-C app code task --mode yolo", 6), "repeated-call");
    }
}

#[test]
fn the_prompt_has_project_instructions_and_dotestmethods_applies_per_branch() {
    let fake = project("start; put AGENTS.md 'Use tabs'; put TESTMETHODS.md 'Fuzz it'; chime memory add 'Node 20'");
    fake.then(vec![say("Ok"); 5]);
    converse(&fake, "", &["one", "/dotestmethods false", "two", "/tree 1", "three", "/tree 2", "four"]);
    converse(&fake, "--continue", &["five"]);
    assert!(system_prompt(&fake, 0).contains("Use tabs"));
    assert!(system_prompt(&fake, 0).contains("Node 20"));
    assert_eq!(
        [0, 1, 2, 3, 4].map(|request| system_prompt(&fake, request).contains("Fuzz it")),
        [true, false, true, false, false]
    );
    fake.run_script("app", "echo > TESTMETHODS.md; ln -sf ../.chime/env AGENTS.md");
    assert!(fake.then([say("Ok")]).chime("-C app code task").stderr.contains("AGENTS.md is left out"));
    assert!(!system_prompt(&fake, 5).contains("API_KEY"));
    assert!(!system_prompt(&fake, 5).contains("TESTMETHODS"));
    assert_eq!(fake.error_code("-C app ask x --continue", 2), "unknown-session");
}

#[test]
fn verify_sends_a_failure_to_the_model_until_the_gate_passes_or_nothing_changes() {
    let fake = project("start");
    assert_eq!(fake.error_code("-C app code task --verify", 2), "nothing-to-check");
    assert_eq!(fake.received().len(), 0);
    fake.write(
        "app/.chime.json",
        r#"{"check": ["sh", "-c", "echo run >> ~/runs; echo wanted good; grep -q good state"]}"#,
    );
    // Returns how many times the gate ran. Each attempt is the text that the model writes, or "" for no edit.
    let gate_runs = |attempts: &[&str], code| {
        fake.run_script(".", "rm -f runs app/state");
        for text in attempts {
            if text.is_empty() {
                script(&fake, &[]);
            } else {
                script(&fake, &[&[shell(&format!("echo {text} > state"))]]);
            }
        }
        let report = fake.json("-C app code task --verify --mode yolo", code);
        assert_eq!(report["verified"], code == 0);
        fake.read("runs").lines().count()
    };
    assert_eq!(gate_runs(&["bad", "good"], 0), 2);
    assert!(fake.last().conversation().contains("wanted good"));
    assert_eq!(fake.last().results().len(), 2);
    assert!(script(&fake, &[]).chime("-C app code task --verify --mode yolo").stderr.contains("no file was changed"));
    assert_eq!(gate_runs(&["bad", ""], 1), 1);
    assert_eq!(gate_runs(&["a", "b", "c", "d"], 1), 4);
    assert_eq!(fake.json("sessions list", 0)["sessions"][0]["turns"], 1);
    assert_eq!(converse(fake.then([say("Yes")]), "--verify --mode yolo", &["just a question"]).code, 0);
}
