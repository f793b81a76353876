//! Tests `chime handoff` and its board, the file of proposals and reviews that several agents share.

use std::{collections::BTreeSet, process::Stdio, time::Duration};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::world::{SeededRng, World, column};

const BOARD_FILE: &str = ".chime/handoff/ledger.json";

fn read_board(world: &World) -> Value {
    serde_json::from_str(&world.read(BOARD_FILE)).unwrap()
}

/// Creates a board with one proposal, `P1`, from `claude-code`.
fn with_proposal() -> World {
    let world = World::new();
    world.json("handoff propose --title 'Retry uploads' --from 'Claude Code' --rationale Flaky --files a.rs,b.rs --branch retry", 0);
    world
}

#[test]
fn the_file_has_the_shape_that_other_agents_read() {
    let world = with_proposal();
    assert_eq!(world.json("handoff review p1 APPROVED --from codex --comment Fine", 0)["id"], "R1");
    assert_eq!(world.read(BOARD_FILE), format!("{:#}\n", read_board(&world)));
    assert_snapshot!(world.read(BOARD_FILE));
    assert_snapshot!(world.chime("handoff status P1").snapshot() + &world.chime("handoff").snapshot());
}

#[test]
fn consensus_counts_the_latest_vote_of_each_agent_but_no_self_approval() {
    // Each case lists the reviews in order, as AUTHOR:VERDICT, and the consensus that results.
    let cases = [
        ("", "open"),
        ("a:approve", "accepted"),
        ("a:request-changes", "changes-requested"),
        ("a:approve b:approve c:approve d:rejected", "accepted"),
        ("a:approve a:approve A:approve b:request-changes", "open"),
        ("a:request-changes a:approve", "accepted"),
        ("a:approve a:comment", "accepted"),
        ("claude-code:approve", "open"),
        ("a:approve claude-code:request-changes", "open"),
    ];
    for (reviews, expected) in cases {
        let world = with_proposal();
        for (from, verdict) in reviews.split_whitespace().filter_map(|review| review.split_once(':')) {
            let run = world.chime(&format!("handoff review P1 {verdict} --from {from} --json"));
            let is_self_approval = from == "claude-code" && verdict == "approve";
            let should_count = !is_self_approval && verdict != "comment";
            let was_counted = run.report(0)["counted"] == true;
            assert_eq!(was_counted, should_count, "{reviews}");
            let has_warning = !run.stderr.is_empty();
            assert_eq!(has_warning, is_self_approval, "{reviews}");
        }

        let exit_code = if expected == "accepted" { 0 } else { 1 };
        let report = world.json("handoff status P1", exit_code);
        assert_eq!(report["consensus"]["verdict"], expected, "{reviews}");
        assert_eq!(read_board(&world)[0]["status"], expected, "{reviews}");
        world.json("handoff show P1", 0);
    }
}

#[test]
fn a_closed_proposal_stays_closed() {
    let world = with_proposal();
    world.json("handoff close P1 rejected", 0);
    assert_eq!(world.json("handoff review P1 approve --from a", 0)["status"], "rejected");
    assert_eq!(world.json("handoff status P1", 1)["proposal"]["status"], "rejected");
    assert_eq!(world.json("handoff list", 0)["proposals"], json!([]));
    assert_eq!(column(&world.json("handoff --closed", 0)["proposals"], "id"), ["P1"]);
}

#[test]
fn an_unknown_id_is_refused_but_an_external_reference_can_be_reviewed() {
    let world = with_proposal();
    for line in
        ["review P2 approve", "review R1 approve", "status P2", "close P2 done", "close 'PR#4' done", "show 'PR#4'"]
    {
        assert_eq!(world.error_code(&format!("handoff {line}"), 2), "unknown-entry");
    }
    world.json("handoff review 'PR#4' request-changes", 0);
    assert_eq!(world.json("handoff status 'PR#4'", 1)["consensus"]["requestChanges"], 1);
}

#[test]
fn the_author_and_the_addressee_have_defaults() {
    let world = World::with_app("start");
    world.run_script("app", "USER=Me chime handoff propose --title a --project .; USER=me CHIME_AGENT=Gemini chime handoff propose --title b --to codex");
    assert_eq!(column(&read_board(&world), "from"), ["me", "gemini"]);
    assert_eq!(read_board(&world)[0]["project"], json!(world.home.join("app")));
    assert_eq!(column(&world.json("handoff list --to Codex", 0)["proposals"], "to"), ["all", "codex"]);
    assert_eq!(column(&world.json("handoff list --to other", 0)["proposals"], "id"), ["P1"]);
}

