//! What chime remembers of one server: how far the person trusts it, its tools as last seen, and how they changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Server, Tool};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    mcp::messages::Object,
    sys::{
        cancel::Cancel,
        clock::Time,
        paths,
        store::{self, Locked},
        text,
        words::{self, display_as_json},
    },
};

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;
/// Older changes go once there are this many bytes of newer ones.
const KEPT_CHANGE_BYTES: usize = 4 << 20;

/// What a model may do with a server.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Trust {
    Allow,
    #[default]
    Ask,
    Refuse,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
    /// The server's own entry in `mcpServers` was edited.
    Redefined,
}
display_as_json!(Trust, ChangeKind);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub at: Time,
    pub kind: ChangeKind,
    /// Null for `redefined`.
    pub tool: Option<String>,
    /// SHA-256 of the whole definition, with its keys in order.
    pub old_hash: Option<String>,
    pub new_hash: Option<String>,
    pub fields: Vec<FieldChange>,
    /// It made `allow` drop to `ask`.
    pub lowered_trust: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FieldChange {
    /// Such as `inputSchema.properties.path.description`.
    pub path: String,
    /// Text as it is, and anything else as JSON. Null where the field was absent.
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Seen {
    pub hash: String,
    definition: Value,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    version: u32,
    server: String,
    /// The hash of the entry that `trust` is about.
    definition: Option<String>,
    /// That entry, as it may be shown.
    #[serde(default)]
    summary: Value,
    trust: Trust,
    /// `None` until the server has listed them.
    pub tools: Option<BTreeMap<String, Seen>>,
    /// Oldest first.
    pub changes: Vec<Change>,
    #[serde(flatten)]
    unknown: Object,
}

pub struct Journal<'a> {
    server: &'a Server,
    path: PathBuf,
}

pub(super) fn hash(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    words::hex(&Sha256::digest(value.to_string()))
}

impl<'a> Journal<'a> {
    pub fn of(server: &'a Server, settings: &Settings) -> Result<Self> {
        let identity = hash(&json!([server.name, server.is_of_project.then(|| paths::text(&server.file))]));
        let readable: String =
            words::split(&server.name).flat_map(|word| (word + "-").into_bytes()).take(40).map(char::from).collect();
        Ok(Self { server, path: settings.data_path(&format!("mcp/journal/{readable}{}.json", &identity[..32]))? })
    }

    pub fn read(&self) -> Result<Record> {
        let Some(saved) = text::read_saved(&self.path, MAX_FILE_BYTES)? else { return Ok(Record::default()) };
        let refuse = |why: String, hint| Error::new(Code::BadFile, format!("{} {why}", self.path.display()), hint);
        let damaged =
            |cause| refuse(format!("is damaged: {cause}"), "mend it, or delete it and set this server's trust again");
        let file: Value = serde_json::from_str(&saved.text).map_err(damaged)?;
        if file["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(refuse("was written by a newer chime".to_owned(), "upgrade chime"));
        }
        serde_json::from_value(file).map_err(damaged)
    }

    /// `None` for a project's server that the person has not trusted as it is written now.
    pub fn trust(&self, record: &Record) -> Option<Trust> {
        match record.trust {
            trust if trust == Trust::Refuse || record.definition == Some(self.server.hash()) => Some(trust),
            _ => (!self.server.is_of_project).then_some(Trust::Ask),
        }
    }

    pub fn read_trust(&self) -> Result<Option<Trust>> {
        Ok(self.trust(&self.read()?))
    }

    pub fn set_trust(&self, trust: Trust, now: Time, cancel: &Cancel) -> Result<()> {
        let file = Locked::acquire(&self.path, cancel)?;
        let record = self.read()?;
        let redefined = Vec::from_iter(self.redefinition(&record, now));
        self.write(&file, Record { trust, ..record }, &redefined)
    }

