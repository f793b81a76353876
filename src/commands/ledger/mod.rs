//! Holds the `chime ledger` commands: `list`, `show`, `verify`, `apply`, `status`, `propose`, `review` and `sign`.
//!
//! `inputs.rs` finds and loads entries for them, and `new_entry.rs` has what `propose` and `review` share.

pub mod apply;
mod inputs;
pub mod list;
mod new_entry;
pub mod propose;
pub mod review;
pub mod show;
pub mod sign;
pub mod status;
pub mod verify;
