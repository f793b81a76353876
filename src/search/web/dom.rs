//! Walks the nodes of HTML, and reads their text as a browser shows it.

use htmd::node::Node;

/// Returns every node of a page, in the order of the source.
pub fn all_nodes(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(root), |node| {
        let mut ancestors = std::iter::successors(Some(node.clone()), Node::parent);
        node.first_child().or_else(|| ancestors.find_map(|ancestor| ancestor.next_sibling()))
    })
}

/// Trims `text`, and replaces each run of whitespace with one space.
pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
