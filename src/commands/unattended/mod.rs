//! The top-level commands for unattended work: `chime run`, `briefing`, `drift`, `estimate` and `split`.

pub mod briefing;
pub mod drift;
pub mod estimate;
pub mod run;
pub mod split;

use crate::{
    capability::{Line, Styled},
    unattended::tasks::result::Outcome,
};

pub fn styled_outcome(outcome: Outcome) -> Line {
    let word = outcome.to_string();
    match outcome {
        Outcome::Proposed | Outcome::Noted => word.good(),
        Outcome::Blocked | Outcome::Capped => word.warn(),
        Outcome::Parked => word.bad(),
    }
}
