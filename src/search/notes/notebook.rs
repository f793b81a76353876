//! One notebook, as lines. A change adds or removes whole lines and leaves the others as they are.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Code, Error, Result},
    sys::{text, words},
};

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

/// Every note carries its heading, so an endless one must not be copied whole.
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

#[derive(Clone, Serialize, JsonSchema)]
pub struct Note {
    /// The heading above it; empty before the first.
    pub section: String,
    pub text: String,
    /// Its first line in the file, from 1.
    pub line: usize,
    #[serde(skip)]
    length: usize,
    /// It is a bullet, and not prose that a person wrote between them.
    #[serde(skip)]
    pub is_bullet: bool,
}

pub struct Notebook {
    /// Each with its ending.
    lines: Vec<String>,
    ending: &'static str,
}

/// A heading of level one or two, and the lines up to the next.
struct Part {
    title: String,
    heading: usize,
    body: Range<usize>,
}

impl Part {
    fn is(&self, section: Section) -> bool {
        words::split(&self.title).eq(words::split(section.title()))
    }
}

impl Notebook {
    pub(super) fn new(name: &str) -> Self {
        Self::parse(&format!("# {} — Chime notebook\n", text::printable(name)))
    }

    pub(super) fn parse(text: &str) -> Self {
        let (ending, last) = match text.find('\n') {
            Some(at) if text[..at].ends_with('\r') => ("\r\n", '\n'),
            None if text.contains('\r') => ("\r", '\r'),
            _ => ("\n", '\n'),
        };
        Self { lines: text.split_inclusive(last).map(str::to_owned).collect(), ending }
    }

    pub fn text(&self) -> String {
        self.lines.concat()
    }

    /// For each line, whether it is in a code fence or a comment that is closed.
    fn fenced(&self) -> Vec<bool> {
        let (mut fenced, mut open) = (vec![false; self.lines.len()], None::<(usize, &str)>);
        for (at, line) in self.lines.iter().map(|line| line.trim()).enumerate() {
            let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'));
            let (fence, rest) = line.split_at(mark.map_or(0, |mark| line.len() - line.trim_start_matches(mark).len()));
            let closes = |opening| match opening {
                "<!--" => line.contains("-->"),
                _ => rest.is_empty() && fence.starts_with(opening),
            };
            match open {
                None if fence.len() >= 3 && !rest.contains('`') => open = Some((at, fence)),
                None if line.starts_with("<!--") && line.contains("-->") => fenced[at] = true,
                None if line.starts_with("<!--") => open = Some((at, "<!--")),
                Some((start, opening)) if closes(opening) => {
                    fenced[start..=at].fill(true);
                    open = None;
                }
                _ => {}
            }
        }
        fenced
    }

    fn parts(&self) -> Vec<Part> {
        let fenced = self.fenced();
        let mut parts: Vec<Part> =
            (0..self.lines.len()).filter(|at| !fenced[*at]).filter_map(|at| self.part_from(at)).collect();
        for next in 1..parts.len() {
            parts[next - 1].body.end = parts[next].heading;
        }
        parts
    }

    /// If this line is a heading, the part from there to the end of the file.
    fn part_from(&self, heading: usize) -> Option<Part> {
        let line = &self.lines[heading];
        let marked = line.trim_start_matches([' ', '\u{feff}']);
        let title = marked.trim_start_matches('#');
        let (indent, level) = (line.len() - marked.len(), marked.len() - title.len());
        let is_underline = |next: &str| next.len() >= 3 && next.chars().all(|c| matches!(c, '-' | '='));
        let is_underlined = title.starts_with(char::is_alphabetic)
            && level == 0
            && self.lines.get(heading + 1).is_some_and(|next| is_underline(next.trim()));
        if indent >= 4 || (level == 0 && !is_underlined) {
            return None;
        }
        let part = Part {
            title: words::shortened(title.trim().trim_end_matches('#').trim_end(), MAX_TITLE_CHARS),
            heading,
            body: heading + 1 + usize::from(is_underlined)..self.lines.len(),
        };
        // One of the four is known at any level, underlined, or without its space.
        let is_known = SECTIONS.iter().any(|section| part.is(*section));
        (is_known || (indent == 0 && matches!(level, 1 | 2) && title.starts_with(char::is_whitespace))).then_some(part)
    }

    /// Each bullet, at any depth, with its indented lines, and each other line that says something.
    pub fn notes(&self) -> Vec<Note> {
        let (fenced, parts) = (self.fenced(), self.parts());
        let opening = ("", 0..parts.first().map_or(self.lines.len(), |first| first.heading));
        let title = |part: &'_ Part| SECTIONS.iter().find(|section| part.is(**section)).map(|section| section.title());
        let bodies = parts.iter().map(|part| (title(part).unwrap_or(&part.title), part.body.clone()));
        let mut notes = Vec::new();
        for (section, body) in std::iter::once(opening).chain(bodies) {
            let mut open: Option<Note> = None;
            for at in body.filter(|at| !self.lines[*at].trim().is_empty()) {
                let line = self.lines[at].trim_end();
                let bullet = line
                    .trim_start()
                    .strip_prefix(['-', '*', '+'])
                    .filter(|rest| rest.starts_with([' ', '\t']) && !fenced[at]);
                let continues = |note: &&mut Note| note.is_bullet && bullet.is_none() && line.starts_with([' ', '\t']);
                if let Some(note) = open.as_mut().filter(continues) {
                    note.text.extend(["\n", &unescape(line.strip_prefix("  ").unwrap_or(line.trim_start()))]);
                    note.length = at + 2 - note.line;
                    continue;
                }
                let text = bullet.map_or_else(|| line.trim().to_owned(), |rest| unescape(rest.trim_start()));
                notes.extend(open.replace(Note {
                    section: section.to_owned(),
                    text,
                    line: at + 1,
                    length: 1,
                    is_bullet: bullet.is_some(),
                }));
            }
            notes.extend(open);
        }
        notes
    }

