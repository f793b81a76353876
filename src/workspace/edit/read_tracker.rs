//! Tracks which lines of each file an agent has been shown, and under which numbers, so that an anchor resolves to the
//! line that the agent saw.
//!
//! An agent writes all the tool calls of one message before it sees any of their results. A line that is shown during
//! the current message therefore counts as seen only from the next message on.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;

use super::{
    anchor::{Anchor, AnchoredLine, LineDigest},
    document::{Document, EditLocation},
};

/// Why the place of an edit cannot be found for certain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stale {
    /// No line has the anchor, or somebody else has changed or moved the lines.
    Changed,
    /// The agent has not been shown the lines between the anchors.
    NotShown,
    /// One of the lines was too long to be shown whole.
    Cut,
    /// An earlier edit of the same message has changed these lines.
    Overlaps,
    /// The anchor fits several lines.
    AmbiguousAnchor,
    /// The old text is there, on a line that somebody else has changed since the agent saw the file.
    ChangedLines,
    MissingText,
    RepeatedText,
}

/// One line of a file, followed through the agent's own edits.
#[derive(Clone)]
struct TrackedLine {
    digest: LineDigest,
    /// Whether the agent has seen or written the line's current text.
    is_known: bool,
    /// Whether even a matching anchor is refused, because somebody else changed or moved the line, or because it was
    /// only shown truncated.
    is_suspect: bool,
    /// Whether the line is suspect because it was only shown truncated.
    is_cut: bool,
    /// The number under which the line was last shown before the current message.
    shown_number: Option<usize>,
    /// The numbers under which the line was shown before replies to the agent's own edits renumbered it.
    earlier_numbers: Vec<usize>,
    /// The number under which the line was shown during the current message, whose other calls cannot have used it.
    pending_number: Option<usize>,
    /// The line's number when the current message was written, or `None` if that message added the line.
    number_at_message_start: Option<usize>,
    /// Whether the current message inserted the line after an anchor. A further insert there goes below this line.
    is_appended: bool,
}

impl TrackedLine {
    fn new(digest: LineDigest) -> Self {
        Self {
            digest,
            is_known: false,
            is_suspect: false,
            is_cut: false,
            shown_number: None,
            earlier_numbers: Vec::new(),
            pending_number: None,
            number_at_message_start: None,
            is_appended: false,
        }
    }
}

/// An agent's knowledge of one file.
#[derive(Default)]
pub struct FileView {
    lines: Vec<TrackedLine>,
    /// Whether the current message has edited the file.
    is_edited: bool,
    /// Each line that the agent has seen or written, wherever it is now.
    known_digests: HashSet<LineDigest>,
    /// The lines that the current message's edits have removed.
    removed_lines: Vec<TrackedLine>,
    /// Whether the current message has used this view.
    is_in_use: bool,
}

/// An agent's view of each file that it has read or edited.
#[derive(Default)]
pub struct ReadTracker {
    views: Mutex<HashMap<PathBuf, FileView>>,
}

impl ReadTracker {
    /// Calls `action` with the agent's view of a file, after updating the view to `document`, the file's content.
    pub fn with_view<T>(&self, path: &Path, document: &Document, action: impl FnOnce(&mut FileView) -> T) -> T {
        let mut views = self.views.lock();
        let view = views.entry(path.to_owned()).or_default();
        view.reconcile(document);
        view.is_in_use = true;
        action(view)
    }

    /// Starts the agent's next message. Every line that has been shown so far counts as seen from here on.
    pub fn start_next_message(&self) {
        for view in self.views.lock().values_mut().filter(|view| view.is_in_use) {
            view.start_next_message();
        }
    }

    /// Forgets everything that the agent has been shown.
    pub fn clear(&self) {
        self.views.lock().clear();
    }
}

impl FileView {
    /// Returns a view in which every line is known, for a caller that wrote the file or need not be shown it.
    pub fn fully_known(document: &Document) -> Self {
        let mut view = Self::default();
        view.reconcile(document);
        for line in &mut view.lines {
            line.is_known = true;
        }
        view
    }

    fn start_next_message(&mut self) {
        self.is_in_use = false;
        self.removed_lines.clear();
        let was_edited = std::mem::take(&mut self.is_edited);
        for (line, number) in self.lines.iter_mut().zip(1..) {
            line.number_at_message_start = Some(number);
            line.is_appended = false;

            let Some(shown_number) = line.pending_number.take() else { continue };
            match line.shown_number {
                Some(earlier) if was_edited && earlier != shown_number => line.earlier_numbers.push(earlier),
                _ => line.earlier_numbers.clear(),
            }
            line.shown_number = Some(shown_number);
            line.is_known = true;
            line.is_suspect = false;
        }
        self.known_digests.extend(self.lines.iter().filter(|line| line.is_known).map(|line| line.digest));
    }

    /// Updates the view to the file's current content. After somebody else's change, a line stays known only if it has
    /// the same text and cannot have moved.
    fn reconcile(&mut self, document: &Document) {
        let old_count = self.lines.len();
        let new_count = document.line_count();
        self.lines.truncate(new_count);

        let mut may_have_moved = false;
        for index in 0..new_count {
            let digest = document.line_digest(index);
            let unseen_line = TrackedLine {
                is_suspect: old_count > 0,
                number_at_message_start: (!self.is_edited).then_some(index + 1),
                ..TrackedLine::new(digest)
            };
            match self.lines.get_mut(index) {
                Some(line) if line.digest == digest && !may_have_moved => {}
                Some(line) => {
                    *line = unseen_line;
                    may_have_moved = old_count != new_count;
                }
                None => self.lines.push(unseen_line),
            }
        }

        // If lines were only removed from the end, every other line still matches, yet the agent's knowledge is stale.
        if old_count > new_count
            && let Some(last) = self.lines.last_mut()
        {
            last.is_known = false;
        }
    }

