//! Tests how a failing task moves up the tiers and is parked, and covers spending caps, research notes and estimates.
//! The tests use research tasks, which need no sandbox.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Ending, Fake, say, status},
    search::mock_server::{MockServer, reply},
    world::{World, column},
};

fn search(query: &str) -> Call {
    ("wiki_search", json!({"query": query}))
}

/// Configures a model whose worst case for one call is $1. Returns what one scripted call really costs, and clears the
/// record of spending.
fn use_expensive_model(fake: &Fake) -> f64 {
    let settings =
        json!({"models": {"dear": {"inputUsd": 0, "outputUsd": 10_000}}, "codeMaxTokens": 100, "model": "dear"});
    fake.write(".chime/config.json", settings.to_string());
    let call_cost = fake.then([say("Hi")]).json("ask hi --model dear --max-tokens 100", 0)["costUsd"].as_f64().unwrap();
    std::fs::remove_file(fake.home.join(".chime/spend.db")).unwrap();
    call_cost
}

#[test]
fn research_writes_a_wiki_note_with_its_sources_and_reaches_only_allowed_hosts() {
    let site =
        || MockServer::new(|request| reply(request.path[1..].parse().unwrap(), "content-type: text/plain\r\n", "So."));
    let fake = Fake::with_script([]);
    let granted = site();
    let other = site();
    fake.json("wiki add Earlier 'We knew this.'", 0);
    set_config(&fake, "network.allow", granted.url("").trim_start_matches("http://"));
    let fetch = |url: String| ("web_fetch", json!({"url": url}));
    let calls = [
        fetch(granted.url("/200")),
        fetch(granted.url("/404")),
        fetch(other.url("/200")),
        ("wiki_show", json!({"name": "earlier"})),
    ];
    script_subagent(&fake, "Why", &[&calls], NOTE);
    let task = fake.json("run Why is it so --research --tier cheap", 0)["tasks"][0].clone();
    assert_eq!(task["outcome"], "noted");
    assert_eq!(task["entry"], json!(null));
    assert_eq!(attempt_summary(&task), "balanced:");
    assert!(other.requests().is_empty());
    assert!(task["denied"][0].as_str().unwrap().contains(&other.url("/200")));

    let note = std::fs::read_to_string(task["note"].as_str().unwrap()).unwrap();
    let sources = format!(
        "## Sources\n\n- wiki: earlier\n- {}\n- https://example.com/why (cited, and not opened)\n\n",
        granted.url("/200")
    );
    assert!(note.starts_with("# Why is it so\n\nIt is so"), "{note}");
    assert!(note.contains(&sources), "{note}");
    assert!(fake.received()[0].conversation().contains("earlier — Earlier"));
    fake.json("wiki search 'why is it so'", 0);
}

#[test]
fn a_stuck_task_escalates_parks_and_costs_nothing_more_until_it_is_cleared() {
    let fake = Fake::with_script([]);
    let id = queue(&fake, "'Find the cause; write it up' --research");
    fake.lane("Find", ["a", "b", "c", "d"].map(|query| message(&[search(query)])));
    fake.lane("Find", vec![message(&[search("same")]); 5]).lane("Find", [say("I just know.")]);
    let task = fake.json("run --max-rounds 4 --max-cost off", 1)["tasks"][0].clone();
    assert_eq!(task["outcome"], "parked");
    assert_eq!(attempt_summary(&task), "balanced:out-of-rounds strong:loop strong:no-sources");
    let attempts = task["attempts"].as_array().unwrap();
    let max_rounds: Vec<_> = attempts.iter().map(|attempt| attempt["maxRounds"].clone()).collect();
    assert_eq!(max_rounds, [4, 6, 8]);
    let last = fake.last();
    assert_eq!(last.model(), "claude-opus-5-5");
    assert!(last.conversation().contains("Attempt 2 failed (loop)"));
    assert_eq!(task["costUsd"], fake.json("cost", 0)["totalUsd"]);

    let later = fake.json("run", 0);
    assert_eq!(later["tasks"], json!([]));
    assert_eq!(later["parked"], json!([id]));
    assert_eq!(fake.json("run 'Find the cause; write it up' --research", 1)["tasks"][0]["attempts"], json!([]));
    assert_eq!(column(&fake.json("mutations", 0)["mutations"], "kind"), ["split"]);
    let shown = [fake.chime("escalations"), fake.chime("escalations summary")].map(|run| run.snapshot()).concat();
    insta::assert_snapshot!(shown.replace(&id, "t-000000"));

    queue(&fake, "'Find the cause, and write it up' --research");
    queue(&fake, "'Something else' --research");
    assert_eq!(column(&fake.json("run --dry-run", 0)["plan"], "tier"), ["strong", "balanced"]);
    assert_eq!(fake.json("escalations clear", 0)["cleared"], json!([id]));
    assert_eq!(column(&fake.json("run --dry-run", 0)["plan"], "tier"), ["balanced"; 3]);
}

