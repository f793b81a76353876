//! `index watch`, and an open `chime code`.

use std::{fs::File, io::Write, process::Stdio};

use serde_json::Value;

use super::site::{Site, embed_with, found, vectors};
use crate::{
    code::rig::{converse, project},
    world::{Running, World, until},
};

fn has_embedded(site: &Site, word: &str) -> bool {
    site.texts().iter().any(|text| text.contains(word))
}

#[test]
fn watch_embeds_each_change_until_too_many_come_at_once() {
    let (site, world) = (Site::new(vectors), World::with_app("start"));
    embed_with(&world, &site);
    let mut watch = world.command("chime");
    watch
        .args("-C app index watch --embeddings local --json".split(' '))
        .stdout(File::create(world.home.join("lines")).unwrap());
    let mut watch = Running(watch.stderr(Stdio::null()).spawn().unwrap());
    let last = || {
        world.read("lines").lines().last().and_then(|line| serde_json::from_str::<Value>(line).ok()).unwrap_or_default()
    };
    world.await_text("lines");
    world.sh(
        ".",
        "for n in $(seq 50); do put few/$n fifty$n; done; for n in $(seq 51); do put many/$n burst$n; done; mv few app",
    );
    until(|| last()["embedded"] == 50);
    world.sh(".", "mv many app");
    until(|| last()["paused"] == true);
    world.sh("app", "put later later");
    until(|| last()["files"] == 104);
    assert_eq!(found(&world, "burst7")[0], "many/7");
    assert_eq!(world.json("-C app index update", 0)["embedded"], 52);
    world.sh("app", "chime config set index.excludeFolders private; put private/a withheld; put last resumed");
    until(|| has_embedded(&site, "resumed"));
    assert!(!has_embedded(&site, "withheld"));
    world.sh(".", &format!("kill -INT {}", watch.0.id()));
    assert_eq!(watch.0.wait().unwrap().code(), Some(130));
}

#[test]
fn a_burst_that_a_search_sees_pauses_too_but_touching_files_is_none() {
    let (site, world) = (Site::new(vectors), World::with_app("start; for n in $(seq 60); do put f$n text$n; done"));
    embed_with(&world, &site);
    world.sh("app", "chime index build --embeddings local; touch f*; chime index search one");
    assert_eq!(world.json("-C app index status", 0)["paused"], false);
    world.sh("app", "for file in f*; do echo more >> $file; done");
    assert!(world.json("-C app index search more", 0)["notices"].to_string().contains("embedding is paused"));
}

#[test]
fn an_open_conversation_keeps_the_index_fresh_and_has_its_commands() {
    let (site, fake) = (Site::new(vectors), project("start"));
    embed_with(&fake, &site);
    let mut code = fake.command("chime");
    code.args(["-C", "app", "code"]).stdin(Stdio::piped()).stdout(File::create(fake.home.join("said")).unwrap());
    let mut code = Running(code.stderr(Stdio::null()).spawn().unwrap());
    let mut input = code.0.stdin.take().unwrap();
    input.write_all(b"/index build --embeddings local\n").unwrap();
    fake.await_text("said");
    fake.sh("app", "put new.py 'def walk(dog): pass'");
    until(|| has_embedded(&site, "walk(dog)"));
    input.write_all(b"/index search \"a walk\" --limit 1\n/index\n").unwrap();
    drop(input);
    assert!(code.0.wait().unwrap().success());
    assert!(
        ["new.py:1-1  walk", "3 chunks in 3 files"].iter().all(|text| fake.read("said").contains(text)),
        "{}",
        fake.read("said")
    );
}

#[test]
fn losing_an_ignore_file_sends_nothing_unasked_and_clearing_ends_a_watch() {
    let (site, world) =
        (Site::new(vectors), World::with_app("start; put .indexignore private; put private/a withheld"));
    embed_with(&world, &site);
    let line = "exec chime -C app index watch --embeddings custom --confirm > lines 2>&1";
    let mut watch = Running(world.command("sh").env("CHIME_INDEX_MODEL", "m").args(["-c", line]).spawn().unwrap());
    world.await_text("lines");
    world.sh("app", "rm .indexignore");
    until(|| world.read("lines").contains("paused"));
    assert!(!has_embedded(&site, "withheld"));
    world.sh("app", "chime index clear");
    assert_eq!(watch.0.wait().unwrap().code(), Some(3));
}

#[test]
fn a_conversation_s_cap_binds_its_searches_too() {
    let (site, fake) = (Site::new(vectors), project("start"));
    embed_with(&fake, &site);
    fake.sh("app", "CHIME_INDEX_MODEL=m chime index build --embeddings custom --confirm");
    assert!(converse(&fake, "--max-cost 0", &["/index search one"]).stderr.contains("only keywords rank"));
    assert_eq!(site.asked().len(), 1);
}
