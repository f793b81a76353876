use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::world::{World, column, names};

const FILE: &str = ".chime/projects.json";
const EXAMPLE: &str = include_str!("../../projects.example.json");

#[test]
fn the_example_registry_reads_however_it_was_saved() {
    let world = World::new();
    world.write(FILE, EXAMPLE);
    let clean = world.json("projects", 0);
    assert_snapshot!(world.chime("projects show web").snapshot());
    let utf16: Vec<u8> = format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edited = format!("// mine\n{}", EXAMPLE.replace("\n  }\n]", ", /* last */ },\n]"));
    for saved in [utf16, format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n")).into(), edited.into()] {
        world.write(FILE, saved);
        assert_eq!(world.json("projects list", 0), clean);
    }
}

#[test]
fn add_infers_a_row_that_older_readers_keep_and_stores_no_credential() {
    let world = World::with_app("start; git remote add origin https://me:hunter2@example.com/app.git");
    world.write("app/package.json", r#"{"version": "1.0.0", "scripts": {"lint": "eslint ."}}"#);
    world.json("projects add app --tag work", 0);
    let expected = json!([{
        "name": "app", "path": "app", "kind": "node", "summary": "", "remotes": ["https://example.com/app.git"],
        "versionFile": "package.json", "versionKind": "json", "check": ["npm", "run", "lint"], "tags": ["work"],
    }]);
    assert_eq!(serde_json::from_str::<Value>(&world.read(FILE)).unwrap(), expected);
    assert_eq!(world.home.join(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(world.error_code("projects add ./app --name twin", 2), "already-registered");
    assert_eq!(world.error_code("projects add gone", 2), "missing-folder");
}

#[test]
fn scan_fills_gaps_and_keeps_what_the_person_wrote() {
    let world = World::new();
    for name in ["old", "new"] {
        world.sh(&format!("src/{name}"), "start; put Cargo.toml '[package]\nversion = \"1.0.0\"'; put Cargo.lock");
    }
    let written = "[\n  // my favourite\n  {\"name\": \"new\", \"path\": \"src/old\", \"check\": [\"just\"], \"colour\": \"red\",},\n]\n";
    world.write(FILE, written);
    let preview = world.json("projects scan src", 0);
    assert_eq!(world.read(FILE), written);
    let saved = world.json("projects scan src --save", 0);
    assert_eq!(preview["projects"], saved["projects"]);
    assert_eq!(column(&saved["projects"], "row"), ["added", "updated"]);
    assert_snapshot!(world.read(FILE));
    assert_eq!(column(&world.json("projects scan src --save", 0)["projects"], "row"), ["unchanged", "unchanged"]);
}

#[test]
fn a_bad_row_is_named_and_the_rest_work() {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app"}, {"name": "bad", "path": "x", "check": "npm test"}, 7, {"name": "app", "path": "y"}]));
    assert_snapshot!(world.chime("projects").snapshot());
    let run = world.chime("status app");
    assert!(run.code == 0 && run.stderr.contains("row 2 (`bad`)"), "{}", run.snapshot());
    world.json("projects remove bad", 0);
    assert_eq!(names(&world.json("status --all", 3)), ["app", "row 2", "app"]);
}

#[test]
fn a_file_that_cannot_be_parsed_is_never_read_as_empty_or_overwritten() {
    let world = World::with_app("start");
    for damaged in ["[\n  {\"name\": \"a\" \"path\": \"b\"}\n]", "{}"] {
        world.write(FILE, damaged);
        for line in ["status --all", "projects add app", "projects scan . --save", "projects remove a"] {
            assert_eq!(world.error_code(line, 2), "bad-file");
        }
        assert_eq!(world.read(FILE), damaged);
    }
    world.write(FILE, "[\n  {\"name\" 1}]");
    assert!(world.chime("projects").stderr.contains("line 2, column"));
}

#[test]
fn additions_at_the_same_time_all_land() {
    let world = World::new();
    world.sh(".", "for n in $(seq 16); do mkdir p$n; chime projects add p$n & done; wait");
    assert_eq!(names(&world.json("projects", 0)).len(), 16);
}

#[test]
fn a_registry_that_is_a_link_stays_one() {
    let world = World::with_app(
        "start; put ~/dotfiles/projects.json '[]'; mkdir ~/.chime; ln -s ../dotfiles/projects.json ~/.chime/",
    );
    world.json("projects add app", 0);
    assert!(world.home.join(FILE).is_symlink() && world.read("dotfiles/projects.json").contains("\"app\""));
}
