//! Tests the doctor's rules that are notes, and how notes count in categories, `--strict` and baselines.

use serde_json::{Value, json};

use crate::world::{World, column};

const WORKFLOW: &str = ".github/workflows/ci.yml";

/// Runs `script` in a healthy project and commits. Returns each finding of `id` as "PATH:LINE", without what it lacks.
fn found(id: &str, script: &str) -> Vec<String> {
    let row = World::with_app(&format!("healthy; {script}; share")).only_project(&format!("doctor app --only {id}"), 0);
    assert_eq!(row["score"], 100);
    let place =
        |finding: &Value| format!("{}:{}", finding["path"], finding["line"]).replace('"', "").replace(":null", "");
    row["findings"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn litter_is_reported_once_for_each_kind() {
    let script = "put a/.DS_Store; put b/.DS_Store; put .idea/codeStyles/a.xml; put App.csproj.user; put tests/a.orig; put .vscode/a.json";
    assert_eq!(found("litter", script), ["App.csproj.user", "a/.DS_Store"]);
    assert_eq!(
        found("litter", "put .idea/workspace.xml; put A.xcodeproj/xcuserdata/me/a"),
        [".idea", "A.xcodeproj/xcuserdata"]
    );
}

#[test]
fn programs_and_databases_are_known_by_their_first_bytes() {
    let script = r"cp /bin/sh tool; put fixtures/a; cp tool fixtures; put pom.xml; put target/a; cp tool target
        put gradle/a; printf 'PK\3\4\0' > gradle/gradle-wrapper.jar; printf 'SQLite format 3\0' > users; put text.db";
    assert_eq!(found("binaries", script), ["tool"]);
    assert_eq!(
        found("data-files", &format!("{script}; put a.tfplan; put x/terraform.tfstate")),
        ["a.tfplan", "users", "x/terraform.tfstate"]
    );
}

#[test]
fn only_the_repositorys_own_ignore_files_make_a_file_ignored() {
    let script =
        "put ~/.config/git/ignore a.txt; put .gitignore 'tmp/\n*.log\n!kept.log\nout/'; put src/.gitignore b.txt
        put tmp/.gitkeep; put kept.log; put out/a; put out/b; put src/b.txt; git add -f tmp out src";
    assert_eq!(found("tracked-ignored", script), ["out", "src/b.txt"]);
}

#[test]
fn conflict_markers_count_only_when_all_three_are_there() {
    let script = r#"conflict=$(printf '%s HEAD\r\na\r\n=======\r\nb\r\n%s side' '<<<<<<<' '>>>>>>>')
        put a.js "one
$conflict"; put b.rst 'Title
======='; put c.patch "$conflict"; put guide.md "\`\`\`
$conflict
\`\`\`""#;
    assert_eq!(found("conflict-markers", script), ["a.js:2"]);
}

#[test]
fn empty_and_generated_files_are_placeholders() {
    let empty = format!("for file in README.md LICENSE .gitignore {WORKFLOW}; do : > $file; done");
    assert_eq!(found("placeholder", &empty), ["LICENSE", "README.md", ".gitignore", WORKFLOW]);
    assert_eq!(
        found("placeholder", "put README.md '# app'; put LICENSE 'Copyright (c) [year] [fullname]'"),
        ["LICENSE", "README.md"]
    );
    assert_eq!(
        found("placeholder", "put README.md '# App\n\nThis README would normally document steps'"),
        ["README.md"]
    );
    assert_eq!(found("placeholder", "put README.md '# App\n\nIt counts words.'"), [""; 0]);
}

#[test]
fn a_generators_sample_is_not_a_test() {
    for (script, count) in [
        ("true", 0),
        ("put app.py", 1),
        ("put app.py; put tests.py '# Create your tests here.'", 1),
        ("put app.py; put tests/test_app.py", 0),
        ("put App.cs; put AppTests.cs", 0),
        ("put Cargo.toml; put src/lib.rs '#[test]'", 0),
        ("put app.c; put .chime.json '{\"test\": [\"./run\"]}'", 0),
    ] {
        assert_eq!(found("tests", script).len(), count, "{script}");
    }
}

#[test]
fn each_risk_of_a_workflow_is_reported_at_its_line() {
    let workflow = |top: &str, steps: &str| {
        found("workflow-risks", &format!("put {WORKFLOW} 'on: issues\n{top}\njobs:\n  a:\n    steps:\n{steps}'"))
    };
    let at = |line: usize| [format!("{WORKFLOW}:{line}")];
    let permissions = "permissions: {}";
    assert_eq!(workflow("", "    - run: make"), at(4));
    assert_eq!(
        workflow(permissions, "    - run: |\n        make\n        echo ${{ github.event.issue.title }}"),
        at(8)
    );
    assert_eq!(workflow(permissions, "    - uses: actions/checkout@v6\n    - uses: some/action@v1"), at(7));

    let pinned = format!("    - uses: some/action@{}", "a1".repeat(20));
    let through_env =
        "    - run: echo $T ${{ github.head_ref == 1 }}\n      env:\n        T: ${{ github.event.issue.title }}";
    assert_eq!(workflow(permissions, &format!("{pinned}\n    - uses: ./local\n{through_env}")), [""; 0]);
}

#[test]
fn notes_count_in_the_categories_and_with_strict() {
    let world = World::with_app("healthy; put app.py; put .DS_Store; share");
    let row = world.only_project("doctor app --min-score 100 --fail-on warn", 0);
    assert_eq!(row["categories"], json!({"git": 100, "security": 100, "hygiene": 85, "docs": 100, "automation": 85}));
    assert_eq!(world.only_project("doctor app --strict", 0)["score"], 84);
    assert_eq!(world.json("doctor app --strict --fail-on warn", 1)["failures"][0]["ids"], json!(["litter", "tests"]));
    world.json("doctor app --strict --fail-on fail", 0);
    world.json("doctor app --strict --min-score 85", 1);
}

#[test]
fn a_baseline_does_not_fail_on_an_id_that_it_never_looked_for() {
    let world = World::with_app("healthy");
    world.write("first.json", json!({"projects": [{"name": "app", "findings": []}]}).to_string());
    world.write("skipped.json", world.json("doctor app --skip litter", 0).to_string());
    world.write("whole.json", world.json("doctor app", 0).to_string());
    world.run_script("app", "put .DS_Store; share");
    for (baseline, code) in [("first", 0), ("skipped", 0), ("whole", 1)] {
        world.json(&format!("doctor app --baseline {baseline}.json"), code);
    }
}

#[test]
fn the_fleets_report_has_totals_and_only_never_checks_nothing() {
    let world = World::new();
    world.run_script("src/a", "healthy; put .DS_Store; put a.swp; put app.py; share");
    world.run_script("src/b", "healthy; put .DS_Store; share");
    let totals = json!([{"id": "litter", "projects": 2, "findings": 3}, {"id": "tests", "projects": 1, "findings": 1}]);
    assert_eq!(world.json("doctor --root src", 0)["totals"], totals);
    assert_eq!(column(&world.json("doctor --root src --only tests", 0)["totals"], "id"), ["tests"]);
    assert_eq!(world.error_code("doctor --root src --only stash --ci", 2), "usage");
}

#[test]
fn sarif_points_at_tracked_files_and_no_format_for_ci_holds_a_path_of_the_runner() {
    let world = World::new();
    let accept = r#"{"ignore": [{"id": "gitignore", "reason": "None is needed"}]}"#;
    world.run_script("it's here", &format!("start; put web/package.json {{}}; put web/node_modules/a/b.js; put web/.chime.json '{accept}'; save; put web/new"));
    let run = |format: &str| world.chime(&format!("doctor \"./it's here/web\" --format {format}")).stdout;
    for text in [run("sarif"), run("markdown")] {
        assert!(!text.contains(world.home.to_str().unwrap()) && !text.contains("s here"), "{text}");
    }

    let sarif: Value = serde_json::from_str(&run("sarif")).unwrap();
    let results = &sarif["runs"][0]["results"];
    assert!(!column(results, "ruleId").contains(&"gitignore"));
    let tracked = world.run_script("it's here", "git ls-files");
    for result in results.as_array().unwrap() {
        let location = &result["locations"][0]["physicalLocation"];
        assert!(tracked.lines().any(|file| location["artifactLocation"]["uri"] == file), "{location}");
        assert_eq!(location["region"]["startLine"], 1);
        assert!(result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().ends_with(":1"));
    }
}

#[test]
fn the_cache_notices_an_edit_that_git_hides() {
    let world = World::with_app("healthy; git update-index --assume-unchanged .gitignore");
    assert_eq!(world.only_project("doctor app", 0)["findings"], json!([]));
    world.write("app/.gitignore", "a.txt");
    assert_eq!(column(&world.only_project("doctor app", 0)["findings"], "id"), ["tracked-ignored"]);
}

#[test]
fn no_fix_drops_a_staged_version_or_a_file_that_the_rule_spares() {
    let fix = |id: &str, script: &str| {
        World::with_app(&format!("healthy; {script}")).only_project(&format!("doctor app --only {id}"), 0)["findings"]
            [0]["fix"]
            .take()
    };
    assert!(fix("litter", "put a.bak 1; git add a.bak; put a.bak 2").is_null());
    assert!(
        fix("litter", "put .idea/vcs.xml; put .idea/workspace.xml; save")
            .to_string()
            .contains("-- .idea/workspace.xml &&")
    );
    assert!(
        fix("tracked-ignored", "put up/.gitkeep; put up/a; save; put .gitignore up")
            .as_str()
            .unwrap()
            .ends_with("-- up/a")
    );
}

#[test]
fn a_workflow_that_is_nested_too_deeply_is_reported() {
    assert_eq!(found("workflow-risks", &format!("yes - | head -200000 | tr '\\n' ' ' > {WORKFLOW}")).len(), 1);
}
