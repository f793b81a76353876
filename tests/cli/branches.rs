//! Tests `chime branches`, and that every command knows a squashed branch and a fork for what they are.

use serde_json::{Value, json};

use crate::world::World;

/// A repository whose `topic` has two commits, which change the first and the last line of `list`.
const TOPIC: &str = r#"
edit() { sed "$1" list > list.new; mv list.new list; }
start; seq 30 > list; save; publish; git switch -qc topic
edit 1s/1/first/; put new.txt; save One; edit '$s/30/last/'; save Two; git switch -q main
squash() { git merge -q --squash topic > /dev/null; share Squashed; }
on_topic() { git switch -q topic; eval "$1"; save Later; git switch -q main; }
"#;

fn state_of(world: &World, name: &str) -> Value {
    let row = world.only_project("branches app", 0);
    row["branches"].as_array().unwrap().iter().find(|branch| branch["name"] == name).unwrap()["state"].clone()
}

#[test]
fn a_branch_is_squashed_only_if_the_default_branch_has_all_of_it() {
    let cases = [
        ("git merge -q --no-ff topic; git push -q", "merged"),
        ("squash", "squashed"),
        ("edit 15s/15/theirs/; share; squash; edit 1s/first/changed/; git rm -q new.txt; share", "squashed"),
        ("edit 15s/15/theirs/; share; git cherry-pick main..topic > /dev/null; git push -q", "squashed"),
        ("put other; share; on_topic 'git merge -q main'; on_topic 'put more'; put other 2; share; squash", "squashed"),
        ("put other; share", "unpushed"),
        ("put other; share; git cherry-pick topic~ > /dev/null; git push -q", "unpushed"),
        ("squash; on_topic 'put later.txt'", "unpushed"),
        ("squash; on_topic 'edit \"1s/^/  /\"'", "unpushed"),
        ("squash; on_topic 'edit 1s/first/1/'", "unpushed"),
        ("squash; on_topic 'git rm -q new.txt'", "unpushed"),
        ("squash; on_topic 'chmod +x list'", "unpushed"),
        ("squash; on_topic true", "unpushed"),
        ("squash; on_topic 'put later.txt'; on_topic 'git rm -q later.txt'", "unpushed"),
        ("squash; git revert --no-edit HEAD > /dev/null; git push -q", "unpushed"),
        (
            "put b; share; git cherry-pick main..topic > /dev/null; git push -q; on_topic 'git revert -n HEAD'",
            "unpushed",
        ),
        ("squash; git config i18n.logOutputEncoding UTF-16; git config diff.orderFile absent", "squashed"),
    ];
    for (script, expected) in cases {
        let world = World::with_app(&format!("{TOPIC}{script}"));
        for reader in ["auto", "git"] {
            world.json(&format!("config set gitReader {reader}"), 0);
            assert_eq!(state_of(&world, "topic"), expected, "{script}");
        }
        let is_safe = expected != "unpushed";
        world.json("status app --at-risk", if is_safe { 0 } else { 1 });
        assert_eq!(world.only_project("doctor app --only unpushed", 0)["findings"] == json!([]), is_safe, "{script}");
    }
}

#[test]
fn a_branch_that_restores_an_old_version_is_not_squashed() {
    let world = World::with_app(
        "start; put a.txt two; save; publish; git switch -qc undo; put a.txt one; save; git switch -q main; put b; share",
    );
    assert_eq!(state_of(&world, "undo"), "unpushed");
}

#[test]
fn a_stash_with_untracked_files_is_not_squashed() {
    let world = World::with_app(
        "start; publish; put a.txt edit; put only-here; git stash -qu; git branch kept stash; git stash clear; put a.txt edit; share",
    );
    assert_eq!(state_of(&world, "kept"), "unpushed");
}

