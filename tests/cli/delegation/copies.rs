//! Tests the private copies in which subagents work, and how their patches are applied to the project.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, Step, say},
    world::column,
};

/// A setup script for a repository whose `n.txt` has the numbers 1 to 9, one to a line.
const NUMBERED_LINES: &str = "start; seq 9 > n.txt; save";

/// Returns the calls of two replies: the first reads `n.txt`, and the second replaces one of its lines.
fn read_and_replace(line: usize, text: &str) -> [Vec<Call>; 2] {
    let old = line.to_string();
    [vec![read("n.txt")], vec![replace("n.txt", (line, &old), (line, &old), text)]]
}

/// Starts a background worker that only asks a question. Returns the path of its copy, for the test to edit.
fn start_idle_worker(fake: &Fake) -> String {
    fake.lane("work", [message(&[ask_parent("Ready?")])]);
    fake.json("-C app agents run worker work --background", 0);
    fake.json("jobs wait J1", 5);
    job(fake, "J1")["copy"].as_str().unwrap().to_owned()
}

#[test]
fn one_undo_reverts_a_mission_with_a_scout_two_workers_and_a_reviewer() {
    let fake = project(&format!("{NUMBERED_LINES}; put a.txt uncommitted; put untracked.txt"));
    let before = tree(&fake);
    fake.json("missions add 'Spell out the numbers'", 0);
    script_subagent(&fake, "map", &[&[read("n.txt")]], "It is all in n.txt.");
    // Neither worker gets its first reply until both have sent a request, which proves that they run in parallel.
    for (task, line, file) in [("left", 1, "left.txt"), ("right", 9, "right.txt")] {
        let [read_calls, edit_calls] = read_and_replace(line, task);
        let first_reply = message(&[&read_calls[..], &[read("a.txt"), write(file, task)]].concat());
        fake.lane(
            task,
            [
                Step::AfterRequests(6, Box::new(first_reply)),
                message(&edit_calls),
                message(&[("file_find", json!({}))]),
                say("Done."),
            ],
        );
    }
    script_subagent(&fake, "check", &[&[read("n.txt")]], "I approve.");
    let workers = json!({"tasks": [{"agent": "worker", "task": "left"}, {"agent": "worker", "task": "right"}]});
    let steps: [&[Call]; 3] = [&[delegate("scout", "map")], &[("subagent", workers)], &[delegate("reviewer", "check")]];
    let report = turn(&fake, "--mission M1", &steps, 0);

    assert_eq!(fake.read("app/n.txt"), "left\n2\n3\n4\n5\n6\n7\n8\nright\n");
    assert_eq!(report["changedFiles"], json!(["left.txt", "n.txt", "right.txt"]));
    let left_results = results(&fake, "left");
    assert!(left_results[1].contains("uncommitted"));
    assert_eq!(left_results[4], "a.txt\nleft.txt\nn.txt\nsrc/b.txt\nuntracked.txt");
    let reviewed = results(&fake, "check").remove(0);
    assert!(reviewed.contains("left"));
    assert!(reviewed.contains("right"));
    let mission = fake.json("missions show M1", 0);
    assert_eq!(column(&mission["jobs"], "agent"), ["scout", "worker", "worker", "reviewer"]);
    assert_eq!(column(&mission["jobs"], "state"), ["done"; 4]);
    assert_eq!(report["costUsd"], fake.json("cost", 0)["totalUsd"]);
    let mission_cost = mission["costUsd"].as_f64().unwrap();
    assert!(mission_cost >= 1e-9);
    assert!(mission_cost - 1e-9 < report["costUsd"].as_f64().unwrap());
    assert!(job(&fake, "J2")["copy"].is_null());
    assert!(!fake.home.join(".chime/jobs/J2/copy").exists());

    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
fn workers_in_one_message_run_in_parallel_and_a_conflicting_patch_is_not_applied() {
    let fake = project(NUMBERED_LINES);
    for task in ["left", "right"] {
        let [read_calls, edit_calls] = read_and_replace(5, task);
        let first_reply = Step::AfterRequests(3, Box::new(message(&read_calls)));
        fake.lane(task, [first_reply, message(&[&edit_calls[..], &[write(task, "x")]].concat()), say("Done.")]);
    }
    let report = turn(&fake, "", &[&[delegate("worker", "left"), delegate("worker", "right")]], 0);
    let results = reports(&fake);
    let winner = fake.read("app/n.txt").lines().nth(4).unwrap().to_owned();
    assert_eq!(report["changedFiles"].as_array().unwrap().len(), 2);
    assert!(fake.home.join("app").join(&winner).exists());
    let loser = if winner == "left" { &results[1] } else { &results[0] };
    assert_eq!(loser["ok"], false);
    assert_eq!(loser["jobs"][0]["patch"], json!({"state": "conflict", "conflicts": ["n.txt"]}));

    let id = loser["jobs"][0]["id"].as_str().unwrap();
    assert_eq!(report["unfinishedJobs"][0]["id"], id);
    fake.json(&format!("jobs apply {id}"), 1);
    fake.json("-C app undo", 0);
    fake.json(&format!("jobs apply {id}"), 0);
    assert!(!fake.read("app/n.txt").contains(&winner));
    assert_eq!(fake.error_code(&format!("jobs apply {id}"), 2), "wrong-state");
}

#[test]
fn a_copy_has_the_history_and_the_uncommitted_work_and_shares_nothing() {
    let local_changes = "put .gitignore '*.log'; put kept.log; git add -f kept.log; save; put a.txt edited; \
                         rm src/b.txt; put new.txt; put x.log; ln -s a.txt link";
    for setup in [
        "start; publish; git gc -q; put c.txt; save",
        "start --object-format=sha256",
        "start; git switch -q --detach",
        "mkdir ../main; cd ../main; start; git worktree add -q ../app; cd ../app",
        "mkdir ../main; cd ../main; start; cd ../app; git clone -q --shared ../main .",
        "mkdir ../main; cd ../main; start; save; cd ../app; git clone -q --depth 1 file://$HOME/main .",
    ] {
        let fake = project(&format!("{setup}; {local_changes}"));
        let copy = start_idle_worker(&fake);
        let describe = "git log --format=%H; git status --short; \
                        git branch --format='%(HEAD)%(refname)' | grep refs/ || true; cat a.txt kept.log; \
                        readlink link";
        assert_eq!(fake.run_script(&copy, describe), fake.run_script("app", describe), "{setup}");
        let find_shared = "git fsck --no-dangling; git remote; git branch -r; \
                           find . -type f -links +1 -o -name alternates -o -name x.log";
        assert_eq!(fake.run_script(&copy, find_shared), "", "{setup}");
    }
}

#[test]
fn a_folder_without_commits_or_without_git_is_copied_too() {
    for setup in ["git init -q .; put a.txt", "put a.txt"] {
        let fake = project(setup);
        script_subagent(&fake, "work", &[&[read("a.txt"), write("b.txt", "b")]], "Done.");
        assert_eq!(fake.json("-C app agents run worker work --isolate", 0)["patch"]["state"], "applied");
        assert!(!tells_of_failure(&results(&fake, "work")[0]));
        assert_eq!(fake.read("app/b.txt").trim(), "b");
    }
}

#[test]
fn every_kind_of_change_is_applied_and_git_can_apply_the_patch_file() {
    let fake =
        project("start; put run.sh; printf 'a\\r\\nb' > crlf.txt; put dir/gone.txt; put swap; save; cp -a . ../twin");
    let before = tree(&fake);
    let copy = start_idle_worker(&fake);
    let changes = r"chmod +x run.sh; printf 'a\r\nc' > crlf.txt; rm -r dir swap; put swap/in.txt; ln -s a.txt link
        printf '\0\1\377' > 'b in'; printf 'caf\351\n' > latin.txt; put 'é/n\ew'; : > empty";
    fake.run_script(&copy, changes);
    fake.json("jobs apply J1", 0);
    let describe = "git add -A; git write-tree; git reset -q";
    fake.run_script("twin", "git apply ../.chime/jobs/J1/changes.patch");
    assert_eq!(fake.run_script("app", describe), fake.run_script("twin", describe));
    fake.run_script("twin", &format!("git clean -qfd; git checkout -q .; {changes}"));
    assert_eq!(fake.run_script("app", describe), fake.run_script("twin", describe));
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
fn a_patch_never_overwrites_changes_made_since_the_copy() {
    for (in_copy, meanwhile, conflict) in [
        ("put new.txt a", "put new.txt b", "new.txt"),
        ("rm n.txt", "echo 10 >> n.txt", "n.txt"),
        ("echo 10 >> n.txt", "rm n.txt", "n.txt"),
        ("put src/c.txt", "mv src ../out; ln -s ../out src", "src/c.txt"),
        ("put x.log; echo '!x.log' >> .gitignore", "put x.log mine", "x.log"),
        ("head -c 17000000 /dev/zero > big", "true", "big"),
    ] {
        let fake = project(&format!("{NUMBERED_LINES}; put .gitignore '*.log'"));
        fake.run_script(&start_idle_worker(&fake), &format!("put also.txt; {in_copy}"));
        fake.run_script("app", meanwhile);
        let before = tree(&fake);
        assert_eq!(fake.json("jobs apply J1", 1)["patch"]["conflicts"], json!([conflict]), "{in_copy}");
        assert_eq!(tree(&fake), before);
        assert_eq!(fake.json("jobs discard J1", 0)["patch"]["state"], "discarded");
        assert!(fake.chime("jobs show J1 --diff").stdout.contains("+++ b/also.txt"));
    }
}

#[test]
fn a_subagent_in_a_copy_cannot_write_to_the_original_and_a_protected_file_needs_consent() {
    let fake = project("start");
    let original = fake.home.join("app/new.txt").display().to_string();
    script_subagent(&fake, "work", &[&[write(&original, "x")]], "No.");
    fake.json("-C app agents run worker work --isolate --allow-path ..", 0);
    assert!(results(&fake, "work")[0].contains("Hint: name it as ./new.txt"));
    assert!(!fake.home.join("app/new.txt").exists());

    let fake = project("start");
    fake.run_script(&start_idle_worker(&fake), "put .env KEY=1; put plain.txt");
    let apply = ("jobs_apply", json!({"id": "J1"}));
    turn(&fake, "", &[std::slice::from_ref(&apply)], 5);
    turn(&fake, "--mode plan", &[&[apply]], 5);
    assert!(!fake.home.join("app/plain.txt").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn commands_in_a_copy_see_the_dependencies_and_change_only_the_copy() {
    let fake = project("start; put .gitignore 'node_modules/'; put web/node_modules/lib.js lib; put web/x; save");
    let commands = [
        "cat web/node_modules/lib.js; git log --format=%s -1; echo copy > a.txt; cat ~/app/a.txt",
        "echo no > web/node_modules/lib.js",
        "echo no > ~/app/a.txt",
        "echo no > ~/app/src/b.txt",
        "git commit -qam no",
    ];
    script_subagent(&fake, "work", &[&commands.map(shell)], "Done.");
    fake.json("-C app agents run worker work --background --allow-path .. --allow-path src", 0);
    assert_eq!(fake.json("jobs wait J1", 0)["changedFiles"], json!(["a.txt"]));
    let results = results(&fake, "work");
    assert_eq!(results[0], "lib\nSave\ncopy");
    for result in &results[1..] {
        assert!(result.contains("Read-only file system") && tells_of_failure(result), "{result}");
    }
    assert_eq!(fake.run_script("app", "cat a.txt web/node_modules/lib.js"), "one\nlib\n");
}

#[test]
fn except_skips_a_conflict_that_was_merged_by_hand() {
    let fake = project(NUMBERED_LINES);
    fake.run_script(&start_idle_worker(&fake), "put also.txt; sed -i.old 's/5/theirs/' n.txt; rm n.txt.old");
    fake.write("app/n.txt", "merged\n");
    fake.json("jobs apply J1", 1);
    assert_eq!(fake.error_code("jobs apply J1 --except m.txt", 2), "usage");
    fake.json("jobs apply J1 --except ./n.txt", 0);
    assert_eq!(fake.run_script("app", "cat n.txt also.txt"), "merged\ntext\n");
}

#[test]
fn a_file_written_by_a_file_tool_is_applied_even_if_git_ignores_it() {
    let fake = project("start; put .gitignore 'out/'; save");
    let before = tree(&fake);
    script_subagent(&fake, "work", &[&[write("out/report.md", "found")]], "Done.");
    assert_eq!(fake.json("-C app agents run worker work --isolate", 0)["changedFiles"], json!(["out/report.md"]));
    assert_eq!(fake.read("app/out/report.md").trim(), "found");
    fake.json("-C app undo", 0);
    assert!(tree(&fake).keys().filter(|path| !path.ends_with("out")).eq(before.keys()));
}

#[test]
fn a_broken_copy_can_be_discarded_and_no_patch_is_applied_during_a_turn() {
    let fake = project("start");
    let copy = start_idle_worker(&fake);
    fake.run_script(&copy, "put new.txt");
    let apply = format!("{} jobs apply J1 --json", crate::world::CHIME);
    turn(&fake, "--mode yolo", &[&[shell(&apply)]], 0);
    assert!(reports(&fake)[0]["stdout"].as_str().unwrap().contains("locked"));
    std::fs::remove_dir_all(copy).unwrap();
    assert_eq!(fake.json("jobs discard J1", 0)["patch"]["state"], "discarded");
}
