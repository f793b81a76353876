//! The one gate that every call to a model passes, and the record that it keeps.

mod budget;
mod log;
mod usd;

pub use self::{
    budget::{Budget, Caps, Limit, Payer, Purse, Tokens},
    log::{Book, Grouping, Level, Total},
    usd::Usd,
};
