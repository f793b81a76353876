//! The one gate that every call to a model passes, and the record that it keeps.

mod book;
mod budget;
mod usd;

pub use self::{
    book::{Book, Grouping, Level, Total},
    budget::{Budget, Caps, Limit, Payer, Purse, Tokens},
    usd::Usd,
};
