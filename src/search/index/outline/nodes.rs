//! Says what a node of a syntax tree defines. The grammars mostly agree on their nodes' names, so one table serves all.

use tree_sitter::Node;

use super::Kind;

/// The parts of a node that defines something.
pub struct Parts<'tree> {
    pub kind: Kind,
    pub name: Node<'tree>,
    /// The owner that the node itself names, such as `app` in `app.set = function`, or a Go method's receiver.
    pub owner: Option<Node<'tree>>,
    /// The node whose children may be definitions too.
    pub body: Option<Node<'tree>>,
}

pub fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment")
}

/// Returns whether a node annotates the next one. In Ruby, a call of `sig` gives a method its types.
pub fn is_attribute(node: Node, text: &str) -> bool {
    match node.kind() {
        "attribute_item" | "decorator" => true,
        "call" => text.starts_with("sig {") || text.starts_with("sig do"),
        _ => false,
    }
}

/// Returns whether a node only groups its children, as `#if` does. An error does too, as macros often cause one.
pub fn is_group(node: Node) -> bool {
    let kind = node.kind();
    node.is_error()
        || kind.starts_with("preproc_if")
        || kind.starts_with("preproc_el")
        || matches!(kind, "linkage_specification" | "declaration_list" | "enum_body_declarations")
        || kind == "file_scoped_namespace_declaration"
        || matches!(kind, "singleton_class" | "body_statement" | "companion_object" | "class_body")
}

/// Returns whether a container's name is left out of its members' symbols.
pub fn is_namespace(node: Node) -> bool {
    matches!(node.kind(), "mod_item" | "internal_module" | "namespace_definition" | "namespace_declaration")
}

/// Returns the parts of the definition that `node` is, if it is one.
pub fn parts(node: Node) -> Option<Parts> {
    let field = |name| node.child_by_field_name(name);
    // Kotlin's grammar gives a body no field.
    let body = field("body").or_else(|| child_of_kind(node, &["class_body", "enum_class_body"]));
    let (kind, name, body) = match node.kind() {
        "impl_item" => (Kind::Container, field("type")?, body),
        _ if is_namespace(node) => (Kind::Container, field("name")?, Some(body?)),
        "class_declaration" if field("declaration_kind").is_some_and(|word| word.kind() == "extension") => {
            (Kind::Container, field("name")?, body)
        }
        "trait_item"
        | "class_definition"
        | "class_declaration"
        | "abstract_class_declaration"
        | "class"
        | "module"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "struct_declaration"
        | "trait_declaration"
        | "protocol_declaration"
        | "object_declaration"
        | "annotation_type_declaration" => (Kind::Type, field("name")?, body),
        // Without a body, these only refer to a type.
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
            (Kind::Type, field("name")?, Some(body?))
        }
        "struct_item" | "enum_item" | "union_item" | "type_spec" | "type_alias_declaration" | "concept_definition" => {
            (Kind::Type, field("name")?, None)
        }
        "type_alias" => (Kind::Type, field("name").or(field("type"))?, None),
        "type_definition" => (Kind::Type, field("declarator")?, None),
        "function_item"
        | "function_definition"
        | "function_declaration"
        | "generator_function_declaration"
        | "method_definition"
        | "method_declaration"
        | "method"
        | "singleton_method"
        | "macro_definition" => (Kind::Function, field("name").or(field("declarator"))?, body),
        "const_item"
        | "static_item"
        | "type_item"
        | "function_signature_item"
        | "function_signature"
        | "method_signature"
        | "abstract_method_signature"
        | "const_spec"
        | "var_spec"
        | "constructor_declaration"
        | "init_declaration"
        | "typealias_declaration"
        | "alias_declaration"
        | "delegate_declaration"
        | "protocol_function_declaration"
        | "preproc_def"
        | "preproc_function_def" => (Kind::Value, field("name")?, None),
        "property_declaration" => {
            let variable = child_of_kind(node, &["variable_declaration", "property_element"]);
            (Kind::Value, field("name").or_else(|| variable?.named_child(0))?, None)
        }
        "declaration" | "field_declaration" => (Kind::Value, field("declarator")?, None),
        "variable_declarator"
        | "field_definition"
        | "public_field_definition"
        | "assignment"
        | "assignment_expression"
        | "pair" => return assignment(node),
        _ => return None,
    };

    let (name, scope) = bare_name(name);
    let receiver = field("receiver").and_then(|list| list.named_child(0)?.child_by_field_name("type"));
    let owner = receiver.or(scope).map(|owner| bare_name(owner).0);
    Some(Parts { kind, name, owner, body })
}

/// Returns the parts of an assignment, which defines a function if that is its value.
fn assignment(node: Node) -> Option<Parts> {
    let field = |name| node.child_by_field_name(name);
    let target = ["name", "property", "left", "key"].into_iter().find_map(field)?;
    let mut value = field("value").or(field("right"));
    // In `a.b = a.c = function`, the function is at the end of the chain.
    while let Some(inner) = value.filter(|value| value.kind() == "assignment_expression") {
        value = inner.child_by_field_name("right");
    }
    let kind = match value.map(|value| value.kind()) {
        Some("arrow_function" | "function_expression" | "generator_function") => Kind::Function,
        Some("class") => Kind::Type,
        _ if target.kind().ends_with("identifier") || target.kind() == "constant" => Kind::Value,
        _ => return None,
    };
    let name = target.child_by_field_name("property").unwrap_or(target);
    Some(Parts { kind, name, owner: target.child_by_field_name("object"), body: value })
}

fn child_of_kind<'tree>(node: Node<'tree>, kinds: &[&str]) -> Option<Node<'tree>> {
    node.named_children(&mut node.walk()).find(|child| kinds.contains(&child.kind()))
}

/// Returns the declaration itself, without `export`, `template`, decorators, `const` or the statement around it.
pub fn unwrap_declaration(mut node: Node) -> Node {
    loop {
        let inner = match node.kind() {
            "export_statement" => node.child_by_field_name("declaration"),
            "decorated_definition" => node.child_by_field_name("definition"),
            "template_declaration" => node.named_children(&mut node.walk()).last(),
            "declaration" | "field_declaration" => {
                node.child_by_field_name("type").filter(|of_type| of_type.child_by_field_name("body").is_some())
            }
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

/// Returns the node of a bare name, such as `Map` in `&'a std::Map<K, V>` or `get` in `*Cache::get(int key)`. Also
/// returns the scope that qualifies the name, if any.
fn bare_name(mut node: Node) -> (Node, Option<Node>) {
    let mut scope = None;
    loop {
        let field = |name| node.child_by_field_name(name);
        let inner = match node.kind() {
            "generic_type" | "reference_type" => field("type"),
            "pointer_type" => field("type").or(node.named_child(0)),
            "user_type" => node.named_child(0),
            "qualified_identifier" | "scope_resolution" => {
                scope = field("scope");
                field("name")
            }
            "scoped_type_identifier" | "template_type" | "template_function" | "variable_declarator" => field("name"),
            kind if kind.ends_with("_declarator") => field("declarator").or(node.named_child(0)),
            _ => None,
        };
        let Some(inner) = inner else { return (node, scope) };
        node = inner;
    }
}
