//! Tests that a change to several files applies fully or not at all, despite kills and concurrent commands.

use std::{collections::BTreeSet, process::Stdio, thread, time::Duration};

use super::fixtures::*;
use crate::{
    chat::fake::Fake,
    world::{ChildGuard, SeededRng},
};

const JOBS: usize = 8;
const FILES: usize = 12;

/// Returns a project with this many waiting jobs, each of which has changes in its copy.
///
/// Job N rewrites the files `src/N-*`, so every patch puts its temporary files in the same folder.
fn project_with_patches(jobs: usize) -> Fake {
    let write_files =
        |job: &str, state: &str| format!("for n in $(seq {FILES}); do echo {state} {job}-$n > src/{job}-$n; done");
    let fake = project(&format!("start; for job in $(seq {jobs}); do {}; done; save", write_files("$job", "old")));
    for job in 1..=jobs {
        fake.lane("work", [message(&[ask_parent("Ready?")])]);
        fake.json("-C app agents run worker work --background", 0);
        fake.json(&format!("jobs wait J{job}"), 5);
        let copy = fake.json(&format!("jobs show J{job}"), 0)["copy"].take();
        fake.run_script(copy.as_str().unwrap(), &write_files(&job.to_string(), "new"));
    }
    fake
}

/// Returns the jobs whose files are all new. Asserts that every other job's files are all old, and that the project
/// has no untracked file.
#[track_caller]
fn applied_jobs(fake: &Fake, jobs: usize) -> BTreeSet<usize> {
    assert_eq!(fake.run_script("app", "git ls-files --others"), "");
    let all_files_are =
        |job, state| (1..=FILES).all(|n| fake.read(&format!("app/src/{job}-{n}")) == format!("{state} {job}-{n}\n"));
    let new: BTreeSet<usize> = (1..=jobs).filter(|job| all_files_are(*job, "new")).collect();
    assert!(
        (1..=jobs).all(|job| new.contains(&job) || all_files_are(job, "old")),
        "{}",
        fake.run_script("app", "head src/*")
    );
    new
}

fn spawn_chime(fake: &Fake, line: &str) -> ChildGuard {
    let mut command = fake.command("chime");
    ChildGuard(
        command.args(["-C", "app"]).args(line.split(' ')).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    )
}

#[test]
fn each_change_is_atomic_under_random_kills_and_eight_concurrent_commands() {
    let mut most_applied = 0;
    for seed in 0..3 {
        let fake = project_with_patches(JOBS);
        let mut rng = SeededRng(seed);
        for _ in 0..6 {
            let spawn_racer = |job| match rng.below(5) {
                0 => spawn_chime(&fake, "undo"),
                1 => spawn_chime(&fake, "redo"),
                _ => spawn_chime(&fake, &format!("jobs apply J{job}")),
            };
            let mut racers: Vec<ChildGuard> = (1..=JOBS).map(spawn_racer).collect();
            for _ in 0..rng.below(JOBS) {
                thread::sleep(Duration::from_millis(rng.below(120) as u64));
                racers[rng.below(JOBS)].0.kill().unwrap();
            }
            for racer in &mut racers {
                racer.0.wait().unwrap();
            }
            fake.json("status app", 0);
            most_applied = most_applied.max(applied_jobs(&fake, JOBS).len());
        }
        for remaining in (0..applied_jobs(&fake, JOBS).len()).rev() {
            fake.json("-C app undo", 0);
            assert_eq!(applied_jobs(&fake, JOBS).len(), remaining, "seed {seed}");
        }
    }
    assert!(most_applied > 1, "no round had two patches applied");
}

#[test]
#[ignore = "needs strace"]
fn a_kill_or_a_full_disk_at_any_rename_of_an_apply_leaves_all_or_nothing() {
    for failure in ["signal=KILL", "error=ENOSPC"] {
        let mut injected = 0;
        for call in ["rename", "renameat"] {
            for nth in 1.. {
                let fake = project_with_patches(1);
                fake.shell(&format!(
                    "strace -o trace -e trace={call} -e inject={call}:{failure}:when={nth} chime jobs apply J1; true"
                ));
                if fake.shell("grep -q -e INJECTED -e 'killed by SIGKILL' trace").code != 0 {
                    break;
                }
                injected += 1;
                let state = job(&fake, "J1")["patch"]["state"].take();
                if applied_jobs(&fake, 1).is_empty() {
                    fake.json("jobs apply J1", 0);
                } else {
                    assert_eq!(state, "applied", "{failure} at {call} {nth}");
                }
                fake.json("-C app undo", 0);
                assert!(applied_jobs(&fake, 1).is_empty(), "{failure} at {call} {nth}");
            }
        }
        assert!(injected > FILES, "{injected}");
    }
}

#[test]
#[ignore = "needs strace"]
fn the_temporary_file_of_a_killed_edit_is_removed_by_the_next_command() {
    let fake = project("start");
    fake.shell("strace -o /dev/null -e inject=rename:signal=KILL chime file write app/a.txt --text new; true");
    assert!(fake.run_script("app", "git status -s").starts_with("?? .chime-"));
    fake.run_script(".", "mv app away; chime config list; mv away app");
    fake.json("config list", 0);
    assert_eq!(fake.run_script("app", "git status -s"), "");
}
