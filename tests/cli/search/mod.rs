//! Tests the code index, the wiki, web search and web fetch.

mod builtin;
mod chunks;
mod embeddings;
mod fetch;
mod host_policy;
mod index;
pub mod mock_server;
mod ranking;
mod sources;
mod watch;
mod web_search;
mod wiki;
