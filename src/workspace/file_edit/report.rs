//! Builds the report of an edit, with fresh anchors, and words it for the user and for a model.

use std::{collections::BTreeSet, ops::Range};

use schemars::JsonSchema;
use serde::Serialize;

use super::{EditTarget, MODEL_LINE_CHARS, record_shown};
use crate::{
    capability::{Caller, Page, Render, Styled, Verdict},
    sys::{
        events::{EditExcerpt, Event},
        words::{count, ellipsize},
    },
    workspace::{
        diff,
        edit::{Anchor, AnchoredLine, Document, Stale},
        lines::{self, LineBudget},
    },
};

const CONTEXT_LINES: usize = 3;
const TOOL_DIFF_CHARS: usize = 2000;

/// The result of an edit.
#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    path: String,
    /// Whether an anchor or the old text did not match the current file, in which case nothing was changed.
    stale: bool,
    /// Advice for a model on what to do about a stale edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    /// The removed and added lines, as unified hunks without context.
    diff: String,
    /// Current lines with fresh anchors: the new lines and their neighbours, or the lines around a stale anchor.
    lines: Vec<AnchoredLine>,
    #[serde(skip)]
    stale_reason: Option<Stale>,
    #[serde(skip)]
    is_new_file: bool,
    #[serde(skip)]
    removed_text: Vec<String>,
    /// The indices of the added lines in the new file.
    #[serde(skip)]
    added: Range<usize>,
}

impl EditTarget<'_> {
    /// Builds the report of an edit that replaced the lines `removed` of `old` with the lines `added` of `new`.
    pub fn report(&self, old: &Document, new: &Document, removed: Range<usize>, added: Range<usize>) -> Report {
        let is_tool_call = self.cx.caller != Caller::User;
        let removed_text = line_texts(old, removed.clone());
        let added_text = line_texts(new, added.clone());
        let diff = diff::hunk(removed.start, &removed_text, &added_text);

        // A model wrote the new lines, so it needs only enough of them to see that they landed well.
        let (context_lines, lines_per_end) = match (self.cx.is_in_conversation, is_tool_call) {
            (true, _) if self.bytes.is_none() => (0, 0),
            (true, _) => (1, 6),
            (false, true) => (CONTEXT_LINES, 20),
            (false, false) => (CONTEXT_LINES, added.len()),
        };
        let is_echoed = |index: &usize| *index < added.start + lines_per_end || index + lines_per_end >= added.end;
        let lines = self.lines_for_reply(new, widened(added.clone(), context_lines, new).filter(is_echoed));

        let path = lines::display_path(&self.path, self.cx);
        if is_tool_call {
            let excerpt = &EditExcerpt {
                first_number: removed.start.saturating_sub(CONTEXT_LINES) + 1,
                old: line_texts(old, widened(removed.clone(), CONTEXT_LINES, old)),
                new: line_texts(new, widened(added.clone(), CONTEXT_LINES, new)),
            };
            self.cx.events.emit(&Event::FileEdited {
                path: &path,
                added: added.len(),
                removed: removed.len(),
                excerpt,
            });
        }
        let diff = if is_tool_call { ellipsize(&diff, TOOL_DIFF_CHARS) } else { diff };
        Report { path, diff, lines, is_new_file: self.bytes.is_none(), removed_text, added, ..Report::default() }
    }

    /// Builds the report for stale anchors. It shows the current lines at the anchors' numbers, and the places to which
    /// the anchored lines may have moved.
    pub(super) fn stale_anchor_report(&self, document: &Document, reason: Stale, start: Anchor, end: Anchor) -> Report {
        let last_index = document.line_count().saturating_sub(1);
        let requested = (start.number - 1).min(last_index)..end.number.min(document.line_count());
        // Lines that the caller already knows are skipped, so a range too long for one reply arrives over several.
        let mut indices: BTreeSet<usize> =
            self.with_view(document, |view| requested.filter(|index| !view.is_current(*index)).collect());

        for anchor in [start, end] {
            let at_number = (anchor.number - 1).min(last_index);
            let nearest_with_same_hash = (0..document.line_count())
                .filter(|index| document.anchored_line(*index).anchor.hash == anchor.hash)
                .min_by_key(|index| index.abs_diff(anchor.number));
            let candidates = self.with_view(document, |view| view.candidates(anchor));
            indices.extend(around([at_number].into_iter().chain(nearest_with_same_hash).chain(candidates), document));
        }
        self.stale_report(document, reason, indices)
    }

    /// Builds the report of an edit that changed nothing, which shows the current lines at `indices`.
    pub(super) fn stale_report(&self, document: &Document, reason: Stale, indices: BTreeSet<usize>) -> Report {
        let lines = self.lines_for_reply(document, indices.into_iter());
        let path = lines::display_path(&self.path, self.cx);
        let is_tool_call = self.cx.caller != Caller::User;
        if is_tool_call {
            self.cx.events.inform(&format!("{path} is not changed: {}", short_reason(reason)));
        }
        let hint = is_tool_call.then_some(advice(reason));
        Report { path, stale: true, stale_reason: Some(reason), hint, lines, ..Report::default() }
    }

    /// Returns as many of the lines at `indices` as fit in one reply, and records them as shown.
    fn lines_for_reply(&self, document: &Document, indices: impl Iterator<Item = usize>) -> Vec<AnchoredLine> {
        let mut budget = LineBudget::for_caller(self.cx);
        let lines: Vec<AnchoredLine> =
            indices.map_while(|index| budget.fit(document.anchored_line(index), MODEL_LINE_CHARS, 0)).collect();
        record_shown(&self.path, document, &lines, self.cx);
        lines
    }
}

