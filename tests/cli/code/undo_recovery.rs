//! Tests undo after a kill, with damaged snapshots, and with snapshots in an older format.

use std::process::Stdio;

use serde_json::{Value, json};

use super::fixtures::{message, project, shell, shell_turn, tree, write};
use crate::{
    chat::fake::{Ending, say},
    world::ChildGuard,
};

#[test]
fn undo_changes_nothing_if_a_snapshot_is_missing_or_damaged() {
    for damage in [
        "rm -r git",
        "chmod -R u+w git; for file in git/objects/??/*; do echo x > $file; done",
        "rm -r turns",
        "echo '{' > log.json",
    ] {
        let fake = project("start");
        shell_turn(&fake, "echo new > a.txt; echo > made");
        let after = tree(&fake);
        fake.run_script(".", &format!("cd .chime/snapshots/*/; {damage}"));
        assert!(matches!(fake.chime("-C app undo").code, 2 | 3), "{damage}");
        assert_eq!(tree(&fake), after, "{damage}");
        if damage == "rm -r git" {
            shell_turn(&fake, "rm -r src");
            assert_eq!(fake.chime("-C app undo").code, 0);
            assert_eq!(tree(&fake), after);
        }
    }
}

#[test]
fn a_damaged_blob_is_stored_again_before_its_file_is_overwritten() {
    for damage in [": > $blob", "rm $blob", "printf XXXX | dd of=$blob bs=1 seek=6 conv=notrunc"] {
        let fake = project("start; put notes.txt 'my only copy'; sleep 0.05");
        shell_turn(&fake, "echo new > a.txt");
        let find = "blob=$(ls ~/.chime/snapshots/*/git/objects/$(git hash-object notes.txt | sed 's|..|&/|'))";
        fake.run_script("app", &format!("{find}; chmod u+w $blob; {damage}"));
        shell_turn(&fake, "echo overwritten > notes.txt");
        fake.json("-C app undo", 0);
        assert_eq!(fake.read("app/notes.txt"), "my only copy\n", "{damage}");
    }
}

#[test]
fn undoing_a_killed_turn_keeps_edits_made_after_the_kill() {
    for is_in_command in [true, false] {
        let fake = project("start; put ../older/x mine; sleep 0.05");
        let wait = if is_in_command { "echo $$ > ~/pid; exec sleep 600" } else { "echo $$ > ~/pid" };
        fake.then([message(&[write("made", "x"), shell(&format!("echo new > a.txt; sleep 0.3; {wait}"))])]);
        if !is_in_command {
            fake.then([say("Thinking").ending(Ending::Silent)]);
        }
        let mut chime = ChildGuard(
            fake.command("chime")
                .args("-C app code task --mode yolo --json".split(' '))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        fake.await_text("pid");
        fake.await_requests(if is_in_command { 1 } else { 2 });
        assert_eq!(fake.error_code("-C app undo", 3), "locked");
        chime.0.kill().unwrap();
        chime.0.wait().unwrap();
        fake.await_end_of("pid");
        fake.run_script("app", "sleep 0.3; put src/b.txt mine; put later; mv ../older .");
        assert_eq!(fake.json("-C app undo", 0)["files"], json!(["a.txt", "made"]));
        assert_eq!(fake.run_script("app", "git status -s"), " M src/b.txt\n?? later\n?? older/\n");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_step_of_a_restore_is_finished_by_the_next_start() {
    let fake = project("start; put swap/in");
    shell_turn(&fake, "echo earlier > a.txt");
    let before = tree(&fake);
    shell_turn(&fake, "echo new > a.txt; rm -r src swap; echo > swap; mkdir made; echo > made/x");
    let after = tree(&fake);
    let mut recovered_kills = 0;
    for call in ["rename,renameat,renameat2", "unlink,unlinkat,rmdir", "mkdir,mkdirat"] {
        for nth in 1.. {
            let killed = fake.shell(&format!(
                "strace -o /dev/null -e trace={call} -e inject={call}:signal=KILL:when={nth} chime -C app undo; exit $?"
            ));
            fake.then([say("Hi")]).json("-C app code task", 0);
            let is_undone = tree(&fake) == before;
            if !is_undone {
                assert_ne!(killed.code, 0, "{call} {nth}");
                assert_eq!(tree(&fake), after, "{call} {nth}");
            }
            assert_eq!(fake.chime("-C app redo").code, if is_undone { 0 } else { 1 });
            assert_eq!(tree(&fake), after);
            if killed.code == 0 {
                break;
            }
            if is_undone {
                recovered_kills += 1;
            }
        }
    }
    assert!(recovered_kills >= 8, "{recovered_kills}");
    fake.shell("strace -o /dev/null -e trace=rename -e inject=rename:signal=KILL:when=2 chime -C app undo; true");
    assert_eq!(fake.json("-C app undo", 0)["finishedEarlier"], true);
    assert_eq!(tree(&fake), before);
}

#[test]
fn a_turn_stored_in_format_version_1_can_be_undone() {
    let fake = project("start");
    shell_turn(&fake, "echo new > a.txt; echo > made");
    let turn = r#"{"id": "1", "session": "s", "time": "2026-03-04T12:00:00Z", "title": "Old", "notKept": [],
        "changes": [["a%2Etxt", "file 600 5626abf0f72e58d7a153368ba57db4c673c0e171", "file MODE 3e757656cf36eca53338e520d134963a44f793f8"]]}"#;
    let log = r#"{"version": 1, "project": "x", "turns": ["1"], "applied": ["1"], "undone": [], "restoring": null, "prunedAt": null}"#;
    fake.run_script(
        ".",
        &format!(
            "chmod 644 app/a.txt; cd .chime/snapshots/*/; put turns/1.json '{}'; put log.json '{log}'",
            turn.replace("MODE", "644")
        ),
    );
    assert_eq!(fake.json("-C app undo", 0)["turns"][0]["title"], "Old");
    assert_eq!(fake.read("app/a.txt"), "one\n");
}

#[test]
fn a_half_done_restore_in_format_version_1_is_finished() {
    let fake = project("start");
    shell_turn(&fake, "echo new > a.txt; echo new > src/b.txt");
    let folder = fake.run_script(".", "ls -d .chime/snapshots/*/git/..").trim().to_owned();
    let parse = |path: &str| serde_json::from_str::<Value>(&fake.read(&format!("{folder}/{path}"))).unwrap();
    let id = parse("log.json")["turns"][0].as_str().unwrap().to_owned();
    let changes = parse(&format!("turns/{id}.json"))["changes"].take();
    // A change is [path, before, after], and an undo step swaps the last two.
    let steps: Vec<Value> =
        changes.as_array().unwrap().iter().map(|change| json!([change[0], change[2], change[1]])).collect();
    let log = json!({
        "version": 1,
        "project": "x",
        "turns": [id],
        "applied": [],
        "undone": [id],
        "restoring": ["undo", steps],
        "prunedAt": null,
    });
    fake.write(&format!("{folder}/log.json"), log.to_string());
    fake.write("app/a.txt", "one\n");
    assert_eq!(fake.json("-C app undo", 0)["finishedEarlier"], true);
    assert_eq!(fake.read("app/src/b.txt"), "two\n");
    fake.json("-C app redo", 0);
}
