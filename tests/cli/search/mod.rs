//! The code index, the wiki and the web.

mod builtin;
mod chunks;
mod embeddings;
mod fetch;
mod index;
mod reach;
pub mod site;
mod watch;
mod web_search;
mod wiki;
