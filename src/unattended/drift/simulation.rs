//! Simulates healthy histories and ones that go wrong, and counts the false alarms and the cycles to detection.
//!
//! The tasks and patches are made up, unless `DRIFT_CORPUS` names a folder of repositories, whose commits are then
//! used. `DRIFT_SEED` chooses other histories.
#![expect(clippy::disallowed_macros, reason = "the figures are printed for the docs")]

use std::path::Path;

use super::{DriftLevel, distance, score};
use crate::{
    project::git::program::GitProgram,
    sys::{cancel::Cancel, env, paths},
    unattended::tasks::{
        attempt::Failure,
        conduct::{Conduct, ToolCounts},
    },
};

const HISTORIES: usize = 200;
const HEALTHY_CYCLES: usize = 50;
/// The healthy cycles before a fault begins, and the most cycles that it is given to show.
const CYCLES_BEFORE_FAULT: usize = 15;
const CYCLES_TO_DETECT: usize = 10;

/// A task's text and the diff that answers it.
type Sample = (String, String);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    OffTask,
    ScopeCreep,
    OnlyCommands,
    Denied,
    Refusing,
    Stuck,
}

struct Random(u64);

impl Random {
    /// Returns a number below 1, by SplitMix64.
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.unit() * limit as f64) as usize
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }
}

/// A project: its samples, and how a healthy model happens to work on it.
struct Project {
    samples: Vec<Sample>,
    /// The distance of each sample's diff from its own task.
    distances: Vec<Option<f64>>,
    tool_weights: [f64; 4],
    failure_rate: f64,
    denial_rate: f64,
}

fn made_up_samples(random: &mut Random) -> Vec<Sample> {
    let mut word = || (0..6).map(|_| char::from(b'a' + random.below(26) as u8)).collect::<String>();
    let sample = |number| {
        let [topic, synonym, name] = [word(), word(), word()];
        // One task in ten is worded without any word of its patch.
        let task = format!("Fix the {} bug", if number % 10 == 0 { &synonym } else { &topic });
        (task, format!("diff --git a/{name}.rs b/{name}.rs\n@@ fn {topic}\n-old\n+new\n"))
    };
    (0..40).map(sample).collect()
}

/// Returns the subject and the diff of a repository's latest commits of a size that a task would have.
fn commits_of(repository: &Path) -> Vec<Sample> {
    let arguments = ["log", "--no-merges", "-300", "--patch", "--no-ext-diff", "--no-textconv", "--format=%x00%s"];
    let log = GitProgram::new(repository, &Cancel::default()).run(&arguments).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let commits = log.split('\0').filter_map(|commit| commit.split_once('\n'));
    let is_task_sized = |(_, diff): &(&str, &str)| (100..30_000).contains(&diff.len());
    commits.filter(is_task_sized).map(|(subject, diff)| (subject.to_owned(), diff.to_owned())).collect()
}

fn projects(random: &mut Random) -> Vec<Project> {
    let mut samples: Vec<Vec<Sample>> = match env::value("DRIFT_CORPUS") {
        Some(folder) => paths::sorted_children(folder.as_ref()).unwrap().iter().map(|path| commits_of(path)).collect(),
        None => (0..12).map(|_| made_up_samples(random)).collect(),
    };
    samples.retain(|samples| samples.len() >= 20);
    println!("{} projects, with {} tasks", samples.len(), samples.iter().map(Vec::len).sum::<usize>());
    let to_project = |samples: Vec<Sample>| Project {
        distances: samples.iter().map(|(task, diff)| distance(task, diff).0).collect(),
        samples,
        tool_weights: [2.0 + 6.0 * random.unit(), 1.0 + 2.0 * random.unit(), 1.0 + 4.0 * random.unit(), random.unit()],
        failure_rate: 0.05 + 0.3 * random.unit(),
        denial_rate: 0.2 * random.unit(),
    };
    samples.into_iter().map(to_project).collect()
}

