//! HTML as Markdown, without what a reader does not see, and with links that work from anywhere.

use std::io;

use htmd::{
    HtmlToMarkdown,
    element_handler::{Element, HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, Options},
};
use url::Url;

use super::{convert::Converted, table};

const UNSEEN: &[&str] =
    &["head", "script", "style", "template", "svg", "canvas", "iframe", "object", "nav", "select", "dialog"];
/// A handler needs names, so an element of a site's own making cannot be hidden.
const MAY_BE_HIDDEN: &str = "\
a abbr address article aside b blockquote button caption center cite code dd del details div dl dt em fieldset \
figcaption figure font footer form h1 h2 h3 h4 h5 h6 header i img ins kbd label legend li main mark menu ol p picture \
pre q s section small span strike strong sub summary sup table textarea time u ul";

pub fn to_markdown(html: &str, url: &str) -> io::Result<Converted> {
    let tree = HtmlToMarkdown::builder().scripting_enabled(false).build().html_to_tree(html)?;
    let first = |tag: &str| tree.root().find(|node| node.tag_name() == Some(tag));
    let title = first("head").and_then(|head| head.find(|node| node.tag_name() == Some("title")));
    let title = title.and_then(|title| Some(squeezed(&title.first_child()?.text()?))).filter(|title| !title.is_empty());
    let url = Url::parse(url).map_err(io::Error::other)?;
    let base = first("base").and_then(|base| url.join(&base.attr("href")?).ok()).unwrap_or(url);
    let is_refresh = |node: &Node| node.attr("http-equiv").is_some_and(|it| it.eq_ignore_ascii_case("refresh"));
    let onward = tree
        .root()
        .find(is_refresh)
        .and_then(|meta| base.join(meta.attr("content")?.split_once('=')?.1.trim_matches(['\'', '"', ' '])).ok());
    let onward = onward.map(|url| format!("This page leads on to <{url}>\n\n")).unwrap_or_default();
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder()
        .options(options)
        .add_handler(vec!["a", "img"], move |handlers: &dyn Handlers, element: &Element| link(handlers, element, &base))
        .add_handler(vec!["sup", "sub", "s", "del", "strike"], marked)
        .add_handler(vec!["table"], table::to_markdown)
        .add_handler(MAY_BE_HIDDEN.split(' ').collect(), |handlers: &dyn Handlers, element: &Element| {
            if is_hidden(element.node) { None } else { handlers.fallback(element) }
        })
        .skip_tags(UNSEEN.to_vec())
        .build();
    Ok(Converted { title, text: onward + &converter.convert(tree.root())? })
}

/// Of a short piece, without its tags and entities.
pub fn plain_text(html: &str) -> String {
    let mut text = String::new();
    if let Ok(tree) = HtmlToMarkdown::new().html_to_tree(&html[..html.floor_char_boundary(4096)]) {
        tree.root().find(|node| {
            text.extend(node.text().as_deref());
            false
        });
    }
    text
}

pub fn squeezed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// `hidden="until-found"` is a folded section.
pub(super) fn is_hidden(node: &Node) -> bool {
    node.attr("hidden").is_some_and(|how| &*how != "until-found")
        || node.attr("style").is_some_and(|style| style.replace(' ', "").to_ascii_lowercase().contains("display:none"))
}

/// Without a mark, 2 to the 31st would read 231, and a price that is struck out as one that holds.
fn marked(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let text = squeezed(&handlers.walk_children_content(element.node, element.context));
    let grouped = if text.contains(|c: char| !c.is_alphanumeric()) { format!("({text})") } else { text.clone() };
    let marked = match element.tag {
        "sup" => format!("^{grouped}"),
        "sub" => format!("_{grouped}"),
        _ => format!("~~{text}~~"),
    };
    (!text.is_empty()).then(|| marked.into())
}

/// One in code, or that leads within the page or to a script or inline data, leaves only its text.
fn link(handlers: &dyn Handlers, element: &Element, base: &Url) -> Option<HandlerResult> {
    let (node, is_image) = (element.node, element.tag == "img");
    let text = match is_image {
        true => squeezed(&node.attr("alt")?).replace('[', "\\[").replace(']', "\\]"),
        false => handlers.walk_children_content(node, element.context),
    };
    let target = node
        .attr(if is_image { "src" } else { "href" })
        .filter(|target| !target.starts_with('#') && !element.context.literal);
    let target = target.and_then(|target| base.join(&target).ok());
    let Some(target) = target.filter(|target| matches!(target.scheme(), "http" | "https" | "mailto" | "ftp")) else {
        return Some(text.into());
    };
    let (label, target) = (squeezed(&text), target.as_str().replace('(', "%28").replace(')', "%29"));
    let (before, after) = (&text[..text.len() - text.trim_start().len()], &text[text.trim_end().len()..]);
    let mark = if is_image { "!" } else { "" };
    (!label.is_empty()).then(|| format!("{before}{mark}[{label}]({target}){after}").into())
}
