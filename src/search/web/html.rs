//! Converts HTML to Markdown, dropping what a reader cannot get to and making links absolute.

use std::{
    io,
    sync::{Arc, LazyLock},
};

use htmd::{
    HtmlToMarkdown,
    element_handler::{Element, HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, Options},
};
use regex::Regex;
use url::Url;

use super::{document::Converted, dom::collapse_whitespace, streaming, table, visibility::Visibility};

const SKIPPED_TAGS: &[&str] =
    &["head", "script", "style", "template", "svg", "canvas", "iframe", "object", "select", "dialog"];
/// The tags that are checked for being hidden. htmd registers handlers by tag name, so custom elements are not checked.
const HIDEABLE_TAGS: &str = "\
a abbr address article aside b blockquote button caption center cite code dd del details div dl dt em fieldset \
figcaption figure font footer form h1 h2 h3 h4 h5 h6 header i img ins kbd label legend li main mark menu ol p picture \
pre q s section small span strike strong sub summary sup table textarea time u ul";

/// Matches the opening tag of a declarative shadow root. Unlike other templates, a browser shows its content.
static SHADOW_ROOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("<template shadowrootmode=[^<>]*>").expect("the pattern is valid"));

/// Converts a page to Markdown. Relative links are resolved against the page's `<base>`, or else against `url`.
pub fn to_markdown(html: &str, url: &str) -> io::Result<Converted> {
    // The parser ignores the closing tag that is left.
    let html = &*SHADOW_ROOT.replace_all(html, "");
    let parser = HtmlToMarkdown::builder().scripting_enabled(false).build();
    let mut tree = parser.html_to_tree(html)?;
    if let Some(assembled) = streaming::assemble(html, tree.root()) {
        tree = parser.html_to_tree(&assembled)?;
    }
    let visibility = Arc::new(Visibility::of_page(tree.root()));
    let table_visibility = Arc::clone(&visibility);
    let find_tag = |tag: &str| tree.root().find(|node| node.tag_name() == Some(tag));
    let title = find_tag("head")
        .and_then(|head| head.find(|node| node.tag_name() == Some("title")))
        .and_then(|title| Some(collapse_whitespace(&title.first_child()?.text()?)))
        .filter(|title| !title.is_empty());
    let url = Url::parse(url).map_err(io::Error::other)?;
    let base = find_tag("base").and_then(|base| url.join(&base.attr("href")?).ok()).unwrap_or(url);

    let is_refresh = |node: &Node| node.attr("http-equiv").is_some_and(|value| value.eq_ignore_ascii_case("refresh"));
    let redirect = tree.root().find(is_refresh).and_then(|meta| refresh_target(&meta, &base));
    let redirect_note = redirect.map(|url| format!("This page leads on to <{url}>\n\n")).unwrap_or_default();

    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder()
        .options(options)
        .add_handler(vec!["a", "img"], move |handlers: &dyn Handlers, element: &Element| {
            convert_link(handlers, element, &base)
        })
        .add_handler(vec!["sup", "sub", "s", "del", "strike"], convert_inline_style)
        .add_handler(vec!["table"], move |handlers: &dyn Handlers, element: &Element| {
            table::to_markdown(handlers, element, &table_visibility)
        })
        .add_handler(vec!["button", "label"], convert_control)
        .add_handler(vec!["nav"], convert_navigation)
        .add_handler(HIDEABLE_TAGS.split(' ').collect(), move |handlers: &dyn Handlers, element: &Element| {
            if visibility.is_hidden(element.node) { None } else { handlers.fallback(element) }
        })
        .skip_tags(SKIPPED_TAGS.to_vec())
        .build();
    Ok(Converted { title, text: redirect_note + &converter.convert(tree.root())? })
}

/// Returns the URL in the content of a `<meta http-equiv="refresh">`, such as `0; url=/new`.
fn refresh_target(meta: &Node, base: &Url) -> Option<Url> {
    let content = meta.attr("content")?;
    let (_, target) = content.split_once('=')?;
    base.join(target.trim_matches(['\'', '"', ' '])).ok()
}

/// Returns the text of an HTML fragment, without tags and with entities decoded. Reads only the first 4,096 bytes.
pub fn plain_text(html: &str) -> String {
    let mut text = String::new();
    if let Ok(tree) = HtmlToMarkdown::new().html_to_tree(&html[..html.floor_char_boundary(4096)]) {
        // A search that never matches visits every node.
        tree.root().find(|node| {
            text.extend(node.text().as_deref());
            false
        });
    }
    text
}

/// Drops navigation, except a row of tabs, which names the panels below it.
fn convert_navigation(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let tabs = element.node.find(|node| node.attr("role").is_some_and(|role| &*role == "tablist"))?;
    Some(format!("\n\n{}\n\n", handlers.walk_children_content(&tabs, element.context).trim()).into())
}

/// Puts a space after a button or a label. Those of a row of tabs would otherwise run together as one word.
fn convert_control(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let text = handlers.walk_children_content(element.node, element.context);
    let is_in_row =
        element.node.next_sibling().is_some_and(|next| matches!(next.tag_name(), Some("button" | "label" | "input")));
    Some(if is_in_row && !text.is_empty() { text + " " } else { text }.into())
}

/// Marks superscripts, subscripts and struck-out text. Unmarked, 2 to the 31st would read as 231, and a struck-out
/// price as the current one.
fn convert_inline_style(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let text = collapse_whitespace(&handlers.walk_children_content(element.node, element.context));
    let grouped = if text.contains(|c: char| !c.is_alphanumeric()) { format!("({text})") } else { text.clone() };
    let marked = match element.tag {
        "sup" => format!("^{grouped}"),
        "sub" => format!("_{grouped}"),
        _ => format!("~~{text}~~"),
    };
    (!text.is_empty()).then(|| marked.into())
}

/// Converts a link or an image. Only its text is kept if it is in code, or points within the page, to a script or to
/// inline data.
fn convert_link(handlers: &dyn Handlers, element: &Element, base: &Url) -> Option<HandlerResult> {
    let node = element.node;
    let is_image = element.tag == "img";
    let text = if is_image {
        collapse_whitespace(&node.attr("alt")?).replace('[', "\\[").replace(']', "\\]")
    } else {
        handlers.walk_children_content(node, element.context)
    };

    let target = node
        .attr(if is_image { "src" } else { "href" })
        .filter(|target| !target.starts_with('#') && !element.context.literal)
        .and_then(|target| base.join(&target).ok())
        .filter(|target| matches!(target.scheme(), "http" | "https" | "mailto" | "ftp"));
    let Some(target) = target else { return Some(text.into()) };
    let target = target.as_str().replace('(', "%28").replace(')', "%29");

    let label = collapse_whitespace(&text);
    if label.is_empty() {
        return None;
    }
    let leading_space = &text[..text.len() - text.trim_start().len()];
    let trailing_space = &text[text.trim_end().len()..];
    let image_marker = if is_image { "!" } else { "" };
    Some(format!("{leading_space}{image_marker}[{label}]({target}){trailing_space}").into())
}
