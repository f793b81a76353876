//! One proposal or review, as chime writes it and as other agents may have.

use std::{borrow::Cow, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::sys::words::{self, display_as_json};

/// A name in lower case, with `-` for each run of other characters.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Agent(String);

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
    /// Another tool's word, which chime leaves as it is and never takes for accepted.
    #[serde(other)]
    Other,
}
display_as_json!(Agent, Vote, Status);

fn slug(text: &str) -> String {
    words::split(text).collect::<Vec<_>>().join("-")
}

impl Agent {
    pub fn everyone() -> Self {
        Self("all".to_owned())
    }
}

impl FromStr for Agent {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let slug = slug(name);
        if slug.is_empty() { Err("a name needs a letter from a to z, or a digit") } else { Ok(Self(slug)) }
    }
}

impl Status {
    /// Whether votes decide it.
    pub fn is_up_for_review(self) -> bool {
        matches!(self, Self::Open | Self::Accepted | Self::ChangesRequested)
    }

    pub fn is_closed(self) -> bool {
        matches!(self, Self::Rejected | Self::Merged | Self::Done)
    }
}

/// What chime writes. Entries of other agents may lack any of these keys, or have more.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "BoardEntry", extend("required" = []))]
pub struct Written {
    pub id: String,
    pub kind: Kind,
    pub from: Agent,
    pub to: Agent,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(flatten)]
    pub subject: Subject,
    pub status: Status,
    pub created_at: String,
}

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
    pub pointer: Option<Pointer>,
    /// A review's proposal, or an outside reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Vote>,
}

/// From a proposal of `chime run` to its diff.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pointer {
    /// The id of its sealed proposal in the outbox.
    pub entry: String,
    pub base_commit: String,
}

/// An entry with every key that it has. One odd value must not hide a vote, so each is read by itself.
#[derive(Clone, Default, Serialize)]
pub struct Entry(Map<String, Value>);

impl JsonSchema for Entry {
    fn schema_name() -> Cow<'static, str> {
        Written::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Written::json_schema(generator)
    }
}

impl From<Value> for Entry {
    fn from(value: Value) -> Self {
        if let Value::Object(keys) = value { Self(keys) } else { Self::default() }
    }
}

impl Entry {
    /// Empty if the key is missing or holds something else.
    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// `Request_Changes` is `request-changes`.
    fn keyword(&self, key: &str) -> String {
        slug(self.text(key))
    }

    /// A copy without this key, for a report that has its own of that name.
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

    pub fn author(&self) -> Option<Agent> {
        self.text("from").parse().ok()
    }

    pub fn addressee(&self) -> Agent {
        self.text("to").parse().unwrap_or_else(|_| Agent::everyone())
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

    /// Only a proposal that `chime run` made has one.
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
