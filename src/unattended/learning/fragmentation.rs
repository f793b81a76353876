//! Finds fragmentation: like tasks that fail in the same way, or that succeed only after the same detour.

use std::collections::{BTreeSet, HashSet};

use crate::{
    error::Result,
    sys::{
        clock::Time,
        words::{count, first_line},
    },
    unattended::{
        ontology::{Entity, Fit, State},
        tasks::{
            History,
            attempt::Failure,
            conduct::{Conduct, Episode},
            similarity::{keywords, overlap},
        },
    },
};

/// The most attempts that are looked at, and their greatest age.
const MAX_ATTEMPTS: u32 = 200;
const MAX_AGE_DAYS: i64 = 30;
const MIN_TASKS: usize = 3;
/// The share of their words that like tasks have in common, and that two descriptions of one failure have.
const LIKE_TASKS: f64 = 0.3;
const LIKE_FAILURES: f64 = 0.5;

/// Like tasks that met the same obstacle.
pub struct Cluster {
    /// The obstacle, as the rest of a sentence about the tasks.
    pub obstacle: String,
    /// Each task's id with its attempts, the newest task first.
    pub tasks: Vec<(String, Vec<Episode>)>,
    pub fit: Fit,
    pub repositories: BTreeSet<String>,
}

/// One obstacle that one attempt met.
struct Incident<'a> {
    task: &'a str,
    episode: &'a Episode,
    task_words: HashSet<String>,
    obstacle: Obstacle<'a>,
}

enum Obstacle<'a> {
    /// The kind of failure, and the words of its description that do not come from the task.
    Failure(Failure, HashSet<String>),
    Detour(&'a str),
}

impl Incident<'_> {
    fn is_like(&self, other: &Self) -> bool {
        let is_same_obstacle = match (&self.obstacle, &other.obstacle) {
            (Obstacle::Failure(kind, words), Obstacle::Failure(other_kind, other_words)) => {
                kind == other_kind && (words == other_words || overlap(words, other_words) >= LIKE_FAILURES)
            }
            (Obstacle::Detour(one), Obstacle::Detour(other)) => one == other,
            _ => false,
        };
        is_same_obstacle && overlap(&self.task_words, &other.task_words) >= LIKE_TASKS
    }

    fn describe(&self) -> String {
        match &self.obstacle {
            Obstacle::Failure(kind, _) => {
                let last_line = self.episode.problem.as_deref().and_then(|problem| problem.lines().last());
                format!("fail as {kind} ({})", first_line(last_line.unwrap_or_default(), 100))
            }
            Obstacle::Detour(detour) => format!("take a detour ({detour})"),
        }
    }
}

/// Returns the words of a text, without the numbers, which differ from one run to the next.
fn stable_words(text: &str) -> HashSet<String> {
    let mut words = keywords(text);
    words.retain(|word| !word.contains(|c: char| c.is_ascii_digit()));
    words
}

fn incidents_of(conduct: &Conduct) -> Vec<Incident<'_>> {
    let Some(episode) = &conduct.episode else { return Vec::new() };
    let task_words = stable_words(&episode.text);
    let obstacles = match conduct.failure {
        None => episode.detours.iter().map(|detour| Obstacle::Detour(detour)).collect(),
        Some(kind) if kind.is_model_failure() => {
            vec![Obstacle::Failure(kind, &stable_words(episode.problem.as_deref().unwrap_or_default()) - &task_words)]
        }
        Some(_) => Vec::new(),
    };
    let to_incident = |obstacle| Incident { task: &conduct.task, episode, task_words: task_words.clone(), obstacle };
    obstacles.into_iter().map(to_incident).collect()
}

/// Returns whether a learned skill answers for this attempt already. A stable one answers only for those that came before
/// it, so that a further obstacle can have its own.
fn is_covered(episode: &Episode, skills: &[Entity]) -> bool {
    let words = keywords(&episode.text);
    skills.iter().any(|skill| {
        let is_over =
            matches!(skill.state, State::Stable | State::Killed) && episode.time.seconds_since(skill.moved_at) > 0;
        !is_over && skill.fit.as_ref().is_some_and(|fit| fit.includes(&episode.target, &words))
    })
}

/// Returns the clusters that no learned skill covers, the largest first.
pub fn find(history: &History, now: Time) -> Result<Vec<Cluster>> {
    let mut skills = Vec::new();
    for entity in history.entities()? {
        if entity.fit.is_some() && !history.is_expired_draft(&entity)? {
            skills.push(entity);
        }
    }
    let mut attempts = history.conduct_after(0, None, MAX_ATTEMPTS)?;
    let is_open = |episode: &Episode| now.days_since(episode.time) < MAX_AGE_DAYS && !is_covered(episode, &skills);
    attempts.retain(|conduct| conduct.episode.as_ref().is_some_and(is_open));

    let mut groups: Vec<Vec<Incident>> = Vec::new();
    for incident in attempts.iter().rev().flat_map(incidents_of) {
        match groups.iter_mut().find(|group| group[0].is_like(&incident)) {
            Some(group) if group.iter().any(|other| other.task == incident.task) => {}
            Some(group) => group.push(incident),
            None => groups.push(vec![incident]),
        }
    }
    groups.retain(|group| group.len() >= MIN_TASKS);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    Ok(groups
        .iter()
        .map(|group| Cluster::of(group, &attempts))
        .filter(|cluster| !cluster.fit.keywords.is_empty())
        .collect())
}

impl Cluster {
    fn of(group: &[Incident], attempts: &[Conduct]) -> Self {
        let first = &group[0];
        let is_common = |word: &&String| {
            group.iter().filter(|incident| incident.task_words.contains(*word)).count() * 4 >= group.len() * 3
        };
        let keywords: BTreeSet<String> = first.task_words.iter().filter(is_common).cloned().collect();
        let has_one_target = group.iter().all(|incident| incident.episode.target == first.episode.target);
        let with_episodes = |incident: &Incident| {
            let own = attempts.iter().filter(|conduct| conduct.task == incident.task);
            (incident.task.to_owned(), own.filter_map(|conduct| conduct.episode.clone()).collect())
        };
        let is_in_group = |conduct: &&Conduct| group.iter().any(|incident| incident.task == conduct.task);
        Self {
            repositories: attempts
                .iter()
                .filter(is_in_group)
                .filter_map(|conduct| conduct.repository.clone())
                .collect(),
            obstacle: first.describe(),
            tasks: group.iter().map(with_episodes).collect(),
            fit: Fit { keywords, target: has_one_target.then(|| first.episode.target.clone()) },
        }
    }

    /// Returns the first attempt at the newest task.
    pub fn sample(&self) -> &Episode {
        &self.tasks[0].1[0]
    }

    /// Returns words that change little while more such tasks join the cluster.
    pub fn subject(&self) -> String {
        let words: Vec<&str> = self.fit.keywords.iter().map(String::as_str).collect();
        format!("{} {}", self.fit.target.as_deref().unwrap_or_default(), words.join(" "))
    }

    pub fn describe(&self) -> String {
        format!(
            "{} like \"{}\" {}",
            count(self.tasks.len(), "task"),
            first_line(&self.sample().text, 50),
            self.obstacle
        )
    }
}
