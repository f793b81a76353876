//! Records the doctor's scores of the registered projects once a day, for a cycle or for the dashboard.

use serde::Deserialize;
use serde_json::json;

use crate::{
    capability::Context,
    error::{Error, Result},
    fleet::doctor::scores::Scores,
    project::Registry,
    sys::{clock::Time, events::NoEvents},
};

/// Returns whether it recorded. A failure is only a warning, since no other work depends on the scores.
pub fn record_if_due(cx: &Context) -> bool {
    record(cx).unwrap_or_else(|error| {
        if !cx.cancel.is_requested() {
            cx.events.warn(&format!("today's scores are not recorded: {error}"));
        }
        false
    })
}

fn record(cx: &Context) -> Result<bool> {
    // A registry that cannot be read is reported by whatever needs it.
    if !Registry::read(cx.settings).is_ok_and(|registry| !registry.projects.is_empty()) {
        return Ok(false);
    }
    let scores = Scores::create(cx.settings)?;
    let now = Time::now()?;
    if scores.is_day_recorded(now)? {
        return Ok(false);
    }
    let outcome = cx.catalog.run_line(&["doctor", "--all", "--record"], &cx.with_events(&NoEvents));
    // A project that cannot be read has no point for the day, and the others do.
    let json = json!(outcome);
    if json["projects"].is_null() {
        return Error::deserialize(&json["error"]).map_or(Ok(false), Err);
    }
    scores.mark_day_recorded(now)?;
    Ok(true)
}
