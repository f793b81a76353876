//! Reads, edits and searches Markdown notes: one notebook for each project, and the wiki.
//!
//! Users edit these files by hand too, so chime must keep whatever it did not write.

mod notebook;
mod notebook_store;
mod search;
mod wiki;

pub use self::{
    notebook::{Note, Notebook, Section},
    notebook_store::{NotebookStore, read_project_memory},
    search::{Match, SearchText, search},
    wiki::{IfExists, Wiki, WikiPage, slug},
};
