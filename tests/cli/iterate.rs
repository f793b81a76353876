//! Tests `chime iterate`, which reviews the work in progress on a branch.

use insta::assert_snapshot;
use serde_json::json;

use crate::world::{World, column};

/// A script that creates and pushes a Node project, then switches to a new branch, `topic`.
const NODE_TOPIC_BRANCH: &str = r#"start; put package.json '{"dependencies": {"a": "1"}}'; put package-lock.json; save; publish; git switch -qc topic"#;

#[test]
fn the_review_covers_committed_and_uncommitted_changes() {
    let world = World::with_app(&format!(
        r#"{NODE_TOPIC_BRANCH}; put src/a.js; save; put package.json '{{"dependencies": {{"a": "2"}}}}'; put docs/a.md"#
    ));
    assert_snapshot!(world.chime("-C app self-iterate").snapshot());
}

#[test]
fn each_remark_is_raised_only_by_a_matching_change() {
    let cases: [(&str, &[&str]); 11] = [
        ("true", &[]),
        ("put .env TOKEN=9f8e7d6c5b4a3f2e; put node_modules/a/a.js", &["stray-files"]),
        ("put a.txt x; save; git push -qu origin topic; git commit -q --amend -m Again", &["diverged"]),
        ("put src/a.js; put tests/a.test.js", &[]),
        ("put src/a.rs '#[test]'", &[]),
        ("put src/a.js", &["source-without-tests"]),
        (r#"put package.json '{"dependencies": {"a": "1"}, "scripts": {}}'"#, &[]),
        ("put a.txt '<<<<<<< ours\n=======\n>>>>>>> theirs'; save", &["conflict-markers"]),
        ("git switch -q main; put a.txt 'Title\n======='", &["default-branch"]),
        ("seq 500 > data.txt", &["oversized"]),
        ("for area in a b c d; do put $area/x.txt; done", &["mixed"]),
    ];
    for (script, expected) in cases {
        let world = World::with_app(&format!("{NODE_TOPIC_BRANCH}; {script}"));
        let row = world.only_project("iterate app", 0);
        assert_eq!(column(&row["change"], "id"), expected, "{script}");
    }
}

#[test]
fn the_scope_starts_where_the_branch_left_its_base() {
    let world = World::with_app(&format!(
        "{NODE_TOPIC_BRANCH}; put lib/x; save; git tag half; put lib/y; save; from_elsewhere 'put theirs; share'"
    ));
    let scope = &world.only_project("iterate app", 0)["scope"];
    assert_eq!(scope["base"], "origin/main");
    assert_eq!(scope["commits"], 2);
    assert_eq!(scope["areas"], json!([{"name": "lib", "files": 2}]));
    assert_eq!(world.only_project("iterate app --base half", 0)["scope"]["commits"], 1);
    assert_eq!(world.error_code("iterate app --base=--output=x", 2), "usage");
}
