//! Shows a file's lines to a caller, within what that caller may be sent.

use std::path::Path;

use super::edit::Shown;
use crate::{
    capability::{Caller, Context, Line, Page, Styled},
    sys::{paths, spelling, words},
};

/// So that a result stays whole within the limit of a tool's, and the model has seen all that counts as shown.
pub const MODEL_BYTES: usize = 40_000;

/// How many more lines a caller may be shown. A person has no limit.
pub struct LineBudget(Option<usize>);

impl LineBudget {
    pub fn of(cx: &Context) -> Self {
        Self((cx.caller != Caller::Person).then_some(MODEL_BYTES))
    }

    /// `extra` is what else goes with each line. A line of over `most_chars` is cut.
    pub fn fit(&mut self, mut line: Shown, most_chars: usize, extra: usize) -> Option<Shown> {
        let Some(left) = &mut self.0 else { return Some(line) };
        let short = words::shortened(&line.text, most_chars);
        (line.cut, line.text) = (short != line.text, short);
        let (cost, is_first) = (serde_json::json!(line).to_string().len() + 1 + extra, *left == MODEL_BYTES);
        let fits = cost <= *left || is_first;
        *left = left.saturating_sub(cost);
        fits.then_some(line)
    }
}

pub fn show_line(page: &mut Page, label: Line, line: &Shown) {
    page.labelled(label + line.anchor.to_string().faint() + "  ", &line.text);
}

/// As the caller would write it.
pub fn relative(path: &Path, cx: &Context) -> String {
    let inner = path.strip_prefix(cx.folder).or_else(|_| path.strip_prefix(spelling::stored_path(cx.folder)));
    paths::text(inner.unwrap_or(path))
}
