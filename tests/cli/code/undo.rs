//! Tests undo, redo and `/tree`, which must never lose what the user wrote.

use std::path::Path;

use serde_json::json;

use super::fixtures::{Tree, converse, project, read, script, shell, shell_turn, tree, turn, write};
use crate::chat::fake::say;

#[test]
fn undo_restores_every_byte_and_redo_reapplies_every_change() {
    let setup = r#"put .gitattributes '* text eol=lf filter=up'; printf 'a\r\n\351' > crlf; put private; chmod 600 private; put tool; ln -s a.txt link
        put dir/in; put file; mkdir empty; mkdir nested; (cd nested; start); put moved/x; put ../elsewhere/x kept"#;
    let changes = r#"printf 'b\r\n\0' > crlf; rm private; chmod +x tool; ln -sfn dir link; rm -r dir file; echo > dir; mkdir -p file/deep new/empty
        echo > file/deep/x; rmdir empty; echo > nested/a.txt; echo > "$(printf 'odd %%41\n\303\251')"; rm -r moved; ln -s ../elsewhere moved"#;
    for start in ["start; git config filter.up.clean 'tr a-z A-Z'", "put a.txt"] {
        let fake = project(&format!("{start}; {setup}"));
        let git_files = || {
            let mut files = fake.fingerprint();
            files.retain(|path, _| path.iter().any(|part| part == ".git"));
            files
        };
        let before = tree(&fake);
        let git_before = git_files();
        let changed = json!([
            "crlf",
            "dir",
            "dir/in",
            "file",
            "file/deep/x",
            "link",
            "moved",
            "moved/x",
            "nested/a.txt",
            "odd %41\né",
            "private",
            "tool"
        ]);
        assert_eq!(shell_turn(&fake, changes)["changedFiles"], changed);
        let after = tree(&fake);
        for _ in 0..2 {
            assert_eq!(fake.json("-C app undo", 0)["files"], changed);
            assert_eq!(tree(&fake), before);
            fake.json("-C app undo", 1);
            fake.json("-C app redo", 0);
            assert_eq!(tree(&fake), after);
        }
        fake.json("-C app redo", 1);
        assert_eq!(git_files(), git_before);
        assert_eq!(fake.read("elsewhere/x"), "kept\n");
    }
}

#[test]
fn undo_restores_only_the_paths_of_the_turn_and_refuses_if_one_has_changed_since() {
    let fake = project("start; put src/b.txt uncommitted");
    shell_turn(&fake, "echo new > a.txt; mkdir made; echo > made/x");
    turn(&fake, "", &[&[read("a.txt"), read("absent")]], 0);
    fake.run_script("app", "put made/mine; put a.txt 'by hand'");
    let edited = tree(&fake);
    assert_eq!(fake.json("-C app/src undo", 1)["conflicts"], json!(["a.txt"]));
    assert_eq!(tree(&fake), edited);
    fake.write("app/a.txt", "new\n");
    insta::assert_snapshot!(fake.chime("-C app undo").snapshot());
    assert_eq!(fake.run_script("app", "cat a.txt src/b.txt; ls made"), "one\nuncommitted\nmine\n");
    fake.write("app/made/x", "mine now");
    assert_eq!(fake.json("-C app redo", 1)["conflicts"], json!(["made/x"]));
}

#[test]
fn a_path_that_a_snapshot_skipped_is_never_treated_as_absent() {
    let fake = project(
        "start; printf '.env\\nbuild/\\n*.gen\\n' > .gitignore; put .env secret; put build/deep/out; \
         put kept.gen; git add -f kept.gen; put plain; truncate -s 17M big shrinks",
    );
    let before = tree(&fake);
    let report = shell_turn(&fake, "echo plain > .gitignore; echo > kept.gen; echo new > plain; echo small > shrinks");
    assert_eq!(report["changedFiles"], json!([".gitignore", "kept.gen", "plain", "shrinks"]));
    assert_eq!(report["notKept"], json!(["shrinks"]));
    assert_eq!(fake.json("-C app undo", 0)["notKept"], json!(["shrinks"]));
    let without_shrinks = |mut tree: Tree| {
        tree.remove(Path::new("shrinks"));
        tree
    };
    assert_eq!(without_shrinks(tree(&fake)), without_shrinks(before));
    assert_eq!(fake.read("app/shrinks"), "small\n");
    turn(&fake, "", &[&[read("build/deep/out")], &[write("build/deep/out", "edited")]], 0);
    fake.json("-C app undo", 0);
    assert_eq!(fake.read("app/build/deep/out"), "text\n");
}

#[test]
fn old_turns_and_their_blobs_are_pruned() {
    let fake = project("put a one");
    let blob_count = || fake.run_script(".", "find .chime/snapshots/*/git/objects -type f | wc -l").trim().to_owned();
    shell_turn(&fake, "echo two > a");
    script(&fake, &[&[shell("echo three > a")]])
        .shell("CHIME_NOW=2026-03-30T00:00:00Z chime -C app code task --mode yolo");
    assert_eq!(blob_count(), "3");
    let undo_later = || fake.shell("CHIME_NOW=2026-04-10T00:00:00Z chime -C app undo").code;
    assert_eq!(undo_later(), 0);
    assert_eq!(undo_later(), 1);
    assert_eq!(blob_count(), "2");
    assert_eq!(fake.read("app/a"), "two\n");
    let moved = fake.shell("echo /tree 0 | CHIME_NOW=2027-01-01T00:00:00Z chime -C app code --continue");
    assert_eq!(moved.code, 3, "{}", moved.snapshot());
    assert!(moved.stderr.contains("are gone"), "{}", moved.snapshot());
}

