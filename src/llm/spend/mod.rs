//! Enforces the spending caps and records the cost of every model call.
//!
//! Start with `budget.rs`, which reserves and settles each call in the SQLite database that `log.rs` opens.

mod budget;
mod caps;
mod log;
mod usd;

pub use self::{
    budget::{Budget, CostAttribution, CostRange, PEER_SOURCE, Reservation, SharedBudget, TokenCounts},
    caps::{CapKind, Caps},
    log::{AlertLevel, GroupTotal, Grouping, SpendLog},
    usd::Usd,
};