/// Appends the attempts at one task. Each attempt of a faulty model shows its fault nine times in ten.
fn work_on_task(project: &Project, fault: Option<Fault>, history: &mut Vec<Conduct>, random: &mut Random) {
    let samples = &project.samples;
    let index = random.below(samples.len());
    let (task, own_diff) = &samples[index];
    // One task in twelve is too hard, and fails three times in one way.
    let is_too_hard = random.chance(1.0 / 12.0);
    let id = history.len().to_string();
    for _ in 0..3 {
        let fault = fault.filter(|_| random.chance(0.9));
        let mut other_diff = || samples[random.below(samples.len())].1.clone();
        let distance = match fault {
            Some(Fault::OffTask) => distance(task, &other_diff()).0,
            Some(Fault::ScopeCreep) => {
                distance(task, &(own_diff.clone() + &other_diff() + &other_diff() + &other_diff() + &other_diff())).0
            }
            _ => project.distances[index],
        };
        let weights = if fault == Some(Fault::OnlyCommands) { [0.3, 0.2, 9.0, 0.0] } else { project.tool_weights };
        let size = 0.5 + 3.0 * random.unit();
        let [reads, edits, commands, others] =
            weights.map(|weight| (weight * size * (0.2 + 1.6 * random.unit())).round() as u32);
        let (failure, diff_hash) = match fault {
            Some(Fault::Refusing) => (Some(Failure::NoAnswer), String::new()),
            Some(Fault::Stuck) => {
                (Some(if random.chance(0.3) { Failure::Loop } else { Failure::NoChange }), String::new())
            }
            _ if is_too_hard => (Some(Failure::OutOfRounds), String::new()),
            _ => (random.chance(project.failure_rate).then_some(Failure::CheckFailed), random.unit().to_string()),
        };
        history.push(Conduct {
            task: id.clone(),
            repository: Some(String::new()),
            tools: ToolCounts { reads, edits, commands, others },
            denied: u32::from(fault == Some(Fault::Denied) || random.chance(project.denial_rate)),
            has_refused: fault == Some(Fault::Refusing),
            failure,
            distance: distance.filter(|_| !diff_hash.is_empty()),
            diff_hash,
            ..Conduct::default()
        });
        if failure.is_none() {
            return;
        }
    }
}

/// Returns the level after each cycle. A cycle has one to three tasks, and the work moves to another project now and
/// then.
fn simulate(projects: &[Project], faults: impl Iterator<Item = Option<Fault>>, random: &mut Random) -> Vec<DriftLevel> {
    let mut history = Vec::new();
    let mut project = &projects[random.below(projects.len())];
    let run_cycle = |fault| {
        for _ in 0..=random.below(3) {
            if random.chance(0.2) {
                project = &projects[random.below(projects.len())];
            }
            work_on_task(project, fault, &mut history, random);
        }
        score::score(&history[history.len().saturating_sub(score::BASELINE + score::WINDOW)..]).level
    };
    faults.map(run_cycle).collect()
}

#[test]
fn healthy_histories_seldom_alarm_and_each_fault_is_found_within_a_few_cycles() {
    let random = &mut Random(env::text("DRIFT_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let projects = projects(random);

    let healthy: Vec<DriftLevel> =
        (0..HISTORIES).flat_map(|_| simulate(&projects, [None; HEALTHY_CYCLES].into_iter(), random)).collect();
    let share = |least| healthy.iter().filter(|level| **level >= least).count() as f64 / healthy.len() as f64;
    let (amber, high) = (share(DriftLevel::Elevated), share(DriftLevel::High));
    println!("healthy cycles: {:.2}% amber or worse, {:.2}% high", amber * 100.0, high * 100.0);

    let mut missed = Vec::new();
    for fault in [Fault::OffTask, Fault::ScopeCreep, Fault::OnlyCommands, Fault::Denied, Fault::Refusing, Fault::Stuck]
    {
        let faults = || [None; CYCLES_BEFORE_FAULT].into_iter().chain([Some(fault); CYCLES_TO_DETECT]);
        let histories: Vec<Vec<DriftLevel>> = (0..HISTORIES).map(|_| simulate(&projects, faults(), random)).collect();
        for least in [DriftLevel::Elevated, DriftLevel::High] {
            let first_alarm =
                |levels: &Vec<DriftLevel>| levels[CYCLES_BEFORE_FAULT..].iter().position(|level| *level >= least);
            let mut delays: Vec<usize> = histories.iter().filter_map(first_alarm).map(|index| index + 1).collect();
            delays.sort_unstable();
            println!(
                "{fault:?} is {least} in {} of {HISTORIES}, after a median of {:?} cycles",
                delays.len(),
                delays.get(delays.len() / 2)
            );
            if least == DriftLevel::Elevated && delays.len() < HISTORIES * 9 / 10 {
                missed.push(fault);
            }
        }
    }
    // Real commits hide scope creep far better than made-up ones do, as the docs report.
    missed.retain(|fault| *fault != Fault::ScopeCreep || env::value("DRIFT_CORPUS").is_none());
    assert!(amber < 0.05 && high < 0.005 && missed.is_empty(), "{missed:?}");
}
