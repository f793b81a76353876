//! Tests the record of spending, `chime cost` and the spending caps.

use std::{
    cell::RefCell,
    process::{Child, Stdio},
};

use serde_json::json;

use super::fake::{Ending, Fake, call, say, status};
use crate::world::{column, wait_until};

/// The cost in dollars of one reply from the fake, at the prices of claude-sonnet-5-5.
const REPLY_COST: f64 = 0.00305;

#[test]
fn every_call_is_recorded_and_can_be_broken_down() {
    let fake = Fake::with_script([say("a"), status(400, json!({})), say("b"), say("pong")]);
    assert_eq!(fake.json("cost", 0)["totalUsd"], 0.0);
    fake.run_script("app", "start");
    let first = fake.shell("CHIME_NOW=2026-03-01T12:00:00Z chime -C app/src ask x --json").report(0);
    assert_eq!(first["costUsd"], REPLY_COST);
    assert_eq!(fake.json("ask x", 3)["costUsd"], 0.0);
    fake.json("ask x", 0);
    fake.json("ping --tier strong", 0);
    let report = fake.json("cost", 0);
    assert_eq!(report["totalUsd"], json!(0.0122));
    assert_eq!(report["rateLevel"], "green");
    assert_eq!(column(&report["groups"], "key"), ["claude-opus-5-5", "claude-sonnet-5-5"]);
    assert_eq!(column(&fake.json("cost --by day", 0)["groups"], "key"), ["2026-03-01", "2026-03-04"]);
    assert_eq!(fake.json("cost --by project", 0)["groups"][1]["key"], "app");
    assert!(fake.json("cost --by session", 0).to_string().contains(first["session"].as_str().unwrap()));
    for since in ["2d", "2026-03-03", "2026-03-04T11:00:00Z"] {
        assert_eq!(fake.json(&format!("cost --since {since}"), 0)["totalUsd"], 0.00915);
    }
    fake.json("cost --since lately", 2);
    assert!(fake.run_script(".", "ls -l .chime/spend.db").starts_with("-rw-------"));
}

#[test]
fn a_cap_refuses_before_the_call_and_says_how_to_raise_it() {
    let fake = Fake::with_script([]);
    for (limit, remedy) in [
        ("CHIME_CAP_RUN_USD=0 chime ask x", "--max-cost"),
        ("CHIME_CAP_HOUR_USD=0.01 chime ask x", "CHIME_CAP_HOUR_USD"),
        ("chime ping --max-cost 0", "--max-cost"),
    ] {
        let error = &fake.shell(&format!("{limit} --json")).report(6)["error"];
        assert_eq!(error["code"], "spending-cap");
        assert!(error["hint"].as_str().unwrap().contains(remedy));
    }
    fake.json("ask x --max-tokens 1000000", 6);
    fake.shell("CHIME_CAP_RUN_USD=lots chime ask x --json").report(2);
    fake.then([say("Free"), say("Dear")]).json("ask x --backend ollama --model m --max-cost 0", 0);
    fake.shell("CHIME_CAP_RUN_USD=0 chime ask x --max-tokens 1000000 --max-cost off --json").report(0);
}

#[test]
fn a_turn_never_overshoots_its_cap() {
    // Each reply costs $0.20305 here, and its worst case is a little more.
    let fake = Fake::with_script([call(&[("status", r#"{"all": true}"#)]), call(&[("status", r#"{"all": false}"#)])]);
    fake.write(
        ".chime/config.json",
        r#"{"models": {"dear": {"inputUsd": 2, "outputUsd": 2010, "cacheReadUsd": 0.1}}}"#,
    );
    assert_eq!(fake.json("ask x --model dear --max-tokens 100 --max-cost 0.6", 6)["costUsd"], 0.4061);
}

#[test]
fn concurrent_processes_share_the_cap_and_a_killed_call_stays_charged() {
    let fake = Fake::with_script((0..2).map(|_| say("Never").ending(Ending::Silent)));
    // Each call can cost a little over $4 at worst, so only two of the eight fit under the $10 cap.
    let start_ask = || {
        let mut ask = fake.command("chime");
        ask.args(["ask", "x", "--max-tokens", "400000", "--max-cost", "off"]).env("CHIME_CAP_HOUR_USD", "10");
        ask.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let children: RefCell<Vec<Child>> = RefCell::new((0..8).map(|_| start_ask()).collect());
    let count_refused = || {
        let mut children = children.borrow_mut();
        let statuses = children.iter_mut().filter_map(|child| child.try_wait().unwrap());
        statuses.filter(|status| status.code() == Some(6)).count()
    };
    wait_until(|| count_refused() == 6);
    fake.await_requests(2);
    for mut child in children.into_inner() {
        child.kill().unwrap();
        child.wait().unwrap();
    }

    let report = fake.json("cost", 0);
    assert!((8.0..8.2).contains(&report["totalUsd"].as_f64().unwrap()), "{report:#}");
    assert_eq!(report["groups"][0]["unsettledCalls"], 2);
    assert_eq!(report["rateLevel"], "red");
    fake.shell("CHIME_CAP_HOUR_USD=8 CHIME_NOW=2026-03-04T12:59:59Z chime ask x --json").report(6);
    fake.then([say("Again")]).shell("CHIME_CAP_HOUR_USD=8 CHIME_NOW=2026-03-04T13:00:00Z chime ask x --json").report(0);
}

#[test]
fn a_damaged_spending_database_blocks_all_calls_and_is_kept() {
    let fake = Fake::with_script([]);
    fake.write(".chime/spend.db", "not a database, and long enough to be taken for one".repeat(9));
    assert_eq!(fake.error_code("ask x", 2), "bad-file");
    assert!(fake.read(".chime/spend.db").starts_with("not a"));
}

#[test]
fn a_prompt_that_is_too_expensive_is_refused_and_does_not_block_its_session() {
    let fake = Fake::with_script([say("a"), say("b")]);
    fake.json("ask first", 0);
    fake.shell("yes long | head -c 900000 | chime ask - --continue --max-tokens 1 --tier balanced --json").report(6);
    fake.json("ask next --continue", 0);
    assert!(fake.last().conversation().contains("first"));
    assert!(!fake.last().conversation().contains("long"));
}

#[test]
fn the_default_output_limit_shrinks_to_what_the_cap_and_the_context_have_left() {
    let fake = Fake::with_script([]);
    let limit = |flags: &str| {
        fake.then([say("a")]).json(&format!("ask x {flags}"), 0);
        fake.last().body["max_tokens"].as_u64().unwrap()
    };
    assert_eq!(limit(""), 16_384);

    // Output is $100 for a million tokens and input is free, so each cent buys 100 tokens.
    let models = json!({"m": {"inputUsd": 0, "outputUsd": 100}, "small": {"inputUsd": 0, "outputUsd": 1, "contextTokens": 12_000}});
    fake.write(".chime/config.json", json!({"models": models}).to_string());
    assert!((4999..=5000).contains(&limit("--model m --max-cost 0.5")));
    assert!((7000..11_000).contains(&limit("--model small")));
    assert_eq!(fake.error_code("ask x --model m --max-cost 0.2", 6), "spending-cap");
    assert_eq!(fake.error_code("ask x --model m --max-cost 0.5 --max-tokens 16384", 6), "spending-cap");

    let error =
        fake.then([say("Long").ending(Ending::CutShort)]).json("ask x --model m --max-cost 0.5", 6)["error"].take();
    assert_eq!(error["code"], "spending-cap");
    assert!(error["hint"].to_string().contains("--max-cost"));
}