fn short_reason(reason: Stale) -> &'static str {
    match reason {
        Stale::MissingText => "the old text is not in it",
        Stale::RepeatedText => "the old text is in it more than once",
        Stale::ChangedLines => "those lines have changed since they were read",
        _ => "a stale anchor",
    }
}

fn advice(reason: Stale) -> &'static str {
    match reason {
        Stale::Changed => {
            "Nothing was changed: the anchor is stale, as the file has changed since you saw it, or never had that line."
        }
        Stale::NotShown => {
            "Nothing was changed: you have not been shown every line of that range. If it goes on past these, read the rest."
        }
        Stale::Cut => "Nothing was changed: a line there is too long to be shown whole. Edit it by oldText.",
        Stale::Overlaps => "Nothing was changed: the range overlaps an earlier edit in this message.",
        Stale::AmbiguousAnchor => {
            "Nothing was changed: the anchor is ambiguous, as two equal lines have had that number."
        }
        Stale::ChangedLines => {
            "Nothing was changed: the edit is stale, as those lines have changed since you saw them."
        }
        Stale::MissingText => {
            "Nothing was changed: oldText is not found in the file as it is now. It must match exactly, with its white space and without anchors."
        }
        Stale::RepeatedText => {
            "Nothing was changed: oldText is ambiguous, as it occurs more than once. Give more of the text around it, or use anchors."
        }
    }
}

fn line_texts(document: &Document, indices: Range<usize>) -> Vec<String> {
    indices.map(|index| document.line_text(index).into_owned()).collect()
}

/// Widens a range of lines by `margin` on each side, within the document.
fn widened(lines: Range<usize>, margin: usize, document: &Document) -> Range<usize> {
    lines.start.saturating_sub(margin)..(lines.end + margin).min(document.line_count())
}

/// Returns these lines and their neighbours.
pub(super) fn around(indices: impl IntoIterator<Item = usize>, document: &Document) -> BTreeSet<usize> {
    indices.into_iter().flat_map(|index| widened(index..index + 1, CONTEXT_LINES, document)).collect()
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.stale).into()
    }

    fn text(&self, page: &mut Page) {
        let count_above = self.lines.partition_point(|line| line.anchor.number <= self.added.start);
        let (above, rest) = self.lines.split_at(count_above);
        let anchor_width = self.lines.last().map_or(0, |line| line.anchor.to_string().len());

        for line in above {
            lines::show_line(page, "  ".plain(), line);
        }
        for text in &self.removed_text {
            page.labelled("- ".bad().padded(anchor_width + 4), text);
        }
        for line in rest {
            let label = if line.anchor.number <= self.added.end { "+ ".good() } else { "  ".plain() };
            lines::show_line(page, label, line);
        }
        let path = &self.path;
        match self.stale_reason {
            Some(reason @ (Stale::MissingText | Stale::RepeatedText)) => {
                page.refusal(&format!("{path} is not changed, as {}", short_reason(reason)));
            }
            Some(_) => page.refusal(&format!(
                "an anchor does not fit {path} as it is now, so nothing was changed; these lines are current"
            )),
            None => {}
        }
    }

    fn model_text(&self) -> Option<String> {
        let heading = match self.stale_reason {
            Some(reason) if self.lines.is_empty() => advice(reason).to_owned(),
            Some(reason) => format!("{} These lines are current:", advice(reason)),
            None if self.is_new_file => format!("Created {}, with {}.", self.path, count(self.added.len(), "line")),
            None => format!("Edited {} (+{} -{}).", self.path, self.added.len(), self.removed_text.len()),
        };
        Some([heading].into_iter().chain(lines::for_model(&self.lines)).collect::<Vec<_>>().join("\n"))
    }
}
