//! Applies the optional checks that a caller can add to verification: an entry's kind, strictness and signature.

use std::path::PathBuf;

use super::{Check, Entry, Failure, FailureCode, Kind, Signers};
use crate::{error::Result, sys::words::abbreviated_list};

/// The requirements on an entry, beyond being intact.
#[derive(Default)]
pub struct Policy {
    /// The kind that the entry must have.
    pub kind: Option<Kind>,
    /// Whether to refuse an entry that has keys outside the seal.
    pub is_strict: bool,
    /// The allowed signers, if the entry must be signed.
    pub signers: Option<Signers>,
}

impl Policy {
    /// Runs the policy's checks and records their results in `entry`.
    ///
    /// `file` returns the path that the entry was read from, beside which its signature is stored.
    pub fn apply(&self, entry: &mut Entry, file: impl FnOnce() -> Option<PathBuf>) -> Result<()> {
        if let Some(wanted) = self.kind {
            entry.require(Check::ExpectedKind, |entry| check_kind(entry, wanted));
        }
        if self.is_strict {
            entry.require(Check::Strict, check_fully_sealed);
        }
        if let Some(signers) = &self.signers
            && entry.is_ok()
        {
            let outcome = signers.check(entry, file().as_deref())?;
            entry.require(Check::Signature, |_| outcome);
        }
        Ok(())
    }
}

fn check_kind(entry: &Entry, wanted: Kind) -> Result<(), Failure> {
    if entry.kind() == Some(wanted) {
        return Ok(());
    }
    let code = match wanted {
        Kind::Proposal => FailureCode::LedgerNotAProposal,
        Kind::Review => FailureCode::LedgerNotAReview,
    };
    Err(Failure::new(Check::ExpectedKind, code, format!("a {wanted} was asked for")))
}

fn check_fully_sealed(entry: &Entry) -> Result<(), Failure> {
    if entry.unsealed.is_empty() {
        return Ok(());
    }
    let detail = format!("outside the seal: {}", abbreviated_list(&entry.unsealed));
    Err(Failure::new(Check::Strict, FailureCode::LedgerUnsealedField, detail))
}
