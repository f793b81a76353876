//! Nobody pays for the machine's faults.

use serde_json::json;

use super::rig::*;
use crate::{chat::fake::status, world::column};

#[test]
#[ignore = "needs bubblewrap"]
fn a_full_disk_blocks_a_task_and_costs_it_no_attempt() {
    let fake =
        gated("start", json!(["sh", "-c", "test ! -f made.txt || echo built > /dev/full || cp a.txt /dev/full"]));
    set(&fake, "witnesses", "0");
    fake.always(diligent);
    queue(&fake, "make --project app");
    for _ in 0..4 {
        let task = &fake.json("run", 3)["tasks"][0];
        assert_eq!((&task["outcome"], &task["reason"]["code"]), (&json!("blocked"), &json!("no-room")), "{task:#}");
    }
    assert_eq!(fake.json("tasks list", 0)["tasks"][0]["state"], "open");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_refused_key_ends_the_cycle_s_calls() {
    let fake = gated("start", json!(["true"]));
    set(&fake, "witnesses", "0");
    fake.then([status(401, json!({"error": {"message": "invalid x-api-key"}}))]);
    for task in ["one --project app", "two --project app", "three --project app"] {
        queue(&fake, task);
    }
    let run = fake.chime("run --json");
    assert_eq!(column(&run.report(run.code)["tasks"], "outcome"), ["blocked"; 3]);
    assert_eq!(fake.received().len(), 1);
}
