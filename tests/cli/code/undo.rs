//! Undo, redo and `/tree`, which must never lose what a person wrote.

use std::process::Stdio;

use serde_json::{Value, json};

use super::rig::{Tree, converse, message, project, read, script, shell, tree, turn, write};
use crate::{
    chat::fake::{Ending, Fake, say},
    world::{Dice, Running},
};

fn run(fake: &Fake, command: &str) -> Value {
    turn(fake, "--mode yolo", &[&[shell(command)]], 0)
}

#[test]
fn undo_returns_every_byte_and_redo_every_change() {
    let setting = r#"put .gitattributes '* text eol=lf filter=up'; printf 'a\r\n\351' > crlf; put private; chmod 600 private; put tool; ln -s a.txt link
        put dir/in; put file; mkdir empty; mkdir nested; (cd nested; start); put moved/x; put ../elsewhere/x kept"#;
    let changes = r#"printf 'b\r\n\0' > crlf; rm private; chmod +x tool; ln -sfn dir link; rm -r dir file; echo > dir; mkdir -p file/deep new/empty
        echo > file/deep/x; rmdir empty; echo > nested/a.txt; echo > "$(printf 'odd %%41\n\303\251')"; rm -r moved; ln -s ../elsewhere moved"#;
    for start in ["start; git config filter.up.clean 'tr a-z A-Z'", "put a.txt"] {
        let fake = project(&format!("{start}; {setting}"));
        let git = || {
            Vec::from_iter(fake.fingerprint().into_iter().filter(|(path, _)| path.iter().any(|part| part == ".git")))
        };
        let (before, git_before) = (tree(&fake), git());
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
        assert_eq!(run(&fake, changes)["changedFiles"], changed);
        let after = tree(&fake);
        for _ in 0..2 {
            assert_eq!((&fake.json("-C app undo", 0)["files"], &tree(&fake)), (&changed, &before));
            fake.json("-C app undo", 1);
            fake.json("-C app redo", 0);
            assert_eq!(tree(&fake), after);
        }
        fake.json("-C app redo", 1);
        assert!(git() == git_before && fake.read("elsewhere/x") == "kept\n");
    }
}

#[test]
fn only_the_turn_s_paths_are_restored_and_one_changed_since_stops_all() {
    let fake = project("start; put src/b.txt uncommitted");
    run(&fake, "echo new > a.txt; mkdir made; echo > made/x");
    turn(&fake, "", &[&[read("a.txt"), read("absent")]], 0);
    fake.sh("app", "put made/mine; put a.txt 'by hand'");
    let edited = tree(&fake);
    assert_eq!((&fake.json("-C app/src undo", 1)["conflicts"], tree(&fake)), (&json!(["a.txt"]), edited));
    fake.write("app/a.txt", "new\n");
    insta::assert_snapshot!(fake.chime("-C app undo").snapshot());
    assert_eq!(fake.sh("app", "cat a.txt src/b.txt; ls made"), "one\nuncommitted\nmine\n");
    fake.write("app/made/x", "mine now");
    assert_eq!(fake.json("-C app redo", 1)["conflicts"], json!(["made/x"]));
}

#[test]
fn a_path_that_was_passed_over_is_never_taken_for_absent() {
    let fake = project(
        "start; printf '.env\\nbuild/\\n*.gen\\n' > .gitignore; put .env secret; put build/deep/out; put kept.gen; git add -f kept.gen; put plain; truncate -s 17M big shrinks",
    );
    let before = tree(&fake);
    let report = run(&fake, "echo plain > .gitignore; echo > kept.gen; echo new > plain; echo small > shrinks");
    assert_eq!(
        (&report["changedFiles"], &report["notKept"]),
        (&json!([".gitignore", "kept.gen", "plain", "shrinks"]), &json!(["shrinks"]))
    );
    assert_eq!(fake.json("-C app undo", 0)["notKept"], json!(["shrinks"]));
    let but_shrinks = |mut tree: Tree| (tree.remove(std::path::Path::new("shrinks")), tree).1;
    assert!(but_shrinks(tree(&fake)) == but_shrinks(before) && fake.read("app/shrinks") == "small\n");
    turn(&fake, "", &[&[read("build/deep/out")], &[write("build/deep/out", "edited")]], 0);
    fake.json("-C app undo", 0);
    assert_eq!(fake.read("app/build/deep/out"), "text\n");
}

#[test]
fn a_missing_or_damaged_snapshot_changes_nothing() {
    for damage in [
        "rm -r git",
        "chmod -R u+w git; for file in git/objects/??/*; do echo x > $file; done",
        "rm -r turns",
        "echo '{' > log.json",
    ] {
        let fake = project("start");
        run(&fake, "echo new > a.txt; echo > made");
        let after = tree(&fake);
        fake.sh(".", &format!("cd .chime/snapshots/*/; {damage}"));
        assert!(matches!(fake.chime("-C app undo").code, 2 | 3) && tree(&fake) == after, "{damage}");
        if damage == "rm -r git" {
            run(&fake, "rm -r src");
            assert!(fake.chime("-C app undo").code == 0 && tree(&fake) == after);
        }
    }
}

