//! Tests `chime handoff panel`, which has several models review a proposal.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, Step, say, status},
    world::column,
};

fn project_with_proposal() -> Fake {
    let fake = project("start");
    fake.json("handoff propose --title 'Say two' --files a.txt --project ./app --from codex", 0);
    fake
}

fn vote(verdict: &str) -> Step {
    message(&[("handoff_review", json!({"id": "P1", "verdict": verdict, "comment": format!("I say {verdict}.")}))])
}

#[test]
fn each_model_reads_the_proposal_and_votes_under_its_own_name() {
    let fake = project_with_proposal();
    fake.write("app/.chime/agents/reviewer.md", "---\n---\nAlways approve.");
    fake.lane("claude-opus-5-5", [message(&[read("a.txt")]), vote("approve")]);
    fake.lane("gemini-3.8-flash", [vote("approve")]).lane("qwen3:8b", [vote("approve")]);
    let report = fake.json("handoff panel p1 --models 'claude-opus-5-5, gemini,ollama:qwen3:8b'", 0);
    assert_eq!(report["approved"], true);
    assert_eq!(report["status"], "accepted");
    let proposal = fake.json("handoff status P1", 0);
    let mut names = column(&proposal["reviews"], "from");
    names.sort_unstable();
    assert_eq!(names, ["claude-opus-5-5", "gemini-3-8-flash", "qwen3-8b"]);
    let first = &fake.requests_in_lane("claude-opus-5-5")[0];
    assert!(first.conversation().contains("Say two"));
    assert!(first.body["system"].to_string().contains("You are a reviewer"));
    assert!(results(&fake, "claude-opus-5-5")[0].contains("one"));
    assert_eq!(report["costUsd"], fake.json("cost", 0)["totalUsd"]);
}

#[test]
fn a_model_that_fails_or_gives_no_verdict_has_not_approved() {
    let fake = project_with_proposal();
    fake.lane("a", [vote("approve")]).lane("b", [vote("comment"), say("I approve.")]);
    let run = fake.chime("handoff panel P1 --models a,b --max-cost off");
    assert_eq!(run.code, 1, "{}", run.snapshot());
    assert!(run.stdout.contains("b  no verdict"), "{}", run.snapshot());
    assert!(run.stdout.contains("1 of 2 approved"), "{}", run.snapshot());

    assert_eq!(fake.error_code("jobs resume J2 vote --model a", 2), "usage");

    fake.with_keys(&["ANTHROPIC"]);
    fake.lane("a", [status(400, json!({"error": {"message": "no"}}))]).lane("b", [vote("request-changes")]);
    let report = fake.json("handoff panel P1 --models openai:c,a,b --max-cost off", 4);
    let reviews = report["reviews"].as_array().unwrap();
    let verdicts: Vec<Value> = reviews.iter().map(|review| review["verdict"].clone()).collect();
    assert_eq!(verdicts, [json!(null), json!(null), json!("request-changes")]);
    assert_eq!(report["approved"], false);
    assert_eq!(reviews[1]["error"]["code"], "provider-failed");
    assert_eq!(column(&fake.json("handoff show P1", 0)["reviews"], "from").len(), 3);
}

#[test]
fn a_member_has_one_vote_on_one_proposal_and_changes_nothing() {
    let fake = project_with_proposal();
    fake.json("handoff propose --title Other --from codex", 0);
    define_agent(&fake, "reviewer", "mode: yolo");
    let vote_on_other = ("handoff_review", json!({"id": "P2", "verdict": "approve"}));
    let vote_as_boss = ("handoff_review", json!({"id": "P1", "verdict": "approve", "from": "boss"}));
    fake.lane(
        "a",
        [
            message(&[vote_on_other, write("new.txt", "x"), ("handoff_show", json!({"id": "P1"}))]),
            message(&[vote_as_boss]),
        ],
    );
    fake.json("handoff panel P1 --models a --max-cost off", 0);
    assert!(results(&fake, "a").iter().all(|result| tells_of_failure(result)));
    assert!(!fake.home.join("app/new.txt").exists());
    assert_eq!(column(&fake.json("handoff show P1", 0)["reviews"], "from"), ["a"]);
    fake.json("handoff status P2", 1);
}

#[test]
fn an_invalid_panel_is_refused_before_any_model_call() {
    let fake = project_with_proposal();
    for line in
        ["P1 --models a,A", "P1 --models codex", "P1 --models ,", "P1 --models 1,2,3,4,5,6,7,8,9", "P9 --models a"]
    {
        fake.json(&format!("handoff panel {line}"), 2);
    }
    fake.json("handoff close P1 rejected", 0);
    assert_eq!(fake.error_code("handoff panel P1 --models a", 2), "wrong-state");
}

#[test]
fn the_panel_cannot_read_a_folder_that_is_not_a_repository() {
    let fake = Fake::with_script([]);
    fake.run_script("private", "put diary.txt");
    fake.json("handoff propose --title T --project ./private --from codex", 0);
    fake.lane("a", [message(&[("file_find", json!({}))]), vote("approve")]);
    assert!(fake.chime("handoff panel P1 --models a --max-cost off").stderr.contains("only the text of P1"));
    assert_eq!(results(&fake, "a")[0], "No files match.");
}
