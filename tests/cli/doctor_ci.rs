//! Tests the options of `chime doctor` that are meant for CI: thresholds, baselines, accepted findings and formats.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{
    doctor::DEFINE_KEY,
    world::{World, column},
};

#[test]
fn a_low_score_exits_1_only_when_a_threshold_is_set() {
    let world = World::with_app("healthy; put new");
    let cases = [
        ("", 0),
        ("--min-score 92", 0),
        ("--min-score 93", 1),
        ("--fail-on fail", 0),
        ("--fail-on warn", 1),
        ("--fail-on warn --ci", 0),
        ("--fail-on warn --skip clean-tree", 0),
    ];
    for (flags, code) in cases {
        world.json(&format!("doctor app {flags}"), code);
    }
}

#[test]
fn a_baseline_fails_only_on_new_findings() {
    let world =
        World::with_app(&format!("{DEFINE_KEY}; healthy; key old.pem; share; chime doctor --json > ~/old.json"));
    world.run_script(".", "mv app renamed");
    world.json("doctor renamed --baseline old.json --fail-on warn", 0);
    world.run_script("renamed", &format!("{DEFINE_KEY}; key new.pem; share"));
    let findings = &world.only_project("doctor renamed --baseline old.json", 1)["findings"];
    assert_eq!(findings[0]["path"], "new.pem");
    assert_eq!(findings[0]["new"], true);
    assert_eq!(findings[1]["new"], false);

    // A baseline of several projects is matched by name, so the findings of a renamed project count as new.
    world.run_script("other", "start; chime doctor --root ~ --json > ~/both.json");
    world.json("doctor other --baseline both.json", 0);
    world.run_script(".", "mv other stranger");
    world.json("doctor stranger --baseline both.json", 1);
}

#[test]
fn a_baseline_that_is_not_a_doctor_report_is_refused() {
    let world = World::with_app("start; chime status --json > ~/status.json; put ~/text.json; : > ~/empty.json");
    for file in ["status.json", "text.json", "empty.json", "missing.json"] {
        assert_eq!(world.error_code(&format!("doctor app --baseline {file}"), 2), "bad-file", "{file}");
    }
}

#[test]
fn accepted_findings_are_shown_and_cost_nothing() {
    let world = World::with_app(&format!("{DEFINE_KEY}; healthy; key certs/dev.pem; key real.pem; git rm -q LICENSE"));
    world.write(
        "app/.chime.json",
        r#"{"check": ["true"], "ignore": [{"id": "secrets", "path": "certs/", "reason": "self-signed"}]}"#,
    );
    world.run_script("app", "share");
    world.register(json!([{"name": "app", "path": "app", "ignore": [{"id": "license", "reason": "private"}]}]));

    let row = world.only_project("doctor app", 0);
    assert_eq!(column(&row["findings"], "path"), ["real.pem"]);
    assert_eq!(row["score"], 80);
    assert_eq!(column(&row["accepted"], "reason"), ["self-signed", "private"]);
    assert_eq!(column(&world.only_project("doctor app --no-repo-ignores", 0)["accepted"], "reason"), ["private"]);

    world.write("app/.chime.json", r#"{"ignore": [{"id": "secrets"}]}"#);
    assert!(world.only_project("doctor app", 3)["error"]["message"].as_str().unwrap().contains("reason"));
}

#[test]
fn sarif_and_markdown_carry_the_findings_and_the_exit_code() {
    let world = World::with_app(&format!("{DEFINE_KEY}; healthy; key 'a <b>|[c].pem'; share"));
    let run = world.chime("doctor app --format sarif --fail-on fail");
    let sarif: Value = serde_json::from_str(&run.stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(run.code, 1);
    assert_eq!(result["ruleId"], "secrets");
    assert_eq!(result["level"], "error");
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%20%3Cb%3E%7C%5Bc%5D.pem");
    assert_snapshot!(world.chime("doctor app --format markdown").snapshot());
}

#[test]
fn explain_needs_no_project() {
    assert_snapshot!(World::new().chime("doctor --explain staleness").snapshot());
}

#[test]
fn a_secret_in_the_history_leads_the_table_and_a_summary_keeps_commands_as_code() {
    let world = World::new();
    world.run_script("poor", "start");
    world.run_script("leaky", &format!("healthy; {}; save; git rm -q .env; save", crate::release::add_secret()));
    let table = world.chime("doctor ./poor ./leaky --history").stdout;
    let first_row = table.lines().nth(1).unwrap();
    assert!(first_row.starts_with("leaky") && first_row.contains("secrets-history"), "{table}");

    let summary = world.chime("doctor ./poor --only license --format markdown").stdout;
    assert!(summary.contains("`gh repo license view mit > ./LICENSE`"), "{summary}");
}
