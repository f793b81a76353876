//! Checks that `man/`, `completions/` and the docs are up to date. `BLESS=1 cargo test` rewrites the generated files.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::Value;

use crate::{
    tools::commands,
    world::{World, column},
};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Returns whether `BLESS` is set, which asks for the generated files to be rewritten.
fn is_blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}

fn assert_fresh(path: &str, expected: &str) {
    if is_blessing() {
        fs::write(root().join(path), expected).unwrap();
    }
    assert!(
        fs::read_to_string(root().join(path)).is_ok_and(|text| text == expected),
        "{path} is stale: run `BLESS=1 cargo test`"
    );
}

fn assert_folder_fresh(folder: &str, files: &BTreeMap<String, String>) {
    if is_blessing() {
        let _ = fs::remove_dir_all(root().join(folder));
        fs::create_dir(root().join(folder)).unwrap();
    }
    for (name, text) in files {
        assert_fresh(&format!("{folder}/{name}"), text);
    }
    assert_eq!(root().join(folder).read_dir().unwrap().count(), files.len(), "{folder} has a file too many");
}

#[test]
fn man_pages_are_fresh() {
    let world = World::new();
    world.json("man --out pages", 0);
    let mut pages = BTreeMap::new();
    for file in world.home.join("pages").read_dir().unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let text = world.read(&format!("pages/{name}"));
        pages.insert(name, text);
    }

    assert_eq!(world.chime("man projects scan").stdout, pages["chime-projects-scan.1"]);
    assert_folder_fresh("man", &pages);
}

#[test]
fn completions_are_fresh() {
    let world = World::new();
    let mut scripts = BTreeMap::new();
    for (file, shell) in [("chime.bash", "bash"), ("_chime", "zsh"), ("chime.fish", "fish")] {
        scripts.insert(file.to_owned(), world.chime(&format!("completions {shell}")).stdout);
    }
    assert_folder_fresh("completions", &scripts);
}

#[test]
fn the_command_reference_is_fresh() {
    let world = World::new();
    let mut page = "# Commands\n\nGenerated from `--help`; `BLESS=1 cargo test` renews it.\n".to_owned();
    page += &format!("\n```text\n{}```\n", world.chime("-h").stdout);
    for name in commands(&world).iter().map(|command| command["name"].as_str().unwrap()) {
        let help = world.chime(&format!("{name} -h")).stdout;
        let own_sections: Vec<&str> =
            help.split("\n\n").filter(|block| !block.starts_with("Global options:")).collect();
        page += &format!("\n## chime {name}\n\n```text\n{}```\n", own_sections.join("\n\n"));
    }
    assert_fresh("docs/commands.md", &page);
}

/// Returns the values of an enum that a command's report schema defines.
fn enum_values(world: &World, command: &str, name: &str) -> Vec<String> {
    let schema: Value = serde_json::from_str(&world.chime(&format!("schema {command}")).stdout).unwrap();
    serde_json::from_value(schema["report"]["$defs"][name]["enum"].clone()).unwrap()
}

#[test]
fn the_docs_name_every_error_code_finding_and_setting() {
    let world = World::new();
    let settings = world.json("config", 0);
    let setting_keys = column(&settings["settings"], "key").into_iter().map(str::to_owned).collect();

    for (page, words) in [
        ("ledger", enum_values(&world, "ledger verify", "Refusal")),
        ("scripting", enum_values(&world, "doctor", "Code")),
        ("doctor", enum_values(&world, "doctor", "FindingId")),
        ("settings", setting_keys),
    ] {
        let text = fs::read_to_string(root().join(format!("docs/{page}.md"))).unwrap();
        for word in words {
            assert!(text.contains(&format!("`{word}`")), "docs/{page}.md lacks {word}");
        }
    }
}
