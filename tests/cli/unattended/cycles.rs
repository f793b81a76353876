//! Tests the record of cycles, and of what each task and each source has cost.

use std::process::Stdio;

use serde_json::{Value, json};

use super::fixtures::*;
use crate::{
    chat::fake::{Ending, Fake, say},
    world::{CHIME, ChildGuard, column, wait_until},
};

#[test]
fn a_cycle_has_its_phases_rounds_and_cost_and_a_chat_is_not_in_its_rate() {
    let fake = Fake::with_script([say("Hello")]);
    fake.json("ask hi", 0);
    assert_eq!(signal(&fake, "cost-rate", 0)["value"], 0.0);
    assert_eq!(fake.error_code("cycles show", 2), "unknown-entry");

    let search = ("wiki_search", json!({"query": "why"}));
    script_subagent(&fake, "Find out", &[&[search, ("wiki_search", json!({"query": "how"}))]], NOTE);
    let report = fake.json("run Find out --research", 0);
    let cycle = fake.json("cycles show 1", 0);
    assert_eq!((&cycle["state"], &cycle["calls"], &cycle["costUsd"]), (&json!("ended"), &json!(2), &report["costUsd"]));
    assert_eq!(cycle["phases"], report["phases"]);
    let rounds = cycle["tasks"][0]["attempts"][0]["rounds"].as_array().unwrap();
    assert_eq!(rounds.iter().map(|round| &round["fanOut"]).collect::<Vec<_>>(), [2, 0]);
    assert_eq!(fake.error_code("cycles show 2", 2), "unknown-entry");

    let cost_of = |by: &str, key: &Value| {
        let groups = fake.json(&format!("cost --by {by}"), 0)["groups"].clone();
        groups.as_array().unwrap().iter().find(|group| group["key"] == *key).unwrap()["costUsd"].clone()
    };
    assert_eq!(cost_of("task", &report["tasks"][0]["id"]), report["costUsd"]);
    assert_eq!(cost_of("source", &json!("run")), report["costUsd"]);
    assert_eq!(cost_of("source", &json!("chat")), cost_of("task", &Value::Null));
}

#[test]
fn a_cycle_is_running_until_it_is_killed() {
    let fake = Fake::with_script([]);
    let id = queue(&fake, "'Find out' --research");
    fake.lane("Find out", [say(NOTE).ending(Ending::Silent)]);
    let child = ChildGuard(fake.command(CHIME).arg("run").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    fake.await_requests(1);
    let running = fake.json("cycles", 0)["running"].clone();
    assert_eq!((&running["phase"], &running["task"]), (&json!("act"), &json!(id)));

    drop(child);
    let report = fake.json("cycles", 0);
    assert_eq!((column(&report["cycles"], "state"), &report["running"]), (vec!["killed"], &Value::Null));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn the_running_task_is_known_while_head_is_checked() {
    let fake = project_with_gate("start", json!(["sleep", "600"]));
    let id = queue(&fake, "'Make a file' --project app");
    let _run = ChildGuard(fake.command(CHIME).arg("run").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| fake.json("cycles", 0)["running"]["task"] == json!(id));
    assert!(fake.chime("cycles").stdout.contains(&format!("checking HEAD for {id}")));
}
