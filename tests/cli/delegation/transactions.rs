//! A change to several files is all or nothing, whatever is killed and whatever runs at once.

use std::{collections::BTreeSet, process::Stdio, thread, time::Duration};

use super::rig::*;
use crate::{
    chat::fake::Fake,
    world::{Dice, Running},
};

const JOBS: usize = 8;
const FILES: usize = 12;

/// Job N rewrites the files `src/N-*`, so all of them make their drafts in one folder.
fn with_patches(jobs: usize) -> Fake {
    let each_file =
        |job: &str, state: &str| format!("for n in $(seq {FILES}); do echo {state} {job}-$n > src/{job}-$n; done");
    let fake = project(&format!("start; for job in $(seq {jobs}); do {}; done; save", each_file("$job", "old")));
    for job in 1..=jobs {
        fake.lane("work", [message(&[ask_parent("Ready?")])]);
        fake.json("-C app agents run worker work --background", 0);
        fake.json(&format!("jobs wait J{job}"), 5);
        let copy = fake.json(&format!("jobs show J{job}"), 0)["copy"].take();
        fake.sh(copy.as_str().unwrap(), &each_file(&job.to_string(), "new"));
    }
    fake
}

/// The jobs whose files are all new. Each other job's are all old, and nothing else is in the project.
#[track_caller]
fn applied(fake: &Fake, jobs: usize) -> BTreeSet<usize> {
    assert_eq!(fake.sh("app", "git ls-files --others"), "");
    let is_wholly =
        |job, state| (1..=FILES).all(|n| fake.read(&format!("app/src/{job}-{n}")) == format!("{state} {job}-{n}\n"));
    let new: BTreeSet<usize> = (1..=jobs).filter(|job| is_wholly(*job, "new")).collect();
    assert!((1..=jobs).all(|job| new.contains(&job) || is_wholly(job, "old")), "{}", fake.sh("app", "head src/*"));
    new
}

fn start(fake: &Fake, line: &str) -> Running {
    let mut command = fake.command("chime");
    Running(
        command.args(["-C", "app"]).args(line.split(' ')).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    )
}

#[test]
fn random_kills_and_eight_racing_commands_leave_each_change_whole() {
    let mut most_applied = 0;
    for seed in 0..3 {
        let (fake, mut dice) = (with_patches(JOBS), Dice(seed));
        for _ in 0..6 {
            let race = |job| match dice.below(5) {
                0 => start(&fake, "undo"),
                1 => start(&fake, "redo"),
                _ => start(&fake, &format!("jobs apply J{job}")),
            };
            let mut racers: Vec<Running> = (1..=JOBS).map(race).collect();
            for _ in 0..dice.below(JOBS) {
                thread::sleep(Duration::from_millis(dice.below(120) as u64));
                racers[dice.below(JOBS)].0.kill().unwrap();
            }
            for racer in &mut racers {
                racer.0.wait().unwrap();
            }
            fake.json("status app", 0);
            most_applied = most_applied.max(applied(&fake, JOBS).len());
        }
        for left in (0..applied(&fake, JOBS).len()).rev() {
            fake.json("-C app undo", 0);
            assert_eq!(applied(&fake, JOBS).len(), left, "seed {seed}");
        }
    }
    assert!(most_applied > 1, "no two patches ever went in");
}

#[test]
#[ignore = "needs strace"]
fn a_kill_or_a_full_disk_at_any_rename_of_an_apply_leaves_all_or_nothing() {
    for fault in ["signal=KILL", "error=ENOSPC"] {
        let mut faults = 0;
        for call in ["rename", "renameat"] {
            for nth in 1.. {
                let fake = with_patches(1);
                fake.shell(&format!(
                    "strace -o trace -e trace={call} -e inject={call}:{fault}:when={nth} chime jobs apply J1; true"
                ));
                if fake.shell("grep -q -e INJECTED -e 'killed by SIGKILL' trace").code != 0 {
                    break;
                }
                faults += 1;
                let state = job(&fake, "J1")["patch"]["state"].take();
                if applied(&fake, 1).is_empty() {
                    fake.json("jobs apply J1", 0);
                } else {
                    assert_eq!(state, "applied", "{fault} at {call} {nth}");
                }
                fake.json("-C app undo", 0);
                assert!(applied(&fake, 1).is_empty(), "{fault} at {call} {nth}");
            }
        }
        assert!(faults > FILES, "{faults}");
    }
}

#[test]
#[ignore = "needs strace"]
fn the_draft_of_a_killed_edit_goes_with_the_next_command() {
    let fake = project("start");
    fake.shell("strace -o /dev/null -e inject=rename:signal=KILL chime file write app/a.txt --text new; true");
    assert!(fake.sh("app", "git status -s").starts_with("?? .chime-"));
    fake.sh(".", "mv app away; chime config list; mv away app");
    fake.json("config list", 0);
    assert_eq!(fake.sh("app", "git status -s"), "");
}
