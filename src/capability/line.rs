//! One line of styled text. Control characters are escaped on the way in, so no report can send one to a terminal.

use std::ops::{Add, Range};

use owo_colors::Effect;
use unicode_width::UnicodeWidthStr;

use super::{TextRole, Theme, wrap};
use crate::{config::ColourKey, sys::text::escape_unprintable};

/// The pieces of one line, each with its role. Join lines and strings with `+`.
#[derive(Clone, Default)]
pub struct Line(Vec<Span>);

#[derive(Clone, Default)]
struct Span {
    text: String,
    role: TextRole,
    effects: Vec<Effect>,
    background: Option<ColourKey>,
}

impl Line {
    pub fn join(lines: impl IntoIterator<Item = Self>, between: &str) -> Self {
        lines.into_iter().reduce(|all, next| all + between + next).unwrap_or_default()
    }

    /// Returns how many terminal columns the line takes.
    pub fn width(&self) -> usize {
        self.0.iter().map(|Span { text, .. }| if text.is_ascii() { text.len() } else { text.width() }).sum()
    }

    /// Adds spaces on the right until the line is `width` columns wide.
    pub fn padded(self, width: usize) -> Self {
        let gap = " ".repeat(width.saturating_sub(self.width()));
        self + gap
    }

    /// Adds an effect such as italics to the whole line.
    pub fn with(mut self, effect: Effect) -> Self {
        for span in &mut self.0 {
            span.effects.push(effect);
        }
        self
    }

    pub fn on(mut self, background: ColourKey) -> Self {
        for span in &mut self.0 {
            span.background = Some(background);
        }
        self
    }

    /// Returns the part of the line at this range of its plain text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut spans = Vec::new();
        let mut offset = 0;
        for span in &self.0 {
            let [start, end] = [range.start, range.end].map(|edge| edge.saturating_sub(offset).min(span.text.len()));
            if start < end {
                spans.push(Span { text: span.text[start..end].to_owned(), effects: span.effects.clone(), ..*span });
            }
            offset += span.text.len();
            if offset >= range.end {
                break;
            }
        }
        Self(spans)
    }

    /// Breaks the line into rows of at most `width` columns, between words where it can.
    pub fn wrapped(&self, width: usize) -> Vec<Self> {
        let text = self.to_plain();
        let without_final_space = |row: Range<usize>| row.start..row.start + text[row].trim_end().len();
        wrap::rows(&text, width, wrap::Urls::Broken)
            .into_iter()
            .map(|row| self.slice(without_final_space(row)))
            .collect()
    }

    /// Wraps the line in a column to the right of `label`.
    pub fn hanging(&self, label: Self, width: usize) -> Vec<Self> {
        let indent = " ".repeat(label.width()).plain();
        let rows = self.wrapped(width.saturating_sub(label.width()));
        let margins = std::iter::once(label).chain(std::iter::repeat(indent));
        margins.zip(rows).map(|(margin, row)| margin + row).collect()
    }

    /// Cuts the line to `width` columns, with an ellipsis if anything is left out.
    pub fn truncated(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        self.slice(0..wrap::fitting_length(&self.to_plain(), width.saturating_sub(1))) + "…".faint()
    }

    pub fn pieces(&self) -> impl Iterator<Item = (TextRole, &str)> {
        self.0.iter().map(|span| (span.role, span.text.as_str()))
    }

    pub fn to_plain(&self) -> String {
        self.0.iter().map(|span| span.text.as_str()).collect()
    }

    pub fn painted(&self, theme: Option<&Theme>) -> String {
        let mut text = String::new();
        self.paint(theme, &mut text);
        text
    }

    /// Appends the line to `out`, in the theme's colours if there is a theme.
    pub fn paint(&self, theme: Option<&Theme>, out: &mut String) {
        for Span { text, role, effects, background } in &self.0 {
            let Some(theme) = theme else {
                out.push_str(text);
                continue;
            };
            let mut style = theme.style(*role).effects(effects);
            if let Some(colour) = background.and_then(|key| theme.colour(key)) {
                style = style.on_color(colour);
            }
            out.push_str(&style.style(text).to_string());
        }
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        text.plain()
    }
}

impl<T: Into<Line>> Add<T> for Line {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

/// Makes a `Line` from any string, as in `"pass".good() + " app"`.
pub trait Styled: AsRef<str> {
    fn styled(&self, role: TextRole) -> Line {
        Line(vec![Span { text: escape_unprintable(self.as_ref()).into_owned(), role, ..Span::default() }])
    }

    fn plain(&self) -> Line {
        self.styled(TextRole::Plain)
    }

    fn strong(&self) -> Line {
        self.styled(TextRole::Strong)
    }

    fn faint(&self) -> Line {
        self.styled(TextRole::Faint)
    }

    fn good(&self) -> Line {
        self.styled(TextRole::Good)
    }

    fn warn(&self) -> Line {
        self.styled(TextRole::Warning)
    }

    fn bad(&self) -> Line {
        self.styled(TextRole::Bad)
    }

    fn command(&self) -> Line {
        self.styled(TextRole::Command)
    }

    fn accent(&self) -> Line {
        self.styled(TextRole::Accent)
    }
}

impl<T: AsRef<str> + ?Sized> Styled for T {}
