//! Reads pages and searches the web.

mod charset;
pub mod convert;
mod fetch;
pub mod guard;
mod host_policy;
mod html;
mod last_page;
mod pages;
mod search;
mod table;

pub use self::{
    fetch::{Document, Guard, fetch},
    host_policy::{is_granted, may_go_unchecked, unnamed_address},
    last_page::LastPage,
    pages::pages,
    search::{Backend, Engine, Link},
};
