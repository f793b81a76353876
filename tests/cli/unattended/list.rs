use serde_json::json;

use super::rig::*;
use crate::{
    chat::fake::{Fake, say},
    world::{Dice, Running, World, column},
};

const BY_HAND: &str = "# Tonight\n\nSome words.\n\n* [ ] Mend the parser (Project: app , tier: strong)\n  It drops tabs.\n  - [ ] a step\n\n\
1. [X] Old (research)\n```\n- [ ] in a block\n```\n<!--\n- [ ] in a comment\n-->\n- [] Why (really) é? (research)\n- [ ] Nowhere";

#[test]
fn a_list_reads_the_same_however_it_was_saved_and_only_the_right_line_changes() {
    let world = World::new();
    world.sh("app", "true");
    world.write(INBOX, BY_HAND);
    let clean = world.json("tasks", 0);
    assert_eq!(
        column(&clean["tasks"], "text"),
        ["Mend the parser\nIt drops tabs.\n- [ ] a step", "Old", "Why (really) é?", "Nowhere"]
    );
    assert_eq!(column(&clean["tasks"], "state"), ["open", "done", "open", "open"]);
    assert_eq!(world.read(INBOX), BY_HAND);
    insta::assert_snapshot!(world.chime("tasks").snapshot());
    let ids = column(&clean["tasks"], "id");
    let utf16: Vec<u8> = format!("\u{feff}{BY_HAND}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = BY_HAND.chars().map(|c| c as u8).collect();
    for saved in [utf16, latin, format!("\u{feff}{}", BY_HAND.replace('\n', "\r\n")).into_bytes()] {
        world.write(INBOX, saved);
        assert_eq!(world.json("tasks list", 0), clean);
    }
    world.json(&format!("tasks done {}", ids[2]), 0);
    let wanted = BY_HAND
        .replace("strong)", &format!("strong) <!-- {} -->", ids[0]))
        .replace("[] Why (really) é? (research)", &format!("[x] Why (really) é? (research) <!-- {} -->", ids[2]))
        .replace("Nowhere", &format!("Nowhere <!-- {} -->", ids[3]));
    assert_eq!(world.read(INBOX), wanted.replace('\n', "\r\n"));
    world.json(&format!("tasks remove {}", &ids[0][2..7]), 0);
    assert!(world.read(INBOX).starts_with("# Tonight\r\n\r\nSome words.\r\n\r\n\r\n1. [X] Old"));
    assert_eq!(world.error_code(&format!("tasks show {}", ids[0]), 2), "unknown-task");
}

#[test]
fn any_text_comes_back_as_one_task() {
    let world = World::new();
    world.sh("a (b), c", "start");
    let pieces = [
        "word",
        " ",
        "\n",
        "\n\n",
        "- [ ] ",
        "(research)",
        "(project: x)",
        "<!-- t-123456 -->",
        "<!--",
        "```",
        "\"",
        "é",
        "  ",
        "#",
    ];
    let (mut dice, mut texts) = (Dice(7), Vec::new());
    for _ in 0..25 {
        let text = format!("a{}z", (0..8).map(|_| dice.pick(&pieces)).collect::<String>());
        let add = ["tasks", "add", "--json", "--project", "./a (b), c", "--", &text];
        world.run(world.command("chime").args(add)).report(0);
        texts.push(Vec::from_iter(text.lines().map(str::trim_end)).join("\n"));
    }
    let tasks = world.json("tasks", 0)["tasks"].clone();
    assert_eq!(column(&tasks, "text"), texts);
    assert!(column(&tasks, "project").iter().all(|project| project.ends_with("/a (b), c")));
}

#[test]
fn a_task_needs_a_repository_and_a_sentence() {
    let world = World::with_app("start");
    world.sh("plain", "put a.txt");
    assert_eq!(world.json("-C app/src tasks add Mend it --tier strong", 0)["tier"], "strong");
    for line in
        ["tasks add 'Mend it'", "tasks add 'Mend it' --project ./plain", "tasks add ' ' --research", "run --research"]
    {
        world.json(line, 2);
    }
    for (word, meant) in
        [("docter", "`chime doctor`"), ("status", "`chime status`"), ("tasks list", "`chime tasks list`")]
    {
        assert!(world.json(&format!("-C app run {word}"), 2)["error"]["hint"].as_str().unwrap().contains(meant));
    }
    assert_eq!(world.json("tasks", 0)["tasks"].as_array().unwrap().len(), 1);
    assert_eq!(world.error_code("run", 4), "no-backend");
    assert!(world.json("briefing", 1)["signals"][4]["remedy"].as_str().unwrap().contains("no model is set up"));
}

#[test]
fn an_empty_cycle_has_its_eight_phases_and_needs_no_key() {
    let world = World::new();
    world.json("wiki add 'Release steps' 'Tag first.'", 0);
    let phases = ["housekeeping", "wake", "assess", "plan", "act", "write", "flush", "commit"];
    assert_eq!(column(&world.json("run", 0)["phases"], "name"), phases);
    assert!(world.read(".chime/mind/WIKI.md").contains("- release-steps — Release steps"));
    let lines = world.chime("run --cycles 3 --every 10ms --json").stdout;
    let cycles = lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["cycle"].clone());
    assert!(cycles.eq([2, 3, 4].map(|cycle| json!(cycle))));
    assert_eq!(world.read(".chime/mind/HEARTBEAT.md").lines().filter(|it| it.starts_with("- ")).count(), 4);
}