    /// Adds a bullet at the end of its section, and gives it as it will be read.
    pub fn add(&mut self, section: Section, text: &str) -> Option<Note> {
        let lines = clean_lines(text);
        let bullet: Vec<String> = lines
            .iter()
            .enumerate()
            .map(|(at, line)| format!("{} {}", if at == 0 { '-' } else { ' ' }, escape(line)))
            .collect();
        let length = Some(bullet.len()).filter(|length| *length > 0)?;
        self.restore_sections();
        let part = self.parts().into_iter().find(|part| part.is(section))?;
        let last = part.body.clone().rfind(|at| !self.lines[*at].trim().is_empty());
        let at = last.map_or(part.body.start, |last| last + 1);
        self.insert(at, bullet);
        Some(Note {
            section: section.title().to_owned(),
            text: lines.join("\n"),
            line: at + 1,
            length,
            is_bullet: true,
        })
    }

    /// Removes the bullets with exactly this text, or else the only one that contains it.
    pub fn remove(&mut self, text: &str) -> Result<Vec<Note>> {
        let wanted = clean_lines(text).join("\n");
        if wanted.is_empty() {
            return Err(Error::new(Code::Usage, "the text is empty", "give the note's text, or a part of it"));
        }
        let part = wanted.to_lowercase();
        let mut notes = self.notes();
        notes.retain(|note| note.is_bullet && note.text.to_lowercase().contains(&part));
        if notes.iter().any(|note| note.text == wanted) {
            notes.retain(|note| note.text == wanted);
        }
        if notes.iter().any(|note| note.text != notes[0].text) {
            let texts: Vec<String> =
                notes.iter().map(|note| format!("`{}`", words::shortened(&note.text, 60))).collect();
            let message = format!("{} notes contain that: {}", texts.len(), words::some_of(&texts));
            return Err(Error::new(Code::Usage, message, "give more of the one to remove"));
        }
        let mut is_removed = vec![false; self.lines.len()];
        notes.iter().for_each(|note| is_removed[note.line - 1..][..note.length].fill(true));
        let mut is_removed = is_removed.into_iter();
        self.lines.retain(|_| is_removed.next() == Some(false));
        Ok(notes)
    }

    /// Puts each missing section before the next one that is there.
    fn restore_sections(&mut self) {
        for (rank, section) in SECTIONS.into_iter().enumerate() {
            let parts = self.parts();
            if parts.iter().any(|part| part.is(section)) {
                continue;
            }
            let next = parts.iter().find(|part| SECTIONS[rank..].iter().any(|later| part.is(*later)));
            let at = next.map_or(self.lines.len(), |next| next.heading);
            let needs_gap = at > 0 && !self.lines[at - 1].trim().is_empty();
            let lines =
                [needs_gap.then(String::new), Some(format!("## {}", section.title())), next.map(|_| String::new())];
            self.insert(at, lines.into_iter().flatten());
        }
    }

    fn insert(&mut self, at: usize, lines: impl IntoIterator<Item = String>) {
        if let Some(before) = self.lines[..at].last_mut().filter(|before| !before.ends_with(['\n', '\r'])) {
            before.push_str(self.ending);
        }
        self.lines.splice(at..at, lines.into_iter().map(|line| line + self.ending));
    }
}

/// Split at whatever any reader takes for a line's end, and without empty lines.
fn clean_lines(text: &str) -> Vec<String> {
    let lines = text.trim().split(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
    lines
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .map(|line| text::printable(&line.replace('\t', "    ")).into_owned())
        .collect()
}

/// Whether Markdown would take the line for a heading, its underline, a fence, a bullet or raw HTML.
fn starts_block(line: &str) -> bool {
    let is_rule = line.chars().all(|c| matches!(c, '-' | '=' | ' '));
    is_rule || ["#", "```", "~~~", "- ", "* ", "+ ", ">", "<"].iter().any(|mark| line.starts_with(mark))
}

fn escape(line: &str) -> String {
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    if starts_block(rest.trim_start_matches('\\')) { format!("{indent}\\{rest}") } else { line.to_owned() }
}

fn unescape(line: &str) -> String {
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    let escaped = rest.strip_prefix('\\').filter(|rest| starts_block(rest.trim_start_matches('\\')));
    format!("{indent}{}", escaped.unwrap_or(rest))
}
