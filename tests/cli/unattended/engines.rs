//! Tests when the engines run, and that they can only propose.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, call, say},
    world::column,
};

const DISCOVERY: &str = "Say what keeps going wrong";
const REFLECTION: &str = "Reflect on this work";

fn with_engines(names: &str) -> Fake {
    let fake = project("start");
    fake.register(json!([{"name": "app", "path": "app"}]));
    set_config(&fake, "engines", names);
    fake.with_fallback(successful_model);
    fake
}

#[test]
fn an_engine_runs_once_a_day_after_enough_activity_and_logs_each_skip() {
    let fake = with_engines("discovery,curiosity");
    let outcomes = |cycle: Value| column(&cycle["engines"], "outcome").join(" ");
    assert_eq!(outcomes(do_research(&fake, 1, 2)), "skipped skipped");
    let listed = fake.json("engines", 0)["engines"].clone();
    assert!(listed[0]["lastSkip"]["summary"].as_str().unwrap().contains("has 2") && listed[2]["enabled"] == false);

    fake.write(".chime/mind/engines/discovery.md", "\u{feff}Be terse.\r\n");
    fake.json("wiki add Flakes 'Flaky uploads come from the proxy.'", 0);
    let task = json!({"text": "Pin the proxy", "project": "app", "reason": "It recurs"});
    fake.lane(
        DISCOVERY,
        [with_block("Uploads fail.\n## Not a heading", json!({"themes": ["Flaky uploads"], "tasks": [task]}))],
    );
    fake.lane("Research this theme", [say(NOTE)]);
    let cycle = do_research(&fake, 2, 1);
    assert!(fake.requests_in_lane(DISCOVERY)[0].body.to_string().contains("Be terse."));
    assert!(fake.requests_in_lane(DISCOVERY)[0].conversation().contains("README"));
    assert!(fake.last().conversation().contains("come from the proxy"));
    let note = std::fs::read_to_string(cycle["engines"][1]["note"].as_str().unwrap()).unwrap();
    assert!(note.contains("https://example.com/why"), "{note}");
    assert_eq!(outcomes(cycle), "ran ran");
    let chronicle = fake.read(".chime/mind/CHRONICLE.md");
    assert!(chronicle.contains("discovery ran\n") && chronicle.contains("\n> ## Not a heading"), "{chronicle}");
    assert!(!fake.read(INBOX).contains("Pin the proxy"));

    assert_eq!(do_research(&fake, 2, 5)["engines"][0]["summary"], "it has run today");
    fake.lane(DISCOVERY, [with_block("", json!({"tasks": [{"text": "pin the  proxy.", "project": "app"}]}))]);
    assert_eq!(outcomes(on_day(&fake, 3, "run")), "ran skipped");
    assert_eq!(fake.json("mutations", 0)["mutations"][0]["repeats"], 1);
    let calls = fake.received().len();
    assert_eq!((outcomes(on_day(&fake, 4, "run")), fake.received().len()), ("skipped skipped".to_owned(), calls));
}

