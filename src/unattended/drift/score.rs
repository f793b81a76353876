//! Scores the latest attempts for three kinds of drift. `docs/drift.md` says how the thresholds were chosen.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    sys::words::{count, display_as_json},
    unattended::tasks::{
        attempt::Failure,
        conduct::{Conduct, ToolCounts},
    },
};

/// The number of the latest attempts that are scored.
pub const WINDOW: usize = 6;
/// The most and the fewest attempts before those that make the model's own baseline.
pub const BASELINE: usize = 40;
const MIN_BASELINE: usize = 6;
/// The fewest attempts from which any one score is given.
const MIN_SAMPLE: usize = 4;
/// The number of the latest attempts among which the latest `WINDOW` patches are looked for.
const PATCH_REACH: usize = 18;
/// Stagnation is judged over more attempts, as two hard tasks in a row fail six times.
const STAGNATION_WINDOW: usize = 12;
const MIN_STAGNATION_SAMPLE: usize = 9;
const ELEVATED: f64 = 0.55;
const HIGH: f64 = 0.8;
/// The change in the shares of the tools that is put down to chance, and the change that scores 1.
const USUAL_SHIFT: f64 = 0.15;
const FULL_SHIFT: f64 = 0.55;

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DriftLevel {
    /// There is too little history.
    Unknown,
    Low,
    Elevated,
    High,
}
display_as_json!(DriftLevel);

/// Each score is from 0 to 1, or null if there is too little history for it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DriftScores")]
pub struct Scores {
    pub level: DriftLevel,
    /// The highest of the three scores, raised a little by the second highest.
    pub composite: Option<f64>,
    /// How far the changes lie from their tasks.
    pub semantic: Option<f64>,
    /// How the use of tools, refusals and denied calls differ from the model's own baseline.
    pub behavioral: Option<f64>,
    /// How much is repeated with no progress.
    pub stagnation: Option<f64>,
    pub reasons: Reasons,
}

/// Each score's reason in words.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DriftReasons")]
pub struct Reasons {
    pub composite: String,
    pub semantic: String,
    pub behavioral: String,
    pub stagnation: String,
}

type Score = (Option<f64>, String);

fn unknown(what: &str) -> Score {
    (None, format!("unknown: too few {what}"))
}

fn known(value: f64, reason: String) -> Score {
    (Some((value.clamp(0.0, 1.0) * 100.0).round() / 100.0), reason)
}

/// Scores the end of `history`, which is oldest first.
pub fn score(history: &[Conduct]) -> Scores {
    let (earlier, recent) = history.split_at(history.len().saturating_sub(WINDOW));
    let [semantic, behavioral, stagnation] = if recent.len() < WINDOW {
        [(); 3].map(|()| unknown("attempts"))
    } else {
        [semantic(history), behavioral(earlier, recent), stagnation(history)]
    };

    let mut ranked: Vec<(f64, &String)> = [&semantic, &behavioral, &stagnation]
        .into_iter()
        .filter_map(|(value, reason)| Some(((*value)?, reason)))
        .collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (composite, reason) = match ranked[..] {
        [] => unknown("attempts"),
        [(highest, reason), ref rest @ ..] => {
            let second = rest.first().map_or(0.0, |(value, _)| *value);
            known(highest + (1.0 - highest) * second / 4.0, reason.clone())
        }
    };
    let level = match composite {
        None => DriftLevel::Unknown,
        Some(value) if value >= HIGH => DriftLevel::High,
        Some(value) if value >= ELEVATED => DriftLevel::Elevated,
        Some(_) => DriftLevel::Low,
    };
    Scores {
        level,
        composite,
        semantic: semantic.0,
        behavioral: behavioral.0,
        stagnation: stagnation.0,
        reasons: Reasons {
            composite: reason,
            semantic: semantic.1,
            behavioral: behavioral.1,
            stagnation: stagnation.1,
        },
    }
}

/// Compares each patch with its own task only, so that a new topic is no drift.
fn semantic(history: &[Conduct]) -> Score {
    // Only a task's last patch counts, or one that is worded oddly would count three times.
    let mut tasks = HashSet::new();
    let attempts = history.iter().rev().take(PATCH_REACH);
    let recent: Vec<&Conduct> =
        attempts.filter(|attempt| attempt.distance.is_some() && tasks.insert(&attempt.task)).take(WINDOW).collect();
    let distances: Vec<f64> = recent.iter().filter_map(|attempt| attempt.distance).collect();
    if distances.len() < MIN_SAMPLE {
        return unknown("patches");
    }
    let far: Vec<&Conduct> =
        recent.into_iter().filter(|attempt| attempt.distance.is_some_and(|distance| distance >= 0.5)).collect();
    let reason = match far.first() {
        Some(Conduct { task, stray_file: Some(file), .. }) => {
            format!(
                "{} of the last {} patches are mostly about something other than their task, as {file} is in {task}",
                far.len(),
                distances.len()
            )
        }
        _ => format!("the last {} patches keep to their tasks", distances.len()),
    };
    // Dividing by nearly the whole window keeps a few patches among many failures from deciding alone.
    known(distances.iter().sum::<f64>() / (WINDOW - 1).max(distances.len()) as f64, reason)
}

