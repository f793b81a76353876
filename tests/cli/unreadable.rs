//! Tests that a file which chime cannot read is reported, and never treated as empty or absent.

use serde_json::json;

use crate::{
    chat::fake::{Fake, say},
    world::{World, column},
};

/// The paths in chime's home folder, each with the commands that read it.
const READERS: &[(&str, &[&str])] = &[
    ("projects.json", &["projects list", "status --all"]),
    ("roots.json", &["projects scan", "status --all --at-risk"]),
    ("config.json", &["config list"]),
    ("mcp.json", &["mcp list"]),
    ("agents", &["agents list"]),
    ("memory", &["memory search needle", "memory show app", "wiki search needle"]),
    ("memory/app.md", &["memory search needle", "memory show app", "wiki search needle"]),
    ("wiki", &["wiki list", "wiki search needle"]),
    ("wiki/page.md", &["wiki list", "wiki search needle"]),
    ("sessions", &["sessions list", "ask again --continue"]),
    ("spend.db", &["cost"]),
    ("mind", &["tasks list", "briefing", "escalations list", "mutations list"]),
    ("mind/INBOX.md", &["tasks list", "briefing"]),
    ("jobs.db", &["jobs list", "missions list"]),
    ("handoff/ledger.json", &["handoff list"]),
];

#[test]
fn each_unreadable_store_is_reported_by_path() {
    let fake = Fake::with_script([say("Hi")]);
    let fill_stores = "(cd app; start); chime projects scan app --save; chime config set checkJobs 2; chime mcp add tool -- true
        put .chime/agents/mine.md '---\nname: mine\n---\nWork.'; chime memory add needle --project app; chime wiki add page needle
        chime ask hi; chime tasks add look --research; chime missions add goal; chime handoff propose --title needle";
    fake.run_script(".", &format!("mkdir app; {fill_stores}"));

    let mut unreported = Vec::new();
    for (path, commands) in READERS {
        fake.run_script(".chime", &format!("chmod 0 {path}"));
        for command in *commands {
            let run = fake.unprivileged(command);
            if !run.stderr.contains(&format!(".chime/{path}")) && !run.stdout.contains(&format!(".chime/{path}")) {
                unreported.push(format!("{path}, {command}: {}", run.snapshot()));
            }
        }
        fake.run_script(".chime", &format!("chmod 700 {path}"));
    }
    assert!(unreported.is_empty(), "{}", unreported.join("\n"));
}

#[test]
fn a_broken_symlink_to_a_store_is_an_error() {
    for (path, command) in [("projects.json", "status --all"), ("wiki", "wiki list"), ("sessions", "sessions list")] {
        let world = World::new();
        world.run_script(".chime", &format!("ln -s /unmounted/{path} {path}"));
        let run = world.chime(command);
        assert!(run.code >= 2, "{}", run.snapshot());
        assert!(run.stderr.contains("/unmounted/"), "{}", run.snapshot());
    }
}

#[test]
fn continuing_never_skips_a_damaged_session_silently() {
    let fake = Fake::with_script([say("One"), say("Two")]);
    fake.json("ask first", 0);
    let latest = fake.json("ask second", 0)["session"].as_str().unwrap().to_owned();
    fake.write(&format!(".chime/sessions/{latest}.jsonl"), "{\"type\": \"sess\n");
    for command in ["ask again --continue", "sessions list"] {
        assert!(fake.chime(command).snapshot().contains(&format!("{latest}.jsonl")), "{command}");
    }
    fake.write(&format!(".chime/sessions/{latest}.jsonl"), "");
    let run = fake.then([say("Three")]).chime("ask again --continue");
    assert!(run.stderr.contains(&format!("{latest}.jsonl is empty")));
}

#[test]
fn a_search_reports_the_files_that_it_skipped() {
    let world = World::with_app(
        "start; put locked/a.txt needle; put secret.txt needle; printf 'needle\\0' > bin; ln -s a.txt link",
    );
    world.run_script("app", "chmod 0 locked secret.txt; truncate -s 65M huge.log");
    let report = world.unprivileged("-C app file grep needle --json").report(3);
    let skipped = &report["notSearched"];
    assert_eq!(column(skipped, "reason"), ["unreadable", "too-large", "binary", "link"]);
    assert_eq!(skipped[0]["paths"], json!(["locked", "secret.txt"]));
    assert!(world.unprivileged("-C app file grep one").stderr.contains("huge.log"));
    world.unprivileged("-C app file find needle --json").report(3);
    let notices =
        world.unprivileged("-C app index search needle --embeddings none --json").report(3)["notices"].to_string();
    for path in ["locked/", "secret.txt", "huge.log", "bin"] {
        assert!(notices.contains(path), "{notices}");
    }
    world.run_script("app", "chmod 700 locked");
}

#[test]
fn a_search_reads_ignore_rules_as_git_does() {
    let world = World::new();
    world.run_script(".", "put .gitignore '*'; put .config/git/ignore '*.global'");
    let rules = "printf '*.gen\\n/build\\n!keep.gen\\n{a,b}.txt\\n' > .gitignore; echo local >> .git/info/exclude";
    let files =
        "for name in a.gen keep.gen forced.gen build/x build/forced src/build/x local x.global; do put $name; done";
    world.run_script("app", &format!("start; {rules}; {files}; git add -f forced.gen build/forced"));
    for folder in ["app", "app/src"] {
        let listing = world.run_script(folder, "git ls-files --cached --others --exclude-standard | LC_ALL=C sort");
        let expected: Vec<&str> = listing.lines().collect();
        assert_eq!(world.json(&format!("-C {folder} file find"), 0)["files"], json!(expected));
    }
}

#[test]
fn a_stray_byte_in_an_ignore_file_hides_no_file() {
    let world = World::with_app(r"start; printf '\357\273\277src\n# caf\351\n' > .gitignore");
    assert_eq!(column(&world.json("-C app index search one --embeddings none", 0)["hits"], "path"), ["a.txt"]);
}

#[test]
fn a_file_is_found_by_a_name_with_lookalike_characters() {
    for (stored, typed) in [
        ("cafe\u{301}.txt", "café.txt"),
        ("Shot 9.41\u{202f}AM.txt", "Shot 9.41 AM.txt"),
        ("it’s – so/a", "it's - so/a"),
    ] {
        let world = World::new();
        world.write(stored, "found\n");
        assert_eq!(world.json(&format!("file read \"{typed}\""), 0)["lines"][0]["text"], "found");
        assert_eq!(world.json(&format!("file find \"{typed}\""), 0)["files"], json!([stored]));
    }
}
