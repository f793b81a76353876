//! Tests the limits on subagents: repeated calls, spending, time, depth and concurrency.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Ending, Fake, Step, say},
    world::column,
};

/// Returns a project with prices for the model `dear`. With `EXPENSIVE_MODEL`, a reply costs at most $1 and the
/// prompt is free.
fn project_with_expensive_model(script: &str) -> Fake {
    let fake = project(script);
    fake.write(".chime/config.json", json!({"models": {"dear": {"inputUsd": 0, "outputUsd": 10_000}}}).to_string());
    fake
}

const EXPENSIVE_MODEL: &str = "--model dear --max-tokens 100";

/// Makes one call to the expensive model and returns its cost in dollars.
fn measure_reply_cost(fake: &Fake) -> f64 {
    fake.then([say("Hi")]).json(&format!("ask hi {EXPENSIVE_MODEL}"), 0)["costUsd"].as_f64().unwrap()
}

#[test]
fn a_subagent_that_loops_is_stopped_and_the_parent_is_told_why() {
    let fake = project("start");
    fake.lane("spin", [message(&[write("half.txt", "x")])]).lane("spin", vec![message(&[read("a.txt")]); 5]);
    turn(&fake, "", &[&[delegate_with("worker", "spin", "isolate")]], 0);
    let result = &reports(&fake)[0];
    assert_eq!(result["error"]["code"], "repeated-call");
    assert_eq!(result["jobs"][0]["state"], "failed");
    assert!(
        result["error"]["message"].as_str().unwrap().starts_with("worker (J1) failed: the model made the same call")
    );
    assert_eq!(result["jobs"][0]["patch"]["state"], "ready");
    assert!(!fake.home.join("app/half.txt").exists());
    fake.json("jobs wait J1", 6);
}

#[test]
fn a_subagent_that_overspends_is_stopped_with_enough_budget_left_to_tell_the_parent() {
    let fake = project_with_expensive_model("start");
    let reply_cost = measure_reply_cost(&fake);
    // The cap covers the parent's first call and two of the subagent's. On top of that, 1.25 times the cost of a
    // worst-case reply is reserved for the parent's next call.
    let cap = 2.25 + 2.5 * reply_cost;
    fake.lane("spend", [message(&[read("a.txt")]), message(&[read("src/b.txt")])]);
    let report = turn(&fake, &format!("{EXPENSIVE_MODEL} --max-cost {cap}"), &[&[delegate("scout", "spend")]], 0);
    assert_eq!(reports(&fake)[0]["jobs"][0]["failure"]["code"], "spending-cap");
    assert_eq!(report["text"], "Done");
    assert_eq!((report["costUsd"].as_f64().unwrap() / reply_cost).round(), 4.0);

    fake.json("jobs resume J1", 6);
    script_subagent(&fake, "spend", &[], "At last.");
    assert_eq!(fake.json("jobs resume J1 --max-cost 9", 0)["text"], "At last.");
}

#[test]
fn a_background_subagent_uses_the_budget_of_the_turn_that_started_it() {
    let fake = project_with_expensive_model("start");
    let reply_cost = measure_reply_cost(&fake);
    fake.lane("spend", [delayed_until(&fake, "go", message(&[read("a.txt")]))]);
    fake.then([
        message(&[delegate_with("scout", "spend", "background")]),
        Step::AfterRequests(4, Box::new(say("Started."))),
    ]);
    fake.json(&format!("-C app code task {EXPENSIVE_MODEL} --max-cost {}", 2.25 + 2.5 * reply_cost), 0);
    fake.write("go", "");
    assert_eq!(fake.json("jobs wait J1", 6)["failure"]["code"], "spending-cap");
}

