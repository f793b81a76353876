//! Tests `chime wiki`, and the full-text search that it shares with notebooks.

use serde_json::json;

use crate::world::{World, column};

const NO_HITS: [&str; 0] = [];

/// Searches the wiki, and returns the page name of each hit.
fn found(world: &World, query: &str) -> Vec<String> {
    let run = world.run(world.command("chime").args(["wiki", "search", "--json", "--", query]));
    column(&run.report(run.code.min(1))["hits"], "name").into_iter().map(str::to_owned).collect()
}

#[test]
fn pages_are_added_shown_and_removed_and_none_is_lost() {
    let world = World::new();
    assert_eq!(world.json("wiki", 0)["pages"], json!([]));
    assert_eq!(world.json("wiki add 'Release: the steps' '- tag first'", 0)["name"], "release-the-steps");
    assert_eq!(world.error_code("wiki add 'release the steps' other", 2), "already-exists");
    world.run_script(".", "echo '- publish' | chime wiki add release-the-steps --append");
    let first = "# Release: the steps\n\n- tag first\n\n- publish\n";
    assert_eq!(world.chime("wiki show 'Release: the steps'").stdout, first);
    assert!(world.json("wiki show release-the-step", 2)["error"]["hint"].to_string().contains("`release-the-steps`"));
    world.run_script(".", "chime wiki add 'Release: the steps' '# New' --replace; chime wiki remove New");
    assert_eq!(world.run_script(".chime/wiki/.trash", "cat release-the-steps.md *.2.md"), format!("{first}# New\n"));
    assert_eq!(world.json("wiki list", 0)["pages"], json!([]));
    assert_eq!(found(&world, "publish"), NO_HITS);
    for line in ["add '?' text", "add title ' '", "show ../config", "remove nothing"] {
        world.json(&format!("wiki {line}"), 2);
    }
    world.run_script(".", "for title in ../../up C C++ ops/数据库; do chime wiki add $title text; done");
    assert_eq!(column(&world.json("wiki list", 0)["pages"], "name"), ["c", "c++", "ops/数据库", "up"]);
    assert_eq!(world.run_script(".", "find .chime -perm /077"), "");
}

#[test]
fn pages_written_outside_chime_are_found_at_once_and_keep_their_bytes() {
    let world = World::new();
    let saved = b"---\r\ntags: a\r\n---\r\n# Caf\xe9\r\nr\xe9sum\xe9";
    world.write(".chime/wiki/My Notes.md", saved);
    world.write(".chime/wiki/.obsidian/a.md", "resume");
    assert_eq!(column(&world.json("wiki list", 0)["pages"], "title"), ["Café"]);
    assert_eq!(found(&world, "resume"), ["My Notes"]);
    world.run_script(".", "for n in $(seq 20); do chime wiki add my-notes more --append & done; wait");
    let expected = [&saved[..], b"\r\n", &b"\r\nmore\r\n".repeat(20)].concat();
    assert_eq!(std::fs::read(world.home.join(".chime/wiki/My Notes.md")).unwrap(), expected);
    world.write(".chime/wiki/bad.md", b"\0\xff\0");
    assert_eq!(column(&world.json("wiki search more", 3)["hits"], "name"), ["My Notes"]);
}

#[test]
fn any_text_is_a_valid_query_for_pages_and_notebooks() {
    let world = World::new();
    world.run_script(
        ".",
        "chime wiki add Deploying 'First build.\n\nWe deploy with rsync --delete.'; chime wiki add Languages 'C, and how to deploy it, among many other things'
        chime wiki add 部署 '我们的数据库每天备份一次'; chime wiki add Old 'C++ and a->b'; chime memory add 'Deploys need 数据 and readTimeout' --project web",
    );
    assert_eq!(found(&world, "deployed")[0], "deploying");
    let hit = world.json("wiki search rsync", 0)["hits"][0].take();
    assert_eq!(hit["line"], 5);
    assert_eq!(hit["snippet"], "We deploy with rsync --delete.");
    for (query, name) in [
        ("数据库", "部署"),
        ("备份", "部署"),
        ("库", "部署"),
        ("如何备份？", "部署"),
        ("C++", "old"),
        ("->", "old"),
        ("--delete rsync", "deploying"),
        ("read_timeout", "web"),
        ("--delete", "deploying"),
    ] {
        assert_eq!(found(&world, query), [name], "{query}");
    }
    let is_partial = |query: &str| world.json(&format!("wiki search {query}"), 0)["partial"].take();
    assert_eq!(["rsync kubernetes", "'with rsync?'", "备份？"].map(is_partial), [true, false, false]);
    for query in ["\"", "*", "NEAR(", "title:", "zz OR", "^", "🙂", "%", "_"] {
        assert_eq!(found(&world, query), NO_HITS, "{query}");
    }
    for (words, code) in [("deploying 数据", 0), ("imeou", 0), ("deploy rsync", 1), ("'\"'", 1)] {
        world.json(&format!("memory search {words}"), code);
    }
}
