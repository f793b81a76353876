//! Tests `chime memory` and the Markdown notebooks that it reads and edits.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::world::{SeededRng, World, column};

const NOTEBOOK_FILE: &str = ".chime/memory/app.md";

/// Returns the notes in the notebook of the project `app`.
fn notes(world: &World) -> Value {
    world.json("memory show app", 0)["notebook"]["notes"].clone()
}

#[test]
fn notes_go_to_the_end_of_their_section() {
    let world = World::with_app("start; put PROJECT_MEMORY.md '# Ours\n- Deploys are on Fridays'");
    world.run_script("app/src", "chime memory add One; chime memory note '- Later' --section 'NEXT RUN'; chime memory add Two; chime memory add No --section Failed");
    assert_snapshot!(world.chime("-C app memory").snapshot());
}

#[test]
fn hand_edits_survive_and_a_missing_section_is_restored() {
    let world = World::with_app("start");
    let written = "Intro\n\n## verified facts:\n* mine\n  more\n\n### Detail\n```\n## Next Run\n```\n\n## Own\nprose\n\n## Next Run\n- last";
    world.write(NOTEBOOK_FILE, written);
    world.run_script("app", "chime memory add fact; chime memory add next --section next");
    assert_snapshot!(world.read(NOTEBOOK_FILE));
    world.run_script("app", "chime memory remove fact; chime memory remove next");
    assert_eq!(
        world.read(NOTEBOOK_FILE).replace("## Failed Attempts\n\n## Last Session\n\n", ""),
        format!("{written}\n")
    );
}

