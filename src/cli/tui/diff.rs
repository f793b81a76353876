//! Draws an edit as a diff, with line numbers and highlighted code.

use std::{ops::Range, time::Duration};

use owo_colors::Effect;
use similar::{ChangeTag, DiffOp, TextDiff};
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    capability::{Highlighter, Line, Styled, TextRole, Theme},
    config::ColourKey,
    sys::{
        events::EditExcerpt,
        text::{escape_invisible, escape_unprintable},
        words::ellipsize,
    },
};

const CONTEXT_LINES: usize = 2;
/// The time after which the diff settles for a longer result.
const TIMEOUT: Duration = Duration::from_millis(200);
/// The most lines that are highlighted, as the screen waits meanwhile.
const MAX_HIGHLIGHTED_LINES: usize = 2000;

pub struct Diff {
    path: String,
    /// The lines, with `None` where unchanged ones are left out.
    lines: Vec<Option<DiffLine>>,
}

struct DiffLine {
    tag: ChangeTag,
    number: usize,
    text: String,
    /// The line that this one replaces or is replaced by, if there is exactly one.
    counterpart: Option<String>,
}

impl Diff {
    pub fn new(path: &str, EditExcerpt { first_number, old, new }: &EditExcerpt) -> Self {
        let [old, new] = [old, new].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
        let diff = TextDiff::configure().timeout(TIMEOUT).diff_slices(&old, &new);
        let mut lines = Vec::new();
        for hunk in diff.grouped_ops(CONTEXT_LINES) {
            if !lines.is_empty() {
                lines.push(None);
            }
            for operation in &hunk {
                let is_line_for_line =
                    matches!(operation, DiffOp::Replace { old_len, new_len, .. } if old_len == new_len);
                let (old_start, new_start) = (operation.old_range().start, operation.new_range().start);
                for change in diff.iter_changes(operation) {
                    let counterpart = match (change.old_index(), change.new_index()) {
                        (Some(index), None) if is_line_for_line => Some(new[new_start + index - old_start].to_owned()),
                        (None, Some(index)) if is_line_for_line => Some(old[old_start + index - new_start].to_owned()),
                        _ => None,
                    };
                    let number = first_number + change.new_index().or(change.old_index()).unwrap_or(0);
                    lines.push(Some(DiffLine {
                        tag: change.tag(),
                        number,
                        text: change.value().to_owned(),
                        counterpart,
                    }));
                }
            }
        }
        Self { path: path.to_owned(), lines }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn size(&self) -> usize {
        self.lines.iter().flatten().map(|line| line.text.len()).sum()
    }

    pub fn has_line_over(&self, max_chars: usize) -> bool {
        self.lines.iter().flatten().any(|line| line.text.chars().nth(max_chars).is_some())
    }

    /// Returns text such as "+3 -1".
    pub fn counts(&self) -> Line {
        let count = |tag| self.lines.iter().flatten().filter(|line| line.tag == tag).count();
        format!("+{}", count(ChangeTag::Insert)).good()
            + " "
            + format!("-{}", count(ChangeTag::Delete)).styled(TextRole::DiffRemoved)
    }

    /// Returns the rows of the first `count` lines, each cut to `max_chars`.
    pub fn rows(&self, count: usize, max_chars: usize, theme: &Theme, width: usize) -> Vec<Line> {
        let shown = &self.lines[..count.min(self.lines.len())];
        let digits = shown.iter().flatten().map(|line| line.number).max().unwrap_or(0).to_string().len();
        // Without a background to tell them apart, new and old lines need their own colours more than the syntax does.
        let is_highlighted = theme.colour(ColourKey::Added).is_some() && shown.len() <= MAX_HIGHLIGHTED_LINES;
        let [old_syntax, new_syntax] =
            [(); 2].map(|()| is_highlighted.then(|| Highlighter::for_file(&self.path)).flatten());

        let mut rows = Vec::new();
        for line in shown {
            let Some(DiffLine { tag, number, text, counterpart }) = line else {
                rows.push((format!("  {:>digits$}", "⋮").faint(), None));
                continue;
            };
            let visible = |text: &str| {
                escape_unprintable(&escape_invisible(&ellipsize(text, max_chars)).replace('\t', "    ")).into_owned()
            };
            let text = visible(text);
            let (sign, role, background, syntax) = match tag {
                ChangeTag::Insert => ("+", TextRole::DiffAdded, Some(ColourKey::Added), &new_syntax),
                ChangeTag::Delete => ("-", TextRole::DiffRemoved, Some(ColourKey::Removed), &old_syntax),
                ChangeTag::Equal => (" ", TextRole::Plain, None, &new_syntax),
            };
            if let (ChangeTag::Equal, Some(old_syntax)) = (tag, &old_syntax) {
                old_syntax.line(&text);
            }
            let mut code = syntax.as_ref().map_or_else(|| text.styled(role), |syntax| syntax.line(&text));
            if let Some(words) = counterpart.as_ref().and_then(|other| changed_words(&text, &visible(other))) {
                let marked = text[words.clone()].styled(role).with(Effect::Reversed);
                code = code.slice(0..words.start) + marked + code.slice(words.end..text.len());
            }
            let gutter = format!("  {number:>digits$} ").faint() + sign.styled(role) + " ";
            rows.extend(code.hanging(gutter, width).into_iter().map(|row| (row, background)));
        }

        let widest = rows.iter().map(|(row, _)| row.width()).max().unwrap_or(0);
        let paint = |(row, background): (Line, Option<ColourKey>)| match background {
            Some(key) if theme.colour(key).is_some() => row.padded(widest).on(key),
            _ => row,
        };
        rows.into_iter().map(paint).collect()
    }
}

/// Returns the part of `text` between the words that it shares with `other` at its start and at its end. Returns `None`
/// if they share nothing but white space.
fn changed_words(text: &str, other: &str) -> Option<Range<usize>> {
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(word, _)| word.len()).sum()
    }
    let start = shared(text.split_word_bounds().zip(other.split_word_bounds()));
    let end =
        text.len() - shared(text[start..].split_word_bounds().rev().zip(other[start..].split_word_bounds().rev()));
    (!text[..start].trim().is_empty() || end < text.len()).then_some(start..end)
}
