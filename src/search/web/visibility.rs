//! Tells the elements that are hidden for good from those that a reader can open, such as a tab or a folded section.

use std::{collections::HashSet, sync::LazyLock};

use htmd::node::Node;
use regex::Regex;

use super::dom::all_nodes;

/// The attributes by which a control names the element that it opens.
const CONTROL_ATTRIBUTES: &[&str] =
    &["aria-controls", "data-target", "data-bs-target", "data-collapse-toggle", "popovertarget", "commandfor"];
/// The attributes by which a framework shows an element as its state changes.
const CONDITION_ATTRIBUTES: &[&str] = &["x-show", "x-cloak", "v-show", "v-cloak"];
/// The words that widgets have in the class of a panel, without separators.
const PANEL_WORDS: &[&str] = &["tabpane", "tabcontent", "tabitem", "tabbedblock", "accordion", "collaps", "spoiler"];
/// The attributes that make a link within the page a control.
const TOGGLE_ATTRIBUTES: &[&str] = &["role", "aria-expanded", "data-toggle", "data-bs-toggle"];
/// The roles of menus and dialogs, which hold none of the page's content.
const NAVIGATION_ROLES: &[&str] = &["menu", "listbox", "dialog", "alertdialog", "search", "navigation"];

/// Matches a script's quoted id, up to where the same statement changes what is shown.
static SHOWN_BY_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"["']#?([\w:.-]+)["']\s*\)\s*\??\.(?:hidden|style|show|toggle|slide|fade|removeAttribute)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Visibility {
    /// The ids that a control or a script of the page refers to.
    opened_ids: HashSet<String>,
    has_one_main: bool,
}

impl Visibility {
    pub fn of_page(root: Node) -> Self {
        let mut opened_ids = HashSet::new();
        let mut mains = 0;
        for node in all_nodes(root) {
            mains += usize::from(node.tag_name() == Some("main"));
            for ids in CONTROL_ATTRIBUTES.iter().filter_map(|name| node.attr(name)) {
                opened_ids.extend(ids.split_whitespace().map(|id| id.trim_start_matches('#').to_owned()));
            }
            if let Some(link) = node.attr("href")
                && TOGGLE_ATTRIBUTES.iter().any(|name| node.attr(name).is_some())
            {
                opened_ids.extend(link.strip_prefix('#').map(str::to_owned));
            }
            if let Some(handler) = node.attr("onclick") {
                let quoted = handler.split(['\'', '"']).skip(1).step_by(2);
                opened_ids.extend(quoted.map(|id| id.trim_start_matches('#').to_owned()));
            }
            if node.parent().is_some_and(|parent| parent.tag_name() == Some("script"))
                && let Some(script) = node.text()
            {
                opened_ids.extend(SHOWN_BY_SCRIPT.captures_iter(&script).map(|found| found[1].to_owned()));
            }
        }
        opened_ids.remove("");
        Self { opened_ids, has_one_main: mains == 1 }
    }

    /// Returns whether an element's attributes hide it, and nothing on the page opens it.
    pub fn is_hidden(&self, node: &Node) -> bool {
        starts_hidden(node) && !self.can_be_opened(node)
    }

    fn can_be_opened(&self, node: &Node) -> bool {
        let role = node.attr("role");
        let role = role.as_deref().unwrap_or_default();
        if NAVIGATION_ROLES.contains(&role) {
            return false;
        }
        let has_panel_class = |class: &str| {
            let class = class.to_ascii_lowercase().replace(['-', '_'], "");
            PANEL_WORDS.iter().any(|word| class.contains(word))
        };
        role == "tabpanel"
            || node.attr("id").is_some_and(|id| self.opened_ids.contains(&*id))
            || node.attr("class").is_some_and(|class| has_panel_class(&class))
            || CONDITION_ATTRIBUTES.iter().any(|name| node.attr(name).is_some())
            || follows_its_control(node)
            // A page that hides its only main part does so only until its scripts have loaded.
            || (self.has_one_main && node.find(|inner| inner.tag_name() == Some("main")).is_some())
    }
}

/// Returns whether an element's attributes hide it. `hidden="until-found"` is a folded section, and counts as visible.
fn starts_hidden(node: &Node) -> bool {
    let style = node.attr("style").map(|style| style.replace(' ', "").to_ascii_lowercase()).unwrap_or_default();
    node.attr("hidden").is_some_and(|value| &*value != "until-found")
        || style.contains("display:none")
        || style.contains("visibility:hidden")
}

/// Returns whether the element before this one is a button that unfolds, or a heading around such a button.
fn follows_its_control(node: &Node) -> bool {
    let is_element = |node: &Node| node.tag_name().is_some();
    let unfolds = |node: &Node| {
        let toggles = node.attr("onclick").is_some_and(|handler| handler.to_ascii_lowercase().contains("toggle"));
        toggles || (node.attr("aria-expanded").is_some() && node.attr("aria-haspopup").is_none())
    };
    let Some(previous) = std::iter::successors(node.prev_sibling(), Node::prev_sibling).find(is_element) else {
        return false;
    };
    let is_heading = matches!(previous.tag_name(), Some("h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "dt"));
    unfolds(&previous) || (is_heading && previous.children().iter().any(|child| unfolds(&child)))
}
