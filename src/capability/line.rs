//! One line of styled text. Control characters are escaped on the way in, so no report can send one to a terminal.

use std::ops::Add;

use textwrap::core::display_width;

use super::{TextRole, Theme};
use crate::sys::text::escape_unprintable;

/// The pieces of one line, each with its role. Join lines and strings with `+`.
#[derive(Clone, Default)]
pub struct Line(Vec<(TextRole, String)>);

impl Line {
    pub fn join(lines: impl IntoIterator<Item = Self>, between: &str) -> Self {
        lines.into_iter().reduce(|all, next| all + between + next).unwrap_or_default()
    }

    /// Returns how many terminal columns the line takes.
    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| if text.is_ascii() { text.len() } else { display_width(text) }).sum()
    }

    /// Adds spaces on the right until the line is `width` columns wide.
    pub fn padded(self, width: usize) -> Self {
        let gap = " ".repeat(width.saturating_sub(self.width()));
        self + gap
    }

    pub fn into_plain(self) -> String {
        let mut text = String::new();
        self.paint(None, &mut text);
        text
    }

    /// Appends the line to `out`, in the theme's colours if there is a theme.
    pub(super) fn paint(&self, theme: Option<&Theme>, out: &mut String) {
        for (role, text) in &self.0 {
            match theme {
                Some(theme) => out.push_str(&theme.style(*role).style(text).to_string()),
                None => out.push_str(text),
            }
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
        Line(vec![(role, escape_unprintable(self.as_ref()).into_owned())])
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
}

impl<T: AsRef<str> + ?Sized> Styled for T {}
