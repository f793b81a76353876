//! Tests the table, the single-project summary and the version detection of `chime status`.

use insta::assert_snapshot;
use serde_json::json;

use crate::world::{World, project_names};

/// Fills `~/Developer` with projects in assorted states, including a worktree, a bare clone and a folder without git.
fn with_projects() -> World {
    let world = World::new();
    world.run_script("Developer/api", "start; put Cargo.toml '[package]\nversion = \"1.2.3\" # soon'; save; publish");
    world.run_script("Developer/api", "git worktree add -q -b topic ../zed");
    world.run_script("Developer/notes", "put package.json '{\"version\": \"0.1.0\"}'");
    world.run_script("Developer/web", "start; publish; save; put a.txt x; git stash -q; put new; git switch -qc idea; save; git switch -q main; put b");
    world.run_script("Developer", "git clone -q --bare api mirror.git; put photos/cat.jpg; git init -q vendor/mine");
    world
}

#[test]
fn the_table_fits_eighty_columns_and_groups_worktrees() {
    assert_snapshot!(with_projects().shell("COLUMNS=80 chime status --all").snapshot());
}

#[test]
fn one_project_gets_a_detailed_summary() {
    let world = World::with_app("start; git tag v2.0.0; two_sides; ! git merge side");
    assert_snapshot!(world.chime("-C app/src status").snapshot());
}

#[test]
fn attention_lists_only_the_projects_that_need_it() {
    assert_eq!(project_names(&with_projects().json("status --all --attention", 0)), ["notes", "web"]);
}

#[test]
fn at_risk_says_what_would_be_lost_and_where_it_looked() {
    let world = with_projects();
    world.run_script("elsewhere", "start; publish; hosted; put a.txt x");
    world.run_script("Developer", "for name in api web; do (cd $name; hosted); done");
    world.register(json!([{"name": "far", "path": "elsewhere"}]));
    assert_snapshot!(world.chime("status --all --at-risk").snapshot());
}

#[test]
fn a_failed_fetch_does_not_count_as_the_last_fetch() {
    let world = World::with_app("start; publish; git fetch -q; TZ=UTC touch -t 202603041100 .git/FETCH_HEAD");
    assert_eq!(world.only_project("status app", 0)["git"]["lastFetchAgeSeconds"], 3600);
    world.run_script("app", "git remote set-url origin /nowhere; ! git fetch -q");
    assert_eq!(world.only_project("status app", 0)["git"]["lastFetchAt"], json!(null));
}

#[test]
fn versions_are_found_where_each_toolchain_keeps_them() {
    let cases = [
        "put package.json '{\"version\": \"1.2.3\"}'",
        "put Cargo.toml '[package]\nversion.workspace = true\n[workspace.package]\nversion = \"1.2.3\"'",
        "put Cargo.toml '[workspace]\nmembers = [\"crates/*\"]'; put crates/app/Cargo.toml '[package]\nname = \"app\"\nversion = \"1.2.3\"'",
        "put pyproject.toml '[project]\nname = \"my-app\"\ndynamic = [\"version\"]'; put src/my_app/__init__.py '__version__ = \"1.2.3\"'",
        "put app.gemspec 's.version = \"1.2.3\"'",
        "put VERSION 1.2.3",
        "put CHANGELOG.md '# Changes\n## Unreleased\n## [v1.2.3] - 2026-01-01'",
        "git tag v1.0.0; save; git tag -a -m Release v1.2.3; save",
        "printf '\\357\\273\\277{\"version\": \"1.2.3\"}\\r\\n' > package.json",
    ];
    for script in cases {
        assert_eq!(
            World::with_app(&format!("start; {script}")).only_project("status app", 0)["version"],
            "1.2.3",
            "{script}"
        );
    }
    let world = World::with_app("start; put VERSION 9; put meta/app.json '{\"version\": \"1.2.3\"}'");
    world.register(json!([{"name": "app", "path": "app", "versionFile": "meta/app.json", "versionKind": "json"}]));
    assert_eq!(world.only_project("status app", 0)["version"], "1.2.3");
}
