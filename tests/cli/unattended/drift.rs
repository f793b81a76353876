//! Tests what drift does. `src/unattended/drift/simulation.rs` tests its thresholds.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::chat::fake::{Fake, say};

/// Runs a cycle with one new task, which the model fails three times in the same way.
fn fail_a_task(fake: &Fake, task: &str) -> Value {
    fake.lane(task, vec![say("I just know."); 3]);
    fake.json(&format!("run {task} --research --max-cost off"), 1);
    fake.json("escalations clear", 0);
    fake.write(INBOX, "");
    fake.json("drift", 0)["cycles"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn new_topics_are_no_drift_and_every_attempt_gets_the_plan() {
    let fake = Fake::with_script([]);
    fake.with_fallback(successful_model);
    fake.write(".chime/mind/PLAN.md", "\u{feff}Cite primary sources.\r\n");
    for topic in ["tides", "bread", "compilers", "violins", "glaciers", "taxes", "bees"] {
        fake.json(&format!("run Explain {topic} --research"), 0);
        assert!(fake.last().body.to_string().contains("Cite primary sources."));
    }
    let report = fake.json("drift", 0);
    assert_eq!((&report["cycles"][0]["level"], &report["cycles"][0]["composite"]), (&json!("unknown"), &Value::Null));
    assert_eq!((&report["level"], &report["cycles"][6]["composite"]), (&json!("low"), &json!(0.0)));
}

#[test]
fn high_drift_reanchors_and_locks_only_once_a_level_is_set() {
    let fake = Fake::with_script([]);
    assert_eq!(fail_a_task(&fake, "Guess one")["level"], "unknown");
    assert_eq!(fail_a_task(&fake, "Guess two")["level"], "low");
    let drift = fail_a_task(&fake, "Guess again");
    assert_eq!((&drift["level"], &drift["locked"]), (&json!("high"), &json!(false)));
    assert!(drift["reasons"]["stagnation"].as_str().unwrap().contains("failed as an earlier one had"));
    assert_eq!(signal(&fake, "drift", 1)["level"], "amber");

    fake.json("trust set T2", 0);
    let drift = fail_a_task(&fake, "Guess three");
    assert!(fake.last().conversation().contains("Read the standing instructions again"));
    assert_eq!((&drift["reanchored"], &drift["locked"]), (&json!(true), &json!(true)));
    assert_eq!(signal(&fake, "drift", 1)["level"], "red");
    assert!(fake.json("run", 5)["error"]["message"].as_str().unwrap().contains("high drift"));
}
