//! Says which entries of a branch a model still gets after a summary, and which a new summary can keep.

use super::{Content, Entry, Session};

/// The entries at the end of a branch that a summary leaves as they are.
#[derive(Default)]
pub struct KeptEnd {
    pub entry_count: usize,
    /// Whether the user's latest message is among them.
    pub has_last_message: bool,
}

fn is_summary(entry: &Entry) -> bool {
    matches!(entry.content, Content::Summary { .. })
}

impl Session {
    /// Returns the last summary followed by the entries that it kept, and then the entries that came after it.
    pub(super) fn entries_in_use(&self) -> (Vec<&Entry>, Vec<&Entry>) {
        let mut newer = self.branch_since(self.leaf(), |content| matches!(content, Content::Summary { .. }));
        let Some(summary @ Entry { content: Content::Summary { kept, .. }, .. }) = newer.first().copied() else {
            return (Vec::new(), newer);
        };
        newer.remove(0);
        let mut older: Vec<&Entry> =
            self.ancestors(summary.parent).take(*kept).filter(|entry| !is_summary(entry)).collect();
        older.push(summary);
        older.reverse();
        (older, newer)
    }

    /// Returns the longest end of the history that has at most `max_bytes`. It starts with a whole message or reply, so
    /// that no result loses its call, and leaves at least one reply or summary to be replaced.
    pub fn end_within(&self, max_bytes: usize) -> KeptEnd {
        let (older, newer) = self.entries_in_use();
        let mut in_use = older.iter().chain(&newer).filter(|entry| !is_summary(entry));
        let Some(first_reply) = in_use.find(|entry| matches!(entry.content, Content::Model(_))) else {
            return KeptEnd::default();
        };

        let mut longest = KeptEnd::default();
        let (mut bytes, mut has_last_message) = (0, false);
        let candidates = self.ancestors(self.leaf()).take_while(|entry| entry.id > first_reply.id);
        for (entry, entry_count) in candidates.zip(1..) {
            bytes += byte_count(&entry.content);
            if bytes > max_bytes {
                break;
            }
            has_last_message |= matches!(entry.content, Content::User { .. });
            if matches!(entry.content, Content::User { .. } | Content::Model(_)) {
                longest = KeptEnd { entry_count, has_last_message };
            }
        }
        longest
    }

    /// Returns the entry with this id, and then each one before it on its branch.
    fn ancestors(&self, id: Option<u64>) -> impl Iterator<Item = &Entry> {
        let entry_at = |id: Option<u64>| self.entries.get(&id?);
        std::iter::successors(entry_at(id), move |entry| entry_at(entry.parent))
    }
}

/// Returns the size of what a model gets of an entry.
fn byte_count(content: &Content) -> usize {
    /// The bytes of text that take about as many tokens as a large image does.
    const IMAGE_BYTES: usize = 6000;
    match content {
        Content::User { text, images, .. } => text.len() + images.len() * IMAGE_BYTES,
        Content::Aside { text } => text.len(),
        Content::Model(reply) => reply.text.len() + reply.calls.iter().map(|call| call.arguments.len()).sum::<usize>(),
        Content::Result { result, .. } => result.content.len() + result.images.len() * IMAGE_BYTES,
        _ => 0,
    }
}
