//! Tests `chime review`.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    code::fixtures::tree,
    tui::pty::Pty,
    world::column,
};

const TWENTY_LINES: &str = "start; seq 20 > n.txt; save";

fn board_status(fake: &Fake, id: &str) -> String {
    fake.json(&format!("handoff show {id}"), 0)["status"].as_str().unwrap().to_owned()
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_task_is_queued_sent_back_done_again_applied_and_undone() {
    let fake = project("start");
    let id = queue(&fake, "'Greet people' --project ./app");
    script_approvals(script_subagent(&fake, "Greet people", &[&[write("hi.txt", "yo")]], "Greeted."), 2).json("run", 0);
    assert_eq!(fake.error_code(&format!("review retry {id} --comment ' '"), 2), "usage");
    fake.json(&format!("review retry {id} --comment 'Be polite'"), 0);
    assert_eq!((waiting(&fake), board_status(&fake, "P1")), (String::new(), "rejected".to_owned()));

    let task =
        script_subagent(&fake, "Greet people", &[&[write("hi.txt", "Good day")]], "Greeted.").json("run", 0)["tasks"]
            [0]
        .clone();
    let told = fake.requests_in_lane("Greet people").pop().unwrap().conversation();
    assert!(told.contains("Be polite") && told.contains("+yo"), "{told}");
    let entry = ledger_entry(&task)["id"].as_str().unwrap().to_owned();
    for name in ["p2", &id, &id[..5], &entry, &entry[..9]] {
        assert_eq!(fake.json(&format!("review show {name}"), 0)["id"], "P2");
    }
    let text = fake
        .chime("review show P2")
        .stdout
        .replace(&id, "TASK")
        .replace(task["witnesses"][0]["session"].as_str().unwrap(), "ID");
    insta::assert_snapshot!(text.replace(fake.home.to_str().unwrap(), "~"));
    assert_eq!(fake.error_code("review apply P1", 2), "wrong-state");

    let before = tree(&fake);
    let resolution = || fake.json(&format!("ledger show {entry}"), 0)["resolution"].clone();
    assert_eq!(fake.json(&format!("review apply {id}"), 0)["files"], json!(["hi.txt"]));
    assert_eq!(fake.read("app/hi.txt"), "Good day");
    assert_eq!(
        (waiting(&fake), board_status(&fake, "P2"), resolution()),
        (String::new(), "merged".to_owned(), json!("approved"))
    );
    assert_eq!(fake.json("briefing", 0)["awaiting"], json!([]));
    assert_eq!(fake.json("review apply P2", 0)["outcome"], "already-applied");

    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
    assert_eq!(
        (waiting(&fake), board_status(&fake, "P2"), resolution()),
        ("P2".to_owned(), "open".to_owned(), json!("pending"))
    );
    assert_eq!(fake.json("trust", 0)["evidence"]["applied"], 0);
    fake.json("-C app redo", 0);
    assert_eq!(waiting(&fake), "");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_patch_merges_with_later_commits_and_uncommitted_work_or_changes_nothing() {
    let fake = project(TWENTY_LINES);
    propose(&fake, "Spell ten", "sed -i s/^10$/ten/ n.txt; echo new > new.txt");
    assert_eq!(fake.json("review show P1", 0)["headMoved"], false);
    fake.run_script("app", "sed -i s/^8$/eight/ n.txt; save");
    assert_eq!(fake.json("review show P1", 0)["headMoved"], true);

    for (work, file) in [("sed -i s/^10$/mine/ n.txt", "n.txt"), ("put new.txt mine", "new.txt")] {
        fake.run_script("app", work);
        let before = tree(&fake);
        assert_eq!(fake.json("review apply P1", 1)["conflicts"], json!([file]));
        assert_eq!((tree(&fake), waiting(&fake)), (before, "P1".to_owned()));
        fake.run_script("app", "git checkout -q .; git clean -qf");
    }

    fake.run_script("app", "sed -i s/^1$/staged/ n.txt; git add n.txt; sed -i s/^20$/loose/ n.txt; chmod 600 n.txt");
    let (before, staged) = (tree(&fake), fake.run_script("app", "git diff --cached"));
    fake.json("review apply P1", 0);
    assert_eq!(fake.run_script("app", "grep '[a-z]' n.txt | xargs; stat -c %a n.txt"), "staged eight ten loose\n600\n");
    assert_eq!(fake.run_script("app", "git diff --cached"), staged);
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn every_kind_of_change_is_applied_as_git_would_and_undone() {
    let fake = project(
        r"start; printf 'caf\351\n' > latin.txt; put dir/gone.txt; put deep/er/last; put swap; put run.sh; ln -s src link
          put .gitattributes '*.bat eol=crlf'; put a.bat; save; rm a.bat; git checkout -q .; git clone -q . ../twin",
    );
    let changes = r"echo 6 >> latin.txt; printf '\0\3' > 'new é*.bin'; rm -r dir swap deep link src/b.txt; mkdir -p swap link x/y
        echo in > swap/in; echo b > link/b.txt; echo file > dir; chmod +x run.sh; ln -s a.txt src/to; : > x/y/empty; printf 'more\r\n' >> a.bat";
    propose(&fake, "Change everything", changes);
    let before = tree(&fake);
    fake.json("review apply P1", 0);
    fake.run_script("twin", changes);
    fake.run_script(".", "diff -r --no-dereference -x .git app twin; test -x app/run.sh");
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_branch_leaves_the_working_tree_and_other_branches_alone() {
    let fake = project(TWENTY_LINES);
    propose(&fake, "Spell ten", "sed -i s/^10$/ten/ n.txt");
    fake.run_script("app", "sed -i s/^8$/eight/ n.txt; save; put a.txt dirty; git branch taken");
    fake.run_script("app", "put .git/hooks/reference-transaction 'touch ~/hooked'; chmod +x .git/hooks/*");
    let before = tree(&fake);
    assert_eq!(fake.error_code("review apply P1 --branch=taken", 2), "already-exists");
    assert_eq!(fake.error_code("review apply P1 '--branch=a b'", 2), "usage");

    assert_eq!(fake.json("review apply P1 --branch", 0)["branch"], "chime/P1");
    assert_eq!(tree(&fake), before);
    let state = "git branch --show-current; git status --short; git rev-list --count main..chime/P1; git show chime/P1:n.txt | grep '[a-z]'";
    assert_eq!(fake.run_script("app", state), "main\n M a.txt\n1\neight\nten\n");
    assert!(waiting(&fake).is_empty() && !fake.home.join("hooked").exists());
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn an_entry_that_was_edited_or_replaced_is_refused() {
    let fake = project("start");
    let [first, second] = ["one", "two"]
        .map(|name| propose(&fake, &format!("Make {name}"), &format!("echo good > {name}"))["entry"].clone());
    let before = tree(&fake);
    for tampering in [format!("sed -i s/good/evil/ {first}"), format!("cp {second} {first}"), format!("rm {first}")] {
        fake.run_script(".", &tampering);
        for verb in ["apply", "show"] {
            assert_eq!(fake.error_code(&format!("review {verb} P1"), 2), "bad-file");
        }
        assert_eq!(tree(&fake), before);
        let items = fake.json("review list", 0)["items"].take();
        assert_eq!([&items[0]["damaged"], &items[1]["damaged"]], [true, false]);
        assert_eq!(fake.json("briefing", 0)["awaiting"][0]["damaged"], true);
    }
    fake.json("review reject P1 --comment gone", 0);
    assert_eq!(waiting(&fake), "P2");

    let rejected = || fake.json("trust show --project ./app", 0)["evidence"]["rejected"].clone();
    assert_eq!(rejected(), 0);
    fake.json("review reject P2", 0);
    assert_eq!(rejected(), 1);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_patch_applied_by_hand_stops_waiting_and_one_closed_on_the_board_earns_nothing() {
    let fake = project(TWENTY_LINES);
    let entries = ["echo new > new.txt", "sed -i s/^10$/ten/ n.txt", "echo x > x", "echo y > y"]
        .map(|change| propose(&fake, &format!("Run {change}"), change)["entry"].clone());
    fake.run_script(
        "app",
        &format!("chime ledger apply {} | git apply; save; sed -i s/^11$/eleven/ n.txt; save", entries[1]),
    );
    fake.run_script("app", &format!("chime ledger apply {} | git apply; chime handoff close P3 merged", entries[0]));
    fake.run_script("app", "echo y > elsewhere; git add elsewhere; git commit -qm Other");
    assert_eq!(column(&fake.json("briefing", 0)["awaiting"], "id"), ["P4"]);
    assert_eq!((waiting(&fake), board_status(&fake, "P1")), ("P4".to_owned(), "merged".to_owned()));
    assert_eq!(fake.json("trust show --project ./app", 0)["evidence"]["applied"], 2);
}

#[test]
fn mutations_questions_denied_hosts_and_parked_tasks_are_decided_here_too() {
    let fake = Fake::with_script([]);
    fake.json("mutations propose --setting witnesses --value 0", 0);
    let id = queue(&fake, "'Find out' --research");
    fake.lane("Find out", [message(&[("web_fetch", json!({"url": "https://docs.example.invalid/a"}))])]);
    fake.lane("Find out", vec![say("I cannot tell."); 3]).json("run --max-cost off", 1);
    assert_eq!(column(&fake.json("review", 0)["items"], "kind"), ["mutation", "parked", "denied-host"]);
    assert_eq!(fake.error_code("review show nothing", 2), "unknown-entry");

    fake.json("review apply Q1", 0);
    fake.json("review apply host:docs.example.invalid", 0);
    assert_eq!(fake.json("config get network.allow", 0)["value"], "docs.example.invalid");
    fake.json(&format!("review retry {id} --comment 'Look in the manual'"), 0);
    assert_eq!(waiting(&fake), "");
    fake.lane("Find out", [say(NOTE)]).json("run --max-cost off", 0);
    assert!(fake.last().conversation().contains("Look in the manual"));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_terminal_steps_through_the_items_with_one_key_each() {
    let fake = project("start");
    for name in ["one", "two", "three", "four"] {
        propose(&fake, &format!("Make {name}"), &format!("echo {name} > {name}"));
    }
    fake.lane("Pick a port", vec![say("I need to know more. Which port is free?"); 3]);
    let task =
        fake.json("run Pick a port --project ./app --max-cost off", 1)["tasks"][0]["id"].as_str().unwrap().to_owned();

    let pty = Pty::start(&fake, "chime review", 100);
    pty.wait_for("+one").wait_for("P1  No tests were run, 1 warning  a apply").press("a");
    pty.wait_for("P2  No tests were run, 1 warning  a apply").press("x");
    pty.wait_for("P3  No tests were run, 1 warning  a apply").press("r").wait_for("Your comment").enter("shorter");
    pty.wait_for("P4  No tests were run, 1 warning  a apply").press("s");
    pty.wait_for("Which port is free?")
        .wait_for("r answer")
        .press("r")
        .wait_for("dismiss · s skip · q quit\nYour comment")
        .enter("8080");
    pty.wait_for("exit 0");
    assert!(pty.is_restored() && fake.home.join("app/one").exists());
    assert_eq!(waiting(&fake), "P4");
    assert_eq!(fake.json(&format!("tasks show {task}"), 0)["state"], "open");
}

#[test]
#[ignore = "needs bubblewrap and strace"]
fn a_kill_at_any_point_of_an_apply_loses_nothing() {
    let fake = project(TWENTY_LINES);
    propose(&fake, "Spell ten", "sed -i s/^10$/ten/ n.txt; rm -r src; mkdir made; echo x > made/x");
    fake.run_script(".", "sed -i s/^1$/mine/ app/n.txt; mkdir saved; cp -a app .chime saved");
    let before = tree(&fake);
    fake.json("review apply P1", 0);
    let after = tree(&fake);

    let mut kills_after_the_change = 0;
    for calls in ["rename,renameat,renameat2", "fsync,fdatasync"] {
        for nth in 1.. {
            fake.run_script(".", "rm -rf app .chime; cp -a saved/. .");
            let inject = format!("-e trace={calls} -e inject={calls}:signal=KILL:when={nth}");
            if fake.shell(&format!("TMPDIR=$HOME strace -o /dev/null {inject} chime review apply P1; exit $?")).code
                == 0
            {
                break;
            }
            if waiting(&fake).is_empty() {
                kills_after_the_change += 1;
            } else {
                assert_eq!(tree(&fake), before, "{inject}");
                fake.json("review apply P1", 0);
            }
            assert_eq!((tree(&fake), board_status(&fake, "P1")), (after.clone(), "merged".to_owned()), "{inject}");
            assert_eq!(count_entries(&fake, ".chime/outbox"), 2, "{inject}");
            fake.json("-C app undo", 0);
            assert_eq!(tree(&fake), before, "{inject}");
        }
    }
    assert!(kills_after_the_change >= 8, "{kills_after_the_change}");
}
