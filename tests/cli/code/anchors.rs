//! The agent's edits, which are held to what it was shown.

use serde_json::json;

use super::rig::{Call, anchor, project, read, replace, results, shell, turn, write};
use crate::chat::fake::Fake;

fn insert(place: &str, line: (usize, &str), text: &str) -> Call {
    ("file_insert", json!({"path": "f", place: anchor(line.0, line.1), "text": text}))
}

fn one(line: (usize, &str), text: &str) -> Call {
    replace("f", line, line, text)
}

#[test]
fn the_edits_of_one_message_all_refer_to_the_file_as_it_was_read() {
    let fake = project("printf '%s\\n' a '}' '}' '}' b c d > f");
    let edits = [
        insert("before", (1, "a"), "}"),
        one((3, "}"), "second"),
        insert("after", (5, "b"), "b1"),
        insert("after", (5, "b"), "b2"),
        one((6, "c"), ""),
        one((7, "d"), "D"),
        one((6, "c"), "twice"),
        replace("f", (2, "}"), (4, "}"), "overlap"),
    ];
    assert_eq!(turn(&fake, "", &[&[read("f")], &edits], 0)["changedFiles"], json!(["f"]));
    assert_eq!(fake.read("app/f"), "}\na\n}\nsecond\n}\nb\nb1\nb2\nD\n");
    assert_eq!(
        Vec::from_iter(results(&fake)[1..].iter().map(|it| it["stale"] == true)),
        [false, false, false, false, false, false, true, true]
    );
}

#[test]
fn later_messages_may_use_fresh_anchors_and_old_ones_but_none_that_means_two_lines() {
    let fake = project("seq 20 | sed 's/^12$/end/' > f");
    let messages: [&[Call]; 5] = [
        &[read("f")],
        &[one((1, "1"), &format!("{}end", "new\n".repeat(11)))],
        &[one((13, "2"), "fresh"), one((20, "20"), "old"), one((12, "end"), "which?")],
        &[one((23, "end"), "the old one")],
        &[one((12, "end"), "the new one")],
    ];
    turn(&fake, "", &messages, 0);
    assert!(fake.read("app/f").ends_with(
        "new\nthe new one\nfresh\n3\n4\n5\n6\n7\n8\n9\n10\n11\nthe old one\n13\n14\n15\n16\n17\n18\n19\nold\n"
    ));
    assert_eq!(results(&fake)[4]["stale"], true);
}

#[test]
fn the_whole_range_must_be_what_was_shown() {
    let fake = project("seq 5 > f");
    let all = [replace("f", (1, "1"), (5, "5"), "gone")];
    let messages: [&[Call]; 4] =
        [&[("file_grep", json!({"pattern": "[15]"}))], &all, &[shell("sed s/3/three/ f > g; mv g f")], &all];
    turn(&fake, "--mode yolo", &messages, 0);
    let results = results(&fake);
    assert_eq!((&results[1]["stale"], &results[3]["lines"][2]["text"]), (&json!(true), &json!("three")));
    assert_eq!(fake.read("app/f"), "1\n2\nthree\n4\n5\n");
    turn(&fake, "", &[&all, &all], 0);
    assert_eq!(fake.read("app/f"), "gone\n");
}

