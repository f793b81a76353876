//! Shortens a report's JSON Schema to the names and types of its top-level fields, for `tools/list`.
//!
//! The whole schemas are several times the size of everything else in that list, which a client fetches at each start.
//! The short schema only drops constraints, so it accepts every report that the whole schema accepts.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

/// The JSON types that a value may have, or `None` if it may have any.
type Types<'a> = Option<BTreeSet<&'a str>>;

/// Returns the `outputSchema` of a tool whose report has the schema `report`.
///
/// No field is required, because clients validate failures too, and a failure may have only `ok` and `error`.
pub fn output_schema(report: &Value) -> Value {
    let fields = top_level_fields(report, report);
    let mut properties = Map::new();
    for (name, _) in &fields {
        // Several variants of a report may have a field of this name, each with its own type.
        let declarations = fields.iter().filter(|(other, _)| other == name).map(|(_, schema)| *schema);
        // A field that may hold anything is left out, because some clients reject a schema that has no type.
        if let Some(types) = types_of_any(declarations, report) {
            properties.insert((*name).to_owned(), schema_of_types(&types));
        }
    }
    properties.insert("ok".to_owned(), json!({"type": "boolean"}));
    properties.insert("error".to_owned(), json!({"type": "object"}));
    json!({"type": "object", "properties": properties})
}

/// Returns each field's name and schema, including the fields of flattened structs and of every variant.
fn top_level_fields<'a>(schema: &'a Value, root: &'a Value) -> Vec<(&'a str, &'a Value)> {
    let mut fields = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        fields.push((name.as_str(), field));
    }
    for part in parts(schema, root) {
        fields.extend(top_level_fields(part, root));
    }
    fields
}

/// Returns the schemas that describe the same value as `schema`: the definition that it refers to, and its branches.
fn parts<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    let mut parts = Vec::new();
    if let Some(reference) = schema["$ref"].as_str() {
        parts.extend(root.pointer(reference.trim_start_matches('#')));
    }
    for keyword in ["anyOf", "oneOf", "allOf"] {
        parts.extend(schema[keyword].as_array().into_iter().flatten());
    }
    parts
}

fn types_of<'a>(schema: &'a Value, root: &'a Value) -> Types<'a> {
    match &schema["type"] {
        Value::String(name) => Some(BTreeSet::from([name.as_str()])),
        Value::Array(names) => names.iter().map(Value::as_str).collect(),
        _ => types_of_any(parts(schema, root), root),
    }
}

/// Returns the types of a value that matches at least one of `schemas`.
fn types_of_any<'a>(schemas: impl IntoIterator<Item = &'a Value>, root: &'a Value) -> Types<'a> {
    let mut types = BTreeSet::new();
    for schema in schemas {
        types.extend(types_of(schema, root)?);
    }
    if types.is_empty() { None } else { Some(types) }
}

/// Writes several types as `anyOf`, because some clients reject a list in `type`.
fn schema_of_types(types: &BTreeSet<&str>) -> Value {
    let branches: Vec<Value> = types.iter().map(|name| json!({"type": name})).collect();
    match branches.as_slice() {
        [only] => only.clone(),
        _ => json!({"anyOf": branches}),
    }
}
