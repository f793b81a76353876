//! Reads the definitions out of a syntax tree, each with the comments and attributes that belong to it.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::{
    Definition, Kind, MAX_DEPTH, MAX_UNSPLIT_BYTES, name_and_symbol,
    nodes::{self, Parts},
};

const TEST_ATTRIBUTES: &[&str] = &["#[test]", "#[cfg(test)]", "#[cfg(all(test", "#[tokio::test"];

pub fn definitions(text: &str, tree: &Tree, separator: &'static str) -> Vec<Definition> {
    Reader { text, separator }.definitions_in(tree.root_node(), Nesting::default())
}

struct Reader<'a> {
    text: &'a str,
    separator: &'static str,
}

/// The facts about a node that come from the nodes around it.
#[derive(Clone, Copy, Default)]
struct Nesting<'a> {
    owner: Option<&'a str>,
    is_test: bool,
    /// Whether the node is inside a function or a statement, where other code cannot use a value that it defines.
    is_local: bool,
    depth: usize,
}

/// The run of comments and attributes above the next node.
#[derive(Default)]
struct Preamble {
    start: Option<usize>,
    last_row: Option<usize>,
    ends_in_doc_comment: bool,
    has_test_attribute: bool,
}

impl Preamble {
    /// Takes the next node. A comment or an attribute joins the preamble, and any other node gets it.
    fn advance(&mut self, node: Node, text: &str) -> Option<Self> {
        // A blank line ends the run, except that one may stand between a doc comment and what it documents.
        let row = node.start_position().row;
        let blank_lines = usize::from(self.ends_in_doc_comment && !nodes::is_comment(node));
        if self.last_row.is_none_or(|last| row > last + 1 + blank_lines) {
            self.start = None;
        }
        let is_trailing = self.last_row == Some(row);
        // Rust's doc comments end at the start of the next line.
        let end = node.end_position();
        self.last_row = Some(end.row - usize::from(end.column == 0 && end.row > row));

        if !nodes::is_comment(node) && !nodes::is_attribute(node, text) {
            return Some(std::mem::replace(self, Self { last_row: self.last_row, ..Self::default() }));
        }
        self.has_test_attribute |= TEST_ATTRIBUTES.iter().any(|attribute| text.starts_with(attribute));
        // C has no mark for a doc comment. A block of several lines is one, unless it heads the file.
        let is_long_block = text.starts_with("/*") && end.row > row && node.start_byte() > 0;
        self.ends_in_doc_comment = text.starts_with("/**") || text.starts_with("///") || is_long_block;
        if self.start.is_none() && !is_trailing && !text.starts_with("//!") {
            self.start = Some(node.start_byte());
        }
        None
    }
}

impl Reader<'_> {
    fn text_of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn definitions_in(&self, parent: Node, nesting: Nesting) -> Vec<Definition> {
        let mut found = Vec::new();
        if nesting.depth >= MAX_DEPTH {
            return found;
        }

        let mut next_preamble = Preamble::default();
        for node in children(parent) {
            let Some(preamble) = next_preamble.advance(node, self.text_of(node)) else { continue };
            let is_test = nesting.is_test || preamble.has_test_attribute;
            let nesting = Nesting { is_test, depth: nesting.depth + 1, ..nesting };
            let bytes = preamble.start.unwrap_or(node.start_byte())..node.end_byte();
            let declaration = nodes::unwrap_declaration(node);
            match nodes::parts(declaration).filter(is_plausible) {
                // After a macro with no semicolon, a namespace of C++ is read as a function with this name.
                Some(parts)
                    if node.child_by_field_name("declarator").is_some_and(|name| self.text_of(name) == "namespace") =>
                {
                    found.extend(parts.body.into_iter().flat_map(|body| self.definitions_in(body, nesting)));
                }
                Some(parts) if parts.kind == Kind::Value && nesting.is_local => {
                    found.extend(parts.body.into_iter().flat_map(|body| self.definitions_in_long(body, nesting)));
                }
                Some(parts) => found.push(self.definition(declaration, &parts, bytes, nesting)),
                None if nodes::is_group(node) => found.extend(self.definitions_in(node, nesting)),
                None => found.extend(self.definitions_in_long(node, nesting)),
            }
        }
        found
    }

    /// Searches a function's body or a statement for definitions, but only if it is too long for one chunk.
    fn definitions_in_long(&self, node: Node, nesting: Nesting) -> Vec<Definition> {
        if node.byte_range().len() <= MAX_UNSPLIT_BYTES {
            return Vec::new();
        }
        self.definitions_in(node, Nesting { is_local: true, ..nesting })
    }

    fn definition(&self, node: Node, parts: &Parts, bytes: Range<usize>, nesting: Nesting) -> Definition {
        let owner = parts.owner.map(|owner| self.text_of(owner).trim_end_matches(".prototype"));
        let owner = owner.filter(|owner| !matches!(*owner, "this" | "exports" | "module.exports")).or(nesting.owner);
        let name = self.text_of(parts.name).trim_matches(['"', '\'']);
        // A constructor or a method that has its type's name must not compete with the type.
        let kind = if parts.kind == Kind::Function && owner == Some(name) { Kind::Value } else { parts.kind };
        let (name, symbol) = name_and_symbol(owner, self.separator, name);

        let inside = Nesting { owner: (!nodes::is_namespace(node)).then_some(&name), is_local: false, ..nesting };
        let members = match (parts.body, kind) {
            (Some(body), Kind::Type | Kind::Container) => self.definitions_in(body, inside),
            (Some(body), Kind::Function | Kind::Value) => self.definitions_in_long(body, inside),
            (None, _) => Vec::new(),
        };
        Definition { bytes, kind, name, symbol, is_test: nesting.is_test, members }
    }
}

/// Returns whether a name can be real. After an error, the parser may invent one, or take whole lines for one.
fn is_plausible(parts: &Parts) -> bool {
    let is_on_one_line = |node: Node| node.start_position().row == node.end_position().row;
    !parts.name.is_missing() && is_on_one_line(parts.name) && parts.owner.is_none_or(is_on_one_line)
}

/// Returns a node's children. In Ruby and Python, the comment on a body's first member stands before the body.
fn children(parent: Node) -> Vec<Node> {
    let mut children = Vec::new();
    if matches!(parent.kind(), "body_statement" | "block")
        && let Some(owner) = parent.parent()
    {
        for node in owner.children(&mut owner.walk()).take_while(|node| *node != parent) {
            if nodes::is_comment(node) {
                children.push(node);
            } else {
                children.clear();
            }
        }
    }
    children.extend(parent.named_children(&mut parent.walk()));
    children
}
