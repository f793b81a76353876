//! Unattended work: running it, foreseeing its cost, dividing it, and hearing how it went.

pub mod briefing;
pub mod estimate;
pub mod run;
mod signals;
pub mod split;

use crate::{
    capability::{Line, Styled},
    unattended::tasks::result::Outcome,
};

fn tinted(outcome: Outcome) -> Line {
    let word = outcome.to_string();
    match outcome {
        Outcome::Proposed | Outcome::Noted => word.good(),
        Outcome::Blocked | Outcome::Capped => word.warn(),
        Outcome::Parked => word.bad(),
    }
}
