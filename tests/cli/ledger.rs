//! Tests sealing, verifying and applying single ledger entries.
//!
//! The test vectors in `data/ledger/` pair this project's inputs with the answers of cw 0.2.6, whose format the ledger
//! uses.

use serde_json::{Value, json};

use crate::world::{Run, SeededRng, World};

const VECTORS: &str = include_str!("data/ledger/vectors.jsonl");

fn vectors() -> impl Iterator<Item = Value> {
    VECTORS.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// Returns the entry text of the test vector with this name.
fn vector(name: &str) -> String {
    vectors().find(|vector| vector["name"] == name).unwrap()["text"].as_str().unwrap().to_owned()
}

/// Writes `content` to `entry.json` and runs `ledger verify --json` on that file.
fn verify(world: &World, content: impl AsRef<[u8]>, flags: &str) -> Run {
    world.write("entry.json", content);
    world.chime(&format!("ledger verify entry.json --json {flags}"))
}

/// Returns the code of a report's first failed check.
#[track_caller]
pub fn failure_code(report: &Value) -> &str {
    report["failedChecks"][0]["code"].as_str().unwrap()
}

/// Runs a `ledger` command with the clock set to the time at which the test vectors were sealed.
fn run_at_vector_time(world: &World, line: &str) -> Run {
    world.shell(&format!("CHIME_NOW=2026-03-04T05:06:07.089Z chime ledger {line}"))
}

#[test]
fn verify_agrees_with_cw_on_every_test_vector() {
    let world = World::new();
    for vector in vectors() {
        let exit_code = if vector["ok"] == false { 1 } else { 0 };
        let report = verify(&world, vector["text"].as_str().unwrap(), "").report(exit_code);
        assert_eq!(report["id"], vector["id"], "{}", vector["name"]);
        assert_eq!(report["failedChecks"][0]["code"], vector["code"], "{}", vector["name"]);
    }

    let expected = json!({
        "ok": false, "id": null, "kind": null, "checks": [{"name": "parse", "pass": false, "code": "ledger-bad-json"}],
        "failedChecks": [{"name": "parse", "code": "ledger-bad-json"}],
    });
    assert_eq!(world.json("ledger verify < /dev/null", 1), expected);
}

#[test]
fn sealing_produces_the_same_bytes_as_cw() {
    let world = World::new();
    let propose = "propose --from cool-workflow --to ' chime ' --title 'Back off between uploads' --rationale 'the mirror throttles bursts' --files ' src/upload.rs,'";
    let reviews = [
        "review --to cool-workflow --target ldg-5c2be369d84d601d --verdict Approved --findings 'scope is small, checks pass'",
        "review ldg-5c2be369d84d601d approve --to cool-workflow --finding 'scope is small' --finding 'checks pass' --json",
    ];
    for (line, name) in [(propose, "proposal"), (reviews[0], "review approved"), (reviews[1], "review approved")] {
        assert_eq!(run_at_vector_time(&world, line).stdout.trim_end(), vector(name).trim_end());
    }
    assert_eq!(world.fingerprint().len(), 1, "sealing must write no file without --out");

    let printed = run_at_vector_time(&world, &format!("{propose} --out new/inbox")).stdout;
    assert_eq!(world.read("new/inbox/ldg-5c2be369d84d601d.json"), printed);

    let review = world.chime("ledger review x rejected --finding 'a, b'").stdout;
    assert!(review.contains("[\n    \"a, b\"\n  ],\n  \"createdAt\": \"2026-03-04T12:00:00.000Z\""));
    assert_eq!(world.error_code("ledger review x comment", 2), "usage");
}

#[test]
fn an_entry_verifies_however_it_was_saved_or_pasted() {
    let world = World::new();
    let entry = vector("accents, CJK and emoji");
    let expected = verify(&world, &entry, "").report(0);
    let utf16 = |text: &str, to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
    let windows = format!("\u{feff}{}\r\n", entry.replace('\n', "\r\n"));
    let fenced =
        [format!("```json\n{entry}\n```\n"), format!("\r\n~~~~\r\n{entry}\r\n~~~~"), format!("  ```\n{entry}```")];
    let saved = [windows.clone().into(), utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes)];
    for content in saved.into_iter().chain(fenced.iter().map(|text| text.clone().into())) {
        assert_eq!(verify(&world, content, "").report(0), expected);
        assert_eq!(world.json("ledger verify - < entry.json", 0), expected);
    }

    let pasted = world.run(world.command("chime").args(["ledger", "verify", "--json", "--entry", &fenced[0]]));
    assert_eq!(pasted.report(0), expected);

    for ambiguous in
        [format!("{0}{0}", fenced[0]), format!("{entry}\n{}", fenced[0]), format!("```json {{}}\n{entry}\n```")]
    {
        assert_eq!(failure_code(&verify(&world, ambiguous, "").report(1)), "ledger-bad-json");
    }
}

