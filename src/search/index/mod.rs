//! A project's code index: chunks of its files, their keywords and their vectors.

mod chunks;
mod coverage;
mod embedding;
mod filter;
mod lookup;
mod rank;
mod refresh;
mod skipped;
mod store;
mod syntax;
mod tags;
mod walk;
mod watch;

pub use self::{
    coverage::{Coverage, Estimate, VectorState},
    embedding::OnModelChange,
    filter::Filter,
    lookup::{Found, Ranking},
    rank::{Hit, best},
    refresh::Refreshed,
    skipped::{Reason, SkippedFile},
    store::Index,
    tags::{Tags, tag_name},
    walk::Scope,
    watch::{Round, Watcher},
};
