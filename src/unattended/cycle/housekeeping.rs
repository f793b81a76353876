//! The first two phases: clearing away what is stale, and settling a cycle that was killed.

use super::{CycleState, clones, publish};
use crate::{
    capability::Context,
    error::Result,
    llm::spend::SpendLog,
    sys::{
        clock::{self, Time},
        words::count,
    },
    unattended::tasks::{attempt::Failure, heartbeat::Heartbeat, result::TaskResult, wiki_index},
};

pub fn tidy(shift: &CycleState, cx: &Context) -> Result<((), String)> {
    let now = Time::now()?;
    let pruned = count(clones::prune(now, cx)?, "clone");
    let expired = count(shift.history.expire_mutations(now)?, "mutation");
    let listed = count(wiki_index::refresh(cx.settings)?, "wiki page");
    Ok(((), format!("{pruned} pruned, {expired} expired, {listed} listed")))
}

/// Gives the results that it published.
pub fn wake(shift: &CycleState, cx: &Context) -> Result<(Vec<TaskResult>, String)> {
    let (history, now) = (&shift.history, Time::now()?);
    let last = Heartbeat::read(cx.settings)?.map(|it| (it.cycle, clock::ago(now.seconds_since(it.time))));
    let mut detail = last.map_or("no heartbeat yet".to_owned(), |(cycle, ago)| format!("cycle {cycle} ended {ago}"));
    for (id, task, mut attempt) in history.open_attempts()? {
        let standing = history.standing(&task)?;
        attempt.cost_usd = SpendLog::open(cx.settings)?.spent_on_task(&standing.account)?.less(standing.cost());
        (attempt.failure, attempt.detail) = (Some(Failure::Interrupted), Some("its cycle was killed".to_owned()));
        history.end(id, &attempt, "")?;
    }
    let (published, _) = publish::write(history, cx).and_then(|_| publish::commit(history, true, cx))?;
    for (cycle, phase) in history.unfinished_cycles()?.into_iter().filter(|(cycle, _)| *cycle != shift.cycle) {
        detail += &format!("; cycle {} was killed in {phase}", cycle.0);
        history.leave(cycle)?;
    }
    if !published.is_empty() {
        detail += &format!("; {} settled", count(published.len(), "result"));
    }
    Ok((published.into_iter().filter(|result| result.outcome.is_success()).collect(), detail))
}
