//! Tests `chime briefing`, which summarises the health and results of unattended work.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    world::{ChildGuard, World, wait_until},
};

/// Lists `name:level` for each signal that is not green at `day_and_hour` (such as `04T12`) in March 2026.
fn alarms(world: &World, day_and_hour: &str, code: i32) -> String {
    let report = world.shell(&format!("CHIME_NOW=2026-03-{day_and_hour}:00:00Z chime briefing --json")).report(code);
    let alarming = report["signals"].as_array().unwrap().iter().filter(|signal| signal["level"] != "green");
    let alarm = |signal: &Value| {
        assert!(signal["remedy"].is_string());
        assert!(signal["detail"].is_string());
        format!("{}:{}", signal["name"].as_str().unwrap(), signal["level"].as_str().unwrap())
    };
    alarming.map(alarm).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_new_home_is_green_and_stays_empty() {
    let world = World::new();
    assert_eq!(alarms(&world, "04T12", 0), "");
    assert!(!world.home.join(".chime").exists());
}

#[test]
fn results_and_pending_decisions_fit_on_one_screen() {
    let fake = Fake::with_script([]);
    let questions: String = (1..=6).map(|number| format!("- [ ] Question {number} (research)\n")).collect();
    fake.write(INBOX, questions + "- [ ] Hard one (research)\n- [ ] Where\n");
    fake.with_fallback(successful_model).lane("Hard", vec![say("No."); 3]).json("run --max-cost off", 3);
    for value in 0..4 {
        fake.json(&format!("mutations propose --setting witnesses --value {value}"), 0);
    }
    let run = fake.shell("COLUMNS=80 chime briefing");
    assert!(run.stdout.lines().count() <= 24);
    assert!(run.stdout.lines().all(|line| line.chars().count() <= 80));
    insta::assert_snapshot!(run.snapshot());
}

#[test]
fn a_signal_that_is_asked_for_is_shown_even_with_nothing_to_report() {
    let signals = World::new().json("briefing --signal ontology", 0)["signals"].take();
    assert_eq!((&signals[0]["name"], &signals[0]["value"]), (&json!("ontology"), &Value::Null));
}

#[test]
fn a_parked_task_awaits_the_user_until_it_is_dismissed_and_its_hint_follows_its_state() {
    let fake = Fake::with_script(vec![say("No."); 3]);
    let id = queue(&fake, "'Find the cause' --research");
    fake.json("run --max-cost off", 1);
    let shown = || fake.chime(&format!("tasks show {id}")).stdout;
    assert!(shown().contains("escalations clear") && !shown().contains("tasks show"), "{}", shown());
    assert_eq!(fake.json("briefing", 1)["awaiting"][0]["id"], id);

    fake.json(&format!("review reject {id}"), 0);
    assert_eq!(fake.json("briefing", 1)["awaiting"], json!([]));
    fake.json(&format!("review retry {id} --comment 'Cite a source'"), 0);
    assert!(shown().contains("tries it again"), "{}", shown());
}

#[test]
fn each_signal_changes_level_at_its_own_threshold() {
    let fake = Fake::with_script([]);
    fake.json("run", 0);
    assert_eq!(alarms(&fake, "20T12", 0), "");
    let id = queue(&fake, "'Find the cause' --research");
    assert_eq!(alarms(&fake, "06T12", 0), "");
    assert_eq!(alarms(&fake, "07T12", 1), "queue-age:amber heartbeat:red");
    assert_eq!(alarms(&fake, "11T12", 1), "queue-age:red heartbeat:red");

    fake.then(vec![say("No."); 3]).json("run --max-cost off", 1);
    assert_eq!(alarms(&fake, "04T13", 1), "hot-tasks:red failures:red");
    fake.json(&format!("tasks done {id}"), 0);
    assert_eq!(alarms(&fake, "06T12", 0), "");

    fake.write(".chime/config.json", json!({"models": {"dear": {"inputUsd": 0, "outputUsd": 900_000}}}).to_string());
    fake.then([say("Hi")])
        .shell("CHIME_NOW=2026-03-06T12:00:00Z CHIME_CAP_HOUR_USD=off chime ask hi --model dear --max-cost off");
    assert_eq!(alarms(&fake, "06T12", 0), "");
    let caps = "CHIME_NOW=2026-03-06T12:00:00Z CHIME_CAP_HOUR_USD=off CHIME_CAP_TASK_USD=off";
    fake.then([say(NOTE)]).shell(&format!("{caps} chime run Find out --research --model dear --max-cost off"));
    assert_eq!(alarms(&fake, "06T12", 1), "cost-rate:red");
}

#[test]
fn the_heartbeat_turns_red_after_a_loop_is_killed_but_not_after_it_is_terminated() {
    for (signal, expected, code) in [("KILL", "heartbeat:red", 1), ("TERM", "", 0)] {
        let world = World::new();
        let mut run = ChildGuard(
            world.command("sh").args(["-c", "exec chime run --every 1h --json > out 2> log"]).spawn().unwrap(),
        );
        wait_until(|| std::fs::read(world.home.join("out")).is_ok_and(|out| out.ends_with(b"\n")));
        world.run_script(".", &format!("kill -{signal} {}", run.0.id()));
        run.0.wait().unwrap();
        assert_eq!(alarms(&world, "04T13", 0), "");
        assert_eq!(alarms(&world, "04T15", code), expected);
    }
}
