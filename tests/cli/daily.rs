//! Tests `exec`, `disk`, `log`, `doctor --fix`, and the table of `status`.

use serde_json::{Value, json};

use crate::world::World;

fn two_projects() -> World {
    let world = World::new();
    world.run_script("src/work/api-one", "start; publish");
    world.run_script("src/play/Web", "start; publish; put new.txt");
    world
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|row| &row[key]).collect()
}

#[test]
fn exec_passes_words_unchanged_and_keeps_each_projects_output_apart() {
    let world = two_projects();
    let report = world.json("exec --root src -- printf '%s|' '$HOME; x' --json", 0);
    assert_eq!(column(&report["projects"], "stdout"), ["$HOME; x|--json|"; 2]);
    assert!(world.chime("exec src/play/Web -- echo --json").stdout.starts_with("Web  ok\n--json\n"));

    let report = world.json("exec --root src --shell -- 'echo $CHIME_PROJECT >&2; test -e new.txt'", 1);
    assert_eq!(column(&report["projects"], "stderr"), ["Web\n", "api-one\n"]);
    assert_eq!(column(&report["projects"], "exitCode"), [0, 1]);
    assert_eq!(world.only_project("exec --root src --attention -- ./absent", 1)["exitCode"], 127);
    assert_eq!(world.only_project("exec --root src 'api-*' --timeout 0.1 -- sleep 60", 1)["timedOut"], true);

    let before = world.fingerprint();
    world.json("exec --root src --dry-run -- touch x", 0);
    assert_eq!(world.fingerprint(), before);
}

#[test]
fn status_filters_sorts_and_shows_only_columns_with_content() {
    let world = two_projects();
    let names = |flags: &str| json!(column(&world.json(&format!("status --root src {flags}"), 0)["projects"], "name"));
    assert_eq!(names("--sort name"), json!(["api-one", "Web"]));
    assert_eq!(names("--sort state"), json!(["Web", "api-one"]));
    assert_eq!(names("--dirty"), json!(["Web"]));
    assert_eq!(names("'api-*'"), json!(["api-one"]));
    assert_eq!(world.error_code("status --root src 'x*'", 2), "unknown-project");

    let table = world.chime("status --root src").stdout;
    assert_eq!(
        table.lines().next().unwrap().split_whitespace().collect::<Vec<_>>(),
        ["PROJECT", "FOLDER", "BRANCH", "STATE", "COMMIT"]
    );
}

#[test]
fn clean_removes_only_what_is_ignored_and_can_be_made_again() {
    let world = World::with_app(
        r#"start; put .gitignore "$(printf '%s\n' node_modules target dist data __pycache__)"
        for name in good tracked repo linked secret holder; do put $name/package.json {}; done
        put Cargo.toml; put tracked/node_modules/a.js; git add -f tracked; put php/composer.json {}; save
        put ~/outside/precious; ln -s ~/outside linked/node_modules
        put good/node_modules/a/index.js; ln -s ~/outside good/node_modules/link; put target/debug/app
        put src/__pycache__/a.pyc; git init -q repo/node_modules/a; put orphan/node_modules/a.js
        put good/dist/notes.txt; put data/target/results.csv; put php/vendor/a.php
        put secret/node_modules/.env; put holder/node_modules/mine/a.js; put good/package.json '{"scripts": {"build": "x"}}'"#,
    );
    world.json("projects add app/holder/node_modules/mine", 0);
    let before = world.fingerprint();
    assert_eq!(world.error_code("disk app --clean", 5), "needs-consent");
    world.json("disk app --clean --confirm --dry-run", 0);
    assert_eq!(world.only_project("disk app --older 1d --clean --confirm", 0)["folders"], json!([]));
    assert_eq!(world.fingerprint(), before);

    let kibibytes: u64 = world.run_script("app", "du -sk good/node_modules | cut -f1").trim().parse().unwrap();
    let folders = world.only_project("disk app --clean --confirm", 0)["folders"].take();
    let folder =
        |path: &str| folders.as_array().unwrap().iter().find(|folder| folder["path"].as_str().unwrap().ends_with(path));
    assert_eq!(folder("good/node_modules").unwrap()["bytes"].as_u64().unwrap().div_ceil(1024), kibibytes);
    assert_eq!(folder("repo/node_modules").unwrap()["reason"], "it holds a repository");
    assert_eq!(folder("tracked/node_modules").unwrap()["reason"], "git tracks files in it");
    world.run_script(
        "app",
        "for gone in good/node_modules target src/__pycache__; do test ! -e $gone; done
        ls ~/outside/precious linked/node_modules/precious tracked/node_modules/a.js repo/node_modules/a/.git \
            orphan/node_modules/a.js good/dist/notes.txt data/target/results.csv php/vendor/a.php \
            secret/node_modules/.env holder/node_modules/mine/a.js",
    );
}