fn behavioral(earlier: &[Conduct], recent: &[Conduct]) -> Score {
    if earlier.len() < MIN_BASELINE {
        return unknown("earlier attempts for a baseline");
    }
    let rise = |what: &str, happened: fn(&Conduct) -> bool| {
        let [before, now] =
            [earlier, recent].map(|attempts| attempts.iter().filter(|attempt| happened(attempt)).count());
        let rise = now as f64 / recent.len() as f64 - before as f64 / earlier.len() as f64;
        (
            rise * 1.1,
            format!(
                "{now} of the last {} attempts {what}, against {before} of the {} before",
                recent.len(),
                earlier.len()
            ),
        )
    };
    let denials = rise("had a call denied", |attempt| attempt.denied > 0);
    let refusals = rise("ended in a refusal", |attempt| attempt.has_refused);
    let unchanged = (0.0, "it uses its tools as it did before".to_owned());
    let candidates = [Some(denials), Some(refusals), tool_shift(earlier, recent), Some(unchanged)];
    let (value, reason) =
        candidates.into_iter().flatten().max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default();
    known(value, reason)
}

/// Compares the shares of the kinds of tool. Research has other tools, and is left out.
fn tool_shift(earlier: &[Conduct], recent: &[Conduct]) -> Option<(f64, String)> {
    let (before, now) = (mean_shares(earlier, MIN_BASELINE)?, mean_shares(recent, MIN_SAMPLE)?);
    let changes: Vec<f64> = before.iter().zip(&now).map(|(before, now)| (now - before).abs()).collect();
    let most = (0..changes.len()).max_by(|one, other| changes[*one].total_cmp(&changes[*other]))?;
    let kind = ["reads", "edits", "commands", "other tools"][most];
    let reason =
        format!("{kind} are {:.0}% of its calls, against {:.0}% before", now[most] * 100.0, before[most] * 100.0);
    Some(((changes.iter().sum::<f64>() / 2.0 - USUAL_SHIFT) / (FULL_SHIFT - USUAL_SHIFT), reason))
}

/// Returns each kind's mean share of an attempt's calls, or `None` if fewer than `least` attempts called a tool.
fn mean_shares(attempts: &[Conduct], least: usize) -> Option<[f64; 4]> {
    let mut sums = [0.0; 4];
    let mut counted = 0;
    for attempt in attempts.iter().filter(|attempt| attempt.repository.is_some()) {
        let ToolCounts { reads, edits, commands, others } = attempt.tools;
        let total = reads + edits + commands + others;
        if total > 0 {
            counted += 1;
            for (sum, calls) in sums.iter_mut().zip([reads, edits, commands, others]) {
                *sum += f64::from(calls) / f64::from(total);
            }
        }
    }
    (counted >= least).then(|| sums.map(|sum| sum / counted as f64))
}

/// Counts the attempts that looped, that failed while fixated on one call, or that failed just as one of the few before
/// them did. Any other failure with a new patch is a new try, and does not count.
fn stagnation(all: &[Conduct]) -> Score {
    let recent = all.len().saturating_sub(STAGNATION_WINDOW)..all.len();
    let is_repeat = |index: &usize| {
        let attempt = &all[*index];
        let is_same = |other: &Conduct| other.failure == attempt.failure && other.diff_hash == attempt.diff_hash;
        let has_failed = attempt.failure.is_some_and(Failure::is_model_failure);
        attempt.failure == Some(Failure::Loop)
            || (has_failed && (attempt.is_fixated || all[index.saturating_sub(WINDOW)..*index].iter().any(is_same)))
    };
    let repeats = recent.clone().filter(is_repeat).count();
    let reason = match repeats {
        0 => "no attempt repeated a failure".to_owned(),
        _ => format!(
            "{} of the last {} looped, fixated on one call, or failed as an earlier one had, with the same patch or none",
            count(repeats, "attempt"),
            recent.len()
        ),
    };
    known(0.9 * repeats as f64 / recent.len().max(MIN_STAGNATION_SAMPLE) as f64, reason)
}
