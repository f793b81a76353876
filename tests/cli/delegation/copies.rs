use serde_json::json;

use super::rig::*;
use crate::{
    chat::fake::{Fake, Step, say},
    world::column,
};

const LINES: &str = "start; seq 9 > n.txt; save";

fn change(line: usize, text: &str) -> [Vec<Call>; 2] {
    let old = line.to_string();
    [vec![read("n.txt")], vec![replace("n.txt", (line, &old), (line, &old), text)]]
}

/// A worker in the background that changes nothing, so that the test can work in its copy.
fn copy_of(fake: &Fake) -> String {
    fake.lane("work", [message(&[ask_parent("Ready?")])]);
    fake.json("-C app agents run worker work --background", 0);
    fake.json("jobs wait J1", 5);
    job(fake, "J1")["copy"].as_str().unwrap().to_owned()
}

#[test]
fn a_scout_two_workers_and_a_reviewer_in_one_mission_and_one_undo() {
    let fake = project(&format!("{LINES}; put a.txt uncommitted; put untracked.txt"));
    let before = tree(&fake);
    fake.json("missions add 'Spell out the numbers'", 0);
    child(&fake, "map", &[&[read("n.txt")]], "It is all in n.txt.");
    // Neither gets its first reply until both have asked.
    for (task, line, file) in [("left", 1, "left.txt"), ("right", 9, "right.txt")] {
        let [look, edit] = change(line, task);
        let look = message(&[&look[..], &[read("a.txt"), write(file, task)]].concat());
        fake.lane(
            task,
            [Step::After(6, Box::new(look)), message(&edit), message(&[("file_find", json!({}))]), say("Done.")],
        );
    }
    child(&fake, "check", &[&[read("n.txt")]], "I approve.");
    let workers = json!({"tasks": [{"agent": "worker", "task": "left"}, {"agent": "worker", "task": "right"}]});
    let steps: [&[Call]; 3] = [&[delegate("scout", "map")], &[("subagent", workers)], &[delegate("reviewer", "check")]];
    let report = turn(&fake, "--mission M1", &steps, 0);

    assert_eq!(fake.read("app/n.txt"), "left\n2\n3\n4\n5\n6\n7\n8\nright\n");
    assert_eq!(report["changedFiles"], json!(["left.txt", "n.txt", "right.txt"]));
    let seen = results(&fake, "left");
    assert!(seen[1].to_string().contains("uncommitted"));
    assert_eq!(seen[4]["files"], json!(["a.txt", "left.txt", "n.txt", "src/b.txt", "untracked.txt"]));
    assert!(["left", "right"].iter().all(|word| results(&fake, "check")[0].to_string().contains(word)));
    let mission = fake.json("missions show M1", 0);
    assert_eq!(column(&mission["jobs"], "agent"), ["scout", "worker", "worker", "reviewer"]);
    assert_eq!(column(&mission["jobs"], "state"), ["done"; 4]);
    assert_eq!(report["costUsd"], fake.json("cost", 0)["totalUsd"]);
    assert!((0.0..report["costUsd"].as_f64().unwrap()).contains(&(mission["costUsd"].as_f64().unwrap() - 1e-9)));
    assert!(job(&fake, "J2")["copy"].is_null() && !fake.home.join(".chime/jobs/J2/copy").exists());

    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
fn writers_in_one_message_run_at_once_and_a_conflict_applies_nothing() {
    let fake = project(LINES);
    for task in ["left", "right"] {
        let [look, edit] = change(5, task);
        let look = Step::After(3, Box::new(message(&look)));
        fake.lane(task, [look, message(&[&edit[..], &[write(task, "x")]].concat()), say("Done.")]);
    }
    let report = turn(&fake, "", &[&[delegate("worker", "left"), delegate("worker", "right")]], 0);
    let (results, winner) = (results(&fake, "task"), fake.read("app/n.txt").lines().nth(4).unwrap().to_owned());
    assert_eq!(report["changedFiles"].as_array().unwrap().len(), 2);
    assert!(fake.home.join("app").join(&winner).exists());
    let loser = &results[usize::from(winner == "left")];
    assert_eq!(
        (&loser["ok"], &loser["jobs"][0]["patch"]),
        (&json!(false), &json!({"state": "conflict", "conflicts": ["n.txt"]}))
    );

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
    let scene = "put .gitignore '*.log'; put kept.log; git add -f kept.log; save; put a.txt edited; rm src/b.txt; put new.txt; put x.log; ln -s a.txt link";
    for setup in [
        "start; publish; git gc -q; put c.txt; save",
        "start --object-format=sha256",
        "start; git switch -q --detach",
        "mkdir ../main; cd ../main; start; git worktree add -q ../app; cd ../app",
        "mkdir ../main; cd ../main; start; cd ../app; git clone -q --shared ../main .",
        "mkdir ../main; cd ../main; start; save; cd ../app; git clone -q --depth 1 file://$HOME/main .",
    ] {
        let fake = project(&format!("{setup}; {scene}"));
        let copy = copy_of(&fake);
        let facts = "git log --format=%H; git status --short; git branch --format='%(HEAD)%(refname)' | grep refs/ || true; cat a.txt kept.log; readlink link";
        assert_eq!(fake.sh(&copy, facts), fake.sh("app", facts), "{setup}");
        let ties = "git fsck --no-dangling; git remote; git branch -r; find . -type f -links +1 -o -name alternates -o -name x.log";
        assert_eq!(fake.sh(&copy, ties), "", "{setup}");
    }
}

#[test]
fn a_folder_without_commits_or_without_git_is_copied_too() {
    for setup in ["git init -q .; put a.txt", "put a.txt"] {
        let fake = project(setup);
        child(&fake, "work", &[&[read("a.txt"), write("b.txt", "b")]], "Done.");
        assert_eq!(fake.json("-C app agents run worker work --isolate", 0)["patch"]["state"], "applied");
        assert_eq!((&results(&fake, "work")[0]["ok"], fake.read("app/b.txt").trim()), (&json!(true), "b"));
    }
}

#[test]
fn every_kind_of_change_comes_back_and_the_patch_is_git_s() {
    let fake =
        project("start; put run.sh; printf 'a\\r\\nb' > crlf.txt; put dir/gone.txt; put swap; save; cp -a . ../twin");
    let (before, copy) = (tree(&fake), copy_of(&fake));
    let changes = r"chmod +x run.sh; printf 'a\r\nc' > crlf.txt; rm -r dir swap; put swap/in.txt; ln -s a.txt link
        printf '\0\1\377' > 'b in'; printf 'caf\351\n' > latin.txt; put 'é/n\ew'; : > empty";
    fake.sh(&copy, changes);
    fake.json("jobs apply J1", 0);
    let facts = "git add -A; git write-tree; git reset -q";
    fake.sh("twin", "git apply ../.chime/jobs/J1/changes.patch");
    assert_eq!(fake.sh("app", facts), fake.sh("twin", facts));
    fake.sh("twin", &format!("git clean -qfd; git checkout -q .; {changes}"));
    assert_eq!(fake.sh("app", facts), fake.sh("twin", facts));
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
fn a_patch_never_overwrites_what_was_done_meanwhile() {
    for (in_copy, meanwhile, conflict) in [
        ("put new.txt a", "put new.txt b", "new.txt"),
        ("rm n.txt", "echo 10 >> n.txt", "n.txt"),
        ("echo 10 >> n.txt", "rm n.txt", "n.txt"),
        ("put src/c.txt", "mv src ../out; ln -s ../out src", "src/c.txt"),
        ("put x.log; echo '!x.log' >> .gitignore", "put x.log mine", "x.log"),
        ("head -c 17000000 /dev/zero > big", "true", "big"),
    ] {
        let fake = project(&format!("{LINES}; put .gitignore '*.log'"));
        fake.sh(&copy_of(&fake), &format!("put also.txt; {in_copy}"));
        fake.sh("app", meanwhile);
        let before = tree(&fake);
        assert_eq!(fake.json("jobs apply J1", 1)["patch"]["conflicts"], json!([conflict]), "{in_copy}");
        assert_eq!(tree(&fake), before);
        assert_eq!(fake.json("jobs discard J1", 0)["patch"]["state"], "discarded");
        assert!(fake.chime("jobs show J1 --diff").stdout.contains("+++ b/also.txt"));
    }
}

#[test]
fn a_child_in_a_copy_cannot_name_the_original_and_a_guarded_file_needs_consent() {
    let fake = project("start");
    let original = fake.home.join("app/new.txt").display().to_string();
    child(&fake, "work", &[&[write(&original, "x")]], "No.");
    fake.json("-C app agents run worker work --isolate --allow-path ..", 0);
    assert_eq!(results(&fake, "work")[0]["error"]["hint"], "name it as ./new.txt");
    assert!(!fake.home.join("app/new.txt").exists());

    let fake = project("start");
    fake.sh(&copy_of(&fake), "put .env KEY=1; put plain.txt");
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
    child(&fake, "work", &[&commands.map(shell)], "Done.");
    fake.json("-C app agents run worker work --background --allow-path .. --allow-path src", 0);
    assert_eq!(fake.json("jobs wait J1", 0)["changedFiles"], json!(["a.txt"]));
    let results = results(&fake, "work");
    assert_eq!(results[0]["stdout"], "lib\nSave\ncopy\n", "{}", results[0]);
    assert!(results[1..].iter().all(|result| result["ok"] == false && result["sandboxed"] == true));
    assert_eq!(fake.sh("app", "cat a.txt web/node_modules/lib.js"), "one\nlib\n");
}

#[test]
fn a_conflict_that_was_merged_by_hand_is_left_out() {
    let fake = project(LINES);
    fake.sh(&copy_of(&fake), "put also.txt; sed -i.old 's/5/theirs/' n.txt; rm n.txt.old");
    fake.write("app/n.txt", "merged\n");
    fake.json("jobs apply J1", 1);
    assert_eq!(fake.error_code("jobs apply J1 --except m.txt", 2), "usage");
    fake.json("jobs apply J1 --except ./n.txt", 0);
    assert_eq!(fake.sh("app", "cat n.txt also.txt"), "merged\ntext\n");
}

#[test]
fn what_a_file_tool_writes_comes_back_though_git_ignores_it() {
    let fake = project("start; put .gitignore 'out/'; save");
    let before = tree(&fake);
    child(&fake, "work", &[&[write("out/report.md", "found")]], "Done.");
    assert_eq!(fake.json("-C app agents run worker work --isolate", 0)["changedFiles"], json!(["out/report.md"]));
    assert_eq!(fake.read("app/out/report.md").trim(), "found");
    fake.json("-C app undo", 0);
    assert!(tree(&fake).keys().filter(|path| !path.ends_with("out")).eq(before.keys()));
}

#[test]
fn a_broken_copy_can_be_discarded_and_no_patch_goes_into_a_turn_that_is_under_way() {
    let fake = project("start");
    let copy = copy_of(&fake);
    fake.sh(&copy, "put new.txt");
    let apply = format!("{} jobs apply J1 --json", crate::world::CHIME);
    turn(&fake, "--mode yolo", &[&[shell(&apply)]], 0);
    assert!(results(&fake, "task")[0]["stdout"].as_str().unwrap().contains("locked"));
    std::fs::remove_dir_all(copy).unwrap();
    assert_eq!(fake.json("jobs discard J1", 0)["patch"]["state"], "discarded");
}
