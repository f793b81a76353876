//! Shows the text of an edit while the model is still writing the call, which can take minutes for a long file.

use std::sync::LazyLock;

use regex::Regex;

use super::{call, command_log::CommandLog};
use crate::capability::{Line, Styled};

/// Matches the arguments `path` and `text`. The value's closing quote may not have arrived yet.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(path|text)"\s*:\s*"((?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*)"#).expect("the pattern is valid")
});

/// Returns the rows for the JSON so far of a reply's calls. They are empty unless the last call has a path and a text.
pub fn rows(json: &str) -> Vec<Line> {
    if json.is_empty() {
        return Vec::new();
    }
    let arguments: Vec<(&str, &str)> = ARGUMENT.captures_iter(json).map(|found| found.extract().1.into()).collect();
    let ([.., ("path", path), ("text", text)] | [.., ("text", text), ("path", path)]) = arguments[..] else {
        return Vec::new();
    };
    let unescape = |value: &str| serde_json::from_str::<String>(&format!("\"{value}\"")).unwrap_or_default();
    let mut lines = CommandLog::default();
    lines.push(unescape(text).as_bytes());

    let (tail, earlier) = lines.tail(call::TAIL_LINES);
    let heading =
        "○ ".accent() + "Write ".strong() + unescape(path) + format!("  line {}", earlier + tail.len()).faint();
    [heading].into_iter().chain(tail.iter().map(|line| format!("  {line}").faint())).collect()
}
