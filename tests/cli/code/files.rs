//! Tests `chime file` as the user runs it from the command line.

use std::fs;

use serde_json::{Value, json};

use super::fixtures::anchor;
use crate::world::{Run, SeededRng, World, column};

fn run_file(world: &World, arguments: &[&str]) -> Run {
    world.run(world.command("chime").args(["--json", "file"]).args(arguments))
}

fn anchors(world: &World, path: &str) -> Vec<String> {
    column(&run_file(world, &["read", path]).report(0)["lines"], "anchor").into_iter().map(str::to_owned).collect()
}

/// Encodes text as UTF-16 with a byte order mark.
fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn an_edit_replies_with_fresh_anchors_and_a_stale_one_with_the_current_lines() {
    let world = World::new();
    world.write("a", "one\ntwo\n\tthree\u{1b}\nfour\n");
    assert_eq!(
        run_file(&world, &["read", "a", "--offset", "2", "--limit", "1"]).report(0)["lines"],
        json!([{"anchor": anchor(2, "two"), "text": "two"}])
    );
    let line = format!("file replace a --start {} --text '-2\n2b'", anchor(2, "two"));
    insta::assert_snapshot!([world.chime(&line).snapshot(), world.chime(&line).snapshot()].concat());
    let stale = world.json(&line, 1);
    assert_eq!(stale["stale"], true);
    assert_eq!(column(&stale["lines"], "anchor"), anchors(&world, "a"));
    let inserted = run_file(&world, &["insert", "a", "--after", &anchor(3, "2b"), "--text", "2c\n"]).report(0);
    assert_eq!(inserted["diff"], "@@ -3,0 +4,1 @@\n+2c\n");
    assert_eq!(inserted["lines"][3]["anchor"], anchor(4, "2c"));
    run_file(&world, &["replace", "a", "--start", &anchor(2, "-2"), "--end", &anchor(4, "2c"), "--text", ""]).report(0);
    for bad in [
        "replace a --start 2 --text x",
        "replace a --start 0:0000 --text x",
        "replace a --start 2:0000 --end 1:0000 --text x",
        "insert a --text x",
        "read a --offset 9",
        "read b",
        "read .",
    ] {
        world.json(&format!("file {bad}"), 2);
    }
    world.json("file replace a --start 99999999999:0000 --text x", 1);
    assert_eq!(world.read("a"), "one\n\tthree\u{1b}\nfour\n");
}

#[test]
fn an_edit_keeps_every_byte_outside_its_range() {
    let world = World::new();
    let utf16_le = |text| utf16(text, u16::to_le_bytes);
    let utf16_be = |text| utf16(text, u16::to_be_bytes);
    let cases: [(&[u8], &str, usize, &[u8]); 11] = [
        (b"\xEF\xBB\xBFa\r\nb\r\n", "--start", 0, b"\xEF\xBB\xBF\xC3\xA9\r\ny\r\nb\r\n"),
        (b"\xEF\xBB\xBFa\n", "--before", 0, b"\xEF\xBB\xBF\xC3\xA9\ny\na\n"),
        (b"a\nb\r\nc\n", "--after", 1, b"a\nb\r\n\xC3\xA9\r\ny\r\nc\n"),
        (b"a\r\nb\nc\r\n", "--start", 1, b"a\r\n\xC3\xA9\ny\nc\r\n"),
        (b"a\r\nb", "--start", 1, b"a\r\n\xC3\xA9\r\ny"),
        (b"a\r\nb", "--after", 1, b"a\r\nb\r\n\xC3\xA9\r\ny"),
        (b"a", "--before", 0, b"\xC3\xA9\ny\na"),
        (b"a\rb\r", "--start", 0, b"\xC3\xA9\ry\rb\r"),
        (b"caf\xE9\nb\n", "--start", 1, b"caf\xE9\n\xE9\ny\n"),
        (&utf16_le("😀\r\nb"), "--start", 1, &utf16_le("😀\r\né\r\ny")),
        (&utf16_be("a\n"), "--after", 0, &utf16_be("a\né\ny\n")),
    ];
    for (before, flag, line, after) in cases {
        world.write("f", before);
        let command = if flag == "--start" { "replace" } else { "insert" };
        run_file(&world, &[command, "f", flag, &anchors(&world, "f")[line], "--text", "é\ny"]).report(0);
        assert_eq!(fs::read(world.home.join("f")).unwrap(), after, "{}", before.escape_ascii());
        assert_eq!(run_file(&world, &["grep", "^é$", "f"]).report(0)["lines"][0]["text"], "é");
        run_file(&world, &["undo", "f"]).report(0);
        assert_eq!(fs::read(world.home.join("f")).unwrap(), before);
    }
    world.write("f", b"\xEF\xBB\xBFold\r\n");
    assert_eq!(world.shell("printf 'a\\nb\\n' | chime file write f --stdin").code, 0);
    assert_eq!(world.read("f"), "\u{feff}a\r\nb\r\n");
}

#[test]
fn a_file_that_cannot_be_edited_without_loss_is_refused() {
    let world = World::new();
    world.run_script(".", "mkfifo pipe; truncate -s 65M huge");
    for (bytes, reason) in [
        (&b"a\0b"[..], "binary"),
        (b"\xFF\xFE\0\0a\0\0\0", "UTF-32"),
        (b"\xFF\xFEa\0\x00\xD8", "UTF-16"),
        (b"caf\xE9\n", "windows-1252"),
        (b"\xEF\xBB\xBFcaf\xE9\n", "not valid UTF-8"),
        (b"caf\xC3\xA9\ncaf\xE9\n", "mixes UTF-8"),
    ] {
        world.write("f", bytes);
        let report = run_file(&world, &["write", "f", "--text", "日本"]).report(2);
        assert!(report["error"]["message"].as_str().unwrap().contains(reason));
        assert_eq!(fs::read(world.home.join("f")).unwrap(), bytes);
    }
    for line in ["read pipe", "write pipe --text a", "read huge"] {
        assert_eq!(world.error_code(&format!("file {line}"), 2), "bad-file", "{line}");
    }
}