#[test]
fn a_notebook_is_read_in_any_encoding_and_with_any_line_ending() {
    let world = World::with_app("start; chime memory add café");
    let original = world.read(NOTEBOOK_FILE);
    let expected = notes(&world);

    let windows = format!("\u{feff}{}", original.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let windows_1252 =
        original.chars().map(|character| if character == '—' { 0x97 } else { character as u8 }).collect();
    let classic_mac = original.replace('\n', "\r");
    for saved in [utf16, windows_1252, classic_mac.into_bytes(), windows.into_bytes()] {
        world.write(NOTEBOOK_FILE, saved);
        assert_eq!(notes(&world), expected);
        world.json("memory add more --project app", 0);
        assert_eq!(column(&notes(&world), "text"), ["café", "more"]);
    }

    // The last file had CRLF line endings, and adding a note must keep them.
    assert!(!world.read(NOTEBOOK_FILE).replace("\r\n", "").contains('\n'));
}

#[test]
fn any_note_stays_one_bullet_and_cannot_inject_headings_or_fences() {
    const LINES: &[&str] = &[
        "## Next Run",
        "# x",
        "- item",
        "  - deep",
        "```",
        "~~~",
        "---",
        "===",
        "\\# x",
        "plain",
        "",
        " ## Last Session",
    ];
    let world = World::with_app("start");
    let mut rng = SeededRng(9);
    let mut added = Vec::new();
    for _ in 0..60 {
        let mut text = String::new();
        for _ in 0..4 {
            text.push_str(rng.pick(LINES));
            text.push_str(rng.pick(&["\n", "\r\n", "\r", "\u{2028}"]));
        }
        text.push_str("end");
        let run = world.run(world.command("chime").args(["memory", "add", "--json", "--project=app", "--", &text]));
        added.push(run.report(0)["text"].clone());
    }

    let file = world.read(NOTEBOOK_FILE);
    let notes = notes(&world);
    assert_eq!(json!(column(&notes, "text")), json!(added));
    assert_eq!(column(&notes, "section"), ["Verified Facts"; 60]);
    let count_lines_starting = |prefix| file.lines().filter(|line| line.trim_start().starts_with(prefix)).count();
    assert_eq!(count_lines_starting("#"), 5);
    assert_eq!(count_lines_starting("- "), 60);
    assert_eq!(count_lines_starting("```"), 0);
}

#[test]
fn a_project_name_or_symlink_cannot_reach_outside_its_folder() {
    let world = World::with_app("start; put ~/secret; ln -s ../secret PROJECT_MEMORY.md");
    for name in ["../../escape", "/nowhere/x", "''", &"x".repeat(300)] {
        world.json(&format!("memory add x --project {name}"), 2);
    }
    world.register(json!([{"name": "../../up", "path": "app"}]));
    world.json("-C app memory add x", 0);
    assert_eq!(world.run_script(".", "find . -name '*.md' -type f"), "./.chime/memory/..%2F..%2Fup.md\n");
    assert_eq!(column(&world.json("memory search x", 0)["hits"], "project"), ["../../up"]);
    assert!(world.json("-C app memory show", 0)["projectMemory"].is_null());
}

#[test]
fn a_name_is_checked_against_the_registry_if_there_is_one() {
    let world = World::with_app("start; git worktree add -q ../aside");
    world.json("memory add x --project anything", 0);
    assert_eq!(world.json("-C app memory add x --project src", 0)["project"], "src");
    world.register(json!([{"name": "website", "path": "app"}]));
    assert_eq!(world.error_code("memory add x --project websiet", 2), "unknown-project");
    world.json("memory show anything", 0);
    assert_eq!(world.json("-C aside memory add x", 0)["project"], "website");
    assert_eq!(world.error_code("memory add x", 2), "no-selection");
}

#[test]
fn remove_deletes_one_note_and_refuses_an_ambiguous_match() {
    let world =
        World::with_app("start; for note in Node 'Node 18' 'Node 20\nand later'; do chime memory add \"$note\"; done");
    let remove = |text: &str, code| world.json(&format!("memory remove '{text}' --project app"), code);
    remove("node", 2);
    remove("Ruby", 1);
    remove("Node", 0);
    remove("later", 0);
    assert_eq!(column(&notes(&world), "text"), ["Node 18"]);
}

#[test]
fn search_needs_every_word_and_spans_notebooks() {
    let world = World::new();
    world.run_script(".", "chime memory add 'Upload TIMEOUT is 30s' --project a; chime memory add 'timeout on upload' --project b; chime memory add upload --project b");
    assert_eq!(column(&world.json("memory search timeout upload", 0)["hits"], "project"), ["a", "b"]);
    assert_eq!(column(&world.json("memory search upload --limit 1", 0)["hits"], "text"), ["upload"]);
    world.json("memory search nothing", 1);
    world.write(".chime/memory/bad.md", b"\0\xff\0");
    assert_eq!(world.json("memory search 30s", 3)["hits"][0]["section"], "Verified Facts");
}

#[test]
fn concurrent_notes_are_all_saved() {
    let world = World::with_app("start; for n in $(seq 40); do chime memory add note$n & done; wait");
    assert_eq!(notes(&world).as_array().unwrap().len(), 40);
}

#[test]
fn a_line_in_another_encoding_keeps_its_bytes() {
    let world = World::with_app("start");
    let saved = b"## Verified Facts\n- \xcf\xf0\xe8";
    world.write(NOTEBOOK_FILE, saved);
    world.run_script("app", "echo piped | chime memory add -");
    let bytes = std::fs::read(world.home.join(NOTEBOOK_FILE)).unwrap();
    assert!(bytes.starts_with(&[saved, &b"\n- piped\n"[..]].concat()));
}

#[test]
fn nested_bullets_comments_and_underlined_headings_follow_markdown_rules() {
    let world = World::with_app("start");
    world.write(NOTEBOOK_FILE, "Verified Facts\n---\n- parent\n  - one\n  - two\n<!--\n## Next Run\n- hidden\n-->\n");
    world.run_script("app", "chime memory remove one; chime memory add last");
    assert_eq!(column(&notes(&world), "text"), ["parent", "two", "last"]);
    assert_eq!(column(&notes(&world), "section"), ["Verified Facts"; 3]);
}

#[test]
fn an_unclosed_fence_hides_no_note() {
    let world = World::with_app("start");
    let written = "## Verified Facts\n- before\n```sh\nmake\n";
    world.write(NOTEBOOK_FILE, written);
    world.run_script("app", "chime memory add '```'; chime memory add later --section next");
    assert_eq!(column(&notes(&world), "text"), ["before", "```", "later"]);
    assert_eq!(column(&notes(&world), "section"), ["Verified Facts", "Verified Facts", "Next Run"]);
    assert!(world.read(NOTEBOOK_FILE).starts_with(written));
}

#[test]
fn a_fence_inside_a_bullet_ends_with_that_bullet() {
    let world = World::with_app("start");
    world.write(NOTEBOOK_FILE, "## Verified Facts\n- one\n  ```\n- two\n## Next Run\n```\n- example\n```\n- three\n");
    assert_eq!(column(&notes(&world), "text"), ["one\n```", "two", "three"]);
    assert_eq!(column(&notes(&world), "section"), ["Verified Facts", "Verified Facts", "Next Run"]);
}

#[test]
fn a_bullet_that_starts_with_a_comment_is_still_a_note() {
    let world = World::with_app("start");
    world.write(NOTEBOOK_FILE, "## Verified Facts\n- <!-- draft --> mine\n");
    world.run_script("app", "chime memory add '1. <!-- first -->'");
    assert_eq!(column(&notes(&world), "text"), ["<!-- draft --> mine", "1. <!-- first -->"]);
}

#[test]
fn a_note_that_would_close_an_open_comment_is_refused() {
    let world = World::with_app("start");
    let written = "## Verified Facts\n<!-- unfinished\n- mine\n";
    world.write(NOTEBOOK_FILE, written);
    assert_eq!(world.error_code("memory add 'a --> b' --project app", 2), "bad-file");
    assert_eq!(world.read(NOTEBOOK_FILE), written);
    world.json("memory add 'a to b' --project app", 0);
    assert_eq!(column(&notes(&world), "text"), ["mine", "a to b"]);
}

#[test]
fn a_note_after_half_of_a_crlf_gets_its_own_line() {
    let world = World::with_app("start");
    world.write(NOTEBOOK_FILE, "## Verified Facts\r\n## Failed Attempts\r\n## Last Session\r\n## Next Run\r\n- one\r");
    world.json("memory add two --section next --project app", 0);
    assert_eq!(column(&notes(&world), "text"), ["one", "two"]);
}