#[test]
fn entries_from_other_agents_are_counted_and_kept_byte_for_byte() {
    let world = World::new();
    let foreign_entries = r#"[{"id": "P9", "kind": "proposal", "from": "x", "title": "cut \ud83d", "cost": 1.10, "big": 123456789012345678901234567890},
  7, {"id": "P10", "kind": "memo"}, {"id": "R4", "kind": "review", "from": "Y", "about": "P9", "verdict": "approve", "body": 5},
  {"id": "R2", "kind": "review", "about": "P12"}"#;
    world.write(BOARD_FILE, format!("{foreign_entries}]"));
    world.json("handoff status P9", 0);
    assert_eq!(world.json("handoff propose --title t", 0)["id"], "P13");
    assert!(world.read(BOARD_FILE).starts_with(foreign_entries));
    assert_eq!(world.json("handoff review P9 request-changes --from z", 0)["id"], "R5");
    world.json("handoff close P9 done", 0);
    assert!(world.read(BOARD_FILE).starts_with(&foreign_entries.replace("7890}", r#"7890, "status": "done"}"#)));
}

#[test]
fn a_board_is_read_in_any_encoding_and_with_comments() {
    let world = with_proposal();
    let original = world.read(BOARD_FILE);
    let expected = world.json("handoff list", 0);
    let windows = format!("\u{feff}{}", original.replace('\n', "\r\n"));
    let edited = format!("// ours\n{}", original.replace("}\n]", "}, // last\n]"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [utf16, windows.into_bytes(), edited.into_bytes()] {
        world.write(BOARD_FILE, saved);
        assert_eq!(world.json("handoff list", 0), expected);
        world.json("handoff review P1 approve --from a", 0);
        world.json("handoff status P1", 0);
    }
}

#[test]
fn a_damaged_board_is_an_error_and_is_left_unchanged() {
    let world = with_proposal();
    for damaged in [&world.read(BOARD_FILE)[..90], "", "{}", &"[".repeat(100_000)] {
        world.write(BOARD_FILE, damaged);
        for line in ["list", "status P1", "propose --title t", "review P1 approve", "close P1 done"] {
            assert_eq!(world.error_code(&format!("handoff {line}"), 2), "bad-file");
        }
        assert_eq!(world.read(BOARD_FILE), damaged);
    }
}

#[test]
fn concurrent_writers_lose_no_entries_and_get_distinct_ids() {
    let world = with_proposal();
    world.run_script(".", "for n in $(seq 32); do chime handoff propose --title t$n & chime handoff review P1 approve --from a$n & done; wait");
    let board = read_board(&world);
    let distinct_ids: BTreeSet<&str> = column(&board, "id").into_iter().collect();
    assert_eq!(distinct_ids.len(), 65);
    assert_eq!(world.json("handoff status P1", 0)["consensus"]["approve"], 32);
}

#[test]
fn a_killed_writer_leaves_the_old_file_or_the_new() {
    let world = World::new();
    let mut rng = SeededRng(5);
    world.write(BOARD_FILE, json!([{"id": "P1", "kind": "proposal", "body": "x".repeat(100_000)}]).to_string());

    // Time one complete write, so that each later writer can be killed at a random point within that time.
    let started = std::time::Instant::now();
    world.json("handoff propose --title t --from a", 0);
    let run_micros = started.elapsed().as_micros() as usize;

    let mut previous_count = 2;
    for _ in 0..60 {
        let mut writer = world
            .command("chime")
            .args(["handoff", "propose", "--title=t", "--from=a"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(rng.below(run_micros) as u64));
        writer.kill().unwrap();
        writer.wait().unwrap();

        let count = read_board(&world).as_array().unwrap().len();
        assert!([previous_count, previous_count + 1].contains(&count));
        previous_count = count;
    }

    world.json("handoff propose --title t", 0);
    assert_eq!(world.run_script(".chime/handoff", "ls -A"), "ledger.json\nledger.json.lock\n");
}

#[test]
#[ignore = "needs flock"]
fn a_writer_waits_while_another_tool_holds_the_lock() {
    let world = with_proposal();
    let script = "exec 9> ledger.json.lock; flock 9; chime handoff propose --title late 9>&- & sleep 0.5
        echo '[{\"id\": \"P7\"}]' > new; mv new ledger.json; flock -u 9; wait";
    world.run_script(".chime/handoff", script);
    assert_eq!(column(&read_board(&world), "id"), ["P7", "P8"]);
}

#[test]
fn a_rejection_or_withdrawal_in_another_tools_spelling_blocks_acceptance() {
    let world = World::new();
    let review =
        |kind: &str, verdict: &str| json!({"id": "R", "kind": kind, "from": "b", "about": "P1", "verdict": verdict});
    let cases = [
        ("open", review("Review", "Request_Changes")),
        ("open", review("review", "changes-requested")),
        ("open", review("review", "nack")),
        ("withdrawn", json!({})),
    ];
    for (status, last_entry) in cases {
        let proposal = json!({"id": "P1", "kind": "proposal", "from": "a", "status": status});
        world.write(BOARD_FILE, json!([proposal, review("review", "approve"), last_entry]).to_string());
        world.json("handoff status P1", 1);
    }
    assert!(world.chime("handoff review P1 approve --from c").stderr.contains("`withdrawn`"));
    assert_eq!(read_board(&world)[0]["status"], "withdrawn");
    assert!(world.chime("handoff review '#1' rejected").stderr.contains("did you mean P1?"));
}

#[test]
fn a_board_in_a_guessed_encoding_is_read_and_not_changed() {
    let world = World::new();
    let saved = b"[{\"id\": \"P1\", \"kind\": \"proposal\", \"title\": \"caf\xe9\"}]";
    world.write(BOARD_FILE, saved);
    assert_eq!(world.json("handoff show P1", 0)["proposal"]["title"], "café");
    assert_eq!(world.error_code("handoff propose --title t", 2), "bad-file");
    assert_eq!(std::fs::read(world.home.join(BOARD_FILE)).unwrap(), saved);
}