#[test]
fn a_squash_that_is_not_pushed_is_still_at_risk() {
    let world = World::with_app(&format!("{TOPIC}git merge -q --squash topic > /dev/null; save"));
    assert_eq!(world.only_project("status app --at-risk", 1)["atRisk"].as_array().unwrap().len(), 2);
}

#[test]
fn prune_needs_confirmation_spares_what_is_in_use_and_can_be_undone() {
    let world = World::with_app(&format!(
        r#"{TOPIC}squash; git branch "it's;done" main~; git branch develop; git update-ref refs/heads/-x main; git worktree add -q ../tree -b busy
        for name in open gone; do git switch -qc $name main; put $name; save; git push -qu origin $name; done
        git push -q origin :gone; git switch -q main"#
    ));
    assert_eq!(
        [state_of(&world, "open"), state_of(&world, "gone"), state_of(&world, "main")],
        ["open", "gone", "default"]
    );
    let branches = || world.run_script("app", "git branch --format='%(refname:short) %(objectname)'");
    let before = branches();
    assert_eq!(world.error_code("branches app --prune", 5), "needs-consent");
    world.json("branches app --prune --confirm --dry-run", 0);
    assert_eq!(branches(), before);

    let row = world.only_project("branches app --prune --confirm", 0);
    assert_eq!(world.run_script("app", "git branch --format='%(refname:short)'"), "busy\ndevelop\ngone\nmain\nopen\n");
    for restore in row["branches"].as_array().unwrap().iter().filter_map(|branch| branch["restore"].as_str()) {
        world.run_script(".", restore);
    }
    assert_eq!(branches(), before);
}

#[test]
fn no_fix_pushes_a_squashed_branch_that_is_checked_out() {
    let world = World::with_app(&format!(
        "{TOPIC}git push -qu origin topic; squash; git push -q origin :topic; git switch -q topic"
    ));
    let findings = world.only_project("doctor app --only sync,unpushed", 0)["findings"].take();
    assert_eq!((&findings[0]["title"], &findings[0]["fix"]), (&json!("topic is merged"), &Value::Null));
    assert_eq!(world.only_project("status app", 0)["git"]["squashed"], true);
}

#[test]
fn pulling_from_one_remote_and_pushing_to_another_is_in_order() {
    let world = World::with_app(
        "start; publish; git init -q --bare ~/fork; git remote add fork ~/fork; git config remote.pushDefault fork
        git switch -qc topic --track origin/main; put b.txt; save; git push -q fork topic",
    );
    assert_eq!(world.json("status app --attention", 0)["projects"], json!([]));
    assert_eq!(world.only_project("doctor app --only sync,unpushed", 0)["findings"], json!([]));

    world.run_script("app", "put c.txt; save");
    let git = world.only_project("status app --attention", 0)["git"].take();
    assert_eq!(git["pushBranch"], json!({"name": "fork/topic", "ahead": 1, "behind": 0}));
    world.run_script(".", world.only_project("doctor app --only sync", 0)["findings"][0]["fix"].as_str().unwrap());
    assert_eq!(world.only_project("status app", 0)["git"]["upstream"], "origin/main");
    assert_eq!(world.json("status app --attention", 0)["projects"], json!([]));
}

#[test]
fn status_gives_the_distance_from_the_default_branch_and_from_a_forks_upstream() {
    let world = World::with_app(
        "start; publish; git branch topic; put b; share; git clone -q . ~/original; (cd ~/original; put c; save)
        git remote add -f upstream ~/original > /dev/null; git switch -q topic; put d; save",
    );
    let git = world.only_project("status app", 0)["git"].take();
    assert_eq!(git["defaultBranch"], json!({"name": "origin/main", "ahead": 1, "behind": 1}));
    assert_eq!(git["forkUpstream"], json!({"name": "upstream/main", "ahead": 1, "behind": 2}));
    let clone = world.only_project("status original", 0)["git"].take();
    assert!(clone["lastFetchAt"].is_null() && clone["remotesAskedAt"].is_string(), "{clone:#}");
}
