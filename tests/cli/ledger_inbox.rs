//! Tests ledger inboxes, which are folders of entries: listing, approval and signatures.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{
    ledger::failure_code,
    world::{CHIME, World, column},
};

/// The id of an approved proposal in the sample inbox.
const APPROVED_ID: &str = "ldg-5c2be369d84d601d";

/// Creates a home with a copy of the sample inbox. `data/ledger/inbox-report.json` is cw's report on that inbox.
fn with_sample_inbox() -> World {
    let world = World::new();
    world.run_script(".", concat!("cp -R '", env!("CARGO_MANIFEST_DIR"), "/tests/cli/data/ledger/inbox' ."));
    world
}

/// Configures an inbox and seals a proposal from `claude` into it. Returns the home and the proposal's id.
fn with_proposal() -> (World, String) {
    let world = World::new();
    world.json("config set handoffDir inbox", 0);
    let id = seal(&world, "propose --from claude --to codex --title t --rationale r --diff '+a'");
    (world, id)
}

/// Runs a `ledger` command that seals an entry into `inbox`, and returns the entry's id.
fn seal(world: &World, line: &str) -> String {
    let entry: Value = serde_json::from_str(&world.chime(&format!("ledger {line} --out inbox")).stdout).unwrap();
    entry["id"].as_str().unwrap().to_owned()
}

#[test]
fn the_report_matches_cw_and_adds_ok_and_source() {
    let world = with_sample_inbox();
    let mut expected: Value = serde_json::from_str(include_str!("data/ledger/inbox-report.json")).unwrap();
    expected["ok"] = json!(false);
    expected["source"] = json!("arg");
    for line in ["list inbox", "list --dir inbox", "list --ledger-dir inbox", "--dir inbox"] {
        assert_eq!(world.json(&format!("ledger {line}"), 1), expected);
    }
    assert_snapshot!(world.shell("COLUMNS=80 chime ledger list inbox").snapshot());
    assert_snapshot!(world.chime("ledger show ldg-e68b7c37066f8d48 --dir inbox").snapshot());
}

#[test]
fn the_folder_comes_from_the_variable_and_then_the_settings() {
    let (world, _) = with_proposal();
    assert_eq!(world.json("-C / ledger", 0)["source"], "config");
    let report = world.shell("CHIME_HANDOFF_DIR=gone chime ledger list --json").report(1);
    assert_eq!(report["source"], "env");
    assert_eq!(report["count"], 0);
    assert_eq!(failure_code(&report["entries"][0]), "ledger-dir-unreadable");
    assert_eq!(World::new().error_code("ledger list", 2), "no-selection");
}

#[test]
fn mirrored_folders_merge_valid_entries_and_list_each_failure() {
    let world = with_sample_inbox();
    world.run_script("mirror", &format!("cp ../inbox/{APPROVED_ID}.json copy.json; cp ../inbox/tampered.json .; mkdir dir.json; mkfifo pipe.json; ln -s copy.json link.json; put notes.txt"));
    let report = world.json("ledger list inbox mirror", 1);
    let entries = report["entries"].as_array().unwrap();
    assert_eq!(report["dirs"], json!(["inbox", "mirror"]));
    assert_eq!(report["count"], 13);
    assert_eq!(entries[3]["dirs"], json!(["inbox", "mirror"]));

    let codes: Vec<&str> = entries[8..].iter().map(failure_code).collect();
    let mismatch = "ledger-digest-mismatch";
    let irregular = "ledger-entry-not-regular";
    assert_eq!(codes, [mismatch, irregular, irregular, irregular, mismatch]);
}

#[test]
fn approval_needs_another_agent_no_rejection_and_an_intact_inbox() {
    // Each case is the reviews, a script to run in the inbox, and the expected exit code.
    let cases: [(&[&str], &str, i32); 7] = [
        (&[], "true", 1),
        (&["approve --from claude", "approve --from Claude"], "true", 1),
        (&["approve --from codex"], "true", 0),
        (&["approve --from codex", "approve --from claude"], "true", 0),
        (&["approve --from codex", "request-changes --from gemini"], "true", 1),
        (&["approve --from codex", "reject --from claude"], "true", 1),
        (&["approve --from codex"], "put broken.json", 1),
    ];
    for (reviews, script, code) in cases {
        let (world, id) = with_proposal();
        for review in reviews {
            seal(&world, &format!("review {id} {review}"));
        }
        world.run_script("inbox", script);

        assert_eq!(world.json(&format!("ledger status {id}"), code)["approved"], code == 0, "{reviews:?}");
        for input in [id.clone(), format!("< inbox/{id}.json")] {
            assert_eq!(world.json(&format!("ledger apply --approved {input}"), code)["diff"].is_string(), code == 0);
        }
        assert_eq!(world.chime(&format!("ledger apply {id}")).stdout, "+a");
    }
}