#[test]
fn an_outage_or_a_cap_never_raises_the_tier_and_two_failures_make_a_task_hot() {
    let fake = Fake::with_script([]);
    let id = queue(&fake, "'Find the cause' --research");
    let outage = || vec![status(503, json!({"error": {"message": "down"}})); 3];
    for _ in 0..3 {
        let task = fake.then(outage()).json("run", 3)["tasks"][0].clone();
        assert_eq!(task["outcome"], "blocked");
        assert_eq!(attempt_summary(&task), "balanced:outage");
    }
    assert_eq!(fake.read(".chime/mind/CHRONICLE.md").matches("blocked").count(), 1);
    assert_eq!(attempt_summary(&fake.json("run --max-cost 0", 6)["tasks"][0]), "balanced:cap");
    fake.then([say("…").ending(Ending::Silent)]);
    assert_eq!(attempt_summary(&fake.json("run --time-limit 3s", 6)["tasks"][0]), "balanced:time-limit");
    assert_eq!(fake.json("escalations", 0)["escalations"], json!([]));

    fake.then([say("No."), say("No.")]).then(outage());
    assert_eq!(
        attempt_summary(&fake.json("run --max-cost off", 3)["tasks"][0]),
        "balanced:no-sources strong:no-sources strong:outage"
    );
    assert_eq!(fake.json(&format!("tasks show {id}"), 0)["state"], "hot");
}

#[test]
fn a_task_stays_open_at_the_cycle_cap_and_parks_at_the_task_cap() {
    let fake = Fake::with_script([]);
    let call_cost = use_expensive_model(&fake);
    let first = queue(&fake, "'Find one' --research");
    let second = queue(&fake, "'Get another' --research");
    fake.lane("Find", ["a", "b", "c"].map(|query| message(&[search(query)])));
    set_config(&fake, "capTaskUsd", &(1.0 + 2.5 * call_cost).to_string());
    let line = format!("run --max-cost {}", 1.0 + 1.5 * call_cost);
    let report = fake.json(&line, 6);
    assert_eq!(column(&report["tasks"], "outcome"), ["capped", "capped"]);
    assert_eq!(attempt_summary(&report["tasks"][0]), "balanced:cap");
    assert_eq!(attempt_summary(&report["tasks"][1]), "");

    // The task that has had no attempt goes first.
    let report = fake.lane("Get", [say(NOTE)]).json("run --max-cost off", 1);
    assert_eq!(column(&report["tasks"], "id"), [&second, &first]);
    assert_eq!(report["tasks"][1]["outcome"], "parked");
    assert_eq!(attempt_summary(&report["tasks"][1]), "balanced:task-cap");
    assert_eq!(fake.json(&format!("tasks show {first}"), 0)["costUsd"], 3.0 * call_cost);
    fake.json(&format!("escalations clear {first}"), 0);
    assert_eq!(fake.lane("Find", [say(NOTE)]).json("run", 0)["tasks"][0]["outcome"], "noted");
}

#[test]
fn an_estimate_comes_from_history_and_calls_no_model() {
    let fake = Fake::with_script([]);
    queue(&fake, "'Why is the parser slow' --research");
    assert_eq!(fake.json("estimate", 0)["tasks"][0]["basis"], "price");
    let cost = script_subagent(&fake, "Why", &[&[search("a")]], NOTE).json("run", 0)["costUsd"].as_f64().unwrap();
    for line in ["'Why is the parser so slow'", "'What is new'", "'What is old' --tier strong"] {
        queue(&fake, &format!("{line} --research"));
    }
    fake.with_keys(&[]);
    let report = fake.json("estimate", 0);
    assert_eq!(column(&report["tasks"], "basis"), ["similar", "tier", "scaled"]);
    assert_eq!(report["tasks"][1]["costUsd"], cost);
    assert!(report["tasks"][2]["costUsd"].as_f64() > Some(cost));
    assert_eq!(World::new().json("estimate", 0)["totalUsd"], 0.0);
}
