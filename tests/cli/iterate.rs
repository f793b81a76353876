use insta::assert_snapshot;
use serde_json::json;

use crate::world::{World, column};

const NODE: &str = r#"start; put package.json '{"dependencies": {"a": "1"}}'; put package-lock.json; save; publish; git switch -qc topic"#;

#[test]
fn a_review_follows_from_the_work() {
    let world = World::with_app(&format!(
        r#"{NODE}; put src/a.js; save; put package.json '{{"dependencies": {{"a": "2"}}}}'; put docs/a.md"#
    ));
    assert_snapshot!(world.chime("-C app self-iterate").snapshot());
}

#[test]
fn each_remark_needs_its_evidence() {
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
        assert_eq!(
            column(&World::with_app(&format!("{NODE}; {script}")).only("iterate app", 0)["change"], "id"),
            expected,
            "{script}"
        );
    }
}

#[test]
fn the_scope_starts_where_the_branch_left_its_base() {
    let world = World::with_app(&format!(
        "{NODE}; put lib/x; save; git tag half; put lib/y; save; from_elsewhere 'put theirs; share'"
    ));
    let scope = &world.only("iterate app", 0)["scope"];
    assert_eq!(
        [&scope["base"], &scope["commits"], &scope["areas"]],
        [&json!("origin/main"), &json!(2), &json!([{"name": "lib", "files": 2}])]
    );
    assert_eq!(world.only("iterate app --base half", 0)["scope"]["commits"], 1);
    assert_eq!(world.error_code("iterate app --base=--output=x", 2), "usage");
}
