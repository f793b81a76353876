//! A session as the tree of the person's messages, which are numbered from 1 in the order they were sent.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Content, Session};
use crate::error::{Code, Error, Result};

pub struct Node<'a> {
    pub number: usize,
    /// How many forks lie above it.
    pub depth: usize,
    pub text: &'a str,
    pub is_on_branch: bool,
}

/// A message, with all that answered it.
struct Span<'a> {
    parent: usize,
    text: &'a str,
    last_entry: u64,
}

impl Session {
    /// Also the number of the message that each entry follows.
    fn spans(&self) -> (Vec<Span<'_>>, BTreeMap<u64, usize>) {
        let (mut spans, mut numbers) = (Vec::<Span>::new(), BTreeMap::new());
        for entry in self.entries.values() {
            let mut number = entry.parent.and_then(|parent| numbers.get(&parent).copied()).unwrap_or(0);
            match &entry.content {
                Content::User { text } => {
                    spans.push(Span { parent: number, text, last_entry: entry.id });
                    number = spans.len();
                }
                Content::Moved | Content::Switch { .. } => {}
                _ if number > 0 => spans[number - 1].last_entry = entry.id,
                _ => {}
            }
            numbers.insert(entry.id, number);
        }
        (spans, numbers)
    }

    /// Each message is followed by those that went on from it.
    pub fn tree(&self) -> Vec<Node<'_>> {
        let (spans, numbers) = self.spans();
        let on_branch: BTreeSet<usize> = self.branch(self.leaf()).iter().map(|entry| numbers[&entry.id]).collect();
        let mut children = vec![Vec::new(); spans.len() + 1];
        spans.iter().zip(1..).for_each(|(span, number)| children[span.parent].push(number));
        let (mut nodes, mut pending) = (Vec::new(), vec![(0, 0)]);
        while let Some((number, depth)) = pending.pop() {
            if number > 0 {
                nodes.push(Node {
                    number,
                    depth,
                    text: spans[number - 1].text,
                    is_on_branch: on_branch.contains(&number),
                });
            }
            let depth = depth + usize::from(children[number].len() > 1);
            pending.extend(children[number].iter().rev().map(|child| (*child, depth)));
        }
        nodes
    }

    /// The entry that ends the answer to a message, or with no number, where the session stands. 0 is the start.
    pub fn point(&self, number: Option<&str>) -> Result<Option<u64>> {
        let Some(number) = number else { return Ok(self.leaf()) };
        let end_of = |number: usize| {
            number.checked_sub(1).map_or(Some(None), |at| Some(Some(self.spans().0.get(at)?.last_entry)))
        };
        let unknown = || Error::new(Code::Usage, format!("no message has the number `{number}`"), "/tree lists them");
        number.parse().ok().and_then(end_of).ok_or_else(unknown)
    }

    pub fn switch(&self, wanted: &str) -> Option<bool> {
        self.branch(self.leaf()).into_iter().rev().find_map(|entry| match &entry.content {
            Content::Switch { name, is_on } if name == wanted => Some(*is_on),
            _ => None,
        })
    }

    /// The turns whose changes were in effect at a point.
    pub fn files_at(&self, point: Option<u64>) -> Vec<String> {
        let mut in_effect: Vec<String> = Vec::new();
        for entry in self.branch_since(point, |content| matches!(content, Content::Files { .. })) {
            if let Content::FilesChanged { removed, .. } = &entry.content
                && !removed.is_empty()
            {
                in_effect.retain(|turn| !removed.contains(turn));
            }
            in_effect.extend(turns_of(&entry.content).into_iter().flatten().cloned());
        }
        in_effect
    }

    /// Records that just these turns are in effect from here on, oldest first.
    pub fn set_files(&mut self, turns: Vec<String>) -> Result<()> {
        // What is left of the earlier list is the start of the new one, and the rest is added.
        let mut kept = 0;
        let mut removed = Vec::new();
        for earlier in self.files_at(self.leaf()) {
            if turns.get(kept) == Some(&earlier) {
                kept += 1;
            } else {
                removed.push(earlier);
            }
        }
        let added = turns[kept..].to_vec();
        if added.is_empty() && removed.is_empty() {
            Ok(())
        } else {
            self.append(Content::FilesChanged { removed, added })
        }
    }

    /// On any branch.
    pub fn turns_with_files(&self) -> HashSet<&str> {
        self.entries.values().filter_map(|entry| turns_of(&entry.content)).flatten().map(String::as_str).collect()
    }

    pub fn move_to(&mut self, point: Option<u64>) -> Result<()> {
        if point == self.leaf() { Ok(()) } else { self.append_to(point, Content::Moved) }
    }
}

fn turns_of(content: &Content) -> Option<&Vec<String>> {
    match content {
        Content::Files { turns } | Content::FilesChanged { added: turns, .. } => Some(turns),
        _ => None,
    }
}
