//! Displays a file's lines, and limits how many bytes of them a model is sent.

use std::path::Path;

use super::edit::AnchoredLine;
use crate::{
    capability::{Caller, Context, Line, Page, Styled},
    sys::{path_spelling, paths, words},
};

/// The most bytes of lines in one reply to a model. This is below the limit on a tool result, so the reply is never
/// truncated and the model really sees every line that is recorded as shown.
const MODEL_REPLY_BYTES: usize = 40_000;

/// The number of bytes of lines that a caller may still be shown. The user has no limit.
pub struct LineBudget {
    remaining_bytes: Option<usize>,
    /// Whether the lines are sent as text, and not as JSON.
    is_text: bool,
}

impl LineBudget {
    pub fn for_caller(cx: &Context) -> Self {
        Self {
            remaining_bytes: (cx.caller != Caller::User).then_some(MODEL_REPLY_BYTES),
            is_text: cx.is_in_conversation,
        }
    }

    /// Charges `line` to the budget and returns it, or returns `None` if it does not fit. The first line always fits.
    ///
    /// For a model, a line of over `max_chars` is cut. `overhead_bytes` is the size of whatever else the reply holds
    /// for each line.
    pub fn fit(&mut self, mut line: AnchoredLine, max_chars: usize, overhead_bytes: usize) -> Option<AnchoredLine> {
        let Some(remaining_bytes) = &mut self.remaining_bytes else { return Some(line) };
        let shortened = words::ellipsize(&line.text, max_chars);
        line.cut = shortened != line.text;
        line.text = shortened;

        let sent = if self.is_text { model_line(&line) } else { serde_json::json!(line).to_string() };
        let cost = sent.len() + 1 + overhead_bytes;
        let is_first = *remaining_bytes == MODEL_REPLY_BYTES;
        let fits = cost <= *remaining_bytes || is_first;
        *remaining_bytes = remaining_bytes.saturating_sub(cost);
        fits.then_some(line)
    }
}

/// Returns the lines as a model reads them, each after its anchor. A line of `…` stands for those that are left out.
pub fn for_model<'a>(lines: impl IntoIterator<Item = &'a AnchoredLine>) -> Vec<String> {
    let mut texts = Vec::new();
    let mut next_number = None;
    for line in lines {
        if next_number.is_some_and(|number| number != line.anchor.number) {
            texts.push("…".to_owned());
        }
        texts.push(model_line(line));
        next_number = Some(line.anchor.number + 1);
    }
    texts
}

pub fn model_line(AnchoredLine { anchor, text, cut }: &AnchoredLine) -> String {
    match (text.is_empty(), cut) {
        (true, _) => anchor.to_string(),
        (false, false) => format!("{anchor} {text}"),
        (false, true) => format!("{anchor} {text} [cut]"),
    }
}

/// Writes `label`, the line's anchor and its text as one line of `page`.
pub fn show_line(page: &mut Page, label: Line, line: &AnchoredLine) {
    page.labelled(label + line.anchor.to_string().faint() + "  ", &line.text);
}

/// Returns `path` as the caller would write it: relative to the current folder if it is inside that folder.
pub fn display_path(path: &Path, cx: &Context) -> String {
    let relative = path.strip_prefix(cx.folder).or_else(|_| path.strip_prefix(path_spelling::stored_path(cx.folder)));
    paths::to_text(relative.unwrap_or(path))
}
