//! Asks the user whether a turn of an interactive conversation may go past one of its own limits.

use crate::{
    capability::Context,
    llm::spend::{Budget, CapKind, Usd},
    sys::words::{self, count},
};

/// The user's answer to a question whether to go on.
pub enum Answer {
    Yes,
    No,
    /// Anything else, which is meant for the model.
    Words(String),
}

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
    let question =
        format!("This turn has spent {spent}, and its cap of {cap} has no room for more. Go on, up to {new_cap}?");
    if !matches!(ask(&question, cx), Answer::Yes) {
        return None;
    }
    budget.set_run_cap(new_cap);
    Some(new_cap)
}

fn ask(question: &str, cx: &Context) -> Answer {
    let answer = cx.prompt.ask(&format!("{question} [y/N] "), false, cx.cancel).unwrap_or_default();
    match (answer.trim().to_lowercase().as_str(), words::parse_bool(&answer)) {
        ("y", _) | (_, Some(true)) => Answer::Yes,
        ("" | "n", _) | (_, Some(false)) => Answer::No,
        _ => Answer::Words(answer),
    }
}
