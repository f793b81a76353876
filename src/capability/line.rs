//! One line of styled text. Whatever goes in is made printable, so a report cannot forget to.

use std::{fmt::Write, ops::Add};

use owo_colors::Style;
use textwrap::core::display_width;

use crate::sys::text::printable;

/// Pieces of one line, each in its style. Join them with `+`.
#[derive(Clone, Default)]
pub struct Line(Vec<(Style, String)>);

impl Line {
    fn styled(text: &str, style: Style) -> Self {
        Self(vec![(style, printable(text).into_owned())])
    }

    pub fn join(lines: impl IntoIterator<Item = Self>, between: &str) -> Self {
        lines.into_iter().reduce(|all, next| all + between + next).unwrap_or_default()
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| if text.is_ascii() { text.len() } else { display_width(text) }).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let gap = " ".repeat(width.saturating_sub(self.width()));
        self + gap
    }

    pub fn into_plain(self) -> String {
        let mut text = String::new();
        self.paint(false, &mut text);
        text
    }

    pub(super) fn paint(&self, is_coloured: bool, out: &mut String) {
        for (style, text) in &self.0 {
            let _ = if is_coloured { write!(out, "{}", style.style(text)) } else { out.write_str(text) };
        }
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::styled(text.as_ref(), Style::new())
    }
}

impl<T: Into<Line>> Add<T> for Line {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

pub trait Styled: AsRef<str> {
    fn plain(&self) -> Line {
        Line::styled(self.as_ref(), Style::new())
    }
    fn strong(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().bold())
    }
    fn faint(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().dimmed())
    }
    fn good(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().green())
    }
    fn warn(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().yellow())
    }
    fn bad(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().red().bold())
    }
    fn command(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().cyan())
    }
}

impl<T: AsRef<str> + ?Sized> Styled for T {}
