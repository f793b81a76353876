//! Builds and searches a project's code index, which holds chunks of its files with their keywords and vectors.
//!
//! `store` has the database. A `refresh` lists files with `walk` and splits them with `chunks`, and `embedding` adds
//! the vectors. A search scores the chunks in `lookup`, and picks the hits in `rank`.

mod chunks;
mod coverage;
mod embedding;
mod filter;
mod lookup;
mod rank;
mod refresh;
mod role;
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
    lookup::{Lookup, Ranking, SearchRequest},
    rank::{Hit, top_hits},
    refresh::RefreshSummary,
    skipped::{SkipReason, SkippedFile},
    store::Index,
    tags::{Tags, normalize_tag},
    walk::Scope,
    watch::{WatchUpdate, Watcher},
};
