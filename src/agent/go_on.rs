//! Asks the user whether a turn of an interactive conversation may go past one of its own limits.

use crate::{
    capability::{Answer, Context},
    llm::spend::{Budget, CapKind, Usd},
    sys::words::count,
};

/// Asks whether the turn may have `more` rounds, now that it has had `used`.
pub fn ask_for_more_rounds(used: usize, more: usize, cx: &Context) -> Answer {
    ask(&format!("The model is still working after {}. Go on for up to {more} more?", count(used, "round")), cx)
}

/// Asks whether to raise the turn's own cap, if that is the one that was reached. Returns the new cap if it was raised.
///
/// The hour's cap is never offered, because it must bound the total however often the user says yes.
pub fn raise_turn_cap(budget: &mut Budget, cx: &Context) -> Option<Usd> {
    if budget.cap_reached() != Some(CapKind::Run) {
        return None;
    }
    let (cap, increase) = budget.run_cap_and_increase()?;
    let spent = budget.spent_by_run().ok()?;
    let new_cap = cap + increase;
    let question = format!(
        "This turn has spent {spent}, and its cap of {cap} has no room for the next call. Go on, up to {new_cap}?"
    );
    if !matches!(ask(&question, cx), Answer::Yes) {
        return None;
    }
    budget.set_run_cap(new_cap);
    Some(new_cap)
}

fn ask(question: &str, cx: &Context) -> Answer {
    cx.prompt.confirm(question, "[y/N]", cx.cancel).unwrap_or(Answer::No)
}
