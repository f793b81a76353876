//! Tests that the model can edit only lines that it was shown, and that its anchors find the lines it means.

use serde_json::json;

use super::fixtures::{Call, anchor, project, read, replace, reports, shell, turn, write};
use crate::chat::fake::Fake;

fn insert(position: &str, line: (usize, &str), text: &str) -> Call {
    ("file_insert", json!({"path": "f", position: anchor(line.0, line.1), "text": text}))
}

fn replace_line(line: (usize, &str), text: &str) -> Call {
    replace("f", line, line, text)
}

#[test]
fn the_edits_of_one_message_all_refer_to_the_file_as_it_was_read() {
    let fake = project("printf '%s\\n' a '}' '}' '}' b c d > f");
    let edits = [
        insert("before", (1, "a"), "}"),
        replace_line((3, "}"), "second"),
        insert("after", (5, "b"), "b1"),
        insert("after", (5, "b"), "b2"),
        replace_line((6, "c"), ""),
        replace_line((7, "d"), "D"),
        replace_line((6, "c"), "twice"),
        replace("f", (2, "}"), (4, "}"), "overlap"),
    ];
    assert_eq!(turn(&fake, "", &[&[read("f")], &edits], 0)["changedFiles"], json!(["f"]));
    assert_eq!(fake.read("app/f"), "}\na\n}\nsecond\n}\nb\nb1\nb2\nD\n");
    let is_stale: Vec<bool> = reports(&fake)[1..].iter().map(|result| result["stale"] == true).collect();
    assert_eq!(is_stale, [false, false, false, false, false, false, true, true]);
}

#[test]
fn later_messages_may_use_fresh_or_old_anchors_but_not_ambiguous_ones() {
    let fake = project("seq 20 | sed 's/^12$/end/' > f");
    let messages: [&[Call]; 5] = [
        &[read("f")],
        &[replace_line((1, "1"), &format!("{}end", "new\n".repeat(11)))],
        &[replace_line((13, "2"), "fresh"), replace_line((20, "20"), "old"), replace_line((12, "end"), "which?")],
        &[replace_line((23, "end"), "the old one")],
        &[replace_line((12, "end"), "the new one")],
    ];
    turn(&fake, "", &messages, 0);
    assert!(fake.read("app/f").ends_with(
        "new\nthe new one\nfresh\n3\n4\n5\n6\n7\n8\n9\n10\n11\nthe old one\n13\n14\n15\n16\n17\n18\n19\nold\n"
    ));
    assert_eq!(reports(&fake)[4]["stale"], true);
}

#[test]
fn every_line_of_a_replaced_range_must_match_what_was_shown() {
    let fake = project("seq 5 > f");
    let replace_range = [replace("f", (1, "1"), (5, "5"), "gone")];
    let messages: [&[Call]; 4] = [
        &[("file_grep", json!({"pattern": "[15]"}))],
        &replace_range,
        &[shell("sed s/3/three/ f > g; mv g f")],
        &replace_range,
    ];
    turn(&fake, "--mode yolo", &messages, 0);
    let results = reports(&fake);
    assert_eq!(results[1]["stale"], true);
    assert_eq!(results[3]["lines"][2]["text"], "three");
    assert_eq!(fake.read("app/f"), "1\n2\nthree\n4\n5\n");
    turn(&fake, "", &[&replace_range, &replace_range], 0);
    assert_eq!(fake.read("app/f"), "gone\n");
}

#[test]
fn a_file_is_overwritten_only_after_all_of_its_current_text_was_read() {
    let fake = project("seq 5 > f");
    let partial_read = ("file_read", json!({"path": "f", "limit": 4}));
    for earlier_calls in [
        vec![read("absent")],
        vec![partial_read],
        vec![read("f"), shell("echo 6 >> f")],
        vec![read("f"), shell("seq 4 > f")],
    ] {
        turn(&fake, "--mode yolo", &[&earlier_calls, &[write("f", "lost")]], 0);
        assert_eq!(reports(&fake).last().unwrap()["error"]["code"], "unread-file");
    }
    turn(&fake, "", &[&[read("f"), write("f", "blind")]], 0);
    assert_eq!(reports(&fake)[1]["error"]["code"], "unread-file");
    turn(
        &fake,
        "",
        &[
            &[read("f")],
            &[write("f", "mine\n"), write("f", "again\n")],
            &[("tool_call", json!({"name": "file_undo", "arguments": {"path": "f"}}))],
        ],
        0,
    );
    assert_eq!(fake.read("app/f"), "mine\n");
}

