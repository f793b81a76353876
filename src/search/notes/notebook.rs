//! Parses and edits one notebook. An edit adds or removes whole lines, and leaves every other line as it is.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Code, Error, Result},
    sys::{
        markdown::{self, BlockKind},
        text, words,
    },
};

/// One of the four standard sections of a notebook.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Section {
    #[value(aliases = ["verified facts", "verified-facts", "fact"])]
    Facts,
    #[value(aliases = ["failed attempts", "failed-attempts"])]
    Failed,
    #[value(aliases = ["last session", "last-session"])]
    Last,
    #[value(aliases = ["next run", "next-run"])]
    Next,
}

/// The limit on a section's title. Every note holds a copy of the title, so a huge one would multiply.
const MAX_TITLE_CHARS: usize = 200;
const SECTIONS: [Section; 4] = [Section::Facts, Section::Failed, Section::Last, Section::Next];

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Facts => "Verified Facts",
            Self::Failed => "Failed Attempts",
            Self::Last => "Last Session",
            Self::Next => "Next Run",
        }
    }
}

/// A bullet in a notebook, or a line of other text.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Note {
    /// The heading above the note. Empty for a note before the first heading.
    pub section: String,
    pub text: String,
    /// The note's first line in the file, counted from 1.
    pub line: usize,
    #[serde(skip)]
    line_count: usize,
    /// Whether the note is a bullet, rather than prose that the user wrote between the bullets.
    #[serde(skip)]
    pub is_bullet: bool,
}

/// The text of one notebook.
pub struct Notebook {
    /// The lines, each with its own line ending.
    lines: Vec<String>,
    /// The line ending for new lines, which is that of the first line.
    line_ending: &'static str,
}

/// A section as it is written in the file: a heading, and the lines up to the next. All line indexes start at 0.
struct SectionSpan {
    title: String,
    heading: usize,
    body: Range<usize>,
}

impl SectionSpan {
    /// Returns whether the heading names `section`, ignoring case and punctuation.
    fn is(&self, section: Section) -> bool {
        words::split(&self.title).eq(words::split(section.title()))
    }

    /// Returns the standard spelling of the title for a standard section, and otherwise the title as written.
    fn canonical_title(&self) -> &str {
        match SECTIONS.into_iter().find(|section| self.is(*section)) {
            Some(section) => section.title(),
            None => &self.title,
        }
    }
}

impl Notebook {
    pub(super) fn new(name: &str) -> Self {
        Self::parse(&format!("# {} — Chime notebook\n", text::escape_unprintable(name)))
    }

    pub(super) fn parse(text: &str) -> Self {
        let (line_ending, terminator) = match text.find('\n') {
            Some(offset) if text[..offset].ends_with('\r') => ("\r\n", '\n'),
            None if text.contains('\r') => ("\r", '\r'),
            _ => ("\n", '\n'),
        };
        Self { lines: text.split_inclusive(terminator).map(str::to_owned).collect(), line_ending }
    }

    pub fn text(&self) -> String {
        self.lines.concat()
    }

    /// Returns, for each line, whether it is in a code fence, an HTML comment or a `<pre>`, and so cannot be a heading
    /// or a bullet.
    ///
    /// A block that is never closed does not count, because it would hide every note that is added below it. Indented
    /// code does not count either, because users indent bullets by any amount.
    fn fenced_lines(&self) -> Vec<bool> {
        let lines: Vec<String> = self.lines.iter().map(|line| with_plain_bullet(line)).collect();
        markdown::block_of_each_line(&lines).into_iter().map(|block| block == Some(BlockKind::Closed)).collect()
    }

    /// Returns the sections in the file, in order.
    fn spans(&self, fenced: &[bool]) -> Vec<SectionSpan> {
        let unfenced = (0..self.lines.len()).filter(|index| !fenced[*index]);
        let mut spans: Vec<SectionSpan> = unfenced.filter_map(|index| self.span_starting_at(index)).collect();
        for next in 1..spans.len() {
            spans[next - 1].body.end = spans[next].heading;
        }
        spans
    }

