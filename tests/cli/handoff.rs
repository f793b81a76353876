use std::{collections::BTreeSet, process::Stdio, time::Duration};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::world::{Dice, World, column};

const FILE: &str = ".chime/handoff/ledger.json";

fn board(world: &World) -> Value {
    serde_json::from_str(&world.read(FILE)).unwrap()
}

fn with_proposal() -> World {
    let world = World::new();
    world.json("handoff propose --title 'Retry uploads' --from 'Claude Code' --rationale Flaky --files a.rs,b.rs --branch retry", 0);
    world
}

#[test]
fn the_file_has_the_shape_that_other_agents_read() {
    let world = with_proposal();
    assert_eq!(world.json("handoff review p1 APPROVED --from codex --comment Fine", 0)["id"], "R1");
    assert_eq!(world.read(FILE), format!("{:#}\n", board(&world)));
    assert_snapshot!(world.read(FILE));
    assert_snapshot!(world.chime("handoff status P1").snapshot() + &world.chime("handoff").snapshot());
}

#[test]
fn consensus_is_each_other_agents_latest_vote() {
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
            let is_own = (from, verdict) == ("claude-code", "approve");
            assert_eq!(
                (run.report(0)["counted"] == true, run.stderr.is_empty()),
                (!is_own && verdict != "comment", !is_own)
            );
        }
        let report = world.json("handoff status P1", i32::from(expected != "accepted"));
        assert_eq!([&report["consensus"]["verdict"], &board(&world)[0]["status"]], [expected; 2], "{reviews}");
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
fn an_unknown_id_is_refused_and_an_outside_reference_is_not() {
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
    world.sh("app", "USER=Me chime handoff propose --title a --project .; USER=me CHIME_AGENT=Gemini chime handoff propose --title b --to codex");
    assert_eq!(column(&board(&world), "from"), ["me", "gemini"]);
    assert_eq!(board(&world)[0]["project"], json!(world.home.join("app")));
    assert_eq!(column(&world.json("handoff list --to Codex", 0)["proposals"], "to"), ["all", "codex"]);
    assert_eq!(column(&world.json("handoff list --to other", 0)["proposals"], "id"), ["P1"]);
}

#[test]
fn what_other_agents_wrote_keeps_its_bytes_and_counts() {
    let world = World::new();
    let theirs = r#"[{"id": "P9", "kind": "proposal", "from": "x", "title": "cut \ud83d", "cost": 1.10, "big": 123456789012345678901234567890},
  7, {"id": "P10", "kind": "memo"}, {"id": "R4", "kind": "review", "from": "Y", "about": "P9", "verdict": "approve", "body": 5},
  {"id": "R2", "kind": "review", "about": "P12"}"#;
    world.write(FILE, format!("{theirs}]"));
    world.json("handoff status P9", 0);
    assert_eq!(world.json("handoff propose --title t", 0)["id"], "P13");
    assert!(world.read(FILE).starts_with(theirs));
    assert_eq!(world.json("handoff review P9 request-changes --from z", 0)["id"], "R5");
    world.json("handoff close P9 done", 0);
    assert!(world.read(FILE).starts_with(&theirs.replace("7890}", r#"7890, "status": "done"}"#)));
}

#[test]
fn a_board_reads_however_it_was_saved() {
    let world = with_proposal();
    let (clean, expected) = (world.read(FILE), world.json("handoff list", 0));
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let edited = format!("// ours\n{}", clean.replace("}\n]", "}, // last\n]"));
    for saved in
        [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes(), edited.into_bytes()]
    {
        world.write(FILE, saved);
        assert_eq!(world.json("handoff list", 0), expected);
        world.json("handoff review P1 approve --from a", 0);
        world.json("handoff status P1", 0);
    }
}

#[test]
fn a_damaged_board_is_an_error_and_stays_as_it_is() {
    let world = with_proposal();
    for damaged in [&world.read(FILE)[..90], "", "{}", &"[".repeat(100_000)] {
        world.write(FILE, damaged);
        for line in ["list", "status P1", "propose --title t", "review P1 approve", "close P1 done"] {
            assert_eq!(world.error_code(&format!("handoff {line}"), 2), "bad-file");
        }
        assert_eq!(world.read(FILE), damaged);
    }
}

#[test]
fn sixty_four_writers_lose_nothing_and_share_no_id() {
    let world = with_proposal();
    world.sh(".", "for n in $(seq 32); do chime handoff propose --title t$n & chime handoff review P1 approve --from a$n & done; wait");
    assert_eq!(column(&board(&world), "id").into_iter().collect::<BTreeSet<_>>().len(), 65);
    assert_eq!(world.json("handoff status P1", 0)["consensus"]["approve"], 32);
}

#[test]
fn a_killed_writer_leaves_the_old_file_or_the_new() {
    let (world, mut dice) = (World::new(), Dice(5));
    world.write(FILE, json!([{"id": "P1", "kind": "proposal", "body": "x".repeat(100_000)}]).to_string());
    let started = std::time::Instant::now();
    world.json("handoff propose --title t --from a", 0);
    let (whole_run, mut entries) = (started.elapsed().as_micros() as usize, 2);
    for _ in 0..60 {
        let mut writer = world
            .command("chime")
            .args(["handoff", "propose", "--title=t", "--from=a"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(dice.below(whole_run) as u64));
        writer.kill().and_then(|()| writer.wait()).unwrap();
        let now = board(&world).as_array().unwrap().len();
        assert!([entries, entries + 1].contains(&now));
        entries = now;
    }
    world.json("handoff propose --title t", 0);
    assert_eq!(world.sh(".chime/handoff", "ls -A"), "ledger.json\nledger.json.lock\n");
}

#[test]
#[ignore = "needs flock"]
fn another_tool_can_take_the_lock() {
    let world = with_proposal();
    let script = "exec 9> ledger.json.lock; flock 9; chime handoff propose --title late 9>&- & sleep 0.5
        echo '[{\"id\": \"P7\"}]' > new; mv new ledger.json; flock -u 9; wait";
    world.sh(".chime/handoff", script);
    assert_eq!(column(&board(&world), "id"), ["P7", "P8"]);
}

#[test]
fn another_tools_spelling_never_opens_the_gate() {
    let world = World::new();
    let review =
        |kind: &str, verdict: &str| json!({"id": "R", "kind": kind, "from": "b", "about": "P1", "verdict": verdict});
    let cases = [
        ("open", review("Review", "Request_Changes")),
        ("open", review("review", "changes-requested")),
        ("open", review("review", "nack")),
        ("withdrawn", json!({})),
    ];
    for (status, last) in cases {
        world.write(
            FILE,
            json!([{"id": "P1", "kind": "proposal", "from": "a", "status": status}, review("review", "approve"), last])
                .to_string(),
        );
        world.json("handoff status P1", 1);
    }
    assert!(world.chime("handoff review P1 approve --from c").stderr.contains("`withdrawn`"));
    assert_eq!(board(&world)[0]["status"], "withdrawn");
    assert!(world.chime("handoff review '#1' rejected").stderr.contains("did you mean P1?"));
}

#[test]
fn a_board_in_a_guessed_encoding_is_read_and_not_changed() {
    let (world, saved) = (World::new(), b"[{\"id\": \"P1\", \"kind\": \"proposal\", \"title\": \"caf\xe9\"}]");
    world.write(FILE, saved);
    assert_eq!(world.json("handoff show P1", 0)["proposal"]["title"], "café");
    assert_eq!(world.error_code("handoff propose --title t", 2), "bad-file");
    assert_eq!(std::fs::read(world.home.join(FILE)).unwrap(), saved);
}
