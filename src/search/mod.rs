//! Finds things in code, in notes and on the web.
//!
//! `index` is a project's code index, and `embed` makes the embedding vectors for it. `notes` holds the notebooks and
//! the wiki, and `web` fetches pages and calls search engines. Start with `fulltext`, which defines the search terms
//! that the code index and the notes share, and then read `index`.
//!
//! This area may not import `agent` or any other area above it. Only `web/guard.rs`, which asks the user for consent,
//! may import `capability`.

pub mod embed;
pub mod fulltext;
pub mod index;
pub mod notes;
pub mod web;
