//! `man/`, `completions/` and the command reference are generated. `BLESS=1 cargo test` renews them.

use std::{collections::BTreeMap, fs, path::Path};

use crate::{tools::commands, world::World};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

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
    files.iter().for_each(|(name, text)| assert_fresh(&format!("{folder}/{name}"), text));
    assert_eq!(root().join(folder).read_dir().unwrap().count(), files.len(), "{folder} has a file too many");
}

#[test]
fn man_pages_are_fresh() {
    let world = World::new();
    world.json("man --out pages", 0);
    let names =
        world.home.join("pages").read_dir().unwrap().map(|page| page.unwrap().file_name().into_string().unwrap());
    let pages: BTreeMap<_, _> = names.map(|name| (name.clone(), world.read(&format!("pages/{name}")))).collect();
    assert_eq!(world.chime("man projects scan").stdout, pages["chime-projects-scan.1"]);
    assert_folder_fresh("man", &pages);
}

#[test]
fn completions_are_fresh() {
    let world = World::new();
    let scripts = [("chime.bash", "bash"), ("_chime", "zsh"), ("chime.fish", "fish")];
    let scripts = scripts.map(|(file, shell)| (file.to_owned(), world.chime(&format!("completions {shell}")).stdout));
    assert_folder_fresh("completions", &scripts.into());
}

#[test]
fn the_command_reference_is_fresh() {
    let world = World::new();
    let mut page = "# Commands\n\nGenerated from `--help`; `BLESS=1 cargo test` renews it.\n".to_owned();
    page += &format!("\n```text\n{}```\n", world.chime("-h").stdout);
    for name in commands(&world).iter().map(|command| command["name"].as_str().unwrap()) {
        let help = world.chime(&format!("{name} -h")).stdout;
        let own: Vec<&str> = help.split("\n\n").filter(|block| !block.starts_with("Global options:")).collect();
        page += &format!("\n## chime {name}\n\n```text\n{}```\n", own.join("\n\n"));
    }
    assert_fresh("docs/commands.md", &page);
}

#[test]
fn the_docs_name_every_error_code_finding_and_setting() {
    let world = World::new();
    let schema: serde_json::Value = serde_json::from_str(&world.chime("schema doctor").stdout).unwrap();
    let settings = world.json("config", 0);
    let choices = |name: &str| {
        schema["report"]["$defs"][name]["enum"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
    };
    let keys = crate::world::column(&settings["settings"], "key");
    let ledger: serde_json::Value = serde_json::from_str(&world.chime("schema ledger verify").stdout).unwrap();
    let refusals = ledger["report"]["$defs"]["Refusal"]["enum"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap())
        .collect();
    for (page, words) in
        [("ledger", refusals), ("scripting", choices("Code")), ("doctor", choices("FindingId")), ("settings", keys)]
    {
        let text = fs::read_to_string(root().join(format!("docs/{page}.md"))).unwrap();
        words.iter().for_each(|word| assert!(text.contains(&format!("`{word}`")), "docs/{page}.md lacks {word}"));
    }
}