#[test]
fn an_engine_that_is_talked_into_more_still_only_proposes_and_stays_under_the_caps() {
    let fake = with_engines("discovery");
    let tasks = [("One", "/etc"), ("Two", "app"), ("Three", "research"), ("Four", "app")];
    let tasks = tasks.map(|(text, project)| json!({"text": text, "project": project}));
    let attempts =
        [("shell", r#"{"command": "touch x"}"#), ("mutations_propose", r#"{"setting": "witnesses", "value": "0"}"#)];
    fake.lane(DISCOVERY, [call(&attempts), with_block("", json!({"tasks": tasks, "setting": "capRunUsd"}))]);
    let run = fake.json("engines run discovery", 0);
    assert!(
        fake.last().body["tools"].is_null() && fake.last().results().iter().all(|result| result.contains("not among"))
    );
    assert_eq!((&run["mutations"], run["leftOut"].as_array().unwrap().len()), (&json!(["Q1", "Q2"]), 2));
    assert_eq!(column(&fake.json("mutations", 0)["mutations"], "kind"), ["task", "task"]);

    assert_eq!(fake.error_code("engines run discovery --max-cost 0", 6), "spending-cap");
    assert_eq!(column(&fake.json("cost --by source", 0)["groups"], "key"), ["run"]);
}

#[test]
fn what_was_rejected_is_not_proposed_again_and_nor_is_a_kind_that_mostly_was() {
    let fake = with_engines("discovery");
    let suggest = |day, text: &str| {
        fake.lane(DISCOVERY, [with_block("", json!({"tasks": [{"text": text}]}))]);
        on_day(&fake, day, "engines run discovery")["mutations"].as_array().unwrap().len()
    };
    for number in 1..=5 {
        assert_eq!(suggest(1, &format!("Idea {number}")), 1);
        on_day(&fake, 1, &format!("mutations reject Q{number}"));
        assert_eq!(suggest(1, "Idea 1"), 0);
    }
    assert_eq!((suggest(2, "A new idea"), &on_day(&fake, 2, "mutations")["unwantedKinds"]), (0, &json!(["task"])));
    assert_eq!(on_day(&fake, 2, "mutations propose 'My own' --research")["state"], "pending");
    assert_eq!(suggest(92, "A new idea"), 1);
}

#[test]
fn a_learned_plan_is_tried_on_a_share_until_high_drift_restores_the_stable_one() {
    let fake = with_engines("reflection");
    let notes = [json!({"project": "app", "note": "Run make first."}), json!({"project": "other", "note": "No."})];
    fake.lane(REFLECTION, [with_block("", json!({"plan": "Be bold.", "notes": notes}))]);
    assert_eq!(do_research(&fake, 1, 3)["engines"][0]["mutations"], json!(["Q1", "Q2"]));
    fake.json("config unset engines", 0);
    let bold_tasks = |day| {
        let before = fake.received().len();
        do_research(&fake, day, 8);
        fake.received()[before..].iter().filter(|request| request.body.to_string().contains("Be bold.")).count()
    };
    assert_eq!((bold_tasks(2), fake.error_code("ontology move plan-2 experimental", 2)), (0, "wrong-state".to_owned()));

    assert!(fake.chime("review show Q1").stdout.contains("Be bold."));
    for id in ["Q1", "Q2"] {
        fake.json(&format!("review apply {id}"), 0);
    }
    assert!(fake.chime("memory show --project app").stdout.contains("Run make first."));
    assert!((1..8).contains(&bold_tasks(3)));
    assert_eq!(fake.json("peers report", 0)["planState"], "experimental");

    fake.with_fallback(|_| say("I just know."));
    do_research(&fake, 4, 5);
    let moves = fake.json("ontology show plan-2", 0)["moves"].clone();
    assert!(
        moves[2]["to"] == "deprecated" && moves[2]["reason"].as_str().unwrap().contains("drift is high"),
        "{moves}"
    );
    fake.with_fallback(successful_model);
    assert_eq!((bold_tasks(5), state_of(&fake, "plan-1")), (0, json!("stable")));
    assert!(!fake.read(".chime/mind/PLAN.md").contains("Be bold."));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn reflection_reads_review_comments_and_a_rejection_counts_against_a_use() {
    let fake = with_engines("reflection");
    fake.json("ontology", 0);
    propose(&fake, "Make a file", "echo x > x");
    fake.json("review reject P1 --comment 'Never name a file x'", 0);
    fake.lane(REFLECTION, [say("Nothing to change.")]);
    assert_eq!(fake.json("engines run reflection", 0)["summary"], "Nothing to change.");
    assert!(fake.last().conversation().contains("rejected, saying: Never name a file x"));
    assert_eq!(fake.json("ontology show plan-1", 0)["uses"][0]["outcome"], "rejected");
    assert_eq!(fake.json("engines run reflection", 0)["outcome"], "skipped");
}

#[test]
fn editing_the_plan_expires_a_draft_and_the_same_text_can_be_proposed_again() {
    let fake = with_engines("reflection");
    for (day, id) in [(1, "Q1"), (2, "Q2")] {
        fake.lane(REFLECTION, [with_block("", json!({"plan": "Be bold."}))]);
        assert_eq!(do_research(&fake, day, 3)["engines"][0]["mutations"], json!([id]));
        fake.write(".chime/mind/PLAN.md", format!("My plan of day {day}."));
    }
    assert_eq!(fake.json("mutations show Q1", 0)["state"], "expired");
}

#[test]
fn a_theme_that_yields_no_note_is_not_paid_for_again_even_in_other_words() {
    let fake = with_engines("discovery");
    for (theme, is_new) in [("Flaky database migration tests", true), ("Database migration tests are flaky", false)] {
        fake.lane(DISCOVERY, [with_block("", json!({"themes": [theme]}))]);
        fake.json("engines run discovery", 0);
        fake.with_fallback(|_| call(&[("wiki_search", r#"{"query": "x"}"#)]));
        let before = fake.received().len();
        let output = fake.chime("engines run curiosity --json");
        assert_eq!((output.code != 0, fake.received().len() > before), (is_new, is_new));
    }
}

#[test]
fn a_killed_plan_goes_to_no_task_and_does_not_come_back() {
    let fake = with_engines("reflection");
    fake.write(".chime/mind/PLAN.md", "Be timid.");
    for state in ["deprecated", "archived", "killed"] {
        fake.json(&format!("ontology move plan-1 {state}"), 0);
    }
    fake.json("mutations approve Q1", 0);
    do_research(&fake, 1, 1);
    assert!(!fake.last().body.to_string().contains("Be timid."));
}
