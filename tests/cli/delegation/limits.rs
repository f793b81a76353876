use serde_json::json;

use super::rig::*;
use crate::{
    chat::fake::{Ending, Fake, Step, say},
    world::column,
};

/// A reply's worst case is then $1, and the prompt is free.
fn dear(script: &str) -> Fake {
    let fake = project(script);
    fake.write(".chime/config.json", json!({"models": {"dear": {"inputUsd": 0, "outputUsd": 10_000}}}).to_string());
    fake
}

const DEAR: &str = "--model dear --max-tokens 100";

#[test]
fn a_child_that_loops_is_stopped_and_the_parent_hears_why() {
    let fake = project("start");
    fake.lane("spin", [message(&[write("half.txt", "x")])]).lane("spin", vec![message(&[read("a.txt")]); 5]);
    turn(&fake, "", &[&[delegate_with("worker", "spin", "isolate")]], 0);
    let result = &results(&fake, "task")[0];
    assert_eq!((&result["error"]["code"], &result["jobs"][0]["state"]), (&json!("repeated-call"), &json!("failed")));
    assert!(
        result["error"]["message"].as_str().unwrap().starts_with("worker (J1) failed: the model made the same call")
    );
    assert_eq!(result["jobs"][0]["patch"]["state"], "ready");
    assert!(!fake.home.join("app/half.txt").exists());
    fake.json("jobs wait J1", 6);
}

#[test]
fn a_child_that_overspends_is_stopped_with_enough_left_for_the_parent_to_hear_why() {
    let fake = dear("start");
    let each = fake.then([say("Hi")]).json(&format!("ask hi {DEAR}"), 0)["costUsd"].as_f64().unwrap();
    // The parent's first call and two of the child's, with a worst case and a quarter kept back.
    let cap = 2.25 + 2.5 * each;
    fake.lane("spend", [message(&[read("a.txt")]), message(&[read("src/b.txt")])]);
    let report = turn(&fake, &format!("{DEAR} --max-cost {cap}"), &[&[delegate("scout", "spend")]], 0);
    assert_eq!(results(&fake, "task")[0]["jobs"][0]["failure"]["code"], "spending-cap");
    assert_eq!((&report["text"], (report["costUsd"].as_f64().unwrap() / each).round()), (&json!("Done"), 4.0));

    fake.json("jobs resume J1", 6);
    child(&fake, "spend", &[], "At last.");
    assert_eq!(fake.json("jobs resume J1 --max-cost 9", 0)["text"], "At last.");
}

#[test]
fn a_background_child_spends_from_the_turn_that_started_it() {
    let fake = dear("start");
    let each = fake.then([say("Hi")]).json(&format!("ask hi {DEAR}"), 0)["costUsd"].as_f64().unwrap();
    fake.lane("spend", [held(&fake, "go", message(&[read("a.txt")]))]);
    fake.then([message(&[delegate_with("scout", "spend", "background")]), Step::After(4, Box::new(say("Started.")))]);
    fake.json(&format!("-C app code task {DEAR} --max-cost {}", 2.25 + 2.5 * each), 0);
    fake.write("go", "");
    assert_eq!(fake.json("jobs wait J1", 6)["failure"]["code"], "spending-cap");
}

#[test]
fn children_whose_worst_cases_do_not_fit_together_take_turns() {
    let fake = dear("start");
    let each = fake.then([say("Hi")]).json(&format!("ask hi {DEAR}"), 0)["costUsd"].as_f64().unwrap();
    // The first call is under way until every child has written down its task, which it does just before it asks.
    fake.lane("look", [held(&fake, "ready", say("Done.")), say("Done."), say("Done.")]);
    let watch = "until [ $(grep -l '\"text\":\"look' .chime/sessions/* | wc -l) = 3 ]; do sleep 0.05; done; sleep 0.2; touch ready";
    fake.sh(".", &format!("({watch}) > /dev/null 2>&1 &"));
    let tasks = ["look 1", "look 2", "look 3"].map(|task| delegate("scout", task));
    turn(&fake, &format!("{DEAR} --max-cost {}", 2.25 + 3.5 * each), &[&tasks], 0);
    assert_eq!(column(&fake.json("jobs", 0)["jobs"], "state"), ["done"; 3]);
}

#[test]
fn a_child_has_a_time_limit() {
    let fake = project("start");
    fake.lane("slow", [say("…").ending(Ending::Silent)]);
    fake.json("config set subagents.timeLimit 3s", 0);
    turn(&fake, "", &[&[delegate("scout", "slow")]], 0);
    assert_eq!(results(&fake, "task")[0]["error"]["code"], "time-limit");
}

#[test]
fn depth_is_one_unless_it_is_raised_and_rights_only_narrow() {
    let fake = project("start");
    define(&fake, "lead", "mode: build\ntools: subagent, file_write");
    child(&fake, "lead", &[&[delegate("worker", "never")]], "I may not.");
    turn(&fake, "", &[&[delegate("lead", "lead")]], 0);
    assert_eq!(results(&fake, "lead")[0]["error"]["code"], "unknown-command");

    fake.json("config set subagents.depth 2", 0);
    child(
        &fake,
        "lead",
        &[&[delegate_with("worker", "never", "background")], &[delegate_with("worker", "below", "isolate")]],
        "Done.",
    );
    child(&fake, "below", &[&[delegate("worker", "never"), write("deep.txt", "x")]], "Done.");
    assert_eq!(turn(&fake, "", &[&[delegate_with("lead", "lead", "isolate")]], 0)["changedFiles"], json!(["deep.txt"]));
    assert_eq!(tools(&fake, "below"), ["file_write", "ask_parent"]);
}

#[test]
fn at_most_eight_run_at_once() {
    let fake = project("start");
    let tasks = |count| json!({"tasks": vec![json!({"agent": "scout", "task": "wait"}); count], "background": true});
    fake.lane("wait", vec![held(&fake, "go", say("Done.")); 7]);
    turn(&fake, "", &[&[("subagent", tasks(9))], &[("subagent", tasks(7))], &[("subagent", tasks(2))]], 0);
    let codes = results(&fake, "task").iter().map(|result| result["error"]["code"].clone()).collect::<Vec<_>>();
    assert_eq!(codes, [json!("job-limit"), json!(null), json!("job-limit")]);
    assert_eq!(column(&fake.json("jobs", 0)["jobs"], "state"), ["running"; 7]);
    fake.write("go", "");
    (1..=7).for_each(|id| drop(fake.json(&format!("jobs wait {id}"), 0)));
}

#[test]
fn the_record_of_spending_from_before_subagents_opens_whole() {
    let fake = Fake::playing([say("Hi"), say("Hi")]);
    let each = fake.json("ask hi", 0)["costUsd"].as_f64().unwrap();
    let first =
        "DROP INDEX calls_by_run; DROP INDEX calls_by_session; ALTER TABLE calls DROP run; PRAGMA user_version = 1";
    rusqlite::Connection::open(fake.home.join(".chime/spend.db")).unwrap().execute_batch(first).unwrap();
    assert_eq!(fake.json("ask hi", 0)["costUsd"], each);
    assert_eq!(fake.json("cost", 0)["totalUsd"], 2.0 * each);
}

#[test]
fn a_cap_that_is_off_stays_off_in_the_background() {
    let fake = dear("start");
    child(&fake, "look", &[], "Done.")
        .json("-C app agents run scout look --background --model dear --max-tokens 300 --max-cost off", 0);
    fake.json("jobs wait J1", 0);
}