#[test]
fn edits_keep_links_and_modes_and_undo_stops_at_an_outside_change() {
    let world = World::new();
    world.run_script(
        ".",
        "chime file write new/real --text one; chmod 741 new/real; ln -s new/real link; \
         chime file write link --text two; chime file write link --text three",
    );
    assert_eq!(world.run_script(".", "test -L link; ls -l new | tail -n +2 | cut -c1-10"), "-rwxr----x\n");
    world.json("file undo link", 0);
    world.write("new/real", "by hand");
    assert_eq!(world.json("file undo link", 1)["refusal"], "changed-since");
    assert_eq!(world.read("link"), "by hand");
    world.write("new/real", "two");
    world.run_script(".", "chime file undo link; test $(cat link) = one; chime file undo new/real; test ! -e new/real");
    assert_eq!(world.json("file undo link", 1)["refusal"], "no-edit");
}

#[test]
fn edits_on_random_bytes_change_only_their_range() {
    let world = World::new();
    let mut rng = SeededRng(7);
    let pieces: [&[u8]; 10] = [b"a", b"}", b" ", b"\n", b"\n", b"\r\n", b"\r", b"\xE9", b"\xC3\xA9", b"\xEF\xBB\xBF"];
    for _ in 0..120 {
        let end = rng.pick(&[&b"z\n"[..], b"\nz"]);
        let old: Vec<u8> = (0..rng.below(30)).flat_map(|_| rng.pick(&pieces)).chain(end).copied().collect();
        let bom_length = if old.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
        let is_damaged = bom_length > 0 && str::from_utf8(&old).is_err();
        let lines: Vec<&[u8]> = old[bom_length..].split_inclusive(|byte| *byte == b'\n').collect();
        world.write("f", &old);
        let line_anchors = anchors(&world, "f");
        let first = rng.below(lines.len());
        let last = first + rng.below(lines.len() - first);
        let text = rng.pick(&["X", "X\nY\n", "X\r\n\r\nY", ""]);
        // Empty text is always a replacement, which deletes the range.
        let roll = rng.below(3);
        let operation = if text.is_empty() { 0 } else { roll };
        let (arguments, replaced) = match operation {
            0 => (vec!["replace", "f", "--start", &line_anchors[first], "--end", &line_anchors[last]], first..last + 1),
            1 => (vec!["insert", "f", "--before", &line_anchors[first]], first..first),
            _ => (vec!["insert", "f", "--after", &line_anchors[first]], first + 1..first + 1),
        };
        run_file(&world, &[&arguments[..], &["--text", text]].concat()).report(if is_damaged { 2 } else { 0 });
        let new = fs::read(world.home.join("f")).unwrap();
        if is_damaged {
            assert_eq!(new, old);
            continue;
        }

        let head = [&old[..bom_length], &lines[..replaced.start].concat()].concat();
        let tail = lines[replaced.end..].concat();
        let middle =
            new.strip_prefix(&head[..]).and_then(|rest| rest.strip_suffix(&tail[..])).map(String::from_utf8_lossy);
        assert_eq!(
            middle.as_ref().map(|middle| middle.trim().replace('\r', "")),
            Some(text.trim().replace('\r', "")),
            "{} {arguments:?}",
            old.escape_ascii()
        );
        if !text.is_empty() {
            assert_eq!(new.ends_with(b"\n"), old.ends_with(b"\n"));
        }
    }
}

#[test]
fn find_and_grep_obey_ignore_files_and_do_not_follow_links() {
    let world = World::with_app(
        "start; put .gitignore '*.log'; put .ignore gen; put x.log two; put gen/c.txt two; put .hidden/d.txt TWO; \
         printf 'two\\0' > bin; put ../out/e.txt two; ln -s ../out dir; ln -s ../out/e.txt link",
    );
    let found = |line: &str| world.json(&format!("-C app file find {line}"), 0)["files"].take();
    assert_eq!(found("'*.txt'"), json!([".hidden/d.txt", "a.txt", "src/b.txt"]));
    assert_eq!(found("SRC/"), json!(["src/b.txt"]));
    assert_eq!(found("'*' src"), json!(["src/b.txt"]));
    world.json("-C app file find '*.log'", 1);
    world.json("-C app file find HEAD", 1);
    let hits = |line: &str| -> Value { world.json(&format!("-C app file grep {line}"), 0)["lines"].take() };
    assert_eq!(hits("two"), json!([{"path": "src/b.txt", "anchor": anchor(1, "two"), "text": "two"}]));
    assert_eq!(column(&hits("-i 't.o' -g '!src/**'"), "path"), [".hidden/d.txt"]);
    world.write("app/a.txt", "1\n2\n(\n4\n5\n");
    assert_eq!(column(&hits("-F '(' --context 1"), "text"), ["2", "(", "4"]);
    assert_eq!(world.json("-C app file grep '[0-9]' --limit 2", 0)["more"], true);
    world.json("-C app file grep '('", 2);
    world.json("-C app file grep absent", 1);
}
