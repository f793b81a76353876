//! Finds a file's functions and types, with tree-sitter.

use std::{
    ops::{ControlFlow, Range},
    time::{Duration, Instant},
};

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser};

use super::chunks::WHOLE_BYTES;
use crate::sys::{cancel::Cancel, words};

/// Real code of the largest size takes a twentieth of this. Recovering from errors can take for ever.
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DEPTH: usize = 12;
const MAX_NAME_CHARS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Or a type.
    Function,
    /// An `impl` or a module, which holds definitions and is none.
    Holder,
    /// A constant or a variable.
    Value,
}

pub struct Definition {
    /// With the comments and attributes above it.
    pub bytes: Range<usize>,
    pub kind: Kind,
    pub name: String,
    /// The name after its type's.
    pub symbol: String,
    pub is_test: bool,
    pub members: Vec<Definition>,
}

fn language(extension: &str) -> Option<Language> {
    Some(Language::new(match extension {
        "rs" => tree_sitter_rust::LANGUAGE,
        "py" | "pyi" => tree_sitter_python::LANGUAGE,
        "js" | "jsx" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "go" => tree_sitter_go::LANGUAGE,
        _ => return None,
    }))
}

/// In order. A file in another language has none.
pub fn outline(path: &str, text: &str, cancel: &Cancel) -> Vec<Definition> {
    let extension = &*path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    let (mut parser, started) = (Parser::new(), Instant::now());
    let mut go_on = |_: &ParseState| match started.elapsed() < TIMEOUT && !cancel.requested() {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let tree = language(extension).and_then(|language| parser.set_language(&language).ok()).and_then(|()| {
        let options = ParseOptions::new().progress_callback(&mut go_on);
        parser.parse_with_options(&mut |at, _| text.as_bytes().get(at..).unwrap_or_default(), None, Some(options))
    });
    let reader = Reader { text, separator: if extension == "rs" { "::" } else { "." } };
    tree.map(|tree| reader.within(tree.root_node(), Place::default())).unwrap_or_default()
}

struct Reader<'a> {
    text: &'a str,
    separator: &'static str,
}

#[derive(Clone, Copy, Default)]
struct Place<'a> {
    owner: Option<&'a str>,
    is_test: bool,
    /// Inside a function or a statement, where a value is nothing that others can use.
    is_local: bool,
    depth: usize,
}

