//! Defines which keys of a ledger entry its seal covers, and creates sealed entries.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::canonical::Object;
use crate::{
    error::{Code, Error, Result},
    sys::{store, words::display_as_json},
};

/// The size limit of one entry.
pub const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EntryKind")]
pub enum Kind {
    Proposal,
    Review,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Approved,
    Rejected,
}
display_as_json!(Kind, Verdict);

impl Kind {
    /// Returns the required keys of the content besides `kind` and `schemaVersion`, in the order in which cw checks
    /// them.
    pub(super) fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Proposal => &["from", "to", "title", "rationale", "targetFiles", "suggestedDiff", "createdAt"],
            Self::Review => &["from", "to", "target", "verdict", "findings", "createdAt"],
        }
    }

    /// Returns every key of an entry, in the order in which they are printed.
    pub(super) fn keys(self) -> impl Iterator<Item = &'static str> {
        ["kind", "schemaVersion"].into_iter().chain(self.fields().iter().copied()).chain(["id", "digest"])
    }

    /// Computes the seal: the SHA-256 of the canonical JSON object of every key except `id` and `digest`.
    pub(super) fn digest(self, object: &Object) -> String {
        let mut sealed: Vec<&str> = self.keys().filter(|key| !matches!(*key, "id" | "digest")).collect();
        sealed.sort_unstable();

        let mut hash = Sha256::new();
        for (index, key) in sealed.into_iter().enumerate() {
            let opening = if index == 0 { "{\"" } else { ",\"" };
            for part in [opening, key, "\":", object.canonical_json(key).unwrap_or_default()] {
                hash.update(part);
            }
        }
        hash.update("}");

        let hash = hash.finalize();
        let mut digest = "sha256:".to_owned();
        for half in hash.as_chunks().0 {
            let _ = write!(digest, "{:032x}", u128::from_be_bytes(*half));
        }
        digest
    }
}

/// Returns the id for a digest, which is `ldg-` and the digest's first 16 hex digits.
pub(super) fn id_of(digest: &str) -> String {
    ["ldg-", &digest["sha256:".len()..][..16]].concat()
}

/// Trims white space as JavaScript does. cw trims every value except the diff in this way.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
}

/// The keys that only a proposal or only a review has.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase")]
#[schemars(rename = "Content")]
pub enum EntryContent {
    Proposal { title: String, rationale: String, target_files: Vec<String>, suggested_diff: String },
    Review { target: String, verdict: Verdict, findings: Vec<String> },
}

/// A sealed entry, with its keys in cw's order.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Sealed")]
pub struct SealedEntry {
    kind: Kind,
    schema_version: u8,
    from: String,
    to: String,
    #[serde(flatten)]
    content: EntryContent,
    created_at: String,
    pub id: String,
    digest: String,
}

impl SealedEntry {
    /// Seals an entry. Fails if its text would be larger than `MAX_BYTES`.
    pub fn new(from: String, to: String, content: EntryContent, created_at: String) -> Result<Self> {
        let kind = if matches!(content, EntryContent::Proposal { .. }) { Kind::Proposal } else { Kind::Review };
        let mut entry =
            Self { kind, schema_version: 1, from, to, content, created_at, id: String::new(), digest: String::new() };
        let Ok(Some(object)) = Object::parse(&entry.text()) else { unreachable!("serde writes a JSON object") };
        entry.digest = kind.digest(&object);
        entry.id = id_of(&entry.digest);
        if entry.text().len() as u64 > MAX_BYTES {
            return Err(Error::new(
                Code::Usage,
                "the entry would be larger than 64 MiB",
                "split the change into several proposals",
            ));
        }
        Ok(entry)
    }

    /// Returns the entry's JSON, byte for byte as cw prints it.
    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("an entry holds only text") + "\n"
    }

    /// Saves the entry in `folder` as `<id>.json`, for others to read, and returns its path.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        let path = folder.join(format!("{}.json", self.id));
        store::write_public(&path, self.text().as_bytes())?;
        Ok(path)
    }
}
