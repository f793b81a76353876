//! Tests `chime projects` and the registry file that it reads and edits.

use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::world::{World, column, project_names};

const REGISTRY_FILE: &str = ".chime/projects.json";
const EXAMPLE: &str = include_str!("../../projects.example.json");

#[test]
fn the_example_registry_is_read_in_any_encoding_and_with_comments() {
    let world = World::new();
    world.write(REGISTRY_FILE, EXAMPLE);
    let expected = world.json("projects", 0);
    assert_snapshot!(world.chime("projects show web").snapshot());

    let utf16: Vec<u8> = format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edited = format!("// mine\n{}", EXAMPLE.replace("\n  }\n]", ", /* last */ },\n]"));
    let windows = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    for saved in [utf16, windows.into(), edited.into()] {
        world.write(REGISTRY_FILE, saved);
        assert_eq!(world.json("projects list", 0), expected);
    }
}

#[test]
fn add_infers_a_backward_compatible_row_and_stores_no_credential() {
    let world = World::with_app("start; git remote add origin https://me:hunter2@example.com/app.git");
    world.write("app/package.json", r#"{"version": "1.0.0", "scripts": {"lint": "eslint ."}}"#);
    world.json("projects add app --tag work", 0);
    let expected = json!([{
        "name": "app", "path": "app", "kind": "node", "summary": "", "remotes": ["https://example.com/app.git"],
        "versionFile": "package.json", "versionKind": "json", "check": ["npm", "run", "lint"],
        "remoteNames": ["origin"], "inferredCheck": ["npm", "run", "lint"], "tags": ["work"],
    }]);
    assert_eq!(serde_json::from_str::<Value>(&world.read(REGISTRY_FILE)).unwrap(), expected);
    assert_eq!(world.home.join(REGISTRY_FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(world.error_code("projects add ./app --name twin", 2), "already-registered");
    assert_eq!(world.error_code("projects add gone", 2), "missing-folder");
}

#[test]
fn scan_fills_gaps_and_keeps_what_the_user_wrote() {
    let world = World::new();
    for name in ["old", "new"] {
        world.run_script(
            &format!("src/{name}"),
            "start; put Cargo.toml '[package]\nversion = \"1.0.0\"'; put Cargo.lock",
        );
    }
    let written = "[\n  // my favourite\n  {\"name\": \"new\", \"path\": \"src/old\", \"check\": [\"just\"], \"colour\": \"red\",},\n]\n";
    world.write(REGISTRY_FILE, written);

    let preview = world.json("projects scan src", 0);
    assert_eq!(world.read(REGISTRY_FILE), written);

    let saved = world.json("projects scan src --save", 0);
    assert_eq!(preview["projects"], saved["projects"]);
    assert_eq!(column(&saved["projects"], "row"), ["added", "updated"]);
    assert_snapshot!(world.read(REGISTRY_FILE));
    assert_eq!(column(&world.json("projects scan src --save", 0)["projects"], "row"), ["unchanged", "unchanged"]);
}

#[test]
fn a_bad_row_is_reported_and_the_other_rows_still_work() {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app"}, {"name": "bad", "path": "x", "check": "npm test"}, 7, {"name": "app", "path": "y"}]));
    assert_snapshot!(world.chime("projects").snapshot());
    let run = world.chime("status app");
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert!(run.stderr.contains("row 2 (`bad`)"), "{}", run.snapshot());
    world.json("projects remove bad", 0);
    assert_eq!(project_names(&world.json("status --all", 3)), ["app", "row 2", "app"]);
}

#[test]
fn a_file_that_cannot_be_parsed_is_never_read_as_empty_or_overwritten() {
    let world = World::with_app("start");
    for damaged in ["[\n  {\"name\": \"a\" \"path\": \"b\"}\n]", "{}"] {
        world.write(REGISTRY_FILE, damaged);
        for line in ["status --all", "projects add app", "projects scan . --save", "projects remove a"] {
            assert_eq!(world.error_code(line, 2), "bad-file");
        }
        assert_eq!(world.read(REGISTRY_FILE), damaged);
    }
    world.write(REGISTRY_FILE, "[\n  {\"name\" 1}]");
    assert!(world.chime("projects").stderr.contains("line 2, column"));
}

#[test]
fn concurrent_additions_are_all_saved() {
    let world = World::new();
    world.run_script(".", "for n in $(seq 16); do mkdir p$n; chime projects add p$n & done; wait");
    assert_eq!(project_names(&world.json("projects", 0)).len(), 16);
}

#[test]
fn a_symlinked_registry_stays_a_symlink() {
    let world = World::with_app(
        "start; put ~/dotfiles/projects.json '[]'; mkdir ~/.chime; ln -s ../dotfiles/projects.json ~/.chime/",
    );
    world.json("projects add app", 0);
    assert!(world.home.join(REGISTRY_FILE).is_symlink());
    assert!(world.read("dotfiles/projects.json").contains("\"app\""));
}
