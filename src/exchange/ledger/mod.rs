//! Sealed proposals and reviews, in cool-workflow's wire format. `docs/ledger.md` describes it.

mod approval;
mod canonical;
mod checks;
mod inbox;
mod seal;
mod signature;
mod verify;

pub use self::{
    approval::{Approval, ApprovalState, Resolution},
    checks::{Check, Failure, Refusal},
    inbox::{Folder, Inbox, Listed},
    seal::{Content, Kind, Sealed, Verdict, trim},
    signature::{Signers, sign, signature_path},
    verify::{Entry, MAX_BYTES, Policy},
};
