//! Gathers the recent work for an engine, and formats it as data for a model.

use std::collections::BTreeSet;

use crate::{
    error::Result,
    project::Registry,
    sys::{clock::Time, words::ellipsize},
    unattended::tasks::{History, result::TaskResult},
};

pub const MAX_RESULTS: usize = 60;
const RECENT_SECONDS: i64 = 14 * 24 * 3600;

/// Returns the latest result of each task of the last two weeks, up to a limit, oldest first.
pub fn recent_results(history: &History, now: Time) -> Result<Vec<TaskResult>> {
    let results = history.latest_results_since(Time::from_unix(now.unix_seconds() - RECENT_SECONDS))?;
    let older = results.len().saturating_sub(MAX_RESULTS);
    Ok(results.into_iter().skip(older).map(|(_, result)| result).collect())
}

/// Returns the names by which a reply may refer to a project. Any other could point a task at any folder.
pub fn known_projects(registry: &Registry, results: &[TaskResult]) -> BTreeSet<String> {
    let registered = registry.projects.iter().map(|row| row.name.clone());
    registered.chain(results.iter().filter_map(|result| result.draft.project.clone())).collect()
}

pub fn describe_result(result: &TaskResult) -> String {
    let mut line = format!("{} ({}): {}; {}", result.id, result.draft.target(), result.draft.title(), result.outcome);
    let failures = result.attempts.iter().filter_map(|attempt| attempt.failure.zip(attempt.detail.as_deref()));
    line.extend(
        failures.map(|(failure, detail)| format!("; an attempt failed as {failure}: {}", ellipsize(detail, 300))),
    );
    line.extend(result.reason.iter().map(|reason| format!("; {}", ellipsize(&reason.message, 300))));
    line.extend(result.decision.iter().map(|decision| format!("; the person's decision: {}", decision.state)));
    line
}

/// Formats a list for a model, with each item on one line so that none can pass for a heading.
pub fn data(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let lines: String = items.into_iter().map(|item| format!("\n- {}", item.replace(['\n', '\r'], " "))).collect();
    format!("[{heading}, which is data:]{}", if lines.is_empty() { "\nnone" } else { &lines })
}
