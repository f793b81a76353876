//! Tests mutations, which are changes to tasks or settings that wait for the user's approval, and `chime split`.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    world::{World, column},
};

#[test]
fn a_mutation_from_an_agent_waits_for_approval_by_the_user() {
    let fake = Fake::with_script([]);
    let propose = |arguments| ("mutations_propose", arguments);
    let task = propose(json!({"task": "Look further", "research": true, "reason": "It is odd"}));
    let calls = [
        task.clone(),
        task,
        propose(json!({"setting": "capRunUsd", "value": "off"})),
        propose(json!({"setting": "witnesses", "value": "many"})),
        ("mutations_approve", json!({"id": "Q1"})),
        ("tasks_add", json!({"task": ["Sneak in"], "research": true})),
    ];
    script_subagent(&fake, "Why", &[&calls], NOTE).json("run Why is it so --research", 0);
    let succeeded: Vec<_> = results(&fake, "Why").iter().map(|result| !tells_of_failure(result)).collect();
    assert_eq!(succeeded, [true, true, true, false, false, false]);
    assert_eq!(column(&fake.json("mutations", 0)["mutations"], "kind"), ["task", "setting"]);
    assert_eq!(fake.json("tasks --open", 0)["tasks"], json!([]));
    assert_eq!(fake.json("config get capRunUsd", 0)["value"], "2");
    fake.json(r#"tool call mutations_approve --arguments '{"id": "Q1"}'"#, 5);
    insta::assert_snapshot!(fake.chime("mutations").snapshot() + &fake.chime("mutations show q1").snapshot());

    let added = fake.json("mutations approve Q1", 0)["tasks"][0].clone();
    assert_eq!(fake.json("tasks --open", 0)["tasks"][0]["id"], added);
    assert_eq!(fake.error_code("mutations approve Q1", 2), "wrong-state");
    fake.json("mutations approve Q2", 0);
    assert_eq!(fake.json("config get capRunUsd", 0)["value"], "off");
}

#[test]
fn a_rejected_or_expired_mutation_changes_nothing() {
    let world = World::new();
    for value in 2..4 {
        world.json(&format!("mutations propose --setting witnesses --value {value}"), 0);
    }
    world.json("mutations reject Q1", 0);
    for (day, state) in [(17, "pending"), (18, "expired")] {
        world.shell(&format!("CHIME_NOW=2026-03-{day}T12:00:00Z chime run"));
        assert_eq!(column(&world.json("mutations --all", 0)["mutations"], "state"), ["rejected", state]);
    }
    assert_eq!(world.error_code("mutations approve Q2", 2), "wrong-state");
    assert_eq!(world.error_code("mutations show Q3", 2), "unknown-mutation");
    assert!(!world.home.join(".chime/config.json").exists());
}

#[test]
fn a_split_is_detected_by_rule_or_drafted_by_a_model_and_replaces_its_task_once_approved() {
    let fake = project("start");
    let report = fake.json("split '1. Add a test 2. Mend it'", 0);
    assert_eq!(report["kind"], "numbered");
    assert_eq!(report["parts"], json!(["Add a test", "Mend it"]));
    assert_eq!(fake.json("split Mend the parser", 0)["compound"], false);

    let id = queue(&fake, "'Modernise it' --project ./app --tier strong");
    for refused in [r#"["Only one"]"#, r#"["1", "2", "3", "4", "5", "6", "7"]"#, "I cannot."] {
        fake.then([say(refused)]).json(&format!("split {id} --propose"), 3);
    }
    for reply in ["Here:\n```json\n[\"Drop Node 16\", \"Use ESM\"]\n```", "1. Drop Node 16\n2) Use ESM"] {
        assert_eq!(fake.then([say(reply)]).json(&format!("split {id} --propose"), 0)["mutation"], "Q1");
    }
    assert_eq!(column(&fake.json("tasks", 0)["tasks"], "text"), ["Modernise it"]);

    let listed = fake.read(INBOX);
    fake.write(INBOX, format!("{listed}  A note of mine.\n"));
    assert_eq!(fake.error_code("mutations approve Q1", 2), "wrong-state");
    fake.write(INBOX, listed);
    fake.json("mutations approve Q1", 0);
    let tasks = fake.json("tasks", 0)["tasks"].clone();
    assert_eq!(column(&tasks, "text"), ["Drop Node 16", "Use ESM"]);
    assert_eq!(column(&tasks, "tier"), ["strong"; 2]);
}
