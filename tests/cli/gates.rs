//! Tests that an inferred gate covers the whole project, and `check --tests` and `check --audit`.

use serde_json::{Value, json};

use crate::world::World;

/// Returns each command that `chime check` would run, as "FOLDER: COMMAND".
fn commands(script: &str, flags: &str) -> Vec<String> {
    let world = World::with_app(&format!(
        "start; scripts() {{ put \"$1/package.json\" \"{{\\\"scripts\\\": $2}}\"; }}; {script}"
    ));
    let run = world.chime(&format!("check app --dry-run --json {flags}"));
    let row = run.report(run.code)["projects"][0].take();
    let describe = |step: &Value| {
        let words: Vec<&str> = step["command"].as_array()?.iter().filter_map(Value::as_str).take(5).collect();
        Some(format!(".{}: {}", step["dir"].as_str()?.strip_prefix(row["path"].as_str()?)?, words.join(" ")))
    };
    row["steps"]
        .as_array()
        .map_or(vec![&row], |steps| steps.iter().collect())
        .into_iter()
        .filter_map(describe)
        .collect()
}

#[test]
fn an_inferred_gate_covers_every_package_once() {
    let lint = r#"'{"lint": "eslint ."}'"#;
    let typescript = r#"put package.json '{"devDependencies": {"typescript": "5"}}'"#;
    let cases: [(String, &[&str]); 10] = [
        (format!("scripts api {lint}; scripts web {lint}"), &["./api: npm run lint", "./web: npm run lint"]),
        (format!("scripts . {lint}; scripts packages/a {lint}"), &[".: npm run lint", "./packages/a: npm run lint"]),
        (
            format!(r#"scripts . '{{"lint": "npm run lint --workspaces"}}'; scripts packages/a {lint}"#),
            &[".: npm run lint"],
        ),
        ("put go.mod; put tools/deep/go.mod".to_owned(), &[".: go vet ./...", "./tools/deep: go vet ./..."]),
        (
            "put Cargo.toml '[workspace]\nmembers = [\"crates/*\"]'; put Cargo.lock; put crates/a/Cargo.toml"
                .to_owned(),
            &[".: cargo check --locked --workspace"],
        ),
        (
            "put pom.xml '<module>core</module>'; put core/pom.xml; put other/pom.xml".to_owned(),
            &[".: mvn --batch-mode --quiet test-compile", "./other: mvn --batch-mode --quiet test-compile"],
        ),
        (
            "put pubspec.yaml 'sdk: flutter'; put android/build.gradle; put linux/CMakeLists.txt".to_owned(),
            &[".: flutter analyze --no-pub"],
        ),
        (
            format!("put Makefile 'lint:\n\tcd api && npm run lint'; scripts api {lint}; scripts web {lint}"),
            &[".: make lint", "./web: npm run lint"],
        ),
        (
            format!(
                r#"{typescript}; put tsconfig.json '{{"files": [], /* only */ "references": [{{"path": "app.json"}}]}}'; put app.json {{}}"#
            ),
            &[".: npx --no-install tsc --noEmit --project"],
        ),
        (r#"scripts . '{"test": "node sums.js"}'"#.to_owned(), &[".: npm run test"]),
    ];
    for (script, expected) in cases {
        assert_eq!(commands(&script, ""), expected, "{script}");
    }
}

#[test]
fn tests_and_audits_are_declared_or_inferred() {
    assert_eq!(commands("put go.mod; put a_test.go", "--tests"), [".: go test ./..."]);
    assert_eq!(commands("put go.mod; put a.go", "--tests"), [""; 0]);
    assert_eq!(commands("put go.mod; put Makefile 'test:\n\t./run'", "--tests"), [".: make test"]);
    assert_eq!(commands(r#"put go.mod; put .chime.json '{"test": ["./run"]}'"#, "--tests"), [".: ./run"]);
    assert_eq!(
        commands("scripts . {}; put pnpm-lock.yaml; scripts a {}; put api/go.mod", "--audit"),
        [".: pnpm audit", "./api: govulncheck ./..."]
    );
    assert_eq!(commands("put pom.xml", "--audit"), [""; 0]);
}

/// Returns a project with two packages, and an `npm` that runs the package's file `lint.sh`.
fn two_packages() -> World {
    World::with_app(
        r#"start; put ~/bin/npm '#!/bin/sh
        exec sh lint.sh'; chmod +x ~/bin/npm
        for part in api web; do
            put $part/package.json '{"scripts": {"lint": "eslint ."}, "devDependencies": {"eslint": "9"}}'; put $part/lint.sh true
        done; save"#,
    )
}

#[test]
fn a_failure_in_any_package_fails_the_gate_and_missing_dependencies_exit_4() {
    let world = two_packages();
    world.json("check app", 0);
    world.write("app/web/lint.sh", "echo bad code; exit 1");
    assert_eq!(world.only_project("check app", 1)["tail"][0], "bad code");

    world.write("app/web/lint.sh", "echo 'sh: 1: eslint: not found'; exit 127");
    let error = world.only_project("check app", 4)["error"].take();
    assert_eq!(error["code"], "missing-dependencies");
    assert!(error["hint"].as_str().unwrap().contains("/app/web && npm install"), "{error}");
    world.write("app/web/node_modules/eslint/package.json", "{}");
    world.json("check app", 1);
}

#[test]
fn an_audit_that_cannot_reach_its_database_is_not_a_failed_audit() {
    let world = two_packages();
    world.write("app/api/lint.sh", "echo 'npm error audit endpoint returned an error'; exit 1");
    world.json("check app --audit", 3);
    world.write("app/api/lint.sh", "echo '1 high severity vulnerability'; exit 1");
    world.json("check app --audit", 1);
}

#[test]
fn a_guessed_gate_yields_to_a_declared_one_and_a_chosen_gate_does_not() {
    let world = two_packages();
    world.json("projects add app", 0);
    assert_eq!(world.only_project("check app", 0)["source"], "registry");
    world.write("app/.chime.json", r#"{"check": ["false"]}"#);
    assert_eq!(world.only_project("check app", 1)["source"], "repository");

    world.register(json!([{"name": "app", "path": "app", "check": ["true"], "inferredCheck": ["npm", "run", "lint"]}]));
    assert_eq!(world.chime("check app").stderr, "");
    world.register(json!([{"name": "app", "path": "app", "check": ["true"]}]));
    let run = world.chime("check app");
    assert_eq!(run.code, 0);
    assert!(run.stderr.contains("hides the one in .chime.json"), "{}", run.stderr);
}
