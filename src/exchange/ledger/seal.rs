//! What a seal covers, and the making of one.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{MAX_BYTES, canonical::Object};
use crate::{
    error::{Code, Error, Result},
    sys::{store, words::display_as_json},
};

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
    /// The keys that it must have besides `kind` and `schemaVersion`, as cw looks for them.
    pub(super) fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Proposal => &["from", "to", "title", "rationale", "targetFiles", "suggestedDiff", "createdAt"],
            Self::Review => &["from", "to", "target", "verdict", "findings", "createdAt"],
        }
    }

    /// Every key of an entry, in the order printed.
    pub(super) fn keys(self) -> impl Iterator<Item = &'static str> {
        ["kind", "schemaVersion"].into_iter().chain(self.fields().iter().copied()).chain(["id", "digest"])
    }

    pub(super) fn digest(self, object: &Object) -> String {
        let mut sealed: Vec<&str> = self.keys().filter(|key| !matches!(*key, "id" | "digest")).collect();
        sealed.sort_unstable();
        let mut hash = Sha256::new();
        for (at, key) in sealed.into_iter().enumerate() {
            let opening = if at == 0 { "{\"" } else { ",\"" };
            [opening, key, "\":", object.spelling(key).unwrap_or_default()].iter().for_each(|part| hash.update(part));
        }
        hash.update("}");
        let hash = hash.finalize();
        hash.as_chunks().0.iter().fold("sha256:".to_owned(), |mut digest, half| {
            let _ = write!(digest, "{:032x}", u128::from_be_bytes(*half));
            digest
        })
    }
}

pub(super) fn id_of(digest: &str) -> String {
    ["ldg-", &digest["sha256:".len()..][..16]].concat()
}

/// As JavaScript trims, which cw does to every value but the diff.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Content {
    Proposal { title: String, rationale: String, target_files: Vec<String>, suggested_diff: String },
    Review { target: String, verdict: Verdict, findings: Vec<String> },
}

/// An entry, with its keys in cw's order.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sealed {
    kind: Kind,
    schema_version: u8,
    from: String,
    to: String,
    #[serde(flatten)]
    content: Content,
    created_at: String,
    pub id: String,
    digest: String,
}

impl Sealed {
    pub fn new(from: String, to: String, content: Content, created_at: String) -> Result<Self> {
        let kind = if matches!(content, Content::Proposal { .. }) { Kind::Proposal } else { Kind::Review };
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

    /// Byte for byte what cw prints.
    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("an entry holds only text") + "\n"
    }

    /// Saves it as `<id>.json`, for others to read.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        let path = folder.join(format!("{}.json", self.id));
        store::publish(&path, self.text().as_bytes()).map(|()| path)
    }
}
