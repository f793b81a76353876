//! Tests `chime missions`, which groups jobs with their decisions and links.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    world::column,
};

#[test]
fn a_mission_records_decisions_and_links_and_starts_no_job() {
    let fake = Fake::with_script([]);
    assert_eq!(fake.json("missions", 0)["missions"], json!([]));
    assert_eq!(fake.error_code("missions note M1 x", 2), "unknown-mission");
    assert!(!fake.home.join(".chime/jobs.db").exists());
    assert_eq!(fake.json("missions add Retry failed uploads", 0)["id"], "M1");
    fake.json("missions note M1 'Three times; \"no\" more'", 0);
    fake.json("missions link M1 https://me:hunter2@example.com/a/b/pull/4", 0);
    fake.json("missions link M1 https://example.com/a/b/actions/runs/7 --result failed", 0);
    let mission = fake.json("missions link M1 https://example.com/a/b/actions/runs/7 --result passed", 0);
    assert_eq!(column(&mission["links"], "kind"), ["pull-request", "ci"]);
    fake.json("missions close M1 abandoned", 0);
    insta::assert_snapshot!(fake.chime("missions show m1").snapshot() + &fake.chime("missions").snapshot());
    assert_eq!(fake.json("missions --open", 0)["missions"], json!([]));
    assert!(fake.received().is_empty());
    assert_eq!(fake.json("jobs", 0)["jobs"], json!([]));
}

#[test]
fn a_mission_shows_when_a_job_needs_a_decision_and_records_the_reply() {
    let fake = project("start");
    let state = || fake.json("missions show M1", 0)["state"].clone();
    assert_eq!(fake.error_code("-C app agents run scout x --mission M1", 2), "unknown-mission");
    fake.json("missions add Paint", 0);
    fake.lane(
        "paint",
        [
            message(&[ask_parent("Red or blue?")]),
            message(&[write("c.txt", "blue")]),
            delayed_until(&fake, "go", say("Done.")),
        ],
    );
    fake.json("-C app agents run worker paint --background --mission M1", 0);
    fake.json("jobs wait J1", 5);
    assert_eq!(state(), "needs-decision");
    assert_eq!(fake.json("missions", 0)["missions"][0]["needsDecision"], json!(["J1"]));
    fake.json("jobs reply J1 blue", 0);
    assert_eq!(state(), "running");
    assert_eq!(fake.error_code("missions close M1", 2), "wrong-state");
    fake.write("go", "");
    fake.json("jobs wait J1", 0);
    assert_eq!(state(), "open");

    fake.write("app/c.txt", "red");
    fake.json("jobs apply J1", 1);
    assert_eq!(state(), "needs-decision");
    fake.json("jobs discard J1", 0);
    let mission = fake.json("missions close M1", 0);
    assert_eq!(mission["state"], "done");
    assert_eq!(mission["costUsd"], fake.json("cost", 0)["totalUsd"]);
    let decision = &mission["decisions"][0];
    assert_eq!(decision["by"], "person");
    assert_eq!(decision["question"], "Red or blue?");
    assert_eq!(decision["text"], "blue");
    for line in ["-C app agents run scout x --mission M1", "-C app code x --mission M1", "jobs resume J1 more"] {
        assert_eq!(fake.error_code(line, 2), "wrong-state");
    }
}