    /// Returns a span from line `heading` to the end of the file, if that line is a section's heading.
    fn span_starting_at(&self, heading: usize) -> Option<SectionSpan> {
        let line = &self.lines[heading];
        let unindented = line.trim_start_matches([' ', '\u{feff}']);
        let title = unindented.trim_start_matches('#');
        let indent = line.len() - unindented.len();
        let level = unindented.len() - title.len();
        let is_underline = |next: &str| next.len() >= 3 && next.chars().all(|c| matches!(c, '-' | '='));
        let is_underlined = title.starts_with(char::is_alphabetic)
            && level == 0
            && self.lines.get(heading + 1).is_some_and(|next| is_underline(next.trim()));
        if indent >= 4 || (level == 0 && !is_underlined) {
            return None;
        }

        let span = SectionSpan {
            title: words::ellipsize(title.trim().trim_end_matches('#').trim_end(), MAX_TITLE_CHARS),
            heading,
            body: heading + 1 + usize::from(is_underlined)..self.lines.len(),
        };
        // A standard section is recognised at any level, underlined, or with no space after the `#`.
        let is_standard = SECTIONS.iter().any(|section| span.is(*section));
        let is_top_level = indent == 0 && matches!(level, 1 | 2) && title.starts_with(char::is_whitespace);
        (is_standard || is_top_level).then_some(span)
    }

    /// Returns the notes in order: each bullet at any depth with its indented lines, and each other non-blank line.
    pub fn notes(&self) -> Vec<Note> {
        let fenced = self.fenced_lines();
        let spans = self.spans(&fenced);
        let first_heading = spans.first().map_or(self.lines.len(), |first| first.heading);
        let mut notes = self.notes_in("", 0..first_heading, &fenced);
        for span in &spans {
            notes.extend(self.notes_in(span.canonical_title(), span.body.clone(), &fenced));
        }
        notes
    }

    fn notes_in(&self, section: &str, body: Range<usize>, fenced: &[bool]) -> Vec<Note> {
        let mut notes: Vec<Note> = Vec::new();
        for index in body.filter(|index| !self.is_blank(*index)) {
            let line = self.lines[index].trim_end();
            let bullet = if fenced[index] { None } else { bullet_text(line) };
            if let Some(note) = notes.last_mut()
                && note.is_bullet
                && bullet.is_none()
                && line.starts_with([' ', '\t'])
            {
                note.text.push('\n');
                note.text.push_str(&unescape(line.strip_prefix("  ").unwrap_or(line.trim_start())));
                note.line_count = index + 2 - note.line;
                continue;
            }
            notes.push(Note {
                section: section.to_owned(),
                text: bullet.map_or_else(|| line.trim().to_owned(), unescape),
                line: index + 1,
                line_count: 1,
                is_bullet: bullet.is_some(),
            });
        }
        notes
    }

    /// Adds a bullet at the end of `section`, and returns the note as it will be read back.
    ///
    /// Fails if `text` is blank, or if the note would be hidden. After a failure the notebook must not be saved.
    pub fn add(&mut self, section: Section, text: &str) -> Result<Note> {
        let lines = clean_lines(text);
        let Some((first, rest)) = lines.split_first() else {
            return Err(Error::new(Code::Usage, "the note is empty", "give the text to remember"));
        };
        let mut bullet = vec![format!("- {}", escape(first))];
        bullet.extend(rest.iter().map(|line| format!("  {}", escape(line))));

        self.restore_sections();
        let span =
            self.spans(&self.fenced_lines()).into_iter().find(|span| span.is(section)).ok_or_else(hidden_note_error)?;
        let last_used = span.body.clone().rfind(|index| !self.is_blank(*index));
        let position = last_used.map_or(span.body.start, |last| last + 1);
        self.insert_lines(position, bullet);

        // A `-->` or `</pre>` in the note closes any such block that was left open above it, which hides the note.
        if self.fenced_lines()[position] {
            return Err(hidden_note_error());
        }
        Ok(Note {
            section: section.title().to_owned(),
            text: lines.join("\n"),
            line: position + 1,
            line_count: lines.len(),
            is_bullet: true,
        })
    }

    /// Removes and returns the bullets with exactly this text, or else the only one that contains it in any case.
    pub fn remove(&mut self, text: &str) -> Result<Vec<Note>> {
        let wanted = clean_lines(text).join("\n");
        if wanted.is_empty() {
            return Err(Error::new(Code::Usage, "the text is empty", "give the note's text, or a part of it"));
        }

        let lowercase = wanted.to_lowercase();
        let mut notes = self.notes();
        notes.retain(|note| note.is_bullet && note.text.to_lowercase().contains(&lowercase));
        if notes.iter().any(|note| note.text == wanted) {
            notes.retain(|note| note.text == wanted);
        }
        if notes.iter().any(|note| note.text != notes[0].text) {
            let texts: Vec<String> =
                notes.iter().map(|note| format!("`{}`", words::ellipsize(&note.text, 60))).collect();
            let message = format!("{} notes contain that: {}", texts.len(), words::abbreviated_list(&texts));
            return Err(Error::new(Code::Usage, message, "give more of the one to remove"));
        }

        let mut is_removed = vec![false; self.lines.len()];
        for note in &notes {
            is_removed[note.line - 1..][..note.line_count].fill(true);
        }
        let mut is_removed = is_removed.into_iter();
        self.lines.retain(|_| is_removed.next() == Some(false));
        Ok(notes)
    }