    /// Records that a line was shown. It counts as seen from the agent's next message on, unless it was truncated.
    pub fn record_shown(&mut self, shown: &AnchoredLine) {
        let line = &mut self.lines[shown.anchor.number - 1];
        if !shown.cut {
            line.pending_number = Some(shown.anchor.number);
        } else if !line.is_known {
            line.is_suspect = true;
            line.is_cut = true;
        }
    }

    /// Returns whether somebody else has changed one of these lines to text that the agent has not seen. A line that
    /// has only moved does not count, because old text does not depend on a number.
    pub fn has_unseen_change(&self, lines: Range<usize>) -> bool {
        self.lines[lines]
            .iter()
            .any(|line| line.is_suspect && !line.is_cut && !self.known_digests.contains(&line.digest))
    }

    pub fn knows_all_lines(&self) -> bool {
        self.lines.iter().all(|line| line.is_known)
    }

    /// Returns whether the agent knows this line's text and number, so that showing it again would add nothing.
    pub fn is_current(&self, index: usize) -> bool {
        let line = &self.lines[index];
        line.is_known && !line.is_suspect && line.shown_number == Some(index + 1)
    }

    /// Returns the index of each line that `anchor` may mean, under any number that the line has had.
    pub fn candidates(&self, anchor: Anchor) -> Vec<usize> {
        let mut indices: Vec<usize> =
            (0..self.lines.len()).filter(|index| self.lines[*index].digest.anchor_hash() == anchor.hash).collect();
        let is_hash_unique = indices.len() == 1;
        indices.retain(|index| {
            let line = &self.lines[*index];
            // For a line that this process has not shown, as after `--continue`, the anchor's number may be from any
            // version of the file. The line's own number is then trusted only if no other line has the same hash.
            let trusts_own_number = line.is_known || is_hash_unique;
            line.shown_number == Some(anchor.number)
                || line.earlier_numbers.contains(&anchor.number)
                || (trusts_own_number && line.number_at_message_start == Some(anchor.number))
        });
        indices
    }

    /// Returns the lines from `start` to `end`, or the reason why the anchors are stale. They are stale unless they
    /// match exactly one range, and its lines are still as they were shown.
    pub fn resolve_range(&self, start: Anchor, end: Anchor) -> Result<Range<usize>, Stale> {
        let end_candidates = self.candidates(end);
        let mut matches = Vec::new();
        for first in self.candidates(start) {
            for &last in &end_candidates {
                // The distances must agree, or one anchor could match by an old number and the other by a new one.
                if first <= last && first + end.number == last + start.number {
                    matches.push((first, last));
                }
            }
        }
        let (first, last) = match matches[..] {
            [only] => only,
            [] => return Err(self.why_unmatched(start, end)),
            _ => return Err(Stale::AmbiguousAnchor),
        };

        let lines = &self.lines[first..=last];
        if let Some(suspect) = lines.iter().find(|line| line.is_suspect) {
            return Err(if suspect.is_cut { Stale::Cut } else { Stale::Changed });
        }
        // An earlier edit of this message inside the range would have broken the run of consecutive numbers.
        let first_number = lines[0].number_at_message_start.ok_or(Stale::Overlaps)?;
        if !lines.iter().zip(first_number..).all(|(line, number)| line.number_at_message_start == Some(number)) {
            return Err(Stale::Overlaps);
        }
        // The anchors' hashes verify the first and last lines, so only the lines between them must have been seen.
        if !lines.iter().take(lines.len() - 1).skip(1).all(|line| line.is_known) {
            return Err(Stale::NotShown);
        }
        Ok(first..last + 1)
    }

    /// Tells whether it was the agent's own edit that took away the lines of two anchors, or those between them.
    fn why_unmatched(&self, start: Anchor, end: Anchor) -> Stale {
        let was_there = |anchor: Anchor| {
            let was_removed = self.removed_lines.iter().any(|line| {
                line.digest.anchor_hash() == anchor.hash
                    && [line.shown_number, line.number_at_message_start].contains(&Some(anchor.number))
            });
            was_removed || !self.candidates(anchor).is_empty()
        };
        if self.is_edited && was_there(start) && was_there(end) { Stale::Overlaps } else { Stale::Changed }
    }

    /// Returns where to insert after a line. Several inserts after one anchor keep the order in which they were made.
    pub fn location_after(&self, index: usize) -> EditLocation {
        let appended_count = self.lines[index + 1..].iter().take_while(|line| line.is_appended).count();
        EditLocation::After(index + appended_count)
    }

    /// Records the agent's own edit at `location`. `document` is the file after the edit.
    pub fn record_edit(&mut self, location: &EditLocation, document: &Document) {
        let removed = location.replaced_lines();
        let new_count = document.line_count();
        let added = removed.start..(removed.end + new_count).saturating_sub(self.lines.len()).min(new_count);
        let is_appended = matches!(location, EditLocation::After(_));
        let added_lines = added.map(|index| TrackedLine {
            is_known: true,
            is_appended,
            ..TrackedLine::new(document.line_digest(index))
        });
        self.removed_lines.extend(self.lines.splice(removed, added_lines));
        self.is_edited = true;
        self.reconcile(document);
    }
}
