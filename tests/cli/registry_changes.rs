//! Tests the commands that change the registry or act on it: `set`, `path`, `prune`, `clone`, and a scan after a move.

use serde_json::{Value, json};

use crate::world::World;

fn results(report: &Value) -> Vec<String> {
    let describe = |row: &Value| format!("{} {}", row["name"].as_str().unwrap(), row["result"].as_str().unwrap());
    let mut results: Vec<String> = report["projects"].as_array().unwrap().iter().map(describe).collect();
    results.sort();
    results
}

#[test]
fn set_changes_rows_and_keeps_comments() {
    let world = World::with_app("start; mkdir ~/other ~/new");
    let rows = r#"[ // Mine
        {"name": "app", "path": "app", "Tag": "old, Keep", "deployed_url": "http://a"}, {"name": "other", "path": "other"}]"#;
    world.write(".chime/projects.json", rows);
    world.json("projects set app 'oth*' --tag work --tag keep --untag OLD", 0);
    let flags = r#"--name web --path new --url https://b --check 'make "a b"' --test 'a && b'"#;
    let row = world.only_project(&format!("projects set app {flags}"), 0);
    assert_eq!((&row["tags"], &row["deployedUrl"]), (&json!(["Keep", "work"]), &json!("https://b")));
    assert_eq!((&row["check"], &row["test"]), (&json!(["make", "a b"]), &json!(["sh", "-c", "a && b"])));
    assert_eq!(world.chime("projects path web").stdout, format!("{}/new\n", world.home.display()));
    assert_eq!(world.only_project("projects set web --url ''", 0)["deployedUrl"], Value::Null);

    let saved = world.read(".chime/projects.json");
    assert!(saved.contains("// Mine"), "{saved}");
    for refused in
        ["web nope --tag x", "web --name other", "web --path other", "web other --name x", "web", "web --url b"]
    {
        world.json(&format!("projects set {refused}"), 2);
    }
    assert_eq!(world.read(".chime/projects.json"), saved);
}

#[test]
fn a_folder_that_has_moved_keeps_its_row_and_one_that_is_gone_is_pruned() {
    let world = World::new();
    for name in ["old", "deleted"] {
        world.run_script(&format!("src/{name}"), "start; publish");
    }
    world.json("projects scan src --save --tag work", 0);
    world.run_script("src", "mkdir group; mv old group/renamed; rm -rf deleted");

    let pruned = world.json("projects prune", 0);
    assert_eq!((&pruned["projects"][0]["name"], &pruned["kept"][0]["name"]), (&json!("deleted"), &json!("old")));
    assert!(world.read(pruned["backup"].as_str().unwrap()).contains("deleted"));
    let row = world.only_project("projects scan --save --tag moved", 0);
    assert_eq!((&row["name"], &row["tags"]), (&json!("old"), &json!(["work", "moved"])));
    assert!(world.only_project("status --all", 0)["path"].as_str().unwrap().ends_with("group/renamed"));
}

#[test]
fn a_project_inside_a_repository_moves_with_it() {
    let world = World::new();
    world.run_script(
        "src/old",
        "start; put part/go.mod; save; publish; chime projects scan .. --save; chime projects add part",
    );
    world.run_script("src", "mv old new");
    assert_eq!(world.json("projects prune", 0)["projects"], json!([]));
    world.json("projects scan --save", 0);
    assert!(world.chime("projects path part").stdout.ends_with("src/new/part\n"));
}

#[test]
fn clone_sets_up_a_new_machine_and_overwrites_nothing() {
    let world = World::new();
    world.run_script(
        "src/fork",
        "start; publish; git remote add source $remote; git worktree add -q ../tree; put part/go.mod; share",
    );
    for name in ["fork/inner", "taken", "lost"] {
        world.run_script(&format!("src/{name}"), "start; publish");
    }
    world.run_script("src/local", "start");
    for name in ["fork/inner", "fork/part", "fork", "tree", "taken", "lost", "local"] {
        world.json(&format!("projects add src/{name}"), 0);
    }
    world.run_script(".", "rm -rf $(git -C src/lost remote get-url origin) src; put src/taken/mine.txt");

    let before = world.fingerprint();
    world.json("projects clone --dry-run", 0);
    assert_eq!(world.fingerprint(), before);
    let expected =
        ["fork cloned", "inner cloned", "local skipped", "lost failed", "part cloned", "taken skipped", "tree skipped"];
    assert_eq!(results(&world.json("projects clone", 3)), expected);
    let listing =
        world.run_script("src", "git -C fork remote; ls -A . taken; ls fork/part/go.mod fork/inner/a.txt > /dev/null");
    assert_eq!(listing, "origin\nsource\n.:\nfork\ntaken\n\ntaken:\nmine.txt\n");
    assert_eq!(results(&world.json("projects clone fork", 0)), ["fork unchanged"]);
}