#[test]
fn the_list_may_be_edited_during_a_run_and_only_one_runs_at_a_time() {
    let fake = Fake::playing([]);
    let [first, dropped] =
        ["'First question'", "'Second question'"].map(|text| queue(&fake, &format!("{text} --research")));
    fake.lane("First", [held(&fake, "go", say(NOTE))]);
    let mut run = fake.command("sh");
    let mut run = Running(run.args(["-c", "chime run --json > report 2> log"]).spawn().unwrap());
    fake.await_requests(1);
    assert_eq!(fake.error_code("run", 3), "locked");
    assert_eq!(fake.json("briefing", 0)["signals"][4]["detail"], "cycle 1 is in act");
    let edited = |mark: &str| {
        format!(
            "Mine.\n- [ ] A copy (research) <!-- {first} -->\n- [x] Second question (research) <!-- {dropped} -->\n- [{mark}] First question (research)"
        )
    };
    fake.write(INBOX, format!("{} <!-- {first} -->\n", edited(" ")));
    fake.write("go", "");
    assert!(run.0.wait().unwrap().success());
    assert!(fake.read(INBOX).starts_with(&edited("x")), "{}", fake.read(INBOX));
    assert_eq!(fake.received().len(), 1);
}

#[test]
fn a_tick_that_an_editor_overwrote_does_not_repeat_the_work() {
    let fake = Fake::playing([say(NOTE)]);
    queue(&fake, "'Why is it so?' --research");
    let stale = fake.read(INBOX);
    let note = fake.json("run", 0)["tasks"][0]["note"].clone();
    fake.write(INBOX, stale);
    assert_eq!(fake.json("run", 0)["tasks"][0]["note"], note);
    assert!(fake.read(INBOX).contains("- [x] Why") && count_in(&fake, ".chime/wiki/research") == 1);
    fake.write(INBOX, fake.read(INBOX).replace("[x]", "[ ]"));
    fake.then([say(NOTE)]).shell("CHIME_NOW=2026-03-11T12:00:00Z chime run");
    assert_eq!(count_in(&fake, ".chime/wiki/research"), 2);
}

