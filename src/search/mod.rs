//! Finds things in code, notes and the web.

pub mod embed;
pub mod fulltext;
pub mod index;
pub mod notes;
pub mod web;
