//! The names and codes of what is checked. Those that cw has are spelled as cw spells them.

use schemars::JsonSchema;
use serde::Serialize;

use crate::sys::words::display_as_json;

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

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::enum_variant_names, reason = "the prefix is part of each code")]
pub enum Refusal {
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
display_as_json!(Refusal);

#[derive(Clone, Serialize, JsonSchema)]
pub struct Failure {
    pub name: Check,
    pub code: Refusal,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// For people, where cw's report has no detail.
    #[serde(skip)]
    aside: Option<String>,
}

impl Failure {
    pub fn new(name: Check, code: Refusal, detail: impl Into<String>) -> Self {
        Self { name, code, detail: Some(detail.into()), aside: None }
    }

    pub(super) fn without_detail(name: Check, code: Refusal, aside: impl Into<String>) -> Self {
        Self { name, code, detail: None, aside: Some(aside.into()) }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.code, self.detail.as_deref().or(self.aside.as_deref()).unwrap_or_default())
    }
}
