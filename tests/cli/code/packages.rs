//! Tests `chime extensions`.

use serde_json::json;

use super::fixtures::{project, script};
use crate::{chat::fake::Fake, world::column};

const HOOKS: &str = r#"{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hello.sh"}]}]}}"#;

/// Returns a test environment with a git repository `kit` that has one skill.
fn with_kit() -> Fake {
    let fake = project("start");
    fake.run_script("kit", "put skills/tidy/SKILL.md --- 'description: Version one' --- Tidy.; git init -q -b main; git add -A; git commit -qm one");
    fake
}

fn commit(fake: &Fake, script: &str) {
    fake.run_script("kit", &format!("{script}; git add -A; git commit -qm more"));
}

fn description(fake: &Fake) -> String {
    fake.json("skills show tidy", 0)["description"].as_str().unwrap().to_owned()
}

#[test]
fn a_package_is_pinned_to_its_commit_until_it_is_updated() {
    let fake = with_kit();
    let added = fake.json("extensions add file://$HOME/kit", 0);
    assert_eq!(added["packages"][0]["commit"], fake.run_script("kit", "git rev-parse HEAD").trim());
    assert_eq!(fake.error_code("extensions add kit", 2), "already-registered");

    commit(
        &fake,
        "git tag v1; sed -i.old s/one/two/ skills/tidy/SKILL.md; put commands/go.md Go; put themes/dark.json {}",
    );
    assert_eq!(description(&fake), "Version one");
    let updated = &fake.json("extensions update", 0)["packages"][0];
    assert_eq!(
        [&updated["state"], &updated["commands"], &updated["themes"]],
        [&json!("updated"), &json!(["go"]), &json!(["dark"])]
    );
    assert_eq!(description(&fake), "Version two");
    fake.json("extensions update kit --ref v1", 0);
    assert_eq!(description(&fake), "Version one");

    fake.run_script(".", "mv kit gone");
    assert_eq!(fake.json("extensions update", 3)["packages"][0]["state"], "failed");
    assert_eq!(description(&fake), "Version one");
    fake.json("extensions remove kit", 0);
    assert_eq!(fake.json("skills", 0)["skills"], json!([]));
    assert_eq!(fake.run_script(".", "ls -A .chime/extensions"), "");
}

#[test]
fn what_would_run_is_shown_and_confirmed_and_again_after_it_changes() {
    let fake = with_kit();
    let server = r#"{"docs": {"command": "${CLAUDE_PLUGIN_ROOT}/server", "args": ["--token", "${MY_TOKEN}"]}}"#;
    commit(
        &fake,
        &format!(
            "put hooks/hooks.json '{HOOKS}'; put hello.sh 'echo HELLO-ONE'; put .mcp.json '{server}'; put commands/s.md '!`git status`'"
        ),
    );
    let shown = fake.json("extensions add kit", 5);
    assert_eq!(column(&shown["packages"][0]["runs"], "kind"), ["hook", "server", "command"]);
    assert!(fake.chime("extensions add kit").stdout.contains("(gets your MY_TOKEN)"));
    assert_eq!(fake.json("extensions", 0)["packages"], json!([]));

    commit(&fake, "put hello.sh 'echo HELLO-TWO'");
    assert!(fake.chime("extensions add kit --confirm").stderr.contains("has changed since it was shown"));
    fake.json("extensions add kit --confirm", 0);
    assert_eq!(column(&fake.json("mcp list", 0)["servers"], "name"), ["docs"]);
    fake.json("mcp remove docs", 2);

    commit(&fake, "put README.md Words");
    fake.json("extensions update", 0);
    commit(&fake, "put hello.sh 'echo HELLO-THREE'");
    let refused = &fake.json("extensions update", 5)["packages"][0];
    assert_eq!([&refused["state"], &refused["changedFiles"]], [&json!("unconfirmed"), &json!(["hello.sh"])]);
    script(&fake, &[]).json("-C app code go --mode yolo", 0);
    assert!(fake.last().conversation().contains("HELLO-TWO"));
}

#[test]
fn a_link_out_of_a_package_is_left_out_and_a_wrong_source_changes_nothing() {
    let fake = project(
        "start; put ~/secret.md LEAK; put ~/market/plugins/a/commands/go.md Go; cd ~/market/plugins/a/commands; ln -s ~/secret.md leak.md; ln -s go.md too.md",
    );
    assert!(fake.json("extensions add market", 2)["error"]["hint"].to_string().contains("such as plugins/a"));
    for flags in ["nowhere", "market --path ..", "market --ref v1", "market --name ../x", "-- --upload-pack=x"] {
        fake.json(&format!("extensions add {flags}"), 2);
    }
    let added = &fake.json("extensions add market --path plugins/a", 0)["packages"][0];
    assert_eq!(
        [&added["name"], &added["commands"], &added["commit"]],
        [&json!("a"), &json!(["go", "too"]), &json!(null)]
    );
}

#[test]
fn of_two_packages_with_one_name_in_them_each_is_reached_by_its_packages_name() {
    let fake = project("start");
    for package in ["first", "second"] {
        fake.write(&format!("{package}/SKILL.md"), format!("---\nname: tidy\ndescription: {package}\n---\nTidy."));
        fake.write(&format!("{package}/agents/checker.md"), format!("---\ndescription: {package}\n---\nCheck."));
        fake.json(&format!("extensions add {package}"), 0);
    }
    for package in ["first", "second"] {
        assert_eq!(fake.json(&format!("skills show {package}:tidy"), 0)["description"], package);
        assert_eq!(fake.json(&format!("agents show {package}:checker"), 0)["description"], package);
    }
}