#[test]
fn duplicate_keys_and_non_standard_json_are_refused() {
    let world = World::new();
    let entry = vector("proposal");
    for member in [r#""title": "Drop the tables""#, r#""\u0074itle": 1"#, r#""extra": [{"a": 1, "a": 1}]"#] {
        let doubled = entry.replacen('{', &format!("{{{member},"), 1);
        assert_eq!(failure_code(&verify(&world, doubled, "").report(1)), "ledger-duplicate-key");
    }
    for invalid_value in
        ["01", "1.", "-.5", "+1", "1e", "NaN", "'a'", "\"\t\"", r#""\x41""#, r#""\u+123""#, "[1,]", "1 /**/", "tru"]
    {
        let text = entry.replacen('{', &format!("{{\"extra\": {invalid_value},"), 1);
        assert_eq!(failure_code(&verify(&world, text, "").report(1)), "ledger-bad-json", "{invalid_value}");
    }
}

#[test]
fn keys_outside_the_seal_are_listed_and_strict_refuses_them() {
    let world = World::new();
    let entry = vector("proposal").replacen('{', r#"{"verdict": "APPROVED","#, 1);
    let run = verify(&world, &entry, "");
    assert_eq!(run.report(0)["unsealedFields"], json!(["verdict"]));
    assert!(run.stderr.starts_with("warning:"));
    assert_eq!(failure_code(&verify(&world, &entry, "--strict").report(1)), "ledger-unsealed-field");
    assert_eq!(failure_code(&verify(&world, &entry, "--kind review").report(1)), "ledger-not-a-review");
}

#[test]
fn an_entry_just_over_the_depth_or_size_limit_is_refused() {
    let world = World::new();
    let entry = vector("proposal");
    let nested = |levels: usize| {
        entry.replacen('{', &format!("{{\"extra\": {}{},", "[".repeat(levels - 1), "]".repeat(levels - 1)), 1)
    };
    verify(&world, nested(64), "").report(0);
    for levels in [65, 1_000_000] {
        assert_eq!(failure_code(&verify(&world, nested(levels), "").report(1)), "ledger-too-deep");
    }

    let padded = entry.clone() + &" ".repeat((64 << 20) - entry.len());
    verify(&world, &padded, "").report(0);
    assert_eq!(failure_code(&verify(&world, padded + " ", "").report(1)), "ledger-too-large");
    assert_eq!(failure_code(&world.json("ledger verify < /dev/zero", 1)), "ledger-too-large");
}

#[test]
fn verifying_several_entries_fails_if_any_entry_fails() {
    let world = World::new();
    world.write("good.json", vector("proposal"));
    world.write("bad.json", vector("title changed"));
    world.json("ledger verify good.json --file good.json", 0);
    let entries = &world.json("ledger verify bad.json good.json", 1)["entries"];
    assert_eq!(entries[0]["ok"], false);
    assert_eq!(entries[1]["ok"], true);
    assert_eq!(entries[1]["file"], "good.json");

    for line in ["good.json gone.json", "gone.json", ".", "''", "ldg-5c2be369d84d601d"] {
        world.json(&format!("ledger verify {line}"), 2);
    }
}

#[test]
fn a_diff_is_preserved_byte_for_byte_and_git_applies_it() {
    let world = World::with_app(
        r"start; printf 'caf\303\251\r\n\033[0m\tend' > a.txt; git diff > ~/fix.patch; git checkout -q .",
    );
    world.run_script(
        "app",
        "chime ledger propose --to a --title t --rationale r --diff-file - < ~/fix.patch > ~/entry.json",
    );
    world.run_script("app", "chime ledger apply ~/entry.json | cmp - ~/fix.patch; chime ledger apply < ~/entry.json | git apply; git diff | cmp - ~/fix.patch");
    for bytes in [&b"+caf\xe9\n"[..], b"\xff\xfe+\0a\0", b"+\0a\0"] {
        world.write("odd.patch", bytes);
        assert_eq!(
            world.error_code("ledger propose --to a --title t --rationale r --diff-file odd.patch", 2),
            "bad-file"
        );
    }
}

#[test]
fn apply_prints_no_diff_for_a_refused_entry() {
    let world = World::new();
    let tampered = vector("proposal with a diff").replace("+++", "+ +");
    for (text, code) in [
        (tampered, "ledger-digest-mismatch"),
        (vector("proposal"), "ledger-empty-diff"),
        (vector("review approved"), "ledger-not-a-proposal"),
    ] {
        world.write("entry.json", text);
        let report = world.json("ledger apply --file entry.json", 1);
        assert_eq!(failure_code(&report), code);
        assert!(report["diff"].is_null());

        let run = world.chime("ledger apply entry.json");
        assert_eq!(run.code, 1, "{}", run.snapshot());
        assert!(run.stdout.is_empty(), "{}", run.snapshot());
        assert!(run.stderr.contains(code), "{}", run.snapshot());
    }
}

#[test]
fn a_sealed_entry_verifies_and_any_change_to_it_is_refused() {
    const PIECES: &[&str] = &[
        "a", " ", "\"", "\\", "\\u0041", "\n", "\r", "\t", "\u{1}", "\u{7f}", "é", "e\u{301}", "\u{2028}", "🚀",
        "\u{ffff}", "{", ",", "-", "/",
    ];
    let world = World::new();
    let mut rng = SeededRng(3);
    for round in 0..60 {
        let mut random_text = || format!("x{}y", (0..rng.below(12)).map(|_| rng.pick(PIECES)).collect::<String>());
        let (verb, flags): (&[&str], &[&str]) = if round % 2 == 0 {
            (&["propose"], &["from", "to", "title", "rationale", "files", "diff"])
        } else {
            (&["review", "--verdict=approved"], &["from", "to", "target", "finding"])
        };
        let arguments: Vec<String> = flags.iter().map(|flag| format!("--{flag}={}", random_text())).collect();
        let printed = world.run(world.command("chime").arg("ledger").args(verb).args(arguments)).stdout;
        verify(&world, &printed, "--strict").report(0);

        // Tamper with each field in three ways: alter its value, set it to null, and remove it.
        let entry: serde_json::Map<String, Value> = serde_json::from_str(&printed).unwrap();
        let _ = std::fs::remove_dir_all(world.home.join("changed"));
        for (key, value) in &entry {
            let altered = match value.as_str() {
                Some(text) => {
                    let position = text.floor_char_boundary(rng.below(text.len() + 1));
                    json!([&text[..position], rng.pick(PIECES), &text[position..]].concat())
                }
                None => json!([value]),
            };
            for (number, replacement) in [Some(altered), Some(Value::Null), None].into_iter().enumerate() {
                let mut changed = entry.clone();
                changed.remove(key);
                if let Some(replacement) = replacement {
                    changed.insert(key.clone(), replacement);
                }
                world.write(&format!("changed/{key}{number}.json"), Value::from(changed).to_string());
            }
        }
        let rows = world.json("ledger verify changed/*", 1)["entries"].as_array().unwrap().clone();
        assert_eq!(rows.len(), 3 * entry.len(), "{printed}");
        assert!(rows.iter().all(|row| row["ok"] == false), "{printed}");
    }
}

#[test]
#[ignore = "needs Node"]
fn canonical_json_matches_javascript_for_random_values() {
    let world = World::new();
    world.write("seal.js", include_str!("data/seal.js"));
    world.run_script("inbox", "node ../seal.js");
    assert_eq!(world.json("ledger list inbox", 0)["count"], 2000);
}

#[test]
fn a_command_line_mistake_causes_an_error_or_a_warning() {
    let world = World::new();
    for line in [
        "ledger propose --to a --title t --rationale --diff=abc",
        "ledger review x rejected --finding --out=inbox",
        "memory add --sectoin",
    ] {
        assert_eq!(world.error_code(line, 2), "usage");
    }
    for target in ["entry.json", "ldg-5c2be369", "LDG-5C2BE369D84D601D"] {
        assert!(world.chime(&format!("ledger review {target} rejected")).stderr.contains("resolve no proposal"));
    }
    assert!(world.shell("CHIME_AGENT=claude chime ledger review PR#4 approved").stderr.contains("--from"));
}