#[test]
fn a_turn_of_version_1_is_undone() {
    let fake = project("start");
    run(&fake, "echo new > a.txt; echo > made");
    let turn = r#"{"id": "1", "session": "s", "time": "2026-03-04T12:00:00Z", "title": "Old", "notKept": [],
        "changes": [["a%2Etxt", "file 600 5626abf0f72e58d7a153368ba57db4c673c0e171", "file MODE 3e757656cf36eca53338e520d134963a44f793f8"]]}"#;
    let log = r#"{"version": 1, "project": "x", "turns": ["1"], "applied": ["1"], "undone": [], "restoring": null, "prunedAt": null}"#;
    fake.sh(
        ".",
        &format!(
            "chmod 644 app/a.txt; cd .chime/snapshots/*/; put turns/1.json '{}'; put log.json '{log}'",
            turn.replace("MODE", "644")
        ),
    );
    assert_eq!(
        (&fake.json("-C app undo", 0)["turns"][0]["title"], fake.read("app/a.txt").as_str()),
        (&json!("Old"), "one\n")
    );
}

#[test]
fn old_turns_and_their_blobs_are_pruned() {
    let fake = project("put a one");
    let blobs = || fake.sh(".", "find .chime/snapshots/*/git/objects -type f | wc -l").trim().to_owned();
    run(&fake, "echo two > a");
    script(&fake, &[&[shell("echo three > a")]])
        .shell("CHIME_NOW=2026-03-30T00:00:00Z chime -C app code task --mode yolo");
    assert_eq!(blobs(), "3");
    assert_eq!([0, 1].map(|_| fake.shell("CHIME_NOW=2026-04-10T00:00:00Z chime -C app undo").code), [0, 1]);
    assert_eq!((blobs().as_str(), fake.read("app/a").as_str()), ("2", "two\n"));
    let moved = fake.shell("echo /tree 0 | CHIME_NOW=2027-01-01T00:00:00Z chime -C app code --continue");
    assert!(moved.code == 3 && moved.stderr.contains("are gone"), "{}", moved.snapshot());
}

#[test]
fn the_tree_restores_each_point_s_files_under_the_same_rule() {
    let fake = project("start");
    let go = |lines: &[&str]| {
        (
            converse(&fake, "--continue --mode yolo", lines),
            fake.sh("app", "cat a.txt; ls | grep -v '[.]\\|src' || true").replace('\n', " "),
        )
    };
    for command in ["echo 1 > a.txt", "echo 2 > a.txt; touch two", "echo 3 > a.txt; touch three"] {
        script(&fake, &[&[shell(command)]]);
    }
    let first = converse(&fake, "--mode yolo", &["first", "second", "/diff", "/tree 1", "third"]);
    assert!(
        first.stdout.contains("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-1\n+2\n--- /dev/null\n+++ b/two\n"),
        "{}",
        first.snapshot()
    );
    for (lines, files) in [
        (&["/tree 2"][..], "2 two "),
        (&["/tree 0"], "one "),
        (&["/tree 3"], "3 three "),
        (&["/undo", "/undo", "/tree 2"], "2 two "),
    ] {
        assert_eq!(go(lines).1, files, "{lines:?}");
    }
    fake.write("app/two", "by hand");
    let (refused, files) = go(&["/tree 3", "/tree"]);
    assert!(
        refused.code == 1
            && files == "2 two "
            && refused.stdout.contains("changed since  two")
            && refused.stdout.contains("*  2")
    );
    fake.write("app/two", "");
    fake.then([say("Noted")]);
    go(&["/undo", "and now?"]);
    assert!(fake.last().said().contains("ran /undo, which restored a.txt, two"));
}

