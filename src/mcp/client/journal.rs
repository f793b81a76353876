//! Stores each server's journal: the user's trust in the server, its tools as last listed, and how they have changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Server, Tool,
    hash::hash_json,
    peer::{JournalEntry, Judgement},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    mcp::messages::Object,
    sys::{
        cancel::Cancel,
        clock::Time,
        paths,
        store::{self, LockedFile},
        text,
        words::{self, display_as_json},
    },
};

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;
/// The size of the earlier changes that a write keeps. The oldest are dropped first.
const MAX_HISTORY_BYTES: usize = 4 << 20;
const MAX_DECISIONS: usize = 200;
/// The length limit of the readable part of a journal's file name.
const MAX_SLUG_CHARS: usize = 40;
/// The depth from which a whole branch counts as one field, so that the paths cannot outgrow the definition.
const MAX_DIFF_DEPTH: usize = 6;
/// The length to which each key in a field's path is shortened.
const MAX_KEY_CHARS: usize = 64;

/// The user's trust in a server, which decides what a model may do with it.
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

/// A change to one of a server's tools, or to the server's entry.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub at: Time,
    pub kind: ChangeKind,
    /// The tool's name, or null if the kind is `redefined`.
    pub tool: Option<String>,
    /// The SHA-256 of the whole earlier definition, with its keys sorted.
    pub old_hash: Option<String>,
    pub new_hash: Option<String>,
    pub fields: Vec<FieldChange>,
    /// Whether this change lowered the server's trust from `allow` to `ask`.
    pub lowered_trust: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FieldChange {
    /// The field's path, such as `inputSchema.properties.path.description`.
    pub path: String,
    /// The earlier value: a string as it is, and anything else as JSON. Null if the field was absent.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A tool as the server last listed it.
#[derive(Serialize, Deserialize)]
pub struct RecordedTool {
    pub hash: String,
    definition: Value,
}

/// The content of a journal file.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    version: u32,
    server: String,
    /// The hash of the entry to which `trust` applies.
    #[serde(rename = "definition")]
    entry_hash: Option<String>,
    /// The summary of that entry, which is safe to show.
    #[serde(default)]
    summary: Value,
    trust: Trust,
    /// The tools by name, or `None` until the server has listed them.
    pub tools: Option<BTreeMap<String, RecordedTool>>,
    /// The changes, oldest first.
    pub changes: Vec<Change>,
    /// For a peer, each change of the decision on it, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<JournalEntry>,
    /// The fields that this version of chime does not know, which are written back unchanged.
    #[serde(flatten)]
    unknown_fields: Object,
}

/// The journal file of one server.
pub struct Journal<'a> {
    server: &'a Server,
    path: PathBuf,
}

fn read_record(path: &Path) -> Result<Record> {
    let Some(file) = text::read_with_limit(path, MAX_FILE_BYTES)? else { return Ok(Record::default()) };
    let damaged = |cause: serde_json::Error| {
        let message = format!("{} is damaged: {cause}", path.display());
        Error::new(Code::BadFile, message, "fix it, or delete it and set this server's trust again").with_source(cause)
    };

    let content: Value = serde_json::from_str(&file.text).map_err(damaged)?;
    if content["version"].as_u64().is_some_and(|version| version > FORMAT_VERSION.into()) {
        let message = format!("{} was written by a newer chime", path.display());
        return Err(Error::new(Code::BadFile, message, "upgrade chime"));
    }
    serde_json::from_value(content).map_err(damaged)
}

impl<'a> Journal<'a> {
    /// Locates the server's journal. A project's server is identified by its file as well as by its name.
    pub fn of(server: &'a Server, settings: &Settings) -> Result<Self> {
        let project_file = server.is_from_project.then(|| paths::to_text(&server.file));
        let identity = hash_json(&json!([server.name, project_file]));
        let slug: String = words::split(&server.name).map(|word| word + "-").collect();
        let slug: String = slug.chars().take(MAX_SLUG_CHARS).collect();
        let path = settings.data_path(&format!("mcp/journal/{slug}{}.json", &identity[..32]))?;
        Ok(Self { server, path })
    }