    /// How the server's entry differs from the one on record, if it does.
    pub fn redefinition(&self, record: &Record, at: Time) -> Option<Change> {
        let (old_hash, new_hash) = (Some(record.definition.clone()?), Some(self.server.hash()));
        let mut fields = Vec::new();
        compare(&[], Some(&record.summary), Some(&json!(self.server.summary().unwrap_or_default())), &mut fields);
        let kind = ChangeKind::Redefined;
        (old_hash != new_hash).then_some(Change {
            at,
            kind,
            tool: None,
            old_hash,
            new_hash,
            fields,
            lowered_trust: false,
        })
    }

    pub fn forget(&self) -> Result<()> {
        store::remove(&self.path)
    }

    /// Records the tools as they are now. Gives the trust that is left, and what is new. The first list is no change.
    pub fn observe(&self, tools: &[Tool], now: Time, cancel: &Cancel) -> Result<(Option<Trust>, Vec<Change>)> {
        let file = Locked::acquire(&self.path, cancel)?;
        let record = self.read()?;
        if self.trust(&record).is_none_or(|trust| trust == Trust::Refuse) {
            return Ok((self.trust(&record), Vec::new()));
        }
        let seen = |tool: &Tool| {
            (tool.name.clone(), Seen { hash: hash(&json!(tool)), definition: tool.definition.clone().into() })
        };
        let tools: BTreeMap<_, _> = tools.iter().map(seen).collect();
        let of_tools = record.tools.iter().flat_map(|old| changes(old, &tools, now));
        let mut changes: Vec<Change> = self.redefinition(&record, now).into_iter().chain(of_tools).collect();
        for change in changes.iter_mut().filter(|change| change.kind != ChangeKind::Removed) {
            change.lowered_trust = record.trust == Trust::Allow;
        }
        let trust = if changes.iter().any(|change| change.lowered_trust) { Trust::Ask } else { record.trust };
        if !changes.is_empty() || record.tools.is_none() {
            self.write(&file, Record { trust, tools: Some(tools), ..record }, &changes)?;
        }
        Ok((Some(trust), changes))
    }

    fn write(&self, file: &Locked, record: Record, new_changes: &[Change]) -> Result<()> {
        let mut bytes = 0;
        let is_beyond = |change: &Change| {
            bytes += json!(change).to_string().len();
            bytes > KEPT_CHANGE_BYTES
        };
        let first_kept = record.changes.iter().rposition(is_beyond).map_or(0, |at| at + 1);
        let record = Record {
            version: VERSION,
            server: self.server.name.clone(),
            definition: Some(self.server.hash()),
            summary: json!(self.server.summary().unwrap_or_default()),
            changes: [&record.changes[first_kept..], new_changes].concat(),
            ..record
        };
        file.write(format!("{}\n", json!(record)).as_bytes())
    }
}

fn changes(old: &BTreeMap<String, Seen>, new: &BTreeMap<String, Seen>, at: Time) -> Vec<Change> {
    let change = |name: &String| {
        let (before, after, mut fields) = (old.get(name), new.get(name), Vec::new());
        let kind = match (before, after) {
            (Some(before), Some(after)) if before.hash == after.hash => return None,
            (Some(_), Some(_)) => ChangeKind::Changed,
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
        };
        if let Some(after) = after {
            compare(
                &[],
                Some(before.map_or(&json!({}), |seen| &seen.definition)),
                Some(&after.definition),
                &mut fields,
            );
        }
        let [old_hash, new_hash] = [before, after].map(|seen| seen.map(|seen| seen.hash.clone()));
        Some(Change { at, kind, tool: Some(name.clone()), old_hash, new_hash, fields, lowered_trust: false })
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(change).collect()
}

fn compare(path: &[String], before: Option<&Value>, after: Option<&Value>, fields: &mut Vec<FieldChange>) {
    /// Deeper, a whole branch is one field, so that paths cannot outgrow the definition.
    const MAX_DEPTH: usize = 6;
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(before)), Some(Value::Object(after))) if path.len() < MAX_DEPTH => {
            for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
                compare(&[path, &[words::shortened(key, 64)]].concat(), before.get(key), after.get(key), fields);
            }
        }
        _ => {
            let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            fields.push(FieldChange { path: path.join("."), before: before.map(text), after: after.map(text) });
        }
    }
}
