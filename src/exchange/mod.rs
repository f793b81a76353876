//! Lets agents exchange proposals and reviews.
//!
//! There are two ways to do so. `handoff` is an informal board in one file on this machine; start at
//! `handoff/board.rs`. `ledger` is a format of sealed files that can cross machines; start at `ledger/seal.rs`, then
//! `ledger/verify.rs`.
//!
//! This area takes data in and returns data. It may not import `capability` or any area above it, so it never checks a
//! caller's permissions, calls a model or prints a report.

pub mod handoff;
pub mod ledger;
