//! Tests how commands select projects: by name, path, tag, `--root` or `--all`.

use serde_json::json;

use crate::world::{World, project_names};

#[test]
fn discovery_goes_three_levels_down_and_stops_at_repositories() {
    let world = World::new();
    for path in ["one", "one/inner", "a/b/three", "a/b/c/four", "node_modules/left", "x/api", "y/api", "build"] {
        world.run_script(&format!("src/{path}"), "git init -q");
    }
    world.run_script("src", "put plain/go.mod; put plain/tool/package.json; put empty/notes.txt; ln -s . loop; ln -s .. up; ln -s one alias; ln -s gone broken");
    assert_eq!(
        project_names(&world.json("status --root src --root src/x", 0)),
        ["three", "build", "one", "plain", "x/api", "y/api"]
    );
}

#[test]
fn a_bare_word_is_a_registry_name_first_and_a_slash_makes_a_path() {
    let world = World::with_app("start");
    world.run_script("other", "start");
    world.register(json!([{"name": "app", "path": "~/other"}]));
    let path = |line| world.only_project(line, 0)["path"].as_str().unwrap().to_owned();
    assert!(path("status app").ends_with("/other"));
    assert!(path("status ./app").ends_with("/app"));
    assert!(path("status app/src").ends_with("/app"));
    assert_eq!(world.only_project("-C other/src status", 0)["name"], "app");
    assert_eq!(project_names(&world.json("status app ./other --all", 0)), ["app"]);
}

#[test]
fn all_means_the_registry_or_else_the_developer_folder() {
    let world = World::with_app("start");
    world.run_script("Developer/found", "start");
    assert_eq!(project_names(&world.json("status --all", 0)), ["found"]);
    world.register(
        json!([{"name": "mine", "path": "app", "tags": ["work"]}, {"name": "too", "path": "Developer/found"}]),
    );
    assert_eq!(project_names(&world.json("status --all", 0)), ["mine", "too"]);
    assert_eq!(project_names(&world.json("status --tag work", 0)), ["mine"]);
    assert_eq!(project_names(&world.json("status --root . --tag work", 0)), ["mine"]);
}

#[test]
fn an_empty_selection_can_be_listed_but_never_passes_a_check() {
    let world = World::new();
    world.write("old.json", r#"{"projects": []}"#);
    for line in ["status --all", "doctor --all", "iterate --all", "projects", "doctor --root ."] {
        let run = world.chime(line);
        assert_eq!(run.code, 0, "{}", run.snapshot());
        assert!(run.stdout.starts_with("no projects yet"), "{}", run.snapshot());
    }
    for line in [
        "check",
        "health",
        "status --at-risk",
        "doctor --min-score 0",
        "doctor --fail-on fail",
        "doctor --baseline old.json",
    ] {
        assert_eq!(world.error_code(&format!("{line} --all"), 2), "nothing-to-check");
    }
}

#[test]
fn a_bad_selection_exits_2_and_suggests_the_nearest_name() {
    let world = World::new();
    world.register(json!([{"name": "website", "path": "app", "tags": ["work"]}]));
    for command in ["status", "doctor", "check", "health", "iterate"] {
        for (arguments, code) in [
            ("", "no-selection"),
            ("--root gone", "missing-folder"),
            ("--tag wrok", "unknown-tag"),
            ("websiet", "unknown-project"),
        ] {
            assert_eq!(world.error_code(&format!("{command} {arguments}"), 2), code);
        }
    }
    assert!(world.chime("status websiet").stderr.contains("did you mean `website`?"));
}

#[test]
fn an_unreadable_project_is_an_error_row_and_exit_3_overrides_exit_1() {
    let world = World::with_app("start");
    world.run_script("broken", "start; put .git/index 'this is not an index, though it is long enough to be one'");
    world.register(
        json!([{"name": "gone", "path": "gone"}, {"name": "broken", "path": "broken"}, {"name": "app", "path": "app"}]),
    );
    for line in ["status --at-risk", "doctor --min-score 100", "iterate"] {
        let report = world.json(&format!("{line} --all"), 3);
        let codes: Vec<_> =
            report["projects"].as_array().unwrap().iter().map(|row| row["error"]["code"].as_str()).collect();
        assert_eq!(codes, [Some("missing-project"), Some("git-failed"), None], "{line}");
    }
}

#[test]
fn a_new_package_belongs_to_its_repository_unless_that_is_the_home_folder() {
    let world = World::with_app("start; put packages/new/package.json {}; put ~/loose/package.json {}; git init -q ~");
    assert_eq!(world.only_project("status app/packages/new", 0)["git"]["untracked"], 1);
    assert_eq!(world.only_project("status ./loose", 0)["git"], json!(null));
}

#[test]
fn a_configured_developer_folder_must_exist() {
    World::new().shell("CHIME_DEVELOPER_DIR=~/typo chime status --all --json").report(2);
}

#[test]
fn git_variables_inherited_from_a_hook_are_ignored() {
    let world = World::with_app("start; put new");
    world.run_script("other", "start; git switch -qc elsewhere");
    let report = world.shell("GIT_DIR=~/other/.git GIT_INDEX_FILE=/nowhere chime status app --json").report(0);
    let git = &report["projects"][0]["git"];
    assert_eq!(git["branch"], "main");
    assert_eq!(git["staged"], 0);
    assert_eq!(git["untracked"], 1);
}

#[test]
#[ignore = "needs root, to give a repository to another user"]
fn another_owners_repository_is_trusted_exactly_as_git_trusts_it() {
    let world = World::with_app("start; chown -R 12345 .");
    let error = &world.only_project("status app", 3)["error"];
    assert_eq!(error["code"], "unsafe-owner");
    let (_, suggested_command) = error["hint"].as_str().unwrap().split_once("run: ").unwrap();
    world.run_script(".", suggested_command);
    assert_eq!(world.only_project("status app", 0)["git"]["branch"], "main");
}

#[test]
fn a_search_goes_as_deep_as_asked_and_says_where_it_stopped() {
    let world = World::new();
    world.run_script("code", "start; put .gitignore '*/'");
    world.run_script("code/app", "start; git worktree add -q .trees/idea");
    world.run_script("code/a/b/c/deep", "start");
    assert_eq!(project_names(&world.json("status --root code", 0)), ["code", "app", "idea"]);
    assert!(project_names(&world.json("status --root code --depth 4", 0)).contains(&"deep"));
    world.run_script("code", "rm -rf .git");
    assert!(world.chime("status --root code").stderr.contains("code/a/b/c/deep"));
}

#[test]
fn a_folder_of_repositories_is_searched_and_git_init_is_never_suggested() {
    let world = World::new();
    world.run_script("code/api", "start");
    world.run_script("code/web", "start");
    for line in ["-C code status", "-C code doctor", "doctor code"] {
        assert_eq!(project_names(&world.json(line, 0)), ["api", "web"], "{line}");
    }
    world.register(json!([{"name": "code", "path": "code"}]));
    assert!(!world.chime("doctor code").stdout.contains("$ git init"));
    assert!(!world.json("doctor code", 0).to_string().contains("git init"));
}