    /// Reads the journal, or returns an empty record if there is none.
    pub fn read(&self) -> Result<Record> {
        read_record(&self.path)
    }

    /// Reads the journal of every server, including those of projects.
    pub fn check_all(settings: &Settings) -> Result<()> {
        for path in paths::children_with_extension(&settings.data_path("mcp/journal")?, "json")? {
            read_record(&path)?;
        }
        Ok(())
    }

    /// Returns the trust that applies to the server's current entry. If the entry is new or was edited, `refuse` still
    /// holds; otherwise the user's own server gets `ask`, and a project's server gets `None` and may not start.
    pub fn effective_trust(&self, record: &Record) -> Option<Trust> {
        if record.trust == Trust::Refuse || record.entry_hash == Some(self.server.entry_hash()) {
            Some(record.trust)
        } else if self.server.is_from_project {
            None
        } else {
            Some(Trust::Ask)
        }
    }

    pub fn read_trust(&self) -> Result<Option<Trust>> {
        Ok(self.effective_trust(&self.read()?))
    }

    /// Sets the trust for the server's current entry, and records any edit of that entry.
    pub fn set_trust(&self, trust: Trust, now: Time, cancel: &Cancel) -> Result<()> {
        let file = LockedFile::acquire(&self.path, cancel)?;
        let record = self.read()?;
        let entry_change = self.entry_change(&record, now);
        self.write(&file, Record { trust, ..record }, entry_change.as_slice())
    }

    /// Adds a decision on a peer, unless it is the same as the last.
    pub fn record_judgement(&self, judgement: &Judgement, at: Time, cancel: &Cancel) -> Result<()> {
        let file = LockedFile::acquire(&self.path, cancel)?;
        let mut record = self.read()?;
        let Some(trust) = self.effective_trust(&record) else { return Ok(()) };
        if record.decisions.last().is_some_and(|last| last.judgement == *judgement) {
            return Ok(());
        }
        record.decisions.drain(..record.decisions.len().saturating_sub(MAX_DECISIONS - 1));
        record.decisions.push(JournalEntry { at, judgement: judgement.clone() });
        let entry_change = self.entry_change(&record, at);
        self.write(&file, Record { trust, ..record }, entry_change.as_slice())
    }

    /// Returns how the server's entry differs from the recorded one, or `None` if it is the same or none is recorded.
    pub fn entry_change(&self, record: &Record, at: Time) -> Option<Change> {
        let old_hash = record.entry_hash.clone()?;
        let new_hash = self.server.entry_hash();
        if old_hash == new_hash {
            return None;
        }
        Some(Change {
            at,
            kind: ChangeKind::Redefined,
            tool: None,
            old_hash: Some(old_hash),
            new_hash: Some(new_hash),
            fields: changed_fields(&record.summary, &self.current_summary()),
            lowered_trust: false,
        })
    }

    pub fn delete(&self) -> Result<()> {
        store::remove(&self.path)
    }

    /// Records the server's current tools, and returns the resulting trust and the new changes. The first list does not
    /// count as a change. Any change other than a removal lowers `allow` to `ask`.
    pub fn record_tools(&self, tools: &[Tool], now: Time, cancel: &Cancel) -> Result<(Option<Trust>, Vec<Change>)> {
        let file = LockedFile::acquire(&self.path, cancel)?;
        let record = self.read()?;
        let effective_trust = self.effective_trust(&record);
        if matches!(effective_trust, None | Some(Trust::Refuse)) {
            return Ok((effective_trust, Vec::new()));
        }

        let tools: BTreeMap<_, _> = tools.iter().map(|tool| (tool.name.clone(), RecordedTool::new(tool))).collect();
        let mut changes = Vec::new();
        changes.extend(self.entry_change(&record, now));
        if let Some(old_tools) = &record.tools {
            changes.extend(tool_changes(old_tools, &tools, now));
        }

        let mut trust = record.trust;
        for change in &mut changes {
            if record.trust == Trust::Allow && change.kind != ChangeKind::Removed {
                change.lowered_trust = true;
                trust = Trust::Ask;
            }
        }

        if !changes.is_empty() || record.tools.is_none() {
            self.write(&file, Record { trust, tools: Some(tools), ..record }, &changes)?;
        }
        Ok((Some(trust), changes))
    }

