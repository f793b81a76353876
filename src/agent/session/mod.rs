//! A conversation as a tree of entries, in a file that only grows. The last entry is where it stands.

mod file;
mod store;
mod tree;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::file::{Header, Writer};
pub use self::store::{Listing, SessionStore};
use crate::{
    error::Result,
    llm::{Exchange, Message, ToolResult, Turn},
    sys::clock::Time,
};

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Content {
    User {
        text: String,
    },
    Model(Turn),
    /// Of the call at this place in the last reply.
    Result {
        call: usize,
        result: ToolResult,
    },
    /// Stands for all before it. `request` is the message that was being answered.
    Summary {
        text: String,
        request: Option<String>,
    },
    /// Said to the model within a turn, by the person or by chime.
    Aside {
        text: String,
    },
    /// The session's turns whose changes to files are in effect from here on, oldest first.
    Files {
        turns: Vec<String>,
    },
    /// The same, as a difference from the last such entry on the branch, so that the file grows only with the turns.
    FilesChanged {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        removed: Vec<String>,
        added: Vec<String>,
    },
    /// It holds from here on along this branch.
    #[serde(rename_all = "camelCase")]
    Switch {
        name: String,
        is_on: bool,
    },
    /// The signatures before it are no longer sent.
    Unsigned,
    /// The conversation goes on from this entry's parent.
    Moved,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    id: u64,
    /// Always lower than `id`.
    parent: Option<u64>,
    time: String,
    #[serde(flatten)]
    content: Content,
}

pub struct Session {
    header: Header,
    entries: BTreeMap<u64, Entry>,
    writer: Writer,
}

impl Session {
    pub fn id(&self) -> &str {
        &self.header.id
    }

    fn leaf(&self) -> Option<u64> {
        self.entries.keys().next_back().copied()
    }

    /// It is on the disk when this returns.
    pub fn append(&mut self, content: Content) -> Result<()> {
        self.append_to(self.leaf(), content)
    }

    fn append_to(&mut self, parent: Option<u64>, content: Content) -> Result<()> {
        let entry =
            Entry { id: self.leaf().map_or(1, |last| last + 1), parent, time: Time::now()?.with_millis(), content };
        self.writer.append(&self.header, &entry)?;
        self.entries.insert(entry.id, entry);
        Ok(())
    }

    /// From the root to `leaf`.
    fn branch(&self, leaf: Option<u64>) -> Vec<&Entry> {
        self.branch_since(leaf, |_| false)
    }

    /// To `leaf`, from the last entry that `is_start`, or else from the root.
    fn branch_since(&self, leaf: Option<u64>, is_start: impl Fn(&Content) -> bool) -> Vec<&Entry> {
        let entry = |id: Option<u64>| self.entries.get(&id?);
        let parent = |child: &&Entry| entry(child.parent).filter(|_| !is_start(&child.content));
        let mut branch: Vec<&Entry> = std::iter::successors(entry(leaf), parent).collect();
        branch.reverse();
        branch
    }

    /// What a model is sent: the present branch, from its last summary on.
    pub fn messages(&self) -> Vec<Message> {
        let is_summary = |content: &Content| matches!(content, Content::Summary { .. });
        let branch = self.branch_since(self.leaf(), is_summary);
        let has_summary = branch.first().is_some_and(|entry| is_summary(&entry.content));
        let mut messages = fold(&branch);
        for at in 1 + usize::from(has_summary)..messages.len() {
            if let [Message::User(unanswered), Message::User(_)] = &mut messages[at - 1..=at] {
                *unanswered += "\n[This turn was stopped or failed. Act on it only if you are asked again.]";
            }
        }
        messages
    }

    /// For a person to read: the whole of the present branch.
    pub fn transcript(&self) -> Vec<Message> {
        let mut branch = self.branch(self.leaf());
        branch.retain(|entry| !matches!(entry.content, Content::Summary { .. }));
        fold(&branch)
    }

    /// After Ctrl-C, a limit or a crash.
    pub fn answer_open_calls(&mut self) -> Result<()> {
        let mut open = Vec::new();
        for entry in self.branch_since(self.leaf(), |content| matches!(content, Content::Model(_))) {
            match &entry.content {
                Content::Model(turn) => open = (0..turn.calls.len()).collect(),
                Content::Result { call, .. } => open.retain(|at| at != call),
                _ => {}
            }
        }
        open.into_iter().try_for_each(|call| self.append(Content::Result { call, result: no_result() }))
    }
}

fn no_result() -> ToolResult {
    ToolResult {
        content: "The turn ended before this call had a result. It may or may not have run.".to_owned(),
        is_error: true,
    }
}

fn fold(entries: &[&Entry]) -> Vec<Message> {
    let mut messages = Vec::new();
    for entry in entries {
        match &entry.content {
            Content::User { text } | Content::Aside { text } => messages.push(Message::User(text.clone())),
            Content::Model(turn) => messages
                .push(Message::Model(Exchange { results: vec![no_result(); turn.calls.len()], turn: turn.clone() })),
            Content::Result { call, result } => {
                if let Some(Message::Model(exchange)) = messages.last_mut()
                    && let Some(place) = exchange.results.get_mut(*call)
                {
                    place.clone_from(result);
                }
            }
            Content::Summary { text, request } => {
                let request = request
                    .as_ref()
                    .map(|request| format!("\n\nMy latest message, which you are answering:\n{request}"));
                messages.push(Message::User(format!(
                    "A summary of our conversation so far:\n{text}{}",
                    request.unwrap_or_default()
                )));
            }
            Content::Unsigned => {
                for message in &mut messages {
                    if let Message::Model(exchange) = message {
                        exchange.turn.native = None;
                    }
                }
            }
            Content::Files { .. }
            | Content::FilesChanged { .. }
            | Content::Switch { .. }
            | Content::Moved
            | Content::Unknown => {}
        }
    }
    messages
}