#[test]
fn a_look_in_the_finder_keeps_a_folder_old_and_a_key_is_precious_in_any_case() {
    let world = World::with_app(
        "start; put .gitignore target; put Cargo.toml; save; put target/debug/app; put target/.DS_Store
        put target/Cert.P12; touch -t 202001010000 target target/debug target/debug/app target/Cert.P12",
    );
    assert_eq!(world.error_code("disk app --older 90", 2), "usage");
    assert!(world.chime("disk app --older 3m").stdout.contains("3 minutes ago or earlier"));
    let folders = world.only_project("disk app --older 6mo", 0)["folders"].take();
    assert_eq!(folders[0]["removable"], false, "{folders:#}");
    assert!(folders[0]["reason"].as_str().unwrap().contains("Cert.P12"));
}

#[test]
fn log_lists_my_recent_commits_on_every_branch_once() {
    let world = World::with_app(
        "GIT_AUTHOR_DATE=2025-01-01T12:00:00Z start; git switch -qc side; save Mine; git switch -q main
        GIT_AUTHOR_NAME='A. [Dev]' GIT_AUTHOR_EMAIL=other-dev@example.com save Theirs; git worktree add -q ../tree",
    );
    let subjects = |flags: &str| json!(column(&world.json(&format!("log app tree {flags}"), 0)["commits"], "subject"));
    assert_eq!(subjects(""), json!(["Mine"]));
    assert_eq!(subjects("--author '[dev]'"), json!(["Theirs"]));
    assert_eq!(subjects("--since 2024-12-01"), json!(["Mine", "First"]));
    assert_eq!(subjects("--since yesterday"), json!([]));
    assert!(world.chime("log app").stdout.contains("2026-03-0"));
    assert_eq!(world.shell("env -u GIT_AUTHOR_NAME -u GIT_AUTHOR_EMAIL chime log app").code, 3);
}

#[test]
fn fix_applies_until_none_is_left_and_neither_commits_nor_pushes() {
    let world = World::with_app(
        r#"start; publish; put package.json '{"private": true, "dependencies": {"a": "1"}}'; put node_modules/a/a.js
        put .DS_Store; save; put ~/bin/npm '#!/bin/sh
        echo {} > package-lock.json'; chmod +x ~/bin/npm"#,
    );
    let history = || world.run_script("app", "git rev-parse HEAD origin/main");
    let (commits, before) = (history(), world.fingerprint());
    let plan = world.only_project("doctor app --fix", 5);
    assert_eq!(world.only_project("doctor app --fix --confirm --dry-run", 0), plan);
    assert!(column(&plan["planned"], "id").contains(&&json!("artifacts")), "{plan:#}");
    assert_eq!((&plan["fixed"], world.fingerprint()), (&json!([]), before));

    assert_eq!(column(&world.only_project("doctor app --fix --confirm --only readme", 0)["fixed"], "id"), ["readme"]);
    let row = world.only_project("doctor app --fix --confirm", 0);
    assert_eq!(column(&row["notFixed"], "id"), ["clean-tree", "sync", "lockfile"]);
    assert_eq!(world.run_script("app", "git ls-files node_modules .DS_Store; ls node_modules"), "a\n");
    assert_eq!(world.only_project("doctor app --fix --confirm", 0)["fixed"], json!([]));
    assert_eq!(world.only_project("doctor app --fix", 0)["planned"], json!([]));
    assert_eq!(column(&world.only_project("doctor app --fix --confirm --infer", 0)["fixed"], "id"), ["lockfile"]);
    assert_eq!(history(), commits);
}

#[test]
fn a_fix_that_fails_is_tried_once_and_exits_3() {
    let world = World::with_app("start; put .DS_Store; save; touch .git/index.lock");
    assert_eq!(column(&world.only_project("doctor app --fix --confirm --only litter", 3)["failed"], "id"), ["litter"]);
}

#[test]
fn a_finding_can_be_accepted_for_one_project_or_skipped_for_all() {
    let world = World::with_app("start");
    let has = |id: &str| column(&world.only_project("doctor app", 0)["findings"], "id").contains(&&json!(id));
    assert_eq!(world.error_code("doctor app --accept license --reason private", 2), "unknown-project");
    world.json("projects add app", 0);
    for reason in ["private", "not published"] {
        let row = world.only_project(&format!("doctor app --accept license --reason '{reason}'"), 0);
        assert_eq!(column(&row["accepted"], "reason"), [reason]);
    }
    assert!(!has("license") && has("readme"));

    world.json("config set doctor.skip readme,ci", 0);
    assert!(!has("readme"));
    assert_eq!(column(&world.only_project("doctor app --only readme", 0)["findings"], "id"), ["readme"]);
    world.json("config set doctor.skip redme", 0);
    assert!(world.chime("doctor app").stderr.contains("`redme`"));
}
