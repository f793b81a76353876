//! Finds a file's functions and types, with tree-sitter.

use std::{
    ops::{ControlFlow, Range},
    time::{Duration, Instant},
};

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser};

use crate::sys::{cancel::Cancel, words};

/// The size above which a piece of code is split into several chunks, so the definitions inside it are needed too.
pub const MAX_UNSPLIT_BYTES: usize = 2000;
/// The time limit for one file. The largest real code takes a twentieth of it, but error recovery can take for ever.
const PARSE_TIMEOUT: Duration = Duration::from_secs(5);
const TEST_ATTRIBUTES: &[&str] = &["#[test]", "#[cfg(test)]", "#[cfg(all(test", "#[tokio::test"];
const MAX_DEPTH: usize = 12;
const MAX_NAME_CHARS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A function or a type.
    Function,
    /// An `impl` or a module, which holds definitions but does not count as one.
    Container,
    /// A constant, a variable, a Rust type alias, or a signature without a body.
    Value,
}

/// A named item in a source file.
pub struct Definition {
    /// The item's range, including the comments and attributes above it.
    pub bytes: Range<usize>,
    pub kind: Kind,
    pub name: String,
    /// The name, qualified by the enclosing type or function if there is one, such as `Index::open`.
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

/// Returns a file's definitions in order. There are none if the language is not supported, or parsing was cut short.
pub fn outline(path: &str, text: &str, cancel: &Cancel) -> Vec<Definition> {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    let Some(tree) = parse(text, &extension, cancel) else { return Vec::new() };
    let reader = Reader { text, separator: if extension == "rs" { "::" } else { "." } };
    reader.definitions_in(tree.root_node(), Nesting::default())
}

fn parse(text: &str, extension: &str, cancel: &Cancel) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    let started = Instant::now();
    parser.set_language(&language(extension)?).ok()?;
    let mut on_progress = |_: &ParseState| {
        if started.elapsed() < PARSE_TIMEOUT && !cancel.is_requested() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    parser.parse_with_options(&mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(), None, Some(options))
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

impl Reader<'_> {
    fn text_of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn definitions_in(&self, parent: Node, nesting: Nesting) -> Vec<Definition> {
        let mut found = Vec::new();
        if nesting.depth >= MAX_DEPTH {
            return found;
        }

        // The preamble is the run of comments and attributes directly above a node.
        let mut preamble_start = None;
        let mut previous_row: Option<usize> = None;
        let mut has_test_attribute = false;
        for node in parent.named_children(&mut parent.walk()) {
            let row = node.start_position().row;
            if previous_row.is_none_or(|previous| row > previous + 1) {
                preamble_start = None;
            }
            let is_trailing = previous_row == Some(row);
            // Rust's doc comments end at the start of the next line.
            let end = node.end_position();
            previous_row = Some(end.row - usize::from(end.column == 0 && end.row > row));

            if matches!(node.kind(), "comment" | "line_comment" | "block_comment" | "attribute_item" | "decorator") {
                let text = self.text_of(node);
                has_test_attribute |= TEST_ATTRIBUTES.iter().any(|attribute| text.starts_with(attribute));
                if preamble_start.is_none() && !is_trailing && !text.starts_with("//!") {
                    preamble_start = Some(node.start_byte());
                }
                continue;
            }

            let nesting =
                Nesting { is_test: nesting.is_test || has_test_attribute, depth: nesting.depth + 1, ..nesting };
            has_test_attribute = false;
            let bytes = preamble_start.take().unwrap_or(node.start_byte())..node.end_byte();
            match self.definition(unwrap_declaration(node), bytes, nesting) {
                Some(definition) => found.push(definition),
                None if node.byte_range().len() > MAX_UNSPLIT_BYTES => {
                    found.extend(self.definitions_in(node, Nesting { is_local: true, ..nesting }));
                }
                None => {}
            }
        }
        found
    }

    fn definition(&self, node: Node, bytes: Range<usize>, nesting: Nesting) -> Option<Definition> {
        let field = |name| node.child_by_field_name(name);
        // The body of a function or a value is searched for members only if it is too long for one chunk.
        let is_long = bytes.len() > MAX_UNSPLIT_BYTES;
        let (kind, name, body) = match node.kind() {
            "impl_item" => (Kind::Container, field("type").map(type_name), field("body")),
            "mod_item" | "internal_module" | "module" => (Kind::Container, field("name"), Some(field("body")?)),
            "trait_item" | "class_definition" | "class_declaration" | "abstract_class_declaration" | "class" => {
                (Kind::Function, field("name"), field("body"))
            }
            "function_item"
            | "function_definition"
            | "function_declaration"
            | "generator_function_declaration"
            | "method_definition"
            | "method_declaration" => (Kind::Function, field("name"), if is_long { field("body") } else { None }),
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
                let is_function = value.is_some_and(|value| {
                    matches!(value.kind(), "arrow_function" | "function_expression" | "generator_function" | "class")
                });
                let name = name.filter(|name| is_function || name.kind().ends_with("identifier"));
                let name = name.map(|name| name.child_by_field_name("property").unwrap_or(name));
                let kind = if is_function { Kind::Function } else { Kind::Value };
                (kind, name, if is_long { value } else { None })
            }
            _ => return None,
        };
        if kind == Kind::Value && nesting.is_local {
            return None;
        }

        let name = words::ellipsize(self.text_of(name?).trim_matches(['"', '\'']), MAX_NAME_CHARS);
        // A Go method names its type in its receiver, and is not nested in it.
        let receiver = field("receiver").and_then(|list| list.named_child(0)?.child_by_field_name("type"));
        let owner = receiver.map(|receiver| self.text_of(type_name(receiver))).or(nesting.owner);
        let symbol = match owner {
            Some(owner) => [&words::ellipsize(owner, MAX_NAME_CHARS), self.separator, &name].concat(),
            None => name.clone(),
        };

        let is_module = kind == Kind::Container && node.kind() != "impl_item";
        let is_local = kind != Kind::Container && !node.kind().contains("class") && node.kind() != "trait_item";
        let inside = Nesting { owner: (!is_module).then_some(&name), is_local, ..nesting };
        let members = body.map(|body| self.definitions_in(body, inside)).unwrap_or_default();
        Some(Definition { bytes, kind, name, symbol, is_test: nesting.is_test, members })
    }
}

/// Returns the declaration itself, without `export`, decorators, `const` or the statement around it.
fn unwrap_declaration(mut node: Node) -> Node {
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

/// Returns the node of a type's bare name, such as `Map` in `&'a std::Map<K, V>` or in `*Map[K]`.
fn type_name(mut node: Node) -> Node {
    loop {
        let inner = match node.kind() {
            "generic_type" | "reference_type" => node.child_by_field_name("type"),
            "scoped_type_identifier" => node.child_by_field_name("name"),
            "pointer_type" => node.child_by_field_name("type").or(node.named_child(0)),
            _ => None,
        };
        let Some(inner) = inner else { return node };
        node = inner;
    }
}