#[test]
fn subagents_take_turns_if_their_worst_case_costs_together_exceed_the_cap() {
    let fake = project_with_expensive_model("start");
    let reply_cost = measure_reply_cost(&fake);
    // The first reply is delayed until all three subagents have saved their task, which each does just before its call.
    fake.lane("look", [delayed_until(&fake, "ready", say("Done.")), say("Done."), say("Done.")]);
    let watch = "until [ $(grep -l '\"text\":\"look' .chime/sessions/* | wc -l) = 3 ]; do sleep 0.05; done; \
                 sleep 0.2; touch ready";
    fake.run_script(".", &format!("({watch}) > /dev/null 2>&1 &"));
    let tasks = ["look 1", "look 2", "look 3"].map(|task| delegate("scout", task));
    turn(&fake, &format!("{EXPENSIVE_MODEL} --max-cost {}", 2.25 + 3.5 * reply_cost), &[&tasks], 0);
    assert_eq!(column(&fake.json("jobs", 0)["jobs"], "state"), ["done"; 3]);
}

#[test]
fn a_subagent_has_a_time_limit() {
    let fake = project("start");
    fake.lane("slow", [say("…").ending(Ending::Silent)]);
    fake.json("config set subagents.timeLimit 3s", 0);
    turn(&fake, "", &[&[delegate("scout", "slow")]], 0);
    assert_eq!(reports(&fake)[0]["error"]["code"], "time-limit");
}

#[test]
fn depth_is_one_unless_it_is_raised_and_rights_only_narrow() {
    let fake = project("start");
    define_agent(&fake, "lead", "mode: build\ntools: subagent, file_write");
    script_subagent(&fake, "lead", &[&[delegate("worker", "never")]], "I may not.");
    turn(&fake, "", &[&[delegate("lead", "lead")]], 0);
    assert!(results(&fake, "lead")[0].starts_with("Error (unknown-command)"));

    fake.json("config set subagents.depth 2", 0);
    script_subagent(
        &fake,
        "lead",
        &[&[delegate_with("worker", "never", "background")], &[delegate_with("worker", "below", "isolate")]],
        "Done.",
    );
    script_subagent(&fake, "below", &[&[delegate("worker", "never"), write("deep.txt", "x")]], "Done.");
    assert_eq!(turn(&fake, "", &[&[delegate_with("lead", "lead", "isolate")]], 0)["changedFiles"], json!(["deep.txt"]));
    assert_eq!(tools(&fake, "below"), ["file_write", "ask_parent"]);
}

#[test]
fn at_most_eight_jobs_run_at_once() {
    let fake = project("start");
    let tasks = |count| json!({"tasks": vec![json!({"agent": "scout", "task": "wait"}); count], "background": true});
    fake.lane("wait", vec![delayed_until(&fake, "go", say("Done.")); 7]);
    turn(&fake, "", &[&[("subagent", tasks(9))], &[("subagent", tasks(7))], &[("subagent", tasks(2))]], 0);
    let codes = reports(&fake).iter().map(|result| result["error"]["code"].clone()).collect::<Vec<_>>();
    assert_eq!(codes, [json!("job-limit"), json!(null), json!("job-limit")]);
    assert_eq!(column(&fake.json("jobs", 0)["jobs"], "state"), ["running"; 7]);
    fake.write("go", "");
    for id in 1..=7 {
        fake.json(&format!("jobs wait {id}"), 0);
    }
}

#[test]
fn a_spending_database_in_format_version_1_opens_and_keeps_its_calls() {
    let fake = Fake::with_script([say("Hi"), say("Hi")]);
    let reply_cost = fake.json("ask hi", 0)["costUsd"].as_f64().unwrap();
    let downgrade = "DROP INDEX calls_by_run; DROP INDEX calls_by_session; ALTER TABLE calls DROP run;
        ALTER TABLE calls DROP source; ALTER TABLE calls DROP cached_tokens; PRAGMA user_version = 1";
    rusqlite::Connection::open(fake.home.join(".chime/spend.db")).unwrap().execute_batch(downgrade).unwrap();
    assert_eq!(fake.json("ask hi", 0)["costUsd"], reply_cost);
    assert_eq!(fake.json("cost", 0)["totalUsd"], 2.0 * reply_cost);
}

#[test]
fn a_cap_that_is_off_stays_off_in_the_background() {
    let fake = project_with_expensive_model("start");
    script_subagent(&fake, "look", &[], "Done.")
        .json("-C app agents run scout look --background --model dear --max-tokens 300 --max-cost off", 0);
    fake.json("jobs wait J1", 0);
}
