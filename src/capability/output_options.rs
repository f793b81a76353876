//! Describes the stream that text is laid out for.

use super::Theme;

/// How the stream that the text goes to wants it laid out.
#[derive(Clone, Copy)]
pub struct OutputOptions {
    /// The width to wrap at. It is `None` in a pipe, where one record stays on one line.
    pub width: Option<u16>,
    /// The theme to paint with, or `None` for no colour.
    pub theme: Option<Theme>,
    pub is_terminal: bool,
}
