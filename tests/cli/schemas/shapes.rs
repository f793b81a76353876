//! Snapshots `chime schema` without its prose, so that rewording a comment passes and renaming a field fails.

use std::{collections::HashMap, fmt::Write};

use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use crate::{tools::commands, world::World};

/// Returns a schema without its descriptions, in a form that does not depend on which items have doc comments.
fn shape(schema: &Value) -> Value {
    let Some(keywords) = schema.as_object() else { return schema.clone() };
    let mut kept = Map::new();
    for (keyword, value) in keywords {
        let value = match keyword.as_str() {
            "description" | "examples" => continue,
            // The keys of these two are names and not keywords, so a field called "description" stays.
            "properties" | "$defs" => {
                value.as_object().unwrap().iter().map(|(name, schema)| (name.clone(), shape(schema))).collect()
            }
            "anyOf" | "oneOf" | "allOf" | "prefixItems" => value.as_array().unwrap().iter().map(shape).collect(),
            "items" | "additionalProperties" => shape(value),
            _ => value.clone(),
        };
        kept.insert(keyword.clone(), value);
    }

    merge_string_variants(&mut kept);
    if let Some(Value::Array(choices)) = kept.get_mut("enum") {
        choices.sort_by_key(Value::to_string);
    }
    kept.sort_keys();
    // The schema of any JSON value is `true` until its field has a doc comment.
    if kept.is_empty() { Value::Bool(true) } else { Value::Object(kept) }
}

/// Joins the string branches of a `oneOf` into one `enum`. Schemars gives each documented variant its own branch.
fn merge_string_variants(schema: &mut Map<String, Value>) {
    let Some(Value::Array(branches)) = schema.get("oneOf") else { return };
    let mut names = Vec::new();
    let mut others = Vec::new();
    for branch in branches {
        match (&branch["const"], &branch["enum"]) {
            (name @ Value::String(_), _) => names.push(name.clone()),
            (_, Value::Array(choices)) if branch["type"] == "string" => names.extend(choices.clone()),
            _ => others.push(branch.clone()),
        }
    }
    if names.is_empty() {
        return;
    }

    names.sort_by_key(Value::to_string);
    if others.is_empty() {
        schema.remove("oneOf");
        schema.insert("enum".to_owned(), names.into());
        schema.insert("type".to_owned(), "string".into());
    } else {
        others.insert(0, json!({"enum": names, "type": "string"}));
        schema.insert("oneOf".to_owned(), others.into());
    }
}

/// Returns every command's entry in `chime schema`, sorted by name.
fn sorted_commands() -> Vec<Value> {
    let mut commands = commands(&World::new());
    commands.sort_by(|left, right| left["name"].as_str().cmp(&right["name"].as_str()));
    commands
}

#[test]
fn arguments() {
    let mut text = String::new();
    for mut command in sorted_commands() {
        let fields = command.as_object_mut().unwrap();
        let arguments = shape(&fields["arguments"]);
        fields.retain(|key, _| !["description", "arguments", "report"].contains(&key.as_str()));
        writeln!(text, "{command}\n  {arguments}").unwrap();
    }
    insta::assert_snapshot!(text);
}

/// Many reports share definitions. The snapshot shows a definition only where it differs from the last one shown
/// under the same name.
#[test]
fn reports() {
    let mut text = String::new();
    let mut last_shown = HashMap::new();
    for command in sorted_commands() {
        let mut report = shape(&command["report"]);
        let definitions = report.as_object_mut().unwrap().shift_remove("$defs").unwrap_or(json!({}));
        writeln!(text, "{}: {report}", command["name"].as_str().unwrap()).unwrap();

        for (name, definition) in definitions.as_object().unwrap() {
            let definition = definition.to_string();
            if last_shown.get(name) != Some(&definition) {
                writeln!(text, "  {name}: {definition}").unwrap();
                last_shown.insert(name.clone(), definition);
            }
        }
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_shape_drops_prose_and_keeps_a_field_named_description() {
    let documented = json!({
        "description": "Prose.",
        "properties": {
            "description": {"description": "Prose.", "type": "string"},
            "anything": {"description": "Prose."},
            "kind": {"oneOf": [
                {"type": "string", "enum": ["b"]},
                {"description": "Prose.", "type": "string", "const": "a"},
            ]},
        },
    });
    let bare = json!({
        "properties": {
            "description": {"type": "string"},
            "anything": true,
            "kind": {"type": "string", "enum": ["a", "b"]},
        },
    });
    assert_eq!(shape(&documented), bare);
}

/// Returns the name of every property in a schema, at any depth.
fn property_names(schema: &Value) -> Vec<&str> {
    match schema {
        Value::Array(items) => items.iter().flat_map(property_names).collect(),
        Value::Object(keywords) => {
            let own = keywords.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
            own.map(String::as_str).chain(keywords.values().flat_map(property_names)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_json_key_is_in_camel_case() {
    assert_eq!(property_names(&json!({"anyOf": [{"properties": {"a_b": {"properties": {"c": true}}}}]})), ["a_b", "c"]);
    for command in commands(&World::new()) {
        for name in property_names(&command["report"]) {
            assert_eq!(name, name.to_lower_camel_case(), "in the report of {}", command["name"]);
        }
    }
}
