//! Saves a conversation as a tree of entries in an append-only file.
//!
//! Each entry names its parent. The path from the root to the last entry is the current branch, from which the
//! model's messages are built. `file.rs` has the format, `store.rs` finds sessions, `tree.rs` moves between
//! branches, and `compacted.rs` says which entries a summary leaves in use.

mod compacted;
mod file;
mod store;
mod tree;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::file::{Header, Writer};
pub use self::store::{SessionStore, SessionSummary};
use crate::{
    error::Result,
    llm::{Exchange, Interruption, Message, ModelReply, Tier, ToolResult, UserMessage},
    sys::{clock::Time, image::Image},
};

/// The content of one entry. The names of the variants and their fields are stored in session files.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Content {
    /// The user's message that starts a turn.
    User {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<Image>,
        /// The tier that the turn was routed to, unless one model was named for every tier.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tier: Option<Tier>,
    },
    /// One reply from the model, with its tool calls.
    Model(ModelReply),
    /// The result of the tool call at index `call` in the model's last reply.
    Result { call: usize, result: ToolResult },
    /// A summary that replaces the earlier messages, except for those in the `kept` entries before it. `request` and
    /// `images` are the message that was being answered, unless that is among them.
    Summary {
        text: String,
        request: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<Image>,
        #[serde(default)]
        kept: usize,
    },
    /// A message to the model in the middle of a turn, from the user or from chime.
    Aside { text: String },
    /// The ids of the session's turns whose file changes are applied from this entry on, oldest first.
    Files { turns: Vec<String> },
    /// A change to the list of applied turns on this branch. Storing only the difference keeps the file's growth
    /// linear in the number of turns.
    FilesChanged {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        removed: Vec<String>,
        added: Vec<String>,
    },
    /// An on/off option, which holds from this entry on along this branch.
    #[serde(rename_all = "camelCase")]
    Switch { name: String, is_on: bool },
    /// A marker that stops the provider's signatures in earlier replies from being sent.
    Unsigned,
    /// A marker that makes the conversation continue from this entry's parent.
    Moved,
    /// An entry of a type that this version of chime does not know.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    id: u64,
    /// The id of the previous entry on the branch, which is always lower than `id`.
    parent: Option<u64>,
    time: String,
    #[serde(flatten)]
    content: Content,
}

/// A conversation, with the file that it is saved in.
pub struct Session {
    header: Header,
    entries: BTreeMap<u64, Entry>,
    writer: Writer,
}

impl Session {
    pub fn id(&self) -> &str {
        &self.header.id
    }

    /// Returns the id of the last entry, which ends the current branch, or `None` if the session is empty.
    pub fn leaf(&self) -> Option<u64> {
        self.entries.keys().next_back().copied()
    }

    /// Appends an entry to the current branch. The entry is on disk when this returns.
    pub fn append(&mut self, content: Content) -> Result<()> {
        self.append_to(self.leaf(), content)
    }

    fn append_to(&mut self, parent: Option<u64>, content: Content) -> Result<()> {
        let id = self.leaf().map_or(1, |last_id| last_id + 1);
        let entry = Entry { id, parent, time: Time::now()?.format_millis(), content };
        self.writer.append(&self.header, &entry)?;
        self.entries.insert(entry.id, entry);
        Ok(())
    }

    /// Returns the entries from the root to `leaf`.
    fn branch(&self, leaf: Option<u64>) -> Vec<&Entry> {
        self.branch_since(leaf, |_| false)
    }

    /// Returns the end of the branch that leads to `leaf`, from the last entry that matches `is_start`. If none
    /// matches, returns the whole branch.
    fn branch_since(&self, leaf: Option<u64>, is_start: impl Fn(&Content) -> bool) -> Vec<&Entry> {
        let mut branch = Vec::new();
        let mut next_id = leaf;
        while let Some(entry) = next_id.and_then(|id| self.entries.get(&id)) {
            branch.push(entry);
            if is_start(&entry.content) {
                break;
            }
            next_id = entry.parent;
        }
        branch.reverse();
        branch
    }

    /// Returns the messages to send to a model: the last summary on the current branch, and what it does not replace.
    pub fn messages(&self) -> Vec<Message> {
        let (older, branch) = self.entries_in_use();
        let has_summary = !older.is_empty();
        let mut messages = to_messages(&older);
        for message in &mut messages {
            // These replies were signed and counted with a history that the summary has replaced.
            if let Message::Model(exchange) = message {
                exchange.reply.native = None;
                exchange.reply.usage = None;
            }
        }
        messages.extend(to_messages(&branch));
        mark_expired_cache(&branch, &mut messages);

        // A user message that is directly followed by another was never answered. A summary is sent as a user message
        // too, but needs no answer.
        let first_index = usize::from(has_summary);
        for index in first_index..messages.len() {
            match &mut messages[index..] {
                [Message::User(unanswered), Message::User(_), ..] => {
                    unanswered.text += "\n[This turn was stopped or failed. Act on it only if you are asked again.]";
                }
                [Message::Model(exchange), Message::User(next), ..] => {
                    let note = match exchange.reply.interruption {
                        Some(Interruption::Stopped) => "[The person stopped your last reply before it ended.]\n",
                        Some(Interruption::Failed) => "[An error ended your last reply early.]\n",
                        None => "",
                    };
                    next.text.insert_str(0, note);
                }
                _ => {}
            }
        }
        messages
    }

