//! A project's code index: chunks of its files, their keywords and their vectors.

mod chunks;
mod coverage;
mod embedding;
mod filter;
mod left_out;
mod lookup;
mod rank;
mod refresh;
mod store;
mod syntax;
mod tags;
mod walk;
mod watch;

pub use self::{
    coverage::{Coverage, Estimate, VectorState},
    embedding::Others,
    filter::Filter,
    left_out::{LeftOut, Reason},
    lookup::{Found, Ranking},
    rank::{Hit, best},
    refresh::Refreshed,
    store::Index,
    tags::{Tags, tag_name},
    walk::Scope,
    watch::{Round, Watcher},
};
