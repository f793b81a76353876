//! Runs the first two phases. Housekeeping removes stale data, and wake finishes what a killed cycle left.

use super::{clones, publish, state::CycleState};
use crate::{
    capability::Context,
    error::Result,
    llm::spend::SpendLog,
    sys::{
        clock::{self, Time},
        words::count,
    },
    unattended::{
        daily_scores,
        ontology::{inventory, lifecycle},
        review,
        tasks::{attempt::Failure, heartbeat::Heartbeat, result::TaskResult, standing_plan, wiki_index},
    },
};

/// Runs the housekeeping phase, which deletes old clones, expires mutations, and brings the wiki's index and the
/// ontology up to date.
pub fn clean_up(cycle: &CycleState, cx: &Context) -> Result<String> {
    let now = Time::now()?;
    standing_plan::create_if_missing(cx.settings)?;
    let pruned = count(clones::prune(now, cx)?, "clone");
    let expired = count(cycle.history.expire_mutations(now)?, "mutation");
    let listed = count(wiki_index::refresh(cx.settings)?, "wiki page");
    daily_scores::record_if_due(cx);
    let summary = format!("{pruned} pruned, {expired} expired, {listed} listed");
    if !inventory::is_wanted(&cycle.history, cx)? {
        return Ok(summary);
    }
    inventory::refresh(None, &cycle.history, cx)?;
    Ok(format!("{summary}, {} archived", lifecycle::archive_old(now, &cycle.history)?.len()))
}

/// Runs the wake phase, which closes the attempts of a killed cycle and publishes the work that it had finished.
/// Returns the successful results among those, and a summary.
pub fn recover(cycle: &CycleState, cx: &Context) -> Result<(Vec<TaskResult>, String)> {
    let history = &cycle.history;
    let now = Time::now()?;
    let mut detail = match Heartbeat::read(cx.settings)? {
        Some(last) => format!("cycle {} ended {}", last.cycle, clock::format_age(now.seconds_since(last.time))),
        None => "no heartbeat yet".to_owned(),
    };

    for (id, task_id, mut attempt) in history.open_attempts()? {
        let attempt_history = history.attempt_history(&task_id)?;
        let spent_on_task = SpendLog::open(cx.settings)?.spent_on_task(&attempt_history.account)?;
        attempt.cost_usd = spent_on_task.saturating_sub(attempt_history.cost());
        attempt.failure = Some(Failure::Interrupted);
        attempt.detail = Some("its cycle was killed".to_owned());
        history.end_attempt(id, &attempt, "")?;
    }

    publish::write(history, cx)?;
    let (settled, _) = publish::commit(history, true, cx)?;
    // A board that cannot be read is the commit phase's to report, and is no reason to do no work.
    if let Err(error) = review::catch_up(history, cx) {
        cx.events.warn(&format!("{error}; {}", error.hint));
    }

    for (id, phase) in history.unfinished_cycles()? {
        if id != cycle.id {
            detail += &format!("; cycle {} was killed in {phase}", id.0);
            history.finish_cycle(id)?;
        }
    }
    if !settled.is_empty() {
        detail += &format!("; {} settled", count(settled.len(), "result"));
    }
    Ok((settled.into_iter().filter(|result| result.outcome.is_success()).collect(), detail))
}
