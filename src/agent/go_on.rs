//! Asks the user whether a turn of an interactive conversation may go past one of its own limits.

use crate::{
    capability::Context,
    llm::spend::{Budget, CapKind, Usd},
    sys::words::{self, count},
};

/// Asks whether the turn may have `more` rounds, now that it has had `used`.
pub fn allows_more_rounds(used: usize, more: usize, cx: &Context) -> bool {
    confirm(&format!("The model is still working after {}. Go on for up to {more} more?", count(used, "round")), cx)
}

/// Asks whether to raise the turn's own cap, if that is the one that was reached. Returns the new cap if it was raised.
///
/// The hour's cap is never offered, because it is the user's guard against exactly this kind of small step.
pub fn raise_turn_cap(budget: &mut Budget, cx: &Context) -> Option<Usd> {
    if budget.cap_reached != Some(CapKind::Run) {
        return None;
    }
    let (cap, increase) = budget.run_cap_and_increase()?;
    let spent = budget.spent_by_run().ok()?;
    let new_cap = cap + increase;
    let question =
        format!("This turn has spent {spent}, and its cap of {cap} has no room for more. Go on, up to {new_cap}?");
    if !confirm(&question, cx) {
        return None;
    }
    budget.set_run_cap(new_cap);
    Some(new_cap)
}

fn confirm(question: &str, cx: &Context) -> bool {
    let answer = cx.prompt.ask(&format!("{question} [y/N] "), false, cx.cancel).unwrap_or_default();
    answer.eq_ignore_ascii_case("y") || words::parse_bool(&answer) == Some(true)
}
