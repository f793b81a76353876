//! Defines a board entry, which is a proposal or a review, both as chime writes it and as other agents may have.

use std::{borrow::Cow, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::sys::words::{self, display_as_json};

/// An agent's name in lower case, with `-` for each run of characters other than a to z and digits.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct AgentName(String);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EntryKind")]
pub enum Kind {
    Proposal,
    Review,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Vote {
    #[value(alias = "approved")]
    Approve,
    #[value(aliases = ["rejected", "reject", "changes-requested"])]
    RequestChanges,
    Comment,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Open,
    Accepted,
    ChangesRequested,
    Rejected,
    Merged,
    Done,
    /// A status that another tool wrote. chime leaves it as it is, and never treats it as accepted.
    #[serde(other)]
    Other,
}
display_as_json!(AgentName, Vote, Status);

fn slug(text: &str) -> String {
    words::split(text).collect::<Vec<_>>().join("-")
}

impl AgentName {
    pub fn everyone() -> Self {
        Self("all".to_owned())
    }
}

impl FromStr for AgentName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let slug = slug(name);
        if slug.is_empty() { Err("a name needs a letter from a to z, or a digit") } else { Ok(Self(slug)) }
    }
}

impl Status {
    /// Returns whether votes can still change this status.
    pub fn is_up_for_review(self) -> bool {
        matches!(self, Self::Open | Self::Accepted | Self::ChangesRequested)
    }

    pub fn is_closed(self) -> bool {
        matches!(self, Self::Rejected | Self::Merged | Self::Done)
    }
}

/// An entry as chime writes it. Entries from other agents may lack any of these keys, or have more.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "BoardEntry", extend("required" = []))]
pub struct NewEntry {
    pub id: String,
    pub kind: Kind,
    pub from: AgentName,
    pub to: AgentName,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(flatten)]
    pub subject: Subject,
    pub status: Status,
    pub created_at: String,
}

/// The keys that say what an entry is about.
#[derive(Default, Serialize, JsonSchema)]
pub struct Subject {
    /// A proposal's files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub target: Vec<String>,
    /// A proposal's suggested branch.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// A proposal's project: a registry name or a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(flatten)]
    pub pointer: Option<LedgerLink>,
    /// The id of the proposal, or the outside reference, that a review is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// A review's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Vote>,
}

/// The link from a proposal of `chime run` to the ledger entry that holds its diff.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Pointer")]
pub struct LedgerLink {
    /// The id of the sealed proposal in the outbox.
    pub entry: String,
    /// The commit that the diff starts from.
    pub base_commit: String,
}

/// An entry as it was read, with all of its keys. Each value is parsed separately, so that one malformed value cannot
/// hide a vote.
#[derive(Clone, Default, Serialize)]
pub struct Entry(Map<String, Value>);

impl JsonSchema for Entry {
    fn schema_name() -> Cow<'static, str> {
        NewEntry::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        NewEntry::json_schema(generator)
    }
}

impl From<Value> for Entry {
    fn from(value: Value) -> Self {
        if let Value::Object(keys) = value { Self(keys) } else { Self::default() }
    }
}

impl Entry {
    /// Returns the string at `key`, or an empty string if the key is missing or holds another type.
    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// Returns the string at `key` in normal form. For example, `Request_Changes` becomes `request-changes`.
    fn keyword(&self, key: &str) -> String {
        slug(self.text(key))
    }

    /// Removes `key`, for a report that has a field of its own with that name.
    pub fn without(mut self, key: &str) -> Self {
        self.0.shift_remove(key);
        self
    }

    pub fn id(&self) -> &str {
        self.text("id").trim()
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        Kind::deserialize(Value::from(self.keyword("kind"))).ok()
    }

    pub fn author(&self) -> Option<AgentName> {
        self.text("from").parse().ok()
    }

    pub fn addressee(&self) -> AgentName {
        self.text("to").parse().unwrap_or_else(|_| AgentName::everyone())
    }

    pub fn vote(&self) -> Option<Vote> {
        clap::ValueEnum::from_str(&self.keyword("verdict"), true).ok()
    }

    pub fn status(&self) -> Status {
        match self.text("status").trim() {
            "" => Status::Open,
            _ => Status::deserialize(Value::from(self.keyword("status"))).unwrap_or(Status::Other),
        }
    }

    /// Returns the id of the linked ledger entry. Only a proposal that `chime run` made has one.
    pub fn ledger_entry(&self) -> Option<&str> {
        Some(self.text("entry")).filter(|id| id.starts_with("ldg-"))
    }

    pub fn files(&self) -> Vec<&str> {
        self.0.get("target").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub(super) fn set_status(&mut self, status: Status) {
        self.0.insert("status".to_owned(), status.to_string().into());
    }
}
