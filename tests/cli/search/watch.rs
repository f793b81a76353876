//! Tests how `chime index watch` and an open `chime code` conversation keep the index up to date.

use std::{fs::File, io::Write, process::Stdio};

use serde_json::Value;

use super::mock_server::{MockServer, embed_with, fake_embeddings, search_paths};
use crate::{
    code::fixtures::{converse, project},
    world::{ChildGuard, World, wait_until},
};

fn has_embedded(site: &MockServer, word: &str) -> bool {
    site.embedded_texts().iter().any(|text| text.contains(word))
}

#[test]
fn watch_embeds_each_change_until_too_many_come_at_once() {
    let site = MockServer::new(fake_embeddings);
    let world = World::with_app("start");
    embed_with(&world, &site);
    let mut watch = world.command("chime");
    watch
        .args("-C app index watch --embeddings local --json".split(' '))
        .stdout(File::create(world.home.join("lines")).unwrap());
    let mut watch = ChildGuard(watch.stderr(Stdio::null()).spawn().unwrap());
    let last_report = || {
        let output = world.read("lines");
        let last_line = output.lines().last().unwrap_or_default();
        serde_json::from_str::<Value>(last_line).unwrap_or_default()
    };
    world.await_text("lines");
    world.run_script(
        ".",
        "for n in $(seq 50); do put few/$n fifty$n; done; for n in $(seq 51); do put many/$n burst$n; done; mv few app",
    );
    wait_until(|| last_report()["embedded"] == 50);
    world.run_script(".", "mv many app");
    wait_until(|| last_report()["paused"] == true);
    world.run_script("app", "put later later");
    wait_until(|| last_report()["files"] == 104);
    assert_eq!(search_paths(&world, "burst7")[0], "many/7");
    assert_eq!(world.json("-C app index update", 0)["embedded"], 52);
    world.run_script("app", "chime config set index.excludeFolders private; put private/a withheld; put last resumed");
    wait_until(|| has_embedded(&site, "resumed"));
    assert!(!has_embedded(&site, "withheld"));
    world.run_script(".", &format!("kill -INT {}", watch.0.id()));
    assert_eq!(watch.0.wait().unwrap().code(), Some(130));
}

#[test]
fn a_search_pauses_embedding_after_many_edits_but_not_after_files_are_only_touched() {
    let site = MockServer::new(fake_embeddings);
    let world = World::with_app("start; for n in $(seq 60); do put f$n text$n; done");
    embed_with(&world, &site);
    world.run_script("app", "chime index build --embeddings local; touch f*; chime index search one");
    assert_eq!(world.json("-C app index status", 0)["paused"], false);
    world.run_script("app", "for file in f*; do echo more >> $file; done");
    assert!(world.json("-C app index search more", 0)["notices"].to_string().contains("embedding is paused"));
}

#[test]
fn an_open_conversation_keeps_the_index_fresh_and_has_index_slash_commands() {
    let site = MockServer::new(fake_embeddings);
    let fake = project("start");
    embed_with(&fake, &site);
    let mut code = fake.command("chime");
    code.args(["-C", "app", "code"]).stdin(Stdio::piped()).stdout(File::create(fake.home.join("said")).unwrap());
    let mut code = ChildGuard(code.stderr(Stdio::null()).spawn().unwrap());
    let mut input = code.0.stdin.take().unwrap();
    input.write_all(b"/index build --embeddings local\n").unwrap();
    fake.await_text("said");
    fake.run_script("app", "put new.py 'def walk(dog): pass'");
    wait_until(|| has_embedded(&site, "walk(dog)"));
    input.write_all(b"/index search \"a walk\" --limit 1\n/index\n").unwrap();
    drop(input);
    assert!(code.0.wait().unwrap().success());
    let output = fake.read("said");
    assert!(output.contains("new.py:1-1  walk"), "{output}");
    assert!(output.contains("3 chunks in 3 files"), "{output}");
}

#[test]
fn deleting_an_ignore_file_pauses_a_watch_and_clearing_the_index_ends_it() {
    let site = MockServer::new(fake_embeddings);
    let world = World::with_app("start; put .indexignore private; put private/a withheld");
    embed_with(&world, &site);
    let line = "exec chime -C app index watch --embeddings custom --confirm > lines 2>&1";
    let mut watch = ChildGuard(world.command("sh").env("CHIME_INDEX_MODEL", "m").args(["-c", line]).spawn().unwrap());
    world.await_text("lines");
    world.run_script("app", "rm .indexignore");
    wait_until(|| world.read("lines").contains("paused"));
    assert!(!has_embedded(&site, "withheld"));
    world.run_script("app", "chime index clear");
    assert_eq!(watch.0.wait().unwrap().code(), Some(3));
}

#[test]
fn the_spending_cap_of_a_conversation_applies_to_its_searches() {
    let site = MockServer::new(fake_embeddings);
    let fake = project("start");
    embed_with(&fake, &site);
    fake.run_script("app", "CHIME_INDEX_MODEL=m chime index build --embeddings custom --confirm");
    assert!(converse(&fake, "--max-cost 0", &["/index search one"]).stderr.contains("only keywords rank"));
    assert_eq!(site.requests().len(), 1);
}
