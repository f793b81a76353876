//! The one gate that every call to a model passes, and the record that it keeps.

mod book;
mod budget;
mod usd;

pub use self::{
    book::{Book, Grouping, Total},
    budget::{Budget, Caps, Payer, Purse, Tokens},
    usd::Usd,
};