    /// Inserts the heading of each missing standard section, before the first later section that the file has.
    fn restore_sections(&mut self) {
        for (order, section) in SECTIONS.into_iter().enumerate() {
            let spans = self.spans(&self.fenced_lines());
            if spans.iter().any(|span| span.is(section)) {
                continue;
            }
            let next = spans.iter().find(|span| SECTIONS[order..].iter().any(|later| span.is(*later)));
            let position = next.map_or(self.lines.len(), |next| next.heading);

            let mut lines = Vec::new();
            if position > 0 && !self.is_blank(position - 1) {
                lines.push(String::new());
            }
            lines.push(format!("## {}", section.title()));
            if next.is_some() {
                lines.push(String::new());
            }
            self.insert_lines(position, lines);
        }
    }

    fn is_blank(&self, index: usize) -> bool {
        self.lines[index].trim().is_empty()
    }

    /// Inserts `lines`, which have no line endings, and first ends the line before them if that is unterminated.
    fn insert_lines(&mut self, position: usize, lines: Vec<String>) {
        // A carriage return alone ends a line only in a file that has no line feeds.
        let terminator = if self.line_ending == "\r" { '\r' } else { '\n' };
        if let Some(previous) = self.lines[..position].last_mut()
            && !previous.ends_with(terminator)
        {
            previous.push_str(self.line_ending);
        }
        self.lines.splice(position..position, lines.into_iter().map(|line| line + self.line_ending));
    }
}

fn hidden_note_error() -> Error {
    let message = "the note would be hidden by a `<!--` or `<pre>` that the notebook leaves open";
    Error::new(Code::BadFile, message, "close it in the notebook's file, which `chime memory show` names")
}

/// Returns the text after the marker if `line` is a bullet. `line` must have no trailing whitespace.
fn bullet_text(line: &str) -> Option<&str> {
    let after_marker = line.trim_start().strip_prefix(['-', '*', '+'])?;
    after_marker.starts_with([' ', '\t']).then(|| after_marker.trim_start())
}

/// Inserts a word before the text of a bullet, and returns any other line as it is.
///
/// In Markdown a block can start on a bullet's own line, as in `- <!-- draft -->`. The word prevents that, so the
/// bullet still counts as a note.
fn with_plain_bullet(line: &str) -> String {
    let trimmed = line.trim_end();
    match bullet_text(trimmed) {
        Some(text) => format!("{}note {text}", &trimmed[..trimmed.len() - text.len()]),
        None => line.to_owned(),
    }
}

/// Splits a note at every character that some reader treats as a line break. Drops blank lines, expands tabs, and
/// makes control characters printable.
fn clean_lines(text: &str) -> Vec<String> {
    let lines = text.trim().split(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
    lines
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .map(|line| text::escape_unprintable(&line.replace('\t', "    ")).into_owned())
        .collect()
}

/// Returns whether Markdown would read the line as a heading, an underline, a fence, a bullet, a quote or raw HTML.
fn starts_block(line: &str) -> bool {
    let is_rule = line.chars().all(|c| matches!(c, '-' | '=' | ' '));
    is_rule || ["#", "```", "~~~", "- ", "* ", "+ ", ">", "<"].iter().any(|mark| line.starts_with(mark))
}

/// Adds a backslash to a line that would start a block. A line that already has backslashes before such a start gets
/// one more, so that [`unescape`] can always remove exactly one.
fn escape(line: &str) -> String {
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    if starts_block(rest.trim_start_matches('\\')) { format!("{indent}\\{rest}") } else { line.to_owned() }
}

/// Removes the backslash that [`escape`] added.
fn unescape(line: &str) -> String {
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    let escaped = rest.strip_prefix('\\').filter(|rest| starts_block(rest.trim_start_matches('\\')));
    format!("{indent}{}", escaped.unwrap_or(rest))
}

#[cfg(test)]
mod tests;