#[test]
fn a_long_file_is_paged_and_a_long_line_or_output_is_truncated() {
    let fake = project("seq 30000 > f; head -c 100000 /dev/zero | tr '\\0' x > line");
    turn(&fake, "--mode yolo", &[&[read("f"), read("line"), shell("seq 9000; echo 'error: this one'; seq 9000")]], 0);
    let [page, line, output] = &reports(&fake)[..] else { panic!("expected three results") };
    assert_eq!(page["nextOffset"], page["lines"].as_array().unwrap().len() + 1);
    assert_eq!(line["lines"][0]["cut"], true);
    let stdout = output["stdout"].as_str().unwrap();
    assert!(stdout.starts_with("1\n2\n"));
    assert!(stdout.contains("error: this one"));
    assert!(stdout.ends_with("\n9000"));
    assert!(stdout.len() < 20_000);
    let full_path = stdout.split("all is in ").nth(1).unwrap().split(']').next().unwrap();
    turn(&fake, "", &[&[read(full_path)]], 0);
    assert_eq!(reports(&fake)[0]["totalLines"], 18_001);
}

#[test]
fn an_edit_is_stale_if_a_line_changed_was_shown_truncated_or_matches_by_chance() {
    let fake = project("printf '%s\\n' 'a {' '}' b c d e > f; printf 'x%0600d\\n' 0 >> f");
    let long = format!("x{:0600}", 0);
    let cases: [(Call, &str, &[Call]); 3] = [
        (
            read("f"),
            "sed s/^d/mine/ f > g; mv g f",
            &[replace_line((3, "b"), "b"), replace("f", (4, "c"), (6, "e"), "lost")],
        ),
        (("file_grep", json!({"pattern": "^x"})), "true", &[replace_line((7, &long), "lost")]),
        (read("f"), "printf 'new {\\n}\\n' | cat - f > g; mv g f", &[insert("before", (2, "}"), "lost")]),
    ];
    for (read_call, change, edits) in cases {
        turn(&fake, "--mode yolo", &[&[read_call], &[shell(change)], edits], 0);
        assert_eq!(reports(&fake).last().unwrap()["stale"], true, "{change}");
        assert!(!fake.read("app/f").contains("lost"), "{change}");
    }
}

#[test]
fn an_old_anchor_never_matches_another_line_with_the_same_text() {
    let functions = "for n in 1 2 3 4 5 6 7 8; do printf 'fn f%s {\\n  b%s\\n}\\n' $n $n; done > f";
    // Returns the digit in each remaining function name and any inserted text, in order.
    let names = |fake: &Fake| fake.run_script("app", "grep -v '^[ }]' f | tr -d 'fn {\\n'");
    let shift = [replace("f", (1, "fn f1 {"), (3, "}"), ""), replace_line((19, "fn f7 {"), "fn f7 {")];
    let fake = project(functions);
    turn(&fake, "", &[&[read("f")], &shift, &[replace("f", (13, "fn f5 {"), (18, "}"), "")]], 0);
    assert_eq!(names(&fake), "23478");

    let fake = project(functions);
    let after_sixth = |number| [insert("after", (number, "}"), "X")];
    turn(&fake, "", &[&[read("f")], &shift, &after_sixth(18)], 0);
    assert_eq!(reports(&fake)[3]["stale"], true);
    turn(&fake, "--continue", &[&after_sixth(18), &after_sixth(15)], 0);
    assert_eq!(names(&fake), "23456X78");

    let fake = project(functions);
    let renumbered_by_model = [replace("f", (7, "fn f2 {"), (12, "}"), "")];
    turn(&fake, "", &[&[read("f")], &[insert("after", (3, "}"), "X\nY\nZ")], &renumbered_by_model], 0);
    assert_eq!(names(&fake), "1XYZ45678");
}

#[test]
fn a_range_too_long_for_one_reply_is_shown_in_several() {
    let fake = project("seq -f '%060g' 700 > f");
    let [first, last] = [2, 699].map(|number| format!("{number:060}"));
    let replace_range = [replace("f", (2, &first), (699, &last), "")];
    turn(&fake, "", &[&replace_range[..]; 3], 0);
    assert_eq!(fake.read("app/f").lines().count(), 2);
}
