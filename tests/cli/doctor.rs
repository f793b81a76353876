//! Tests the findings, scores and reports of `chime doctor`.

use insta::assert_snapshot;
use serde_json::json;

use crate::world::{World, column, project_names};

/// A script that defines the shell function `key PATH`, which writes a fake private key. The key is assembled at run
/// time, so that secret scanners do not flag this file.
pub const DEFINE_KEY: &str = r#"key() { put "$1" "$(printf -- '-----BEGIN RSA %s KEY-----\n%s\n-----END RSA %s KEY-----' PRIVATE MIIEowIBAAKCAQEAq7BFUpkGp3LQ PRIVATE)"; }"#;
/// A script that writes the `package.json` of a Node application with one dependency.
pub const PUT_NODE_APP: &str = r#"put package.json '{"private": true, "dependencies": {"a": "1"}}'"#;

/// Runs `script` in a healthy project, commits and pushes, and returns each finding as "SEVERITY ID". Leaves out the
/// notes that any project with one source file or one dependency gets.
fn findings(script: &str) -> Vec<String> {
    let row = World::with_app(&format!("{DEFINE_KEY}; healthy; {script}; share"))
        .only_project("doctor app --skip tests,dependency-updates,tracked-ignored", 0);
    let severities = column(&row["findings"], "severity");
    let ids = column(&row["findings"], "id");
    severities.iter().zip(ids).map(|(severity, id)| format!("{severity} {id}")).collect()
}

#[test]
fn one_project_shows_each_finding_with_its_fix() {
    let world = World::with_app(&format!("{DEFINE_KEY}; start; key deploy.pem; {PUT_NODE_APP}; save; put new"));
    assert_snapshot!(world.chime("doctor app").snapshot());
}

#[test]
fn many_projects_are_listed_worst_first() {
    let world = World::new();
    world.run_script("src/fine", "healthy");
    world.run_script("src/loose", "put go.mod");
    world.run_script("src/busy", "healthy; put new; save");
    assert_eq!(project_names(&world.json("doctor --root src", 0)), ["loose", "busy", "fine"]);
    assert_snapshot!(world.shell("COLUMNS=80 chime doctor --root src").snapshot());
}

#[test]
fn each_finding_id_costs_points_once_and_the_score_stops_at_zero() {
    let score = |script: &str| {
        let row = World::with_app(&format!("{DEFINE_KEY}; {script}")).only_project("doctor app", 0);
        format!("{} {}", row["score"], row["grade"].as_str().unwrap())
    };
    assert_eq!(score("healthy; put a.txt x; git stash -q"), "100 A");
    assert_eq!(score("healthy; put new"), "92 A");
    assert_eq!(score("healthy; key a.pem; key b.pem; share"), "80 B");
    assert_eq!(score("healthy; key a.pem; save; put new"), "64 C");
    assert_eq!(score("true"), "56 D");
    let backdate = "export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z";
    assert_eq!(
        score(&format!(
            "{backdate}; start; publish; key a.pem; {PUT_NODE_APP}; put node_modules/x; two_sides; ! git merge side"
        )),
        "0 F"
    );
}

