//! The one gate that every call to a model passes, and the record that it keeps.

mod budget;
mod log;
mod usd;

pub use self::{
    budget::{Budget, Caps, CostAttribution, Limit, SharedBudget, Tokens},
    log::{Grouping, Level, SpendLog, Total},
    usd::Usd,
};
