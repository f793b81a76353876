//! Seals, verifies and signs ledger entries, which are proposals and reviews.
//!
//! The wire format is that of cool-workflow (cw), and `docs/ledger.md` describes it. `seal.rs` creates an entry,
//! `verify.rs` checks one, `inbox.rs` reads a folder of them, and `approval.rs` counts their reviews.

mod approval;
mod canonical;
mod checks;
mod inbox;
mod policy;
mod seal;
mod signature;
mod verify;

pub use self::{
    approval::{Approval, ApprovalState, Resolution},
    checks::{Check, Failure, FailureCode},
    inbox::{Folder, Inbox, InboxRow},
    policy::Policy,
    seal::{EntryContent, Kind, MAX_BYTES, SealedEntry, Verdict, trim},
    signature::{Signers, sign, signature_path},
    verify::Entry,
};