#[test]
fn legitimate_project_layouts_raise_no_findings() {
    let app_with_lockfile = format!("{PUT_NODE_APP}; put package-lock.json");
    let cases = [
        "put Cargo.toml; put src/target/mod.rs; put src/dist/a.js; put src/build/a.js".to_owned(),
        format!("{app_with_lockfile}; put build/release.ts; put build/lib.js"),
        "key tests/certs/server.key; put fixtures/node_modules/x/index.js; put examples/a/.env API_KEY=9f8e7d6c5b4a3f2e; put playground/package.json '{'".to_owned(),
        format!("{app_with_lockfile}; put action.yml 'main: dist/index.js'; put dist/index.js"),
        "put go.mod 'require a.example/b v1.0.0'; put go.sum; put vendor/modules.txt; put vendor/a.example/b/b.go".to_owned(),
        format!("{PUT_NODE_APP}; put yarn.lock; put .yarn/releases/yarn.cjs"),
        format!("{app_with_lockfile}; for n in 1 2 3; do mkdir -p packages/$n; cp package.json packages/$n; done"),
        format!("{PUT_NODE_APP}; put .npmrc package-lock=false"),
        format!("{PUT_NODE_APP}; put .gitignore package-lock.json"),
        "put go.mod 'module a'; put package.json '{}'; put Cargo.toml '[package]'; put src/main.rs".to_owned(),
        "git mv README.md Readme.rst; git mv LICENSE LICENSE-MIT".to_owned(),
        "git mv README.md .github/; git mv LICENSE COPYING".to_owned(),
        "mkdir docs LICENSES; git mv README.md docs/; git mv LICENSE LICENSES/MIT.txt".to_owned(),
        "git mv LICENSE UNLICENSE; put kept.log; git add -f kept.log".to_owned(),
        "git mv LICENSE MIT-LICENSE; put .env 'PORT=3000\nAPI_KEY=\nCACHE_KEY=myapp-cache-v2\nTOKEN_MODEL=cl100k_base\nSECRET_KEY=changethis\nTOKEN=your-token-here-123\nDB=postgres://postgres:postgres123@localhost/db'".to_owned(),
        "git mv LICENSE LICENCE; put .env.example API_KEY=9f8e7d6c5b4a3f2e; put src/key.js 'if (text.startsWith(\"-----BEGIN PRIVATE KEY-----\")) {}'".to_owned(),
    ];
    for script in cases {
        assert_eq!(findings(&script), Vec::<String>::new(), "{script}");
    }
}

#[test]
fn a_library_without_a_lockfile_gets_only_a_note() {
    let libraries = [
        "put Cargo.toml '[dependencies]\na = \"1\"'; put src/lib.rs",
        "put Gemfile gemspec; put a.gemspec 's.add_dependency \"b\"'",
        "put pyproject.toml '[build-system]\n[project]\ndependencies = [\"a\"]'",
        r#"put package.json '{"name": "a", "exports": "./a.js", "dependencies": {"b": "1"}}'"#,
    ];
    for script in libraries {
        assert_eq!(findings(script), ["note lockfile"], "{script}");
    }
    assert_eq!(findings(&format!("{}; put src/main.rs", libraries[0])), ["warn lockfile"]);
}

#[test]
fn a_secret_is_found_however_it_was_saved_and_never_shown() {
    let cases = [
        "put .env API_KEY=9f8e7d6c5b4a3f2e",
        r#"printf '\357\273\277export DB_PASSWORD="9f8e7d6c5b4a3f2e"\r\n' > .env.production"#,
        "put api/.env DATABASE_URL=postgres://app:9f8e7d6c5b4a3f2e@db.example.net/app",
        "put .env.example GITHUB=ghp_9f8e7d6c5b4a3f2e9f8e7d6c5b4a3f2e",
        "key ssh/id_ed25519",
        "key deploy/prod",
        "key app-4f3a2b1c9d8e.json",
    ];
    for script in cases {
        let world = World::with_app(&format!("{DEFINE_KEY}; healthy; {script}; share"));
        assert_eq!(column(&world.only_project("doctor app", 0)["findings"], "id"), ["secrets"], "{script}");
        for format in ["", "--json", "--format sarif", "--format markdown"] {
            let shown = world.chime(&format!("doctor app {format}")).stdout;
            assert!(!shown.contains("9f8e7d"), "{shown}");
            assert!(!shown.contains("MIIE"), "{shown}");
        }
    }
}

#[test]
fn staleness_starts_at_ninety_days() {
    let world = World::with_app("healthy");
    let findings_at = |now: &str| {
        world.shell(&format!("CHIME_NOW={now} chime doctor app --json")).report(0)["projects"][0]["findings"].clone()
    };
    assert_eq!(findings_at("2026-05-30T11:59:59Z"), json!([]));
    assert_eq!(column(&findings_at("2026-05-30T12:00:00Z"), "id"), ["staleness"]);
}
