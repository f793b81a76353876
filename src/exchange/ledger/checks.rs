//! Names the checks on a ledger entry and their failure codes. Those that cw also has keep cw's spelling.

use schemars::JsonSchema;
use serde::Serialize;

use crate::sys::words::display_as_json;

/// The name of one check on a ledger entry.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "CheckName")]
pub enum Check {
    Dir,
    File,
    Parse,
    Structure,
    Kind,
    Schema,
    DigestPresent,
    Fields,
    Verdict,
    Digest,
    Id,
    ExpectedKind,
    Strict,
    Signature,
    Diff,
    Approval,
}

/// The reason why an entry is refused.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Refusal")]
#[expect(clippy::enum_variant_names, reason = "the prefix is part of each code")]
pub enum FailureCode {
    LedgerDirUnreadable,
    LedgerEntryNotRegular,
    LedgerEntryUnreadable,
    LedgerTooLarge,
    LedgerTooDeep,
    LedgerBadJson,
    LedgerDuplicateKey,
    LedgerNotObject,
    LedgerUnknownKind,
    LedgerBadSchema,
    LedgerMissingDigest,
    LedgerMissingField,
    LedgerBadVerdict,
    LedgerDigestMismatch,
    LedgerIdMismatch,
    LedgerNotAProposal,
    LedgerNotAReview,
    LedgerUnsealedField,
    LedgerUnsigned,
    LedgerBadSignature,
    LedgerEmptyDiff,
    LedgerDiffNotText,
    LedgerNotApproved,
}
display_as_json!(FailureCode);

/// A check that an entry failed.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Failure {
    pub name: Check,
    pub code: FailureCode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The explanation in text output, for a failure that has no `detail` in cw's JSON report.
    #[serde(skip)]
    text_only_detail: Option<String>,
}

impl Failure {
    pub fn new(name: Check, code: FailureCode, detail: impl Into<String>) -> Self {
        Self { name, code, detail: Some(detail.into()), text_only_detail: None }
    }

    pub(super) fn without_detail(name: Check, code: FailureCode, text_only_detail: impl Into<String>) -> Self {
        Self { name, code, detail: None, text_only_detail: Some(text_only_detail.into()) }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let explanation = self.detail.as_deref().or(self.text_only_detail.as_deref()).unwrap_or_default();
        write!(f, "{}: {explanation}", self.code)
    }
}