#[test]
fn a_line_without_a_project_is_blocked_and_told_once() {
    let world = World::new();
    world.write(INBOX, "- [ ] Mend it\n- [ ] Other (research, tier: huge)\n");
    for _ in 0..2 {
        assert_eq!(column(&world.json("run", 3)["tasks"], "outcome"), ["blocked"; 2]);
    }
    assert_eq!(world.read(".chime/mind/CHRONICLE.md").matches("blocked").count(), 2);
    let briefing = world.json("briefing", 0);
    assert_eq!(briefing["health"], "amber");
    assert!(briefing["signals"][3]["detail"].as_str().unwrap().ends_with("2 blocked tasks"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_task_that_is_unticked_after_its_proposal_was_rejected_is_done_anew() {
    let fake = gated("start", json!(["true"]));
    fake.always(diligent).json("run Make a file --project app", 0);
    let again = |hour: u8| {
        fake.write(INBOX, fake.read(INBOX).replace("[x]", "[ ]"));
        let report = fake.shell(&format!("CHIME_NOW=2026-03-04T{hour}:00:00Z chime run --json")).report(0);
        report["tasks"][0]["proposal"].clone()
    };
    assert_eq!(again(13), "P1");
    fake.json("handoff close P1 rejected", 0);
    assert_eq!(again(14), "P2");
}

#[test]
fn a_box_that_only_looks_like_a_task_is_pointed_out() {
    let world = World::new();
    let list = "- [x] Done (research)\n  - [ ] A step\n  - [ ] Next (research)\n```\n- [ ] Shown (research)\n```\n<!--\n- [ ] Lost (research)\n";
    world.write(INBOX, list);
    for line in ["tasks", "run"] {
        let said = world.chime(line).stderr;
        assert!(said.contains("line 3 of INBOX.md is indented") && said.contains("line 8 of INBOX.md is in"), "{said}");
        assert_eq!(said.matches("of INBOX.md").count(), 2);
    }
}

#[test]
fn queueing_warns_of_a_project_whose_head_has_no_gate() {
    let world = World::with_app("start; put part/a.txt; save");
    let said = || world.chime("tasks add Mend it --project ./app/part").stderr;
    assert!(said().contains("no gate will judge"));
    world.write("app/part/.chime.json", r#"{"check": ["true"]}"#);
    assert!(said().contains("until its .chime.json is committed"));
    world.sh("app", "save");
    assert_eq!(said(), "");
}

#[test]
fn findings_and_accepted_proposals_are_queued_once_each() {
    let world = World::new();
    world.sh("src/bare", "start");
    world.sh("src/fine", "healthy");
    world.sh("src/plain", "put package.json '{}'");
    let report = world.json("tasks import doctor --root src", 0);
    assert_eq!(column(&report["tasks"], "source"), ["doctor/gitignore", "doctor/readme", "doctor/ci"]);
    world.json("projects scan src --save", 0);
    let again = world.json("tasks import doctor --all", 0);
    assert_eq!((&again["tasks"], &again["alreadyQueued"]), (&json!([]), &json!(3)));

    for (flags, is_accepted) in
        [("--project bare", true), ("--project bare", false), ("", true), ("--project plain", true)]
    {
        let id = world
            .json(&format!("handoff propose --title 'Retry it' --rationale '- [ ] Flaky' {flags} --from a"), 0)["id"]
            .clone();
        world.json(&format!("handoff review {id} {} --from b", if is_accepted { "approve" } else { "comment" }), 0);
    }
    let report = world.json("tasks import handoff", 0);
    assert_eq!(
        (column(&report["tasks"], "text"), column(&report["skipped"], "name")),
        (vec!["Retry it\n- [ ] Flaky"], vec!["P4"])
    );
    assert_eq!(world.json("tasks import handoff", 0)["tasks"], json!([]));
}

#[test]
fn tags_are_found_as_people_type_them_and_a_mistyped_project_is_told_at_once() {
    let world = World::with_app("start");
    world.write(
        INBOX,
        "- [ ] Mend it (project: app) (tier: strong)\n- [ ] A long\n  task (project: app)\n- [ ] Slip (project: ap)\n",
    );
    let tasks = world.json("tasks", 0)["tasks"].clone();
    assert_eq!(
        (column(&tasks, "text"), &tasks[0]["tier"]),
        (vec!["Mend it", "A long\ntask", "Slip"], &json!("strong"))
    );
    assert!(tasks[1]["problem"].is_null() && tasks[2]["problem"]["message"].as_str().unwrap().contains("`ap`"));
    assert_eq!(column(&world.json("briefing", 0)["awaiting"], "kind"), ["blocked"]);
}

#[test]
fn a_task_that_is_changed_during_its_attempt_is_ticked_only_if_it_still_asks_for_that() {
    for (reply, now, code, mark) in [
        (NOTE, "Why is the parser slow here", 0, "x"),
        (NOTE, "Find a new parser", 0, " "),
        ("It has no source.", "Why is the parser slow here", 3, " "),
    ] {
        let fake = Fake::playing([]);
        let id = queue(&fake, "'Why is the parser slow' --research");
        fake.then([held(&fake, "go", say(reply))]);
        let mut run = Running(fake.command("sh").args(["-c", "chime run > out 2> log"]).spawn().unwrap());
        fake.await_requests(1);
        fake.write(INBOX, format!("- [ ] {now} (research) <!-- {id} -->\n"));
        fake.write("go", "");
        assert_eq!(run.0.wait().unwrap().code(), Some(code));
        assert!(fake.read(INBOX).starts_with(&format!("- [{mark}] {now}")), "{now}");
        assert_eq!(fake.read("out").contains("reworded meanwhile"), code == 0);
    }
}

#[test]
fn a_record_of_the_first_format_opens() {
    let world = World::new();
    world
        .write(INBOX, "- [ ] Hard; fix it (research) <!-- t-000001 -->\n- [x] Easy one (research) <!-- t-000002 -->\n");
    let record = rusqlite::Connection::open(world.home.join(".chime/mind/mind.db")).unwrap();
    record.execute_batch(include_str!("../data/mind-1.sql")).unwrap();
    assert_eq!(column(&world.json("briefing", 1)["results"], "outcome"), ["parked", "noted"]);
    assert_eq!(climb(&world.json("tasks show t-000001", 0)), "balanced:no-sources strong:no-sources strong:no-sources");
    assert_eq!(world.json("mutations approve Q1", 0)["tasks"].as_array().unwrap().len(), 2);
}
