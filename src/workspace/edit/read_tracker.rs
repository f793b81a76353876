//! What an agent has been shown of each file, and under which numbers, so that its anchors mean what it saw.

use std::{
    collections::HashMap,
    ops::Range,
    path::{Path, PathBuf},
};

use parking_lot::{Mutex, MutexGuard};

use super::{Anchor, Document, Place, Shown, anchor::Digest};

/// One line, followed through the agent's own edits.
#[derive(Clone)]
struct Line {
    digest: Digest,
    /// The agent has seen or written it as it is now.
    is_known: bool,
    /// Somebody else has changed or moved it, or it was shown cut, so not even a fitting anchor vouches for it.
    is_doubtful: bool,
    /// Its number as last told to the agent before the present message.
    told: Option<usize>,
    /// Its numbers before the replies to the agent's own edits gave it others.
    told_earlier: Vec<usize>,
    /// Its number in a result of the present message, which its other calls cannot have meant.
    told_since: Option<usize>,
    /// Its number when the present message was written. `None` if that message made it.
    at_start: Option<usize>,
    /// The present message put it after an anchor, and its next insert there follows.
    is_appended: bool,
}

impl Line {
    fn new(digest: Digest) -> Self {
        Self {
            digest,
            is_known: false,
            is_doubtful: false,
            told: None,
            told_earlier: Vec::new(),
            told_since: None,
            at_start: None,
            is_appended: false,
        }
    }
}

#[derive(Default)]
pub struct View {
    lines: Vec<Line>,
    /// By the present message.
    is_edited: bool,
    /// Whether the present message has looked at it.
    is_in_use: bool,
}

#[derive(Default)]
pub struct ReadTracker(Mutex<HashMap<PathBuf, View>>);

impl ReadTracker {
    fn views(&self) -> MutexGuard<'_, HashMap<PathBuf, View>> {
        self.0.lock()
    }

    /// The agent's view of a file that is now `document`.
    pub fn with<T>(&self, path: &Path, document: &Document, work: impl FnOnce(&mut View) -> T) -> T {
        let mut views = self.views();
        let view = views.entry(path.to_owned()).or_default();
        view.meet(document);
        view.is_in_use = true;
        work(view)
    }

    /// The agent has read the results so far.
    pub fn next_message(&self) {
        for view in self.views().values_mut().filter(|view| view.is_in_use) {
            view.is_in_use = false;
            let was_edited = std::mem::take(&mut view.is_edited);
            for (line, number) in view.lines.iter_mut().zip(1..) {
                (line.at_start, line.is_appended) = (Some(number), false);
                if let Some(told) = line.told_since.take() {
                    match line.told.filter(|earlier| was_edited && *earlier != told) {
                        Some(earlier) => line.told_earlier.push(earlier),
                        None => line.told_earlier.clear(),
                    }
                    (line.told, line.is_known, line.is_doubtful) = (Some(told), true, false);
                }
            }
        }
    }

    pub fn forget(&self) {
        self.views().clear();
    }
}

impl View {
    /// After somebody else's change, a line is still known only if it has the same text and cannot have moved.
    fn meet(&mut self, document: &Document) {
        let (is_doubtful, was_longer) = (!self.lines.is_empty(), self.lines.len() > document.len());
        let (has_other_length, mut may_have_moved) = (self.lines.len() != document.len(), false);
        self.lines.truncate(document.len());
        for at in 0..document.len() {
            let (digest, at_start) = (document.digest(at), (!self.is_edited).then_some(at + 1));
            let stranger = Line { is_doubtful, at_start, ..Line::new(digest) };
            match self.lines.get_mut(at) {
                Some(line) if line.digest == digest && !may_have_moved => {}
                Some(line) => (*line, may_have_moved) = (stranger, has_other_length),
                None => self.lines.push(stranger),
            }
        }
        if let Some(last) = self.lines.last_mut().filter(|_| was_longer) {
            last.is_known = false;
        }
    }

    /// It counts from the agent's next message on.
    pub fn tell(&mut self, shown: &Shown) {
        let line = &mut self.lines[shown.anchor.number - 1];
        match shown.cut {
            true => line.is_doubtful |= !line.is_known,
            false => line.told_since = Some(shown.anchor.number),
        }
    }

    pub fn knows_all(&self) -> bool {
        self.lines.iter().all(|line| line.is_known)
    }

    /// Whether showing the line again would tell the agent nothing.
    pub fn is_current(&self, at: usize) -> bool {
        self.lines[at].is_known && !self.lines[at].is_doubtful && self.lines[at].told == Some(at + 1)
    }

    /// Each line that the agent may mean, under any number that it has had.
    pub fn candidates(&self, anchor: Anchor) -> Vec<usize> {
        let alike = Vec::from_iter((0..self.lines.len()).filter(|at| self.lines[*at].digest.short() == anchor.hash));
        let fits = |line: &Line| {
            // Of a line that was not shown here, as after `--continue`, the number may be from any time.
            let present = line.at_start.filter(|_| line.is_known || alike.len() == 1);
            line.told.iter().chain(&line.told_earlier).chain(&present).any(|number| *number == anchor.number)
        };
        alike.iter().copied().filter(|at| fits(&self.lines[*at])).collect()
    }

    /// The lines from one anchor to the other, if that has one meaning and they are as they were shown.
    pub fn range(&self, start: Anchor, end: Anchor) -> Option<Range<usize>> {
        let ends = self.candidates(end);
        let pairs = self.candidates(start).into_iter().flat_map(|first| ends.iter().map(move |last| (first, *last)));
        // Else one end could be taken by an old number, and the other by a new one.
        let pairs =
            Vec::from_iter(pairs.filter(|(first, last)| first <= last && first + end.number == last + start.number));
        let [(first, last)] = pairs[..] else { return None };
        let lines = &self.lines[first..=last];
        // An anchor's hash vouches for its own line.
        let is_known = lines.iter().take(lines.len() - 1).skip(1).all(|line| line.is_known);
        let is_untouched = lines.iter().zip(lines[0].at_start?..).all(|(line, number)| line.at_start == Some(number));
        (is_known && is_untouched && !lines.iter().any(|line| line.is_doubtful)).then_some(first..last + 1)
    }

    /// Inserts after one anchor keep the order in which they were asked for.
    pub fn after(&self, line: usize) -> Place {
        Place::After(line + self.lines[line + 1..].iter().take_while(|line| line.is_appended).count())
    }

    /// The agent's edit at `place` has made the file `document`.
    pub fn edited(&mut self, place: &Place, document: &Document) {
        let gone = place.range();
        let end = (gone.end + document.len()).saturating_sub(self.lines.len()).min(document.len());
        let is_appended = matches!(place, Place::After(_));
        let new = |at| Line { is_known: true, is_appended, ..Line::new(document.digest(at)) };
        self.lines.splice(gone.clone(), (gone.start..end).map(new));
        self.is_edited = true;
        self.meet(document);
    }

    /// Of a file that the caller has written, or needs not be shown.
    pub fn of_own(document: &Document) -> Self {
        let mut view = Self::default();
        view.meet(document);
        view.lines.iter_mut().for_each(|line| line.is_known = true);
        view
    }
}