#[test]
fn an_id_never_resolves_to_a_different_entry() {
    let (world, id) = with_proposal();
    let review = seal(&world, &format!("review {id} approve --from codex"));
    assert_eq!(world.error_code(&format!("ledger status {review}"), 2), "usage");
    assert_eq!(world.error_code("ledger status ldg-0000000000000000", 2), "unknown-entry");
    world.run_script("inbox", &format!("mv {id}.json renamed.json"));
    world.json(&format!("ledger verify {id}"), 0);

    let other = seal(&world, "propose --to a --title other --rationale r --diff '+b'");
    world.run_script("inbox", &format!("mv {other}.json {id}.json; rm renamed.json"));
    for verb in ["verify", "apply", "show"] {
        assert_eq!(failure_code(&world.json(&format!("ledger {verb} {id}"), 1)), "ledger-id-mismatch");
    }
    world.json(&format!("ledger status {id}"), 1);
    assert_eq!(
        failure_code(&world.json(&format!("ledger apply --approved inbox/{id}.json"), 1)),
        "ledger-not-approved"
    );
}

#[test]
fn a_narrow_table_keeps_ids_whole() {
    let (world, _) = with_proposal();
    let id = seal(
        &world,
        "propose --from claude-code --to cool-workflow --rationale r --title 'Retry uploads with back-off when the server answers 503'",
    );
    seal(&world, &format!("review {id} approve --from claude-code"));
    let table = world.shell("COLUMNS=80 chime ledger list").stdout;
    assert!(table.contains(&id), "{table}");
    assert!(table.lines().all(|line| line.len() <= 80), "{table}");
    assert!(table.contains("2 pending"), "{table}");
}

#[test]
fn terminal_escapes_in_an_entry_are_not_printed() {
    let (world, _) = with_proposal();
    let id =
        seal(&world, "propose --to 'a\u{1b}[2J' --title 'a\u{1b}[2J\nintact' --rationale '\u{9b}' --diff '\u{1b}[2J'");
    for line in ["list".to_owned(), format!("show {id}"), format!("verify {id}")] {
        let output = world.chime(&format!("ledger {line}")).stdout;
        assert!(output.contains("[2J"), "{output:?}");
        assert!(!output.contains(['\u{1b}', '\u{9b}']), "{output:?}");
    }
}

#[test]
#[ignore = "needs ssh-keygen"]
fn the_signers_flag_refuses_an_entry_that_its_author_did_not_sign() {
    let (world, id) = with_proposal();
    world.run_script(".", r#"for who in claude codex; do ssh-keygen -q -t ed25519 -N '' -f $who; echo "$who $(cat $who.pub)" >> allowed; done"#);
    let review = seal(&world, &format!("review {id} approve --from codex"));
    let verify = |code| world.json(&format!("ledger verify {id} --signers allowed"), code);
    assert_eq!(failure_code(&verify(1)), "ledger-unsigned");
    world.json(&format!("ledger sign inbox/{id}.json --key codex"), 0);
    assert_eq!(failure_code(&verify(1)), "ledger-bad-signature");
    world.json(&format!("ledger sign {id} --key claude"), 0);
    assert_eq!(column(&verify(0)["checks"], "name").last(), Some(&"signature"));

    // `ssh-keygen` accepts the signature too.
    let entry: Value = serde_json::from_str(&world.read(&format!("inbox/{id}.json"))).unwrap();
    let digest = &entry["digest"];
    world.run_script(
        ".",
        &format!(
            "printf %s {digest} | ssh-keygen -Y verify -f allowed -I claude -n chime-ledger -s inbox/{id}.json.sig"
        ),
    );

    // An entry on stdin has no signature file beside it.
    assert_eq!(
        failure_code(&world.json(&format!("ledger verify --signers allowed < inbox/{id}.json"), 1)),
        "ledger-unsigned"
    );

    // The author cannot forge the approval, by signing it or by reusing a signature.
    for (script, code) in [
        ("true".to_owned(), 1),
        (format!("chime ledger sign {review} --key claude"), 1),
        (format!("cp inbox/{id}.json.sig inbox/{review}.json.sig"), 1),
        (format!("chime ledger sign {review} --key codex"), 0),
    ] {
        world.run_script(".", &script);
        for line in [format!("status {id}"), format!("apply {id} --approved"), "list".to_owned()] {
            world.json(&format!("ledger {line} --signers allowed"), code);
        }
    }

    // A byte order mark and CRLF line endings do not invalidate the signers file or the signature.
    for file in ["allowed".to_owned(), format!("inbox/{id}.json.sig")] {
        world.write(&file, format!("\u{feff}{}", world.read(&file).replace('\n', "\r\n")));
    }
    verify(0);

    assert_eq!(world.error_code(&format!("ledger verify {id} --signers gone"), 2), "bad-file");
    assert_eq!(world.error_code(&format!("ledger sign {id} --key gone"), 2), "bad-file");
    world.shell(&format!("PATH=/nowhere {CHIME} ledger verify {id} --signers allowed --json")).report(4);
}