    fn current_summary(&self) -> Value {
        json!(self.server.summary().unwrap_or_default())
    }

    /// Writes `record` for the server's current entry, with `new_changes` appended.
    fn write(&self, file: &LockedFile, record: Record, new_changes: &[Change]) -> Result<()> {
        let record = Record {
            version: FORMAT_VERSION,
            server: self.server.name.clone(),
            entry_hash: Some(self.server.entry_hash()),
            summary: self.current_summary(),
            changes: [newest_within_limit(&record.changes), new_changes].concat(),
            ..record
        };
        file.write(format!("{}\n", json!(record)).as_bytes())
    }
}

impl RecordedTool {
    pub fn description(&self) -> &str {
        self.definition["description"].as_str().unwrap_or_default()
    }

    /// Returns whether chime served this tool, which it titles with the command.
    pub fn is_chimes(&self) -> bool {
        self.definition["title"].as_str().is_some_and(|title| title.starts_with("chime "))
    }

    fn new(tool: &Tool) -> Self {
        Self { hash: hash_json(&json!(tool)), definition: tool.definition.clone().into() }
    }
}

/// Returns the newest changes that together fit in [`MAX_HISTORY_BYTES`].
fn newest_within_limit(changes: &[Change]) -> &[Change] {
    let mut bytes = 0;
    for (index, change) in changes.iter().enumerate().rev() {
        bytes += json!(change).to_string().len();
        if bytes > MAX_HISTORY_BYTES {
            return &changes[index + 1..];
        }
    }
    changes
}

/// Returns a change for each tool that was added, changed or removed, in order of name.
fn tool_changes(old: &BTreeMap<String, RecordedTool>, new: &BTreeMap<String, RecordedTool>, at: Time) -> Vec<Change> {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let mut changes = Vec::new();
    for name in names {
        let before = old.get(name);
        let after = new.get(name);
        let (kind, fields) = match (before, after) {
            (Some(before), Some(after)) if before.hash == after.hash => continue,
            (Some(before), Some(after)) => (ChangeKind::Changed, changed_fields(&before.definition, &after.definition)),
            (None, Some(after)) => (ChangeKind::Added, changed_fields(&json!({}), &after.definition)),
            (_, None) => (ChangeKind::Removed, Vec::new()),
        };
        changes.push(Change {
            at,
            kind,
            tool: Some(name.clone()),
            old_hash: before.map(|tool| tool.hash.clone()),
            new_hash: after.map(|tool| tool.hash.clone()),
            fields,
            lowered_trust: false,
        });
    }
    changes
}

fn changed_fields(before: &Value, after: &Value) -> Vec<FieldChange> {
    let mut fields = Vec::new();
    collect_changed_fields(&[], Some(before), Some(after), &mut fields);
    fields
}

fn collect_changed_fields(
    path: &[String],
    before: Option<&Value>,
    after: Option<&Value>,
    fields: &mut Vec<FieldChange>,
) {
    if before == after {
        return;
    }
    match (before, after) {
        (Some(Value::Object(before)), Some(Value::Object(after))) if path.len() < MAX_DIFF_DEPTH => {
            let keys: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
            for key in keys {
                let mut child_path = path.to_vec();
                child_path.push(words::ellipsize(key, MAX_KEY_CHARS));
                collect_changed_fields(&child_path, before.get(key), after.get(key), fields);
            }
        }
        _ => {
            let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            fields.push(FieldChange { path: path.join("."), before: before.map(text), after: after.map(text) });
        }
    }
}