#[test]
fn a_file_is_overwritten_only_once_all_of_it_was_read_as_it_is() {
    let fake = project("seq 5 > f");
    let part = ("file_read", json!({"path": "f", "limit": 4}));
    for before in
        [vec![read("absent")], vec![part], vec![read("f"), shell("echo 6 >> f")], vec![read("f"), shell("seq 4 > f")]]
    {
        turn(&fake, "--mode yolo", &[&before, &[write("f", "lost")]], 0);
        assert_eq!(results(&fake).last().unwrap()["error"]["code"], "unread-file");
    }
    turn(&fake, "", &[&[read("f"), write("f", "blind")]], 0);
    assert_eq!(results(&fake)[1]["error"]["code"], "unread-file");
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
fn a_long_file_or_output_reaches_the_model_in_whole_pieces() {
    let fake = project("seq 30000 > f; head -c 100000 /dev/zero | tr '\\0' x > line");
    turn(&fake, "--mode yolo", &[&[read("f"), read("line"), shell("seq 9000; echo 'error: this one'; seq 9000")]], 0);
    let [page, line, output] = &results(&fake)[..] else { panic!() };
    assert_eq!(page["nextOffset"], page["lines"].as_array().unwrap().len() + 1);
    assert_eq!(line["lines"][0]["cut"], true);
    let stdout = output["stdout"].as_str().unwrap();
    assert!(
        stdout.starts_with("1\n2\n")
            && stdout.contains("error: this one")
            && stdout.ends_with("\n9000")
            && stdout.len() < 20_000
    );
    let whole = stdout.split("all is in ").nth(1).unwrap().split(']').next().unwrap();
    turn(&fake, "", &[&[read(whole)]], 0);
    assert_eq!(results(&fake)[0]["totalLines"], 18_001);
}

#[test]
fn a_line_is_not_seen_by_chance_by_half_or_in_the_same_message() {
    let fake = project("printf '%s\\n' 'a {' '}' b c d e > f; printf 'x%0600d\\n' 0 >> f");
    let long = format!("x{:0600}", 0);
    let cases: [(Call, &str, &[Call]); 3] = [
        (read("f"), "sed s/^d/mine/ f > g; mv g f", &[one((3, "b"), "b"), replace("f", (4, "c"), (6, "e"), "lost")]),
        (("file_grep", json!({"pattern": "^x"})), "true", &[one((7, &long), "lost")]),
        (read("f"), "printf 'new {\\n}\\n' | cat - f > g; mv g f", &[insert("before", (2, "}"), "lost")]),
    ];
    for (look, change, edits) in cases {
        turn(&fake, "--mode yolo", &[&[look], &[shell(change)], edits], 0);
        assert!(results(&fake).last().unwrap()["stale"] == true && !fake.read("app/f").contains("lost"), "{change}");
    }
}

#[test]
fn an_old_number_never_finds_another_line_of_the_same_text() {
    let functions = "for n in 1 2 3 4 5 6 7 8; do printf 'fn f%s {\\n  b%s\\n}\\n' $n $n; done > f";
    let names = |fake: &Fake| fake.sh("app", "grep -v '^[ }]' f | tr -d 'fn {\\n'");
    let shift = [replace("f", (1, "fn f1 {"), (3, "}"), ""), one((19, "fn f7 {"), "fn f7 {")];
    let fake = project(functions);
    turn(&fake, "", &[&[read("f")], &shift, &[replace("f", (13, "fn f5 {"), (18, "}"), "")]], 0);
    assert_eq!(names(&fake), "23478");

    let fake = project(functions);
    let after_sixth = |number| [insert("after", (number, "}"), "X")];
    turn(&fake, "", &[&[read("f")], &shift, &after_sixth(18)], 0);
    assert_eq!(results(&fake)[3]["stale"], true);
    turn(&fake, "--continue", &[&after_sixth(18), &after_sixth(15)], 0);
    assert_eq!(names(&fake), "23456X78");

    let fake = project(functions);
    let by_own_count = [replace("f", (7, "fn f2 {"), (12, "}"), "")];
    turn(&fake, "", &[&[read("f")], &[insert("after", (3, "}"), "X\nY\nZ")], &by_own_count], 0);
    assert_eq!(names(&fake), "1XYZ45678");
}

#[test]
fn a_range_too_long_for_one_reply_is_shown_in_several() {
    let fake = project("seq -f '%060g' 700 > f");
    let [first, last] = [2, 699].map(|number| format!("{number:060}"));
    let all = [replace("f", (2, &first), (699, &last), "")];
    turn(&fake, "", &[&all[..]; 3], 0);
    assert_eq!(fake.read("app/f").lines().count(), 2);
}
