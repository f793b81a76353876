//! HTML as Markdown, without what a reader does not see, and with links that work from anywhere.

use std::io;

use htmd::{
    HtmlToMarkdown,
    element_handler::{Element, HandlerResult, Handlers},
    node::Node,
    options::{BulletListMarker, Options},
};
use url::Url;

use super::convert::Converted;

const UNSEEN: &[&str] =
    &["head", "script", "style", "template", "svg", "canvas", "iframe", "object", "nav", "select", "dialog"];
const MAY_BE_HIDDEN: &[&str] =
    &["div", "span", "p", "section", "aside", "header", "footer", "ul", "li", "button", "form"];

pub fn to_markdown(html: &str, url: &str) -> io::Result<Converted> {
    let tree = HtmlToMarkdown::builder().scripting_enabled(false).build().html_to_tree(html)?;
    let first = |tag: &str| tree.root().find(|node| node.tag_name() == Some(tag));
    let title = first("head").and_then(|head| head.find(|node| node.tag_name() == Some("title")));
    let title = title.and_then(|title| Some(squeezed(&title.first_child()?.text()?))).filter(|title| !title.is_empty());
    let url = Url::parse(url).map_err(io::Error::other)?;
    let base = first("base").and_then(|base| url.join(&base.attr("href")?).ok()).unwrap_or(url);
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder()
        .options(options)
        .add_handler(vec!["a", "img"], move |handlers: &dyn Handlers, element: &Element| link(handlers, element, &base))
        .add_handler(
            MAY_BE_HIDDEN.to_vec(),
            |handlers: &dyn Handlers, element: &Element| {
                if is_hidden(element.node) { None } else { handlers.fallback(element) }
            },
        )
        .skip_tags(UNSEEN.to_vec())
        .build();
    Ok(Converted { title, text: converter.convert(tree.root())? })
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
fn is_hidden(node: &Node) -> bool {
    node.attr("hidden").is_some_and(|how| &*how != "until-found")
        || node.attr("style").is_some_and(|style| style.replace(' ', "").to_ascii_lowercase().contains("display:none"))
}

/// One that leads within the page, or to a script or inline data, leaves only its text.
fn link(handlers: &dyn Handlers, element: &Element, base: &Url) -> Option<HandlerResult> {
    let (node, is_image) = (element.node, element.tag == "img");
    let text = match is_image {
        true => squeezed(&node.attr("alt")?).replace('[', "\\[").replace(']', "\\]"),
        false => handlers.walk_children_content(node, element.context),
    };
    let target = node.attr(if is_image { "src" } else { "href" }).filter(|target| !target.starts_with('#'));
    let target = target.and_then(|target| base.join(&target).ok());
    let Some(target) = target.filter(|target| matches!(target.scheme(), "http" | "https" | "mailto" | "ftp")) else {
        return Some(text.into());
    };
    let (label, target) = (squeezed(&text), target.as_str().replace('(', "%28").replace(')', "%29"));
    let (before, after) = (&text[..text.len() - text.trim_start().len()], &text[text.trim_end().len()..]);
    let mark = if is_image { "!" } else { "" };
    (!label.is_empty()).then(|| format!("{before}{mark}[{label}]({target}){after}").into())
}
