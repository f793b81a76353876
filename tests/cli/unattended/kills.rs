//! strace kills chime as it is about to make each of its changes last.

use std::collections::BTreeSet;

use super::rig::*;
use crate::chat::fake::{Ending, Fake, say};

fn scene() -> Fake {
    let fake = project("start");
    fake.write(INBOX, "Words.\n- [ ] Make a file (project: ~/app)\n- [ ] Why is it so (research)\n");
    fake.always(diligent);
    fake
}

fn assert_each_is_done_once(fake: &Fake, after: &str) {
    let report = fake.json("run --max-cost off", 0);
    let [list, chronicle, board] =
        ["mind/INBOX.md", "mind/CHRONICLE.md", "handoff/ledger.json"].map(|name| fake.read(&format!(".chime/{name}")));
    let counts = [
        list.matches("- [x]").count(),
        chronicle.matches("\n## ").count(),
        board.matches("\"proposal\"").count() + count_in(fake, ".chime/outbox"),
        count_in(fake, ".chime/wiki/research") + list.matches("Words.").count(),
    ];
    assert_eq!(counts, [2; 4], "{after}\n{report:#}");
    assert_eq!(count_in(fake, ".chime/clones"), 0, "{after}");
    assert_eq!(fake.json("escalations summary", 0)["costUsd"], fake.json("cost", 0)["totalUsd"], "{after}");
}

/// Gives the phases that it was killed in.
fn kill_at_each(calls: &str, on: &str) -> BTreeSet<String> {
    let mut phases = BTreeSet::new();
    for number in 1.. {
        let fake = scene();
        let inject = format!(
            "{} -e trace={calls} -e inject={calls}:signal=KILL:when={number}",
            on.replace('~', fake.home.to_str().unwrap())
        );
        if fake.shell(&format!("strace -o /dev/null {inject} chime run --max-cost off; exit $?")).code == 0 {
            return phases;
        }
        let signal = fake.chime("briefing --json").stdout;
        phases.extend(signal.split_once("was killed in ").and_then(|it| Some(it.1.split('"').next()?.to_owned())));
        assert_each_is_done_once(&fake, &inject);
    }
    unreachable!()
}

#[test]
#[ignore = "needs bubblewrap and strace"]
fn a_kill_in_any_phase_loses_no_task_and_publishes_nothing_twice() {
    // SQLite commits by deleting its journal.
    let phases = kill_at_each("unlink,unlinkat", "-P ~/.chime/mind/mind.db-journal");
    assert_eq!(Vec::from_iter(phases), ["act", "assess", "commit", "flush", "housekeeping", "plan", "wake", "write"]);
}

#[test]
#[ignore = "needs bubblewrap and strace"]
fn so_does_a_kill_as_any_file_is_put_in_place() {
    let phases = kill_at_each("rename,renameat,renameat2", "");
    assert!(["assess", "write", "flush", "commit"].iter().all(|phase| phases.contains(*phase)), "{phases:?}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn ctrl_c_publishes_what_is_done_and_leaves_the_rest_open() {
    let fake = scene();
    fake.lane("Why", [say("…").ending(Ending::Silent)]);
    let mut run = fake.command("chime");
    let mut run = crate::world::Running(
        run.arg("run").stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap(),
    );
    fake.await_requests(4);
    fake.sh(".", &format!("kill -INT {}", run.0.id()));
    assert_eq!((run.0.wait().unwrap().code(), count_in(&fake, ".chime/outbox")), (Some(130), 1));
    assert_each_is_done_once(&fake, "Ctrl-C");
}
