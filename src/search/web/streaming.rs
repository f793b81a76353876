//! Puts together a page that React streamed, as the page's own scripts would.
//!
//! React first sends an empty `<template id="B:1">` with a loading message, up to a comment `<!--/$-->`. The content
//! comes later, in a hidden element with the id `S:1`. A template `P:1` is the same without the message.

use std::{collections::HashMap, sync::LazyLock};

use htmd::node::Node;
use regex::Regex;

use super::dom::all_nodes;

/// Matches a placeholder. The groups are the app's prefix for ids, the kind of placeholder, and its number.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<template id="([^"]*)([BP]):([0-9a-f]+)"></template>"#).expect("the pattern is valid")
});
/// Matches the comments around a part that may be streamed. Such parts can be nested in a loading message.
static BOUNDARY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<!--/?\$[?!~]?-->").expect("the pattern is valid"));

/// Returns the page with each streamed part in its place, or `None` if nothing was streamed. `root` is `html`, parsed.
pub fn assemble<'a>(html: &str, root: Node<'a>) -> Option<String> {
    if !PLACEHOLDER.is_match(html) {
        return None;
    }
    let as_part = |node: Node<'a>| Some((node.attr("id").filter(|id| id.contains("S:"))?.to_string(), node.clone()));
    let mut parts = all_nodes(root).filter_map(as_part).collect();
    let mut page = String::with_capacity(html.len());
    fill(html, &mut parts, &mut page);
    Some(page)
}

/// Appends `html` with its placeholders filled. Each part is used once, so parts that refer to each other cannot loop.
fn fill(mut html: &str, parts: &mut HashMap<String, Node>, page: &mut String) {
    // After one message that never ends, looking for the end of each further one would take quadratic time.
    let mut is_well_formed = true;
    while let Some(placeholder) = PLACEHOLDER.captures(html) {
        let (_, [prefix, kind, number]) = placeholder.extract();
        page.push_str(&html[..placeholder.get_match().start()]);
        html = &html[placeholder.get_match().end()..];
        if let Some(part) = parts.remove(&format!("{prefix}S:{number}")) {
            fill(&part.children().iter().map(|child| child.html()).collect::<String>(), parts, page);
            if kind == "B" && is_well_formed {
                match loading_message_length(html) {
                    Some(length) => html = &html[length..],
                    None => is_well_formed = false,
                }
            }
        }
    }
    page.push_str(html);
}

fn loading_message_length(html: &str) -> Option<usize> {
    let mut depth = 0;
    for comment in BOUNDARY.find_iter(html) {
        depth += if comment.as_str().contains('/') { -1 } else { 1 };
        if depth < 0 {
            return Some(comment.start());
        }
    }
    None
}