    /// Returns the id of the user's latest message on the current branch.
    pub fn last_message(&self) -> Option<u64> {
        let is_message = |content: &Content| matches!(content, Content::User { .. });
        self.branch_since(self.leaf(), is_message)
            .first()
            .filter(|entry| is_message(&entry.content))
            .map(|entry| entry.id)
    }

    /// Returns the user's latest message on the current branch, without chime's notes, and the last text that the
    /// model wrote after it.
    pub fn last_exchange(&self) -> Option<(&str, &str)> {
        let entries = self.branch_since(self.leaf(), |content| matches!(content, Content::User { .. }));
        let Content::User { text, .. } = &entries.first()?.content else { return None };
        let answer = entries.iter().rev().find_map(|entry| match &entry.content {
            Content::Model(reply) if !reply.text.trim().is_empty() => Some(reply.text.as_str()),
            _ => None,
        });
        // A note is a paragraph whose first line is all within brackets, as a link or a log's `[INFO]` is not.
        let is_note = |rest: &str| rest.lines().next().is_some_and(|line| !line.trim_end_matches(']').contains(']'));
        let first_note = text.match_indices("\n\n[").find(|(offset, start)| is_note(&text[offset + start.len()..]));
        Some((&text[..first_note.map_or(text.len(), |(offset, _)| offset)], answer.unwrap_or_default()))
    }

    /// Returns the highest tier that a turn on the current branch has used.
    pub fn highest_tier(&self) -> Option<Tier> {
        let tier_of = |entry: &Entry| match entry.content {
            Content::User { tier, .. } => tier,
            _ => None,
        };
        self.branch(self.leaf()).into_iter().filter_map(tier_of).max()
    }

    /// Returns the messages to show to the user: the whole current branch, without its summaries.
    pub fn transcript(&self) -> Vec<Message> {
        let mut branch = self.branch(self.leaf());
        branch.retain(|entry| !matches!(entry.content, Content::Summary { .. }));
        to_messages(&branch)
    }

    /// Appends an error result for each call in the model's last reply that has none, as happens after Ctrl-C, a limit
    /// or a crash.
    pub fn close_unanswered_calls(&mut self) -> Result<()> {
        let mut unanswered = Vec::new();
        for entry in self.branch_since(self.leaf(), |content| matches!(content, Content::Model(_))) {
            match &entry.content {
                Content::Model(reply) => unanswered = (0..reply.calls.len()).collect(),
                Content::Result { call, .. } => unanswered.retain(|index| index != call),
                _ => {}
            }
        }
        for call in unanswered {
            self.append(Content::Result { call, result: missing_result() })?;
        }
        Ok(())
    }
}

/// Marks every reply as gone from the provider's prompt cache, if the latest one is too old to be in it.
fn mark_expired_cache(branch: &[&Entry], messages: &mut [Message]) {
    const CACHE_SECONDS: i64 = 5 * 60;
    let Some(latest) = branch.iter().rfind(|entry| matches!(entry.content, Content::Model(_))) else { return };
    let (Ok(now), Ok(time)) = (Time::now(), latest.time.parse()) else { return };
    for message in messages {
        if let Message::Model(exchange) = message {
            exchange.reply.has_left_cache = now.seconds_since(time) > CACHE_SECONDS;
        }
    }
}

/// Returns the result that the model sees for a call that never finished.
fn missing_result() -> ToolResult {
    ToolResult {
        content: "The turn ended before this call had a result. It may or may not have run.".to_owned(),
        is_error: true,
        images: Vec::new(),
    }
}

/// Converts the entries of a branch to messages, and attaches each tool result to the reply that made the call.
fn to_messages(entries: &[&Entry]) -> Vec<Message> {
    let mut messages = Vec::new();
    for entry in entries {
        match &entry.content {
            Content::User { text, images, .. } => {
                messages.push(Message::User(UserMessage { text: text.clone(), images: images.clone() }));
            }
            Content::Aside { text } => messages.push(Message::user(text)),
            Content::Model(reply) => {
                let results = vec![missing_result(); reply.calls.len()];
                messages.push(Message::Model(Exchange { results, reply: reply.clone() }));
            }
            Content::Result { call, result } => {
                if let Some(Message::Model(exchange)) = messages.last_mut()
                    && let Some(slot) = exchange.results.get_mut(*call)
                {
                    slot.clone_from(result);
                }
            }
            Content::Summary { text, request, images, .. } => {
                let mut summary = format!("A summary of our conversation so far:\n{text}");
                if let Some(request) = request {
                    summary += &format!("\n\nMy latest message, which you are answering:\n{request}");
                }
                messages.push(Message::User(UserMessage { text: summary, images: images.clone() }));
            }
            Content::Unsigned => {
                for message in &mut messages {
                    if let Message::Model(exchange) = message {
                        exchange.reply.native = None;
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
