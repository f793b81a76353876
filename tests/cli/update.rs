//! Tests `fetch`, `pull` and `status --fetch` against real remotes.

use serde_json::Value;

use crate::world::World;

/// Adds a commit to the remote, without fetching it.
const ADVANCE: &str = r#"advance() {
    other=$(mktemp -d ~/.other.XXXXXX); git clone -q "$(git remote get-url origin)" "$other"
    (cd "$other"; put "${1-new.txt}" theirs; git add -f .; share Theirs)
}"#;

fn world_with(script: &str) -> World {
    World::with_app(&format!("{ADVANCE}\nstart; publish; {script}"))
}

#[test]
fn fetch_updates_prunes_and_says_what_is_behind() {
    let world = world_with("git push -q origin main:old; git -C $remote branch -qD old; git tag mine; advance");
    world.run_script("app", "git config fetch.pruneTags true");
    let before = world.fingerprint();
    assert_eq!(world.only_project("fetch app --dry-run", 0)["result"], "skipped");
    assert_eq!(world.fingerprint(), before);

    assert!(world.chime("fetch app").stdout.contains("Behind: app (1)"));
    assert_eq!(world.run_script("app", "git branch -r --list origin/old; git tag"), "mine\n");
    let row = world.only_project("fetch app", 0);
    assert_eq!((&row["result"], &row["behind"]), (&"unchanged".into(), &1.into()));
}

#[test]
fn fetch_keeps_local_tags_where_the_refspec_would_prune_them() {
    let world = world_with("git tag mine; git config --add remote.origin.fetch '+refs/tags/*:refs/tags/*'");
    world.json("fetch app", 0);
    assert_eq!(world.run_script("app", "git tag"), "mine\n");
}

#[test]
fn every_project_is_reported_when_one_fails_or_hangs() {
    let world = World::new();
    for (name, ssh) in [("hangs", "sleep 60; :"), ("fails", "false")] {
        let script = format!("start; git remote add origin host.invalid:x; git config core.sshCommand '{ssh}'");
        world.run_script(&format!("src/{name}"), &format!("{script}; git config ssh.variant simple"));
    }
    world.run_script("src/local", "start");
    world.run_script("src/main", &format!("{ADVANCE}\nstart; publish; git worktree add -q ../tree; advance"));

    let report = world.json("fetch --root src --timeout 3s", 3);
    let rows = report["projects"].as_array().unwrap();
    let results: Vec<&Value> = rows.iter().map(|row| &row["result"]).collect();
    assert_eq!(results, ["failed", "failed", "skipped", "updated", "updated"]);
    assert!(!rows[0]["reason"].as_str().unwrap().contains("timed out"), "{report:#}");
    assert!(rows[1]["reason"].as_str().unwrap().contains("timed out"), "{report:#}");
}

#[test]
#[ignore = "needs `script` from util-linux"]
fn a_question_on_the_terminal_fails_at_once() {
    let world = World::with_app(
        "start; git remote add origin host.invalid:x; git config core.sshCommand 'read a < /dev/tty; false'",
    );
    let run = world.shell("script -qec 'chime fetch app --timeout 30s --json' /dev/null");
    assert_eq!(run.code, 3, "{}", run.stdout);
    assert!(!run.stdout.contains("timed out"), "{}", run.stdout);
}

#[test]
fn pull_only_fast_forwards() {
    let cases = [
        ("true", "updated", "1 commit from origin/main"),
        ("put a.txt edited", "skipped", "dirty"),
        ("put b.txt; save", "skipped", "diverged"),
        ("git switch -q --detach", "skipped", "detached"),
        ("git bisect start", "skipped", "bisect in progress"),
        ("git switch -qc topic", "skipped", "no upstream"),
        ("echo new.txt >> .git/info/exclude; put new.txt mine", "failed", "new.txt"),
    ];
    for (script, result, reason) in cases {
        let world = world_with(&format!("advance; {script}"));
        let state = || world.run_script("app", "git rev-parse HEAD; cat *.txt");
        let before = state();
        let row = world.only_project("pull app", if result == "failed" { 3 } else { 0 });
        assert_eq!(row["result"], result, "{script}");
        assert!(row["reason"].as_str().unwrap().contains(reason), "{row:#}");
        assert_eq!(row["behind"] == 0, result == "updated", "{script}");
        assert_eq!(state() != before, result == "updated", "{script}");
    }
}

#[test]
fn status_fetches_first_and_never_hides_a_failed_fetch() {
    let world = world_with("advance");
    assert_eq!(world.only_project("status app", 0)["git"]["behind"], 0);
    assert_eq!(world.only_project("status app --fetch", 0)["git"]["behind"], 1);
    world.run_script("app", "git merge -q; rm -rf ~/.remotes");
    assert_eq!(world.only_project("status app --fetch --attention", 3)["fetch"]["result"], "failed");
}
