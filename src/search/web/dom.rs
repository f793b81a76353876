//! Reads HTML nodes as a browser shows them: without hidden elements, and with whitespace collapsed.

use htmd::node::Node;

/// Trims `text`, and replaces each run of whitespace with one space.
pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns whether an element's attributes hide it. `hidden="until-found"` is a folded section, and counts as visible.
pub fn is_hidden(node: &Node) -> bool {
    node.attr("hidden").is_some_and(|value| &*value != "until-found")
        || node.attr("style").is_some_and(|style| style.replace(' ', "").to_ascii_lowercase().contains("display:none"))
}
