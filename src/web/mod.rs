//! Reads pages and searches the web.

mod charset;
pub mod convert;
mod fetch;
mod html;
mod pages;
mod reach;
mod search;
mod table;

pub use self::{
    fetch::{Document, Guard, fetch},
    pages::pages,
    reach::{is_granted, may_go_unchecked, unnamed_address},
    search::{Backend, Engine, Link},
};
