//! Views a session as a tree of the user's messages, moves between its branches, and tracks each branch's state.
//!
//! The messages are numbered from 1 in the order in which they were sent. The number 0 is the start of the session.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Content, Session};
use crate::{
    error::{Code, Error, Result},
    sys::words,
};

/// One of the user's messages, as `/tree` shows it.
pub struct TreeNode<'a> {
    pub number: usize,
    /// The number of branch points between the start and this message.
    pub depth: usize,
    /// Whether it is one of several messages that continue from the same point.
    pub starts_branch: bool,
    pub text: &'a str,
    pub is_on_current_branch: bool,
}

impl TreeNode<'_> {
    /// Returns the message's number and start, indented by its depth.
    pub fn label(&self, max_chars: usize) -> String {
        format!("{:>3}  {}{}", self.number, "│ ".repeat(self.depth), words::first_line(self.text, max_chars))
    }
}

/// One of the user's messages, with the extent of the entries that answered it.
struct TurnSpan<'a> {
    /// The number of the previous message on the branch.
    parent_number: usize,
    text: &'a str,
    last_entry_id: u64,
}

impl Session {
    /// Returns a span for each of the user's messages, and a map from each entry's id to the number of its message.
    fn turn_spans(&self) -> (Vec<TurnSpan<'_>>, BTreeMap<u64, usize>) {
        let mut spans: Vec<TurnSpan> = Vec::new();
        let mut message_numbers = BTreeMap::new();
        for entry in self.entries.values() {
            let mut number = entry.parent.and_then(|parent| message_numbers.get(&parent).copied()).unwrap_or(0);
            match &entry.content {
                Content::User { text, .. } => {
                    spans.push(TurnSpan { parent_number: number, text, last_entry_id: entry.id });
                    number = spans.len();
                }
                Content::Moved | Content::Switch { .. } => {}
                _ if number > 0 => spans[number - 1].last_entry_id = entry.id,
                _ => {}
            }
            message_numbers.insert(entry.id, number);
        }
        (spans, message_numbers)
    }

    /// Returns the user's messages in depth-first order, so that each is followed by those that continue from it.
    pub fn tree(&self) -> Vec<TreeNode<'_>> {
        let (spans, message_numbers) = self.turn_spans();
        let current_branch: BTreeSet<usize> =
            self.branch(self.leaf()).iter().map(|entry| message_numbers[&entry.id]).collect();
        let mut children = vec![Vec::new(); spans.len() + 1];
        for (span, number) in spans.iter().zip(1..) {
            children[span.parent_number].push(number);
        }

        let mut nodes = Vec::new();
        let mut stack = vec![(0, 0)];
        while let Some((number, depth)) = stack.pop() {
            if number > 0 {
                let TurnSpan { text, parent_number, .. } = spans[number - 1];
                let starts_branch = children[parent_number].len() > 1;
                nodes.push(TreeNode {
                    number,
                    depth,
                    starts_branch,
                    text,
                    is_on_current_branch: current_branch.contains(&number),
                });
            }
            let is_branch_point = children[number].len() > 1;
            let child_depth = if is_branch_point { depth + 1 } else { depth };
            stack.extend(children[number].iter().rev().map(|child| (*child, child_depth)));
        }
        nodes
    }

    /// Returns the id of the last entry of the answer to a message, given the number that the user typed. Returns
    /// `None` for 0, the start of the session.
    pub fn end_of_turn(&self, typed_number: &str) -> Result<Option<u64>> {
        let unknown =
            || Error::new(Code::Usage, format!("no message has the number `{typed_number}`"), "/tree lists them");
        let number = typed_number.parse::<usize>().map_err(|cause| unknown().with_source(cause))?;
        if number == 0 {
            return Ok(None);
        }
        let (spans, _) = self.turn_spans();
        let span = spans.get(number - 1).ok_or_else(unknown)?;
        Ok(Some(span.last_entry_id))
    }

    /// Makes the conversation continue from this entry, or from the start for `None`.
    pub fn move_to(&mut self, entry_id: Option<u64>) -> Result<()> {
        if entry_id == self.leaf() { Ok(()) } else { self.append_to(entry_id, Content::Moved) }
    }

    /// Returns the latest value of an on/off option on the current branch, or `None` if it was never set there.
    pub fn switch_value(&self, switch_name: &str) -> Option<bool> {
        self.branch(self.leaf()).into_iter().rev().find_map(|entry| match &entry.content {
            Content::Switch { name, is_on } if name == switch_name => Some(*is_on),
            _ => None,
        })
    }

    /// Returns the ids of the turns whose file changes were applied at this entry, oldest first.
    pub fn applied_turns_at(&self, entry_id: Option<u64>) -> Vec<String> {
        let mut applied: Vec<String> = Vec::new();
        for entry in self.branch_since(entry_id, |content| matches!(content, Content::Files { .. })) {
            if let Content::FilesChanged { removed, .. } = &entry.content
                && !removed.is_empty()
            {
                applied.retain(|turn| !removed.contains(turn));
            }
            applied.extend_from_slice(added_turns(&entry.content));
        }
        applied
    }

    /// Records that the file changes of exactly these turns, oldest first, are applied from here on.
    pub fn set_applied_turns(&mut self, turns: Vec<String>) -> Result<()> {
        // The earlier turns that are not removed must be a prefix of the new list. The rest of the new list is added.
        let mut prefix_length = 0;
        let mut removed = Vec::new();
        for earlier in self.applied_turns_at(self.leaf()) {
            if turns.get(prefix_length) == Some(&earlier) {
                prefix_length += 1;
            } else {
                removed.push(earlier);
            }
        }

        let added = turns[prefix_length..].to_vec();
        if added.is_empty() && removed.is_empty() {
            return Ok(());
        }
        self.append(Content::FilesChanged { removed, added })
    }

    /// Returns the ids of the turns that changed files, on any branch.
    pub fn turns_with_file_changes(&self) -> HashSet<&str> {
        self.entries.values().flat_map(|entry| added_turns(&entry.content)).map(String::as_str).collect()
    }
}

/// Returns the turns that an entry adds to the list of applied turns.
fn added_turns(content: &Content) -> &[String] {
    match content {
        Content::Files { turns } | Content::FilesChanged { added: turns, .. } => turns,
        _ => &[],
    }
}