impl Reader<'_> {
    fn text_of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn within(&self, parent: Node, place: Place) -> Vec<Definition> {
        let (mut found, mut lead, mut last_row) = (Vec::new(), None, None::<usize>);
        let mut has_test_mark = false;
        for node in parent.named_children(&mut parent.walk()).take_while(|_| place.depth < MAX_DEPTH) {
            let row = node.start_position().row;
            lead = lead.filter(|_| last_row.is_some_and(|last| row <= last + 1));
            // Rust's doc comments end at the start of the next line.
            let end = node.end_position();
            let is_trailing = last_row.replace(end.row - usize::from(end.column == 0 && end.row > row)) == Some(row);
            if matches!(node.kind(), "comment" | "line_comment" | "block_comment" | "attribute_item" | "decorator") {
                let text = self.text_of(node);
                has_test_mark |= ["#[test]", "#[cfg(test)]", "#[cfg(all(test", "#[tokio::test"]
                    .iter()
                    .any(|it| text.starts_with(it));
                lead = lead.or(Some(node.start_byte()).filter(|_| !is_trailing && !text.starts_with("//!")));
                continue;
            }
            let place =
                Place { is_test: place.is_test | std::mem::take(&mut has_test_mark), depth: place.depth + 1, ..place };
            let bytes = lead.take().unwrap_or(node.start_byte())..node.end_byte();
            match self.definition(unwrapped(node), bytes, place) {
                Some(definition) => found.push(definition),
                None if node.byte_range().len() > WHOLE_BYTES => {
                    found.extend(self.within(node, Place { is_local: true, ..place }));
                }
                None => {}
            }
        }
        found
    }

    fn definition(&self, node: Node, bytes: Range<usize>, place: Place) -> Option<Definition> {
        let field = |name| node.child_by_field_name(name);
        let is_long = bytes.len() > WHOLE_BYTES;
        let (kind, name, body) = match node.kind() {
            "impl_item" => (Kind::Holder, field("type").map(type_name), field("body")),
            "mod_item" | "internal_module" | "module" => (Kind::Holder, field("name"), Some(field("body")?)),
            "trait_item" | "class_definition" | "class_declaration" | "abstract_class_declaration" | "class" => {
                (Kind::Function, field("name"), field("body"))
            }
            "function_item"
            | "function_definition"
            | "function_declaration"
            | "generator_function_declaration"
            | "method_definition"
            | "method_declaration" => (Kind::Function, field("name"), field("body").filter(|_| is_long)),
            "struct_item"
            | "enum_item"
            | "union_item"
            | "macro_definition"
            | "interface_declaration"
            | "enum_declaration"
            | "type_spec"
            | "type_alias"
            | "type_alias_declaration" => (Kind::Function, field("name"), None),
            "const_item"
            | "static_item"
            | "type_item"
            | "function_signature_item"
            | "function_signature"
            | "method_signature"
            | "abstract_method_signature"
            | "const_spec"
            | "var_spec" => (Kind::Value, field("name"), None),
            "variable_declarator"
            | "field_definition"
            | "public_field_definition"
            | "assignment"
            | "assignment_expression"
            | "pair" => {
                let name = ["name", "property", "left", "key"].into_iter().find_map(field);
                let value = field("value").or(field("right"));
                let is_function = value.is_some_and(|it| {
                    matches!(it.kind(), "arrow_function" | "function_expression" | "generator_function" | "class")
                });
                let name = name.filter(|name| is_function || name.kind().ends_with("identifier"));
                let name = name.map(|name| name.child_by_field_name("property").unwrap_or(name));
                (if is_function { Kind::Function } else { Kind::Value }, name, value.filter(|_| is_long))
            }
            _ => return None,
        };
        let name = name.filter(|_| kind != Kind::Value || !place.is_local)?;
        let name = words::shortened(self.text_of(name).trim_matches(['"', '\'']), MAX_NAME_CHARS);
        let receiver = field("receiver").and_then(|list| list.named_child(0)?.child_by_field_name("type"));
        let owner = receiver.map(|it| self.text_of(type_name(it))).or(place.owner);
        let symbol = owner.map_or_else(
            || name.clone(),
            |owner| [&words::shortened(owner, MAX_NAME_CHARS), self.separator, &name].concat(),
        );
        let is_module = kind == Kind::Holder && node.kind() != "impl_item";
        let is_local = kind != Kind::Holder && !node.kind().contains("class") && node.kind() != "trait_item";
        let inside = Place { owner: (!is_module).then_some(&name), is_local, ..place };
        let members = body.map(|body| self.within(body, inside)).unwrap_or_default();
        Some(Definition { bytes, kind, name, symbol, is_test: place.is_test, members })
    }
}

/// The declaration itself, without `export`, decorators, `const` or the statement around it.
fn unwrapped(mut node: Node) -> Node {
    loop {
        let inner = match node.kind() {
            "export_statement" => node.child_by_field_name("declaration"),
            "decorated_definition" => node.child_by_field_name("definition"),
            "lexical_declaration"
            | "variable_declaration"
            | "expression_statement"
            | "ambient_declaration"
            | "type_declaration"
            | "const_declaration"
            | "var_declaration" => node.named_child(0),
            _ => None,
        };
        let Some(inner) = inner else { return node };
        node = inner;
    }
}

/// `Map` of `&'a std::Map<K, V>` and of `*Map[K]`.
fn type_name(mut node: Node) -> Node {
    while let Some(inner) = match node.kind() {
        "generic_type" | "reference_type" => node.child_by_field_name("type"),
        "scoped_type_identifier" => node.child_by_field_name("name"),
        "pointer_type" => node.child_by_field_name("type").or(node.named_child(0)),
        _ => None,
    } {
        node = inner;
    }
    node
}
