//! Tests that a killed cycle loses no task and publishes nothing twice. strace kills chime just before each database
//! commit and each rename.

use std::{collections::BTreeSet, process::Stdio};

use super::fixtures::*;
use crate::{
    chat::fake::{Ending, Fake, say},
    world::ChildGuard,
};

/// Queues one project task and one research task for a model that always succeeds.
fn with_two_tasks() -> Fake {
    let fake = project("start");
    fake.write(INBOX, "Words.\n- [ ] Make a file (project: ~/app)\n- [ ] Why is it so (research)\n");
    fake.with_fallback(successful_model);
    fake
}

/// Runs another cycle, and asserts that each task's results exist exactly once. `context` labels a failure.
fn assert_each_is_done_once(fake: &Fake, context: &str) {
    let report = fake.json("run --max-cost off", 0);
    let context = format!("{context}\n{report:#}");
    let list = fake.read(INBOX);
    assert_eq!(list.matches("- [x]").count(), 2, "{context}");
    assert_eq!(fake.read(".chime/mind/CHRONICLE.md").matches("\n## ").count(), 2, "{context}");

    let proposals = fake.read(".chime/handoff/ledger.json").matches("\"proposal\"").count();
    assert_eq!(proposals, 1, "{context}");
    assert_eq!(count_entries(fake, ".chime/outbox"), 1, "{context}");
    let notes = count_entries(fake, ".chime/wiki/research");
    assert_eq!(notes, 1, "{context}");
    assert_eq!(list.matches("Words.").count(), 1, "{context}");
    assert_eq!(count_entries(fake, ".chime/clones"), 0, "{context}");
    assert_eq!(fake.json("escalations summary", 0)["costUsd"], fake.json("cost", 0)["totalUsd"], "{context}");
}

/// Kills a fresh cycle at each call of `syscalls` in turn, and checks that the next cycle recovers. `path_filter` holds
/// extra strace flags, in which `~` is the home. Returns the phases in which a cycle was killed.
fn kill_at_each(syscalls: &str, path_filter: &str) -> BTreeSet<String> {
    let mut phases = BTreeSet::new();
    for number in 1.. {
        let fake = with_two_tasks();
        let inject = format!(
            "{} -e trace={syscalls} -e inject={syscalls}:signal=KILL:when={number}",
            path_filter.replace('~', fake.home.to_str().unwrap())
        );
        if fake.shell(&format!("strace -o /dev/null {inject} chime run --max-cost off; exit $?")).code == 0 {
            return phases;
        }
        let briefing = fake.chime("briefing --json").stdout;
        if let Some((_, rest)) = briefing.split_once("was killed in ") {
            phases.insert(rest.split('"').next().unwrap().to_owned());
        }
        assert_each_is_done_once(&fake, &inject);
    }
    unreachable!()
}

#[test]
#[ignore = "needs bubblewrap and strace"]
fn a_kill_in_any_phase_loses_no_task_and_publishes_nothing_twice() {
    // SQLite commits by deleting its journal.
    let phases = kill_at_each("unlink,unlinkat", "-P ~/.chime/mind/mind.db-journal");
    let expected = ["act", "assess", "commit", "flush", "housekeeping", "plan", "wake", "write"];
    assert_eq!(phases, BTreeSet::from(expected.map(String::from)));
}

#[test]
#[ignore = "needs bubblewrap and strace"]
fn a_kill_at_any_rename_loses_no_task_and_publishes_nothing_twice() {
    let phases = kill_at_each("rename,renameat,renameat2", "");
    for phase in ["assess", "write", "flush", "commit"] {
        assert!(phases.contains(phase), "{phases:?}");
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn ctrl_c_publishes_what_is_done_and_leaves_the_rest_open() {
    let fake = with_two_tasks();
    fake.lane("Why", [say("…").ending(Ending::Silent)]);
    let mut command = fake.command("chime");
    command.arg("run").stdout(Stdio::null()).stderr(Stdio::null());
    let mut run = ChildGuard(command.spawn().unwrap());
    fake.await_requests(4);
    fake.run_script(".", &format!("kill -INT {}", run.0.id()));
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
    assert_eq!(count_entries(&fake, ".chime/outbox"), 1);
    assert_each_is_done_once(&fake, "Ctrl-C");
}
