//! Builds and searches a project's code index, which holds chunks of its files with their keywords and vectors.
//!
//! `store` has the database. A `refresh` lists files with `walk`, reads each as a `source`, and splits it into `chunks`
//! along its `outline`. `embedding` adds the vectors. A search gathers its evidence in `lookup`, and `rank` weighs it.

mod candidate;
mod chunks;
mod coverage;
mod embedding;
mod file_name;
mod filter;
mod hit;
mod keywords;
mod lookup;
mod outline;
mod rank;
mod refresh;
mod reuse;
mod role;
mod skipped;
mod source;
mod store;
mod symbols;
mod tags;
mod walk;
mod watch;

pub use self::{
    coverage::{Coverage, Estimate, VectorState},
    embedding::OnModelChange,
    filter::Filter,
    hit::Hit,
    lookup::{Lookup, Ranking, SearchRequest},
    rank::top_hits,
    refresh::RefreshSummary,
    skipped::{SkipReason, SkippedFile},
    source::may_be_in_data,
    store::Index,
    tags::{Tags, normalize_tag},
    walk::Scope,
    watch::{WatchUpdate, Watcher},
};
