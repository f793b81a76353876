//! Tests the task list, `INBOX.md`: how chime parses and updates it, and how a cycle copes with the user's edits.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    world::{ChildGuard, SeededRng, World, column},
};

const HANDWRITTEN_LIST: &str = "# Tonight\n\nSome words.\n\n* [ ] Mend the parser (Project: app , tier: strong)\n  It drops tabs.\n  - [ ] a step\n\n\
1. [X] Old (research)\n```\n- [ ] in a block\n```\n<!--\n- [ ] in a comment\n-->\n- [] Why (really) é? (research)\n- [ ] Nowhere";

#[test]
fn a_list_parses_the_same_in_any_encoding_and_an_edit_changes_only_task_lines() {
    let world = World::new();
    world.run_script("app", "true");
    world.write(INBOX, HANDWRITTEN_LIST);
    let from_utf8 = world.json("tasks", 0);
    assert_eq!(
        column(&from_utf8["tasks"], "text"),
        ["Mend the parser\nIt drops tabs.\n- [ ] a step", "Old", "Why (really) é?", "Nowhere"]
    );
    assert_eq!(column(&from_utf8["tasks"], "state"), ["open", "done", "open", "open"]);
    assert_eq!(world.read(INBOX), HANDWRITTEN_LIST);
    insta::assert_snapshot!(world.chime("tasks").snapshot());

    let ids = column(&from_utf8["tasks"], "id");
    let utf16: Vec<u8> = format!("\u{feff}{HANDWRITTEN_LIST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = HANDWRITTEN_LIST.chars().map(|c| c as u8).collect();
    for saved in [utf16, latin, format!("\u{feff}{}", HANDWRITTEN_LIST.replace('\n', "\r\n")).into_bytes()] {
        world.write(INBOX, saved);
        assert_eq!(world.json("tasks list", 0), from_utf8);
    }

    world.json(&format!("tasks done {}", ids[2]), 0);
    let expected = HANDWRITTEN_LIST
        .replace("strong)", &format!("strong) <!-- {} -->", ids[0]))
        .replace("[] Why (really) é? (research)", &format!("[x] Why (really) é? (research) <!-- {} -->", ids[2]))
        .replace("Nowhere", &format!("Nowhere <!-- {} -->", ids[3]));
    assert_eq!(world.read(INBOX), expected.replace('\n', "\r\n"));
    world.json(&format!("tasks remove {}", &ids[0][2..7]), 0);
    assert!(world.read(INBOX).starts_with("# Tonight\r\n\r\nSome words.\r\n\r\n\r\n1. [X] Old"));
    assert_eq!(world.error_code(&format!("tasks show {}", ids[0]), 2), "unknown-task");
}

#[test]
fn any_text_round_trips_as_one_task() {
    let world = World::new();
    world.run_script("a (b), c", "start");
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
    let mut rng = SeededRng(7);
    let mut texts = Vec::new();
    for _ in 0..25 {
        let text = format!("a{}z", (0..8).map(|_| rng.pick(&pieces)).collect::<String>());
        let add = ["tasks", "add", "--json", "--project", "./a (b), c", "--", &text];
        world.run(world.command("chime").args(add)).report(0);
        texts.push(text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
    }
    let tasks = world.json("tasks", 0)["tasks"].clone();
    assert_eq!(column(&tasks, "text"), texts);
    assert!(column(&tasks, "project").iter().all(|project| project.ends_with("/a (b), c")));
}

#[test]
fn a_task_needs_a_repository_and_a_sentence() {
    let world = World::with_app("start");
    world.run_script("plain", "put a.txt");
    assert_eq!(world.json("-C app/src tasks add Mend it --tier strong", 0)["tier"], "strong");
    for line in
        ["tasks add 'Mend it'", "tasks add 'Mend it' --project ./plain", "tasks add ' ' --research", "run --research"]
    {
        world.json(line, 2);
    }
    for (word, suggestion) in
        [("docter", "`chime doctor`"), ("status", "`chime status`"), ("tasks list", "`chime tasks list`")]
    {
        assert!(world.json(&format!("-C app run {word}"), 2)["error"]["hint"].as_str().unwrap().contains(suggestion));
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
    let cycles: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["cycle"].take()).collect();
    assert_eq!(cycles, [2, 3, 4]);
    assert_eq!(world.read(".chime/mind/HEARTBEAT.md").lines().filter(|line| line.starts_with("- ")).count(), 4);
}

#[test]
fn the_list_may_be_edited_during_a_cycle_and_only_one_cycle_runs_at_a_time() {
    let fake = Fake::with_script([]);
    let first = queue(&fake, "'First question' --research");
    let dropped = queue(&fake, "'Second question' --research");
    fake.lane("First", [delayed_until(&fake, "go", say(NOTE))]);
    let mut run = ChildGuard(fake.command("sh").args(["-c", "chime run --json > report 2> log"]).spawn().unwrap());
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
    let fake = Fake::with_script([say(NOTE)]);
    queue(&fake, "'Why is it so?' --research");
    let stale = fake.read(INBOX);
    let note = fake.json("run", 0)["tasks"][0]["note"].clone();
    fake.write(INBOX, stale);
    assert_eq!(fake.json("run", 0)["tasks"][0]["note"], note);
    assert!(fake.read(INBOX).contains("- [x] Why"));
    assert_eq!(count_entries(&fake, ".chime/wiki/research"), 1);
    fake.write(INBOX, fake.read(INBOX).replace("[x]", "[ ]"));
    fake.then([say(NOTE)]).shell("CHIME_NOW=2026-03-11T12:00:00Z chime run");
    assert_eq!(count_entries(&fake, ".chime/wiki/research"), 2);
}

#[test]
fn a_line_without_a_project_is_blocked_and_logged_in_the_chronicle_once() {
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
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn an_unticked_task_is_redone_only_after_its_proposal_was_rejected() {
    let fake = project_with_gate("start", json!(["true"]));
    fake.with_fallback(successful_model).json("run Make a file --project app", 0);
    let untick_and_run = |hour: u8| {
        fake.write(INBOX, fake.read(INBOX).replace("[x]", "[ ]"));
        let report = fake.shell(&format!("CHIME_NOW=2026-03-04T{hour}:00:00Z chime run --json")).report(0);
        report["tasks"][0]["proposal"].clone()
    };
    assert_eq!(untick_and_run(13), "P1");
    fake.json("handoff close P1 rejected", 0);
    assert_eq!(untick_and_run(14), "P2");
}

#[test]
fn a_checkbox_that_looks_like_a_task_but_is_ignored_gets_a_warning() {
    let world = World::new();
    let list = "- [x] Done (research)\n  - [ ] A step\n  - [ ] Next (research)\n```\n- [ ] Shown (research)\n```\n<!--\n- [ ] Lost (research)\n";
    world.write(INBOX, list);
    for line in ["tasks", "run"] {
        let warnings = world.chime(line).stderr;
        assert!(warnings.contains("line 3 of INBOX.md is indented"), "{warnings}");
        assert!(warnings.contains("line 8 of INBOX.md is in"), "{warnings}");
        assert_eq!(warnings.matches("of INBOX.md").count(), 2);
    }
}

#[test]
fn queueing_warns_of_a_project_whose_head_has_no_gate() {
    let world = World::with_app("start; put part/a.txt; save");
    let warnings = || world.chime("tasks add Mend it --project ./app/part").stderr;
    assert!(warnings().contains("no gate will judge"));
    world.write("app/part/.chime.json", r#"{"check": ["true"]}"#);
    assert!(warnings().contains("until its .chime.json is committed"));
    world.run_script("app", "save");
    assert_eq!(warnings(), "");
}

#[test]
fn findings_and_accepted_proposals_are_queued_once_each() {
    let world = World::new();
    world.run_script("src/bare", "start");
    world.run_script("src/fine", "healthy");
    world.run_script("src/plain", "put package.json '{}'");
    let report = world.json("tasks import doctor --root src", 0);
    assert_eq!(column(&report["tasks"], "source"), ["doctor/gitignore", "doctor/readme", "doctor/ci"]);
    world.json("projects scan src --save", 0);
    let again = world.json("tasks import doctor --all", 0);
    assert_eq!(again["tasks"], json!([]));
    assert_eq!(again["alreadyQueued"], 3);

    for (flags, is_accepted) in
        [("--project bare", true), ("--project bare", false), ("", true), ("--project plain", true)]
    {
        let proposal =
            world.json(&format!("handoff propose --title 'Retry it' --rationale '- [ ] Flaky' {flags} --from a"), 0);
        let verdict = if is_accepted { "approve" } else { "comment" };
        world.json(&format!("handoff review {} {verdict} --from b", proposal["id"]), 0);
    }
    let report = world.json("tasks import handoff", 0);
    assert_eq!(column(&report["tasks"], "text"), ["Retry it\n- [ ] Flaky"]);
    assert_eq!(column(&report["skipped"], "name"), ["P4"]);
    assert_eq!(world.json("tasks import handoff", 0)["tasks"], json!([]));
}

#[test]
fn tags_may_be_separate_or_on_a_later_line_and_a_mistyped_project_is_reported_at_once() {
    let world = World::with_app("start");
    world.write(
        INBOX,
        "- [ ] Mend it (project: app) (tier: strong)\n- [ ] A long\n  task (project: app)\n- [ ] Slip (project: ap)\n",
    );
    let tasks = world.json("tasks", 0)["tasks"].clone();
    assert_eq!(column(&tasks, "text"), ["Mend it", "A long\ntask", "Slip"]);
    assert_eq!(tasks[0]["tier"], "strong");
    assert!(tasks[1]["problem"].is_null());
    assert!(tasks[2]["problem"]["message"].as_str().unwrap().contains("`ap`"));
    assert_eq!(column(&world.json("briefing", 0)["awaiting"], "kind"), ["blocked"]);
}

#[test]
fn a_task_edited_during_its_attempt_is_ticked_only_if_its_text_is_still_similar() {
    for (reply, new_text, code, mark) in [
        (NOTE, "Why is the parser slow here", 0, "x"),
        (NOTE, "Find a new parser", 0, " "),
        ("It has no source.", "Why is the parser slow here", 3, " "),
    ] {
        let fake = Fake::with_script([]);
        let id = queue(&fake, "'Why is the parser slow' --research");
        fake.then([delayed_until(&fake, "go", say(reply))]);
        let mut run = ChildGuard(fake.command("sh").args(["-c", "chime run > out 2> log"]).spawn().unwrap());
        fake.await_requests(1);
        fake.write(INBOX, format!("- [ ] {new_text} (research) <!-- {id} -->\n"));
        fake.write("go", "");
        assert_eq!(run.0.wait().unwrap().code(), Some(code));
        assert!(fake.read(INBOX).starts_with(&format!("- [{mark}] {new_text}")), "{new_text}");
        assert_eq!(fake.read("out").contains("reworded meanwhile"), code == 0);
    }
}

#[test]
fn a_version_1_task_database_opens() {
    let world = World::new();
    world
        .write(INBOX, "- [ ] Hard; fix it (research) <!-- t-000001 -->\n- [x] Easy one (research) <!-- t-000002 -->\n");
    let database = rusqlite::Connection::open(world.home.join(".chime/mind/mind.db")).unwrap();
    database.execute_batch(include_str!("../data/mind-1.sql")).unwrap();
    assert_eq!(column(&world.json("briefing", 1)["results"], "outcome"), ["parked", "noted"]);
    assert_eq!(
        attempt_summary(&world.json("tasks show t-000001", 0)),
        "balanced:no-sources strong:no-sources strong:no-sources"
    );
    assert_eq!(column(&world.json("review", 0)["items"], "kind"), ["mutation", "parked"]);
    assert_eq!(world.json("cycles show", 0)["state"], "ended");
    assert_eq!(world.json("mutations approve Q1", 0)["tasks"].as_array().unwrap().len(), 2);
}
