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
    let standalone = "CMakeLists.txt 'cmake_minimum_required(VERSION 3.10) project(a)'";
    let cmake_root = &commands("put CMakeLists.txt", "")[0];
    let cases: [(String, &[&str]); 17] = [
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
        ("put package.json {}; put public/plugins/editor/composer.json {}".to_owned(), &[]),
        ("put go.mod; put Makefile 'lint:\n\tgofmt -l .'".to_owned(), &[".: go vet ./..."]),
        ("put build.gradle; put gradlew".to_owned(), &[".: sh ./gradlew --no-daemon --quiet assemble"]),
        (
            r#"put main.tf 'source = "./modules/used"'; put modules/used/a.tf; put modules/idle/a.tf"#.to_owned(),
            &[".: terraform validate -no-color", "./modules/idle: terraform validate -no-color"],
        ),
        (
            "put App/App.csproj; put App.Tests/T.csproj Microsoft.NET.Test.Sdk; put tests/data/x.csproj".to_owned(),
            &["./App: dotnet build --nologo ./App.csproj", "./App.Tests: dotnet build --nologo ./T.csproj"],
        ),
        (format!("put CMakeLists.txt 'add_subdirectory(a)'; put a/{standalone}; put b/CMakeLists.txt"), &[cmake_root]),
        (format!("put CMakeLists.txt; put a/{standalone}"), &[cmake_root, &cmake_root.replacen('.', "./a", 1)]),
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
    assert_eq!(commands("put CMakeLists.txt 'enable_testing()'", "--tests").len(), 1);

    // unittest does not look into a folder that is not a package.
    let nested = "put requirements.txt; put tests/unit/test_a.py 'import unittest'";
    assert_eq!(commands(nested, "--tests"), [".: python3 -B -m pytest -q"]);
    let as_package = format!("{nested}; put tests/unit/__init__.py");
    assert_eq!(commands(&as_package, "--tests"), [".: python3 -B -m unittest discover"]);
}

#[test]
fn an_audit_names_the_toolchains_that_it_leaves_out() {
    let run = World::with_app("start; put Gemfile; put Package.swift").chime("check app --audit --dry-run");
    assert!(run.stderr.contains("swift has no auditor"), "{}", run.stderr);
}

#[test]
fn a_missing_program_in_a_makefile_exits_4_and_a_typo_in_an_import_exits_1() {
    let world = World::with_app("start; put Makefile 'lint:\n\tabsent-linter run'");
    assert!(world.only_project("check app", 4)["error"]["message"].as_str().unwrap().contains("`absent-linter`"));

    world.write("app/pyproject.toml", "[project]\nname = \"x\"\n");
    world.write("app/Makefile", "lint:\n\t@echo \"No module named 'x.typo'\"; false\n");
    world.json("check app", 1);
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
    world.write("app/api/package.json", "{}");
    world.write("app/web/package.json", "{}");
    assert_eq!(world.only_project("check app", 2)["reason"], "no-gate");
    world.write("app/.chime.json", r#"{"check": ["false"]}"#);
    assert_eq!(world.only_project("check app", 1)["source"], "repository");

    world.register(json!([{"name": "app", "path": "app", "check": ["true"], "inferredCheck": ["npm", "run", "lint"]}]));
    assert_eq!(world.chime("check app").stderr, "");
    world.register(json!([{"name": "app", "path": "app", "check": ["true"]}]));
    let run = world.chime("check app");
    assert_eq!(run.code, 0);
    assert!(run.stderr.contains("hides the one in .chime.json"), "{}", run.stderr);
}
