//! Fetches web pages as text, and calls web search engines.
//!
//! `fetch` downloads a document and `convert` turns it into text. A model's fetch must first pass `guard`.

mod charset;
pub mod convert;
mod document;
mod dom;
mod fetch;
pub mod guard;
mod host_policy;
mod html;
mod last_page;
mod paginate;
#[cfg_attr(not(feature = "pdf"), path = "pdf_disabled.rs")]
mod pdf;
mod search;
mod streaming;
mod table;
mod visibility;

pub use self::{
    document::{Document, Format},
    fetch::{FetchGuard, fetch},
    last_page::LastPage,
    paginate::paginate,
    search::{Backend, SearchClient, SearchResult},
};