#[test]
fn the_tree_command_restores_the_files_of_each_turn_and_refuses_on_a_conflict() {
    let fake = project("start");
    let resume = |lines: &[&str]| converse(&fake, "--continue --mode yolo", lines);
    // Returns the text of a.txt and the names of the files that the turns created.
    let project_state = || fake.run_script("app", "cat a.txt; ls | grep -v '[.]\\|src' || true").replace('\n', " ");
    for command in ["echo 1 > a.txt", "echo 2 > a.txt; touch two", "echo 3 > a.txt; touch three"] {
        script(&fake, &[&[shell(command)]]);
    }
    let first = converse(&fake, "--mode yolo", &["first", "second", "/diff", "/tree 1", "third"]);
    assert!(
        first.stdout.contains("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-1\n+2\n--- /dev/null\n+++ b/two\n"),
        "{}",
        first.snapshot()
    );
    for (lines, expected) in [
        (&["/tree 2"][..], "2 two "),
        (&["/tree 0"], "one "),
        (&["/tree 3"], "3 three "),
        (&["/undo", "/undo", "/tree 2"], "2 two "),
    ] {
        resume(lines);
        assert_eq!(project_state(), expected, "{lines:?}");
    }
    fake.write("app/two", "by hand");
    let refused = resume(&["/tree 3", "/tree"]);
    assert_eq!(refused.code, 1);
    assert_eq!(project_state(), "2 two ");
    assert!(refused.stdout.contains("changed since  two"));
    assert!(refused.stdout.contains("*  2"));
    fake.write("app/two", "");
    fake.then([say("Noted")]);
    resume(&["/undo", "and now?"]);
    assert!(fake.last().conversation().contains("ran /undo, which restored a.txt and deleted two"));
}

#[test]
fn undo_keeps_files_moved_out_of_ignored_paths_and_a_lost_env_file_is_reported() {
    let fake = project(
        "start; printf '.env\\n/data\\n' > .gitignore; put src/.env secret; put data/set rows; put .env top; \
         sleep 0.05",
    );
    assert_eq!(
        shell_turn(&fake, "mv src web; echo more >> web/b.txt; mv data sets")["notKept"],
        json!(["sets/set", "src/.env"])
    );
    assert_eq!(shell_turn(&fake, "rm .env")["notKept"], json!([".env"]));
    assert_eq!(fake.json("-C app undo", 0)["files"], json!([]));
    assert_eq!(fake.json("-C app undo", 0)["files"], json!(["src/b.txt", "web/b.txt"]));
    assert_eq!(fake.run_script("app", "cat web/.env sets/set src/b.txt"), "secret\nrows\ntwo\n");
}

#[test]
fn a_step_that_writes_gigabytes_or_makes_a_folder_read_only_can_be_undone() {
    let fake = project("start");
    shell_turn(
        &fake,
        "rm a.txt; echo new > src/b.txt; chmod 555 src; mkdir bulk; \
         for n in $(seq 280); do truncate -s 15M bulk/$n; done",
    );
    assert_eq!(fake.json("-C app undo", 0)["files"], json!(["a.txt", "src/b.txt"]));
    assert_eq!(fake.run_script("app", "git status -s; ls -ld src | cut -c1-4"), "?? bulk/\ndrwx\n");
}

#[test]
fn ignore_rules_hide_no_tracked_file_and_ignored_files_add_no_undo_step_and_are_reported() {
    let fake = project(
        "start; put .gitignore '*.log'; put src/a.log; mkdir sub; cd sub; start; put x.lock old; save; \
         put .gitignore '*.lock'",
    );
    shell_turn(&fake, "echo new > sub/x.lock; mv src web");
    shell_turn(&fake, "mkdir -p .cache/v; echo '*' > .cache/.gitignore");
    let undone = fake.chime("-C app undo --json");
    assert_eq!(undone.report(0)["files"], json!(["src/b.txt", "sub/x.lock", "web/b.txt"]));
    assert!(undone.stderr.contains("later files in them: web;"), "{}", undone.stderr);
    assert_eq!(fake.run_script("app", "cat sub/x.lock; ls web"), "old\na.log\n");
}

#[test]
fn a_late_turn_adds_no_more_to_its_session_than_an_early_one() {
    let fake = project("start");
    let add_turns = |flags: &str| {
        for _ in 0..20 {
            script(&fake, &[&[shell("echo x >> a.txt")]]);
        }
        converse(&fake, &format!("--mode yolo {flags}"), &["edit"; 20]);
        fake.run_script(".", "cat .chime/sessions/*.jsonl | wc -c").trim().parse::<usize>().unwrap()
    };
    let [first, second, third] = ["", "--continue", "--continue"].map(add_turns);
    assert!(third - second < first * 11 / 10, "{first} {second} {third}");
}

#[test]
fn braces_in_an_ignore_rule_are_literal_as_they_are_in_git() {
    let fake = project("start; put .gitignore '*.{js,map}'; put app.js mine");
    shell_turn(&fake, "echo new > app.js");
    assert_eq!(fake.json("-C app undo", 0)["files"], json!(["app.js"]));
}
