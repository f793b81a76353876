use insta::assert_snapshot;
use serde_json::json;

use crate::world::{World, column, names};

fn fleet() -> World {
    let world = World::new();
    world.sh("Developer/api", "start; put Cargo.toml '[package]\nversion = \"1.2.3\" # soon'; save; publish");
    world.sh("Developer/api", "git worktree add -q -b topic ../zed");
    world.sh("Developer/notes", "put package.json '{\"version\": \"0.1.0\"}'");
    world.sh("Developer/web", "start; publish; save; put a.txt x; git stash -q; put new; git switch -qc idea; save; git switch -q main; put b");
    world.sh("Developer", "git clone -q --bare api mirror.git; put photos/cat.jpg; git init -q vendor/mine");
    world
}

#[test]
fn the_table_fits_eighty_columns_and_groups_worktrees() {
    assert_snapshot!(fleet().shell("COLUMNS=80 chime status --all").snapshot());
}

#[test]
fn one_project_gets_a_card() {
    assert_snapshot!(
        World::with_app("start; git tag v2.0.0; two_sides; ! git merge side").chime("-C app/src status").snapshot()
    );
}

#[test]
fn attention_leaves_out_what_is_in_order() {
    assert_eq!(names(&fleet().json("status --all --attention", 0)), ["notes", "web"]);
}

#[test]
fn at_risk_says_what_would_be_lost_and_where_it_looked() {
    let world = fleet();
    world.sh("elsewhere", "start; publish; put a.txt x");
    world.register(json!([{"name": "far", "path": "elsewhere"}]));
    assert_snapshot!(world.chime("status --all --at-risk").snapshot());
}

#[test]
fn each_kind_of_lonely_work_is_at_risk() {
    const SUBMODULE: &str = "git -c protocol.file.allow=always submodule -q add \"$remote\" lib; share";
    let cases = [
        ("put new", "uncommitted"),
        ("git worktree add -q --detach ../aside; (cd ../aside; save); rm -r ../aside", "unpushed"),
        (
            &format!(
                "{SUBMODULE}; (cd lib; git switch -qc idea; save; git switch -q main); git submodule -q deinit -f lib"
            ),
            "unpushed",
        ),
        (&format!("{SUBMODULE}; (cd lib; put a.txt x; git stash -q); git rm -q lib; share"), "unpushed"),
        ("put a.txt x; git stash -q", "stash"),
        ("git switch -qc idea; save; git switch -q main", "unpushed"),
        ("git switch -q --detach; save", "unpushed"),
        ("git remote remove origin", "unpushed"),
        ("git update-index --skip-worktree a.txt; put a.txt x", "hidden-edits"),
        ("git worktree add -q --detach ../aside; cd ../aside; save", "unpushed"),
        (&format!("{SUBMODULE}; cd lib; put a.txt x; git stash -q"), "stash"),
        (&format!("{SUBMODULE}; git config submodule.lib.ignore all; put lib/new"), "uncommitted"),
        (&format!("{SUBMODULE}; cd lib; save Inner; cd ..; share"), "unpushed"),
    ];
    for (script, kind) in cases {
        let row = World::with_app(&format!("start; publish; {script}")).only("status app --at-risk", 1);
        assert_eq!(column(&row["atRisk"], "kind"), [kind], "{script}");
    }
}

#[test]
fn pushed_and_ignored_work_is_not_at_risk() {
    let world = World::with_app(
        "healthy; put x.log; git switch -qc idea; save; git push -q origin HEAD:other; git branch copy main",
    );
    let report = world.json("status app --at-risk", 0);
    assert_eq!((&report["projects"], &report["ignoredFilesExamined"]), (&json!([]), &json!(false)));
}

#[test]
fn the_last_fetch_counts_only_when_it_worked() {
    let world = World::with_app("start; publish; git fetch -q; TZ=UTC touch -t 202603041100 .git/FETCH_HEAD");
    assert_eq!(world.only("status app", 0)["git"]["lastFetchAgeSeconds"], 3600);
    world.sh("app", "git remote set-url origin /nowhere; ! git fetch -q");
    assert_eq!(world.only("status app", 0)["git"]["lastFetchAt"], json!(null));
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
        assert_eq!(World::with_app(&format!("start; {script}")).only("status app", 0)["version"], "1.2.3", "{script}");
    }
    let world = World::with_app("start; put VERSION 9; put meta/app.json '{\"version\": \"1.2.3\"}'");
    world.register(json!([{"name": "app", "path": "app", "versionFile": "meta/app.json", "versionKind": "json"}]));
    assert_eq!(world.only("status app", 0)["version"], "1.2.3");
}
