use serde_json::{Value, json};

use super::rig::*;
use crate::{
    chat::fake::{Fake, say},
    world::{Running, World, until},
};

/// The names of the signals that are not green, each with its level.
fn alarms(world: &World, day: &str, code: i32) -> String {
    let report = world.shell(&format!("CHIME_NOW=2026-03-{day}:00:00Z chime briefing --json")).report(code);
    let alarming = report["signals"].as_array().unwrap().iter().filter(|signal| signal["level"] != "green");
    let alarm = |signal: &Value| {
        assert!(signal["remedy"].is_string() && signal["detail"].is_string());
        format!("{}:{}", signal["name"].as_str().unwrap(), signal["level"].as_str().unwrap())
    };
    Vec::from_iter(alarming.map(alarm)).join(" ")
}

#[test]
fn a_new_home_is_green_and_stays_empty() {
    let world = World::new();
    assert_eq!(alarms(&world, "04T12", 0), "");
    assert!(!world.home.join(".chime").exists());
}

#[test]
fn it_says_on_one_screen_what_was_done_and_what_awaits() {
    let fake = Fake::playing([]);
    let lines = (1..=6).map(|number| format!("- [ ] Question {number} (research)\n"));
    fake.write(INBOX, lines.chain(["- [ ] Hard one (research)\n- [ ] Where\n".to_owned()]).collect::<String>());
    fake.always(diligent).lane("Hard", vec![say("No."); 3]).json("run --max-cost off", 3);
    (0..4).for_each(|value| drop(fake.json(&format!("mutations propose --setting witnesses --value {value}"), 0)));
    let run = fake.shell("COLUMNS=80 chime briefing");
    assert!(run.stdout.lines().count() <= 24 && run.stdout.lines().all(|line| line.chars().count() <= 80));
    insta::assert_snapshot!(run.snapshot());
}

#[test]
fn each_signal_turns_by_its_own_number() {
    let fake = Fake::playing([]);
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
    assert_eq!(alarms(&fake, "06T12", 1), "cost-rate:red");
}

#[test]
fn a_loop_that_was_killed_is_a_dead_heartbeat_and_one_that_was_ended_is_not() {
    for (signal, wanted, code) in [("KILL", "heartbeat:red", 1), ("TERM", "", 0)] {
        let world = World::new();
        let mut run =
            Running(world.command("sh").args(["-c", "exec chime run --every 1h --json > out 2> log"]).spawn().unwrap());
        until(|| std::fs::read(world.home.join("out")).is_ok_and(|out| out.ends_with(b"\n")));
        world.sh(".", &format!("kill -{signal} {}", run.0.id()));
        run.0.wait().unwrap();
        assert_eq!((alarms(&world, "04T13", 0).as_str(), alarms(&world, "04T15", code).as_str()), ("", wanted));
    }
}