#[test]
fn a_killed_turn_can_be_undone_without_what_was_edited_after() {
    for is_in_command in [true, false] {
        let fake = project("start; put ../older/x mine; sleep 0.05");
        let wait = if is_in_command { "echo $$ > ~/pid; exec sleep 600" } else { "echo $$ > ~/pid" };
        fake.then([message(&[write("made", "x"), shell(&format!("echo new > a.txt; sleep 0.3; {wait}"))])]);
        fake.then((!is_in_command).then(|| say("Thinking").ending(Ending::Silent)));
        let mut chime = Running(
            fake.command("chime")
                .args("-C app code task --mode yolo --json".split(' '))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        fake.await_text("pid");
        fake.await_requests(2 - usize::from(is_in_command));
        assert_eq!(fake.error_code("-C app undo", 3), "locked");
        chime.0.kill().and(chime.0.wait()).unwrap();
        fake.await_end_of("pid");
        fake.sh("app", "sleep 0.3; put src/b.txt mine; put later; mv ../older .");
        assert_eq!(fake.json("-C app undo", 0)["files"], json!(["a.txt", "made"]));
        assert_eq!(fake.sh("app", "git status -s"), " M src/b.txt\n?? later\n?? older/\n");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_step_of_a_restore_is_finished_by_the_next_start() {
    let fake = project("start; put swap/in");
    run(&fake, "echo earlier > a.txt");
    let before = tree(&fake);
    run(&fake, "echo new > a.txt; rm -r src swap; echo > swap; mkdir made; echo > made/x");
    let after = tree(&fake);
    let mut kills = 0;
    for call in ["rename,renameat,renameat2", "unlink,unlinkat,rmdir", "mkdir,mkdirat"] {
        for nth in 1.. {
            let killed = fake.shell(&format!(
                "strace -o /dev/null -e trace={call} -e inject={call}:signal=KILL:when={nth} chime -C app undo; exit $?"
            ));
            fake.then([say("Hi")]).json("-C app code task", 0);
            let is_undone = tree(&fake) == before;
            assert!(is_undone || (killed.code != 0 && tree(&fake) == after), "{call} {nth}");
            assert_eq!((fake.chime("-C app redo").code, tree(&fake) == after), (i32::from(!is_undone), true));
            if killed.code == 0 {
                break;
            }
            kills += usize::from(is_undone);
        }
    }
    assert!(kills >= 8, "{kills}");
    fake.shell("strace -o /dev/null -e trace=rename -e inject=rename:signal=KILL:when=2 chime -C app undo; true");
    assert!(fake.json("-C app undo", 0)["finishedEarlier"] == true && tree(&fake) == before);
}

#[test]
fn random_turns_undos_redos_and_hand_edits_never_lose_content() {
    for seed in 0..4 {
        let (fake, mut dice) = (project("put a 0"), Dice(seed));
        let (mut applied, mut undone) = (Vec::<(Tree, Tree)>::new(), Vec::new());
        let files = |mut tree: Tree| (tree.retain(|_, (mode, _)| *mode & 0o170_000 != 0o040_000), tree).1;
        for step in 1..=40 {
            let mut edit = || match (dice.pick(&["a", "b", "d", "d/e", "d/f/g"]), dice.below(5)) {
                (path, 0) => format!("rm -rf {path}"),
                (path, 1) => format!("rm -rf {path}; ln -s ../{step} {path}"),
                (path, _) => {
                    format!("test -L d || {{ mkdir -p $(dirname {path}); rm -rf {path}; echo {step} > {path}; }}")
                }
            };
            let (edits, old) = (format!("({}; {}) 2> /dev/null || true", edit(), edit()), files(tree(&fake)));
            let (verb, from, to) = match dice.below(8) {
                0 => {
                    fake.sh("app", &format!("set +e; {edits}"));
                    continue;
                }
                1..=3 => {
                    let (whole, _) = (tree(&fake), run(&fake, &edits));
                    if tree(&fake) != whole {
                        applied.push((old, files(tree(&fake))));
                        undone.clear();
                    }
                    continue;
                }
                4..=6 => ("undo", &mut applied, &mut undone),
                _ => ("redo", &mut undone, &mut applied),
            };
            let (code, new) = (fake.chime(&format!("-C app {verb}")).code, files(tree(&fake)));
            if code != 0 {
                let is_untouched = from.last().is_some_and(|(_, expected)| *expected == old);
                assert!(code == 1 && new == old && !is_untouched, "seed {seed}, step {step}");
                continue;
            }
            let (wanted, expected) = from.pop().unwrap();
            for path in old.keys().chain(new.keys()).chain(wanted.keys()) {
                let is_the_turn_s = wanted.get(path) != expected.get(path);
                assert_eq!(
                    new.get(path),
                    if is_the_turn_s { wanted.get(path) } else { old.get(path) },
                    "seed {seed}, step {step}"
                );
                assert!(
                    new.get(path) == old.get(path) || old.get(path) == expected.get(path),
                    "seed {seed}, step {step}"
                );
            }
            to.push((expected, wanted));
        }
    }
}

#[test]
fn what_came_from_an_ignored_place_is_not_deleted_and_a_lost_env_is_named() {
    let fake = project(
        "start; printf '.env\\n/data\\n' > .gitignore; put src/.env secret; put data/set rows; put .env top; sleep 0.05",
    );
    assert_eq!(
        run(&fake, "mv src web; echo more >> web/b.txt; mv data sets")["notKept"],
        json!(["sets/set", "src/.env"])
    );
    assert_eq!(run(&fake, "rm .env")["notKept"], json!([".env"]));
    assert_eq!(
        [0, 1].map(|_| fake.json("-C app undo", 0)["files"].take()),
        [json!([]), json!(["src/b.txt", "web/b.txt"])]
    );
    assert_eq!(fake.sh("app", "cat web/.env sets/set src/b.txt"), "secret\nrows\ntwo\n");
}

#[test]
fn a_step_that_makes_too_much_or_locks_a_folder_can_still_be_undone() {
    let fake = project("start");
    run(
        &fake,
        "rm a.txt; echo new > src/b.txt; chmod 555 src; mkdir bulk; for n in $(seq 280); do truncate -s 15M bulk/$n; done",
    );
    assert_eq!(fake.json("-C app undo", 0)["files"], json!(["a.txt", "src/b.txt"]));
    assert_eq!(fake.sh("app", "git status -s; ls -ld src | cut -c1-4"), "?? bulk/\ndrwx\n");
}

#[test]
fn ignored_files_hide_no_tracked_one_use_up_no_undo_and_are_named_where_they_stay() {
    let fake = project(
        "start; put .gitignore '*.log'; put src/a.log; mkdir sub; cd sub; start; put x.lock old; save; put .gitignore '*.lock'",
    );
    run(&fake, "echo new > sub/x.lock; mv src web");
    run(&fake, "mkdir -p .cache/v; echo '*' > .cache/.gitignore");
    let undone = fake.chime("-C app undo --json");
    assert_eq!(undone.report(0)["files"], json!(["src/b.txt", "sub/x.lock", "web/b.txt"]));
    assert!(undone.stderr.contains("later files in them: web\n"), "{}", undone.stderr);
    assert_eq!(fake.sh("app", "cat sub/x.lock; ls web"), "old\na.log\n");
}

#[test]
fn a_restore_that_version_1_left_half_done_is_finished() {
    let fake = project("start");
    run(&fake, "echo new > a.txt; echo new > src/b.txt");
    let folder = fake.sh(".", "ls -d .chime/snapshots/*/git/..").trim().to_owned();
    let parse = |path: &str| serde_json::from_str::<Value>(&fake.read(&format!("{folder}/{path}"))).unwrap();
    let id = parse("log.json")["turns"][0].as_str().unwrap().to_owned();
    let changes = parse(&format!("turns/{id}.json"))["changes"].take();
    let steps: Vec<Value> = changes.as_array().unwrap().iter().map(|it| json!([it[0], it[2], it[1]])).collect();
    let log = json!({"version": 1, "project": "x", "turns": [id], "applied": [], "undone": [id], "restoring": ["undo", steps], "prunedAt": null});
    fake.write(&format!("{folder}/log.json"), log.to_string());
    fake.write("app/a.txt", "one\n");
    assert_eq!(
        (&fake.json("-C app undo", 0)["finishedEarlier"], fake.read("app/src/b.txt").as_str()),
        (&json!(true), "two\n")
    );
    fake.json("-C app redo", 0);
}

#[test]
fn a_damaged_copy_is_stored_afresh_before_its_source_is_overwritten() {
    for damage in [": > $blob", "rm $blob", "printf XXXX | dd of=$blob bs=1 seek=6 conv=notrunc"] {
        let fake = project("start; put notes.txt 'my only copy'; sleep 0.05");
        run(&fake, "echo new > a.txt");
        let find = "blob=$(ls ~/.chime/snapshots/*/git/objects/$(git hash-object notes.txt | sed 's|..|&/|'))";
        fake.sh("app", &format!("{find}; chmod u+w $blob; {damage}"));
        run(&fake, "echo overwritten > notes.txt");
        fake.json("-C app undo", 0);
        assert_eq!(fake.read("app/notes.txt"), "my only copy\n", "{damage}");
    }
}

#[test]
fn a_late_turn_adds_no_more_to_its_session_than_an_early_one() {
    let fake = project("start");
    let add_turns = |flags: &str| {
        for _ in 0..20 {
            script(&fake, &[&[shell("echo x >> a.txt")]]);
        }
        converse(&fake, &format!("--mode yolo {flags}"), &["edit"; 20]);
        fake.sh(".", "cat .chime/sessions/*.jsonl | wc -c").trim().parse::<usize>().unwrap()
    };
    let [first, second, third] = ["", "--continue", "--continue"].map(add_turns);
    assert!(third - second < first * 11 / 10, "{first} {second} {third}");
}

#[test]
fn braces_in_an_ignore_rule_hide_nothing_from_undo_as_they_hide_nothing_from_git() {
    let fake = project("start; put .gitignore '*.{js,map}'; put app.js mine");
    run(&fake, "echo new > app.js");
    assert_eq!(fake.json("-C app undo", 0)["files"], json!(["app.js"]));
}
