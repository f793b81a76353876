//! Tests that a failure of the environment, such as a full disk or a refused key, blocks a task without wasting
//! attempts on it.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say, status},
    colima::keep_mounts_private,
    world::column,
};

#[test]
#[ignore = "needs root and bubblewrap"]
fn a_full_disk_blocks_a_task_and_never_parks_it() {
    let fill = "head -c 30000000 /dev/zero > big";
    let fill_and_delete = format!("{fill}; status=$?; rm big; exit $status");
    for (gate, command) in [
        (fill_and_delete.clone(), None),
        (format!("test ! -f made.txt || {fill}"), Some("echo > made.txt")),
        ("true".to_owned(), Some(fill_and_delete.as_str())),
    ] {
        let fake = project_with_gate("start", json!(["sh", "-c", gate]));
        keep_mounts_private(&fake);
        fake.run_script(
            ".",
            "mv .chime old; mkdir .chime; mount -t tmpfs -o size=16m,mode=700 tmpfs .chime; cp -a old/. .chime",
        );
        set_config(&fake, "witnesses", "0");
        if let Some(command) = command {
            fake.then([message(&[shell(command)]), say("Done.")]);
        }
        queue(&fake, "make --project app");
        let run = fake.chime("run --json");
        fake.run_script(".", "umount .chime");
        let task = &run.report(3)["tasks"][0];
        assert_eq!(task["outcome"], "blocked", "{task:#}");
        assert_eq!(task["reason"]["code"], "no-room", "{task:#}");
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_gate_that_only_prints_a_full_disk_message_is_an_ordinary_failure() {
    let fake = project_with_gate(
        "start",
        json!(["sh", "-c", "test -f made.txt || { echo No space left on device; exit 1; }"]),
    );
    set_config(&fake, "witnesses", "0");
    queue(fake.with_fallback(successful_model), "make --project app");
    assert_eq!(fake.json("run", 0)["tasks"][0]["outcome"], "proposed");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_refused_key_stops_all_model_calls_of_the_cycle() {
    let fake = project_with_gate("start", json!(["true"]));
    set_config(&fake, "witnesses", "0");
    fake.then([status(401, json!({"error": {"message": "invalid x-api-key"}}))]);
    for task in ["one --project app", "two --project app", "three --project app"] {
        queue(&fake, task);
    }
    let run = fake.chime("run --json");
    assert_eq!(column(&run.report(run.code)["tasks"], "outcome"), ["blocked"; 3]);
    assert_eq!(fake.received().len(), 1);
}

#[test]
fn a_refused_key_or_a_cap_that_allows_nothing_turns_the_heartbeat_red_until_a_cycle_works() {
    let fake = Fake::with_script([status(401, json!({"error": {"message": "invalid x-api-key"}}))]);
    fake.json("run --research Find out why", 3);
    assert_eq!(column(&fake.json("briefing --signal heartbeat", 1)["signals"], "level"), ["red"]);

    fake.shell("CHIME_CAP_HOUR_USD=0 chime run").assert().code(6);
    assert!(fake.json("briefing --signal heartbeat", 1)["signals"][0]["remedy"].as_str().unwrap().contains("cap"));

    fake.with_fallback(successful_model).json("run", 0);
    fake.json("briefing --signal heartbeat", 0);
}
