//! Names and encodes MCP's HTTP headers, in which a modern request repeats parts of its body.

use std::collections::HashSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

pub const VERSION: &str = "mcp-protocol-version";
pub const SESSION: &str = "mcp-session-id";
pub const METHOD: &str = "mcp-method";
pub const NAME: &str = "mcp-name";
/// The schema keyword with which a tool asks for an argument to be repeated in a header.
const ANNOTATION: &str = "x-mcp-header";
/// The schema keywords whose values are data, not schemas.
const DATA_KEYWORDS: [&str; 4] = ["default", "const", "enum", "examples"];

/// Returns the base64 inside a value of the form `=?base64?…?=`.
fn base64_payload(value: &str) -> Option<&str> {
    value.strip_prefix("=?base64?")?.strip_suffix("?=")
}

/// Encodes text as a header value. Text that a header could not carry unchanged is wrapped in base64.
pub fn encode(value: &str) -> String {
    let is_plain = value.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && value.trim() == value;
    if is_plain && base64_payload(value).is_none() {
        value.to_owned()
    } else {
        format!("=?base64?{}?=", BASE64_STANDARD.encode(value))
    }
}

/// Reverses [`encode`]. Returns `None` if the wrapped part is not base64 of UTF-8.
pub fn decode(value: &str) -> Option<String> {
    match base64_payload(value) {
        Some(payload) => String::from_utf8(BASE64_STANDARD.decode(payload).ok()?).ok(),
        None => Some(value.to_owned()),
    }
}

/// Returns whether HTTP allows `name` as the name of a header.
pub fn is_valid_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// Returns the headers that a tool's schema asks for with these arguments. The error says why the schema is invalid,
/// in which case no client may use the tool.
pub fn for_arguments(schema: &Value, arguments: &Value) -> Result<Vec<(String, String)>, String> {
    let mut annotated = Vec::new();
    collect_annotated(schema, Some(arguments), &mut annotated)?;

    let mut seen_names = HashSet::new();
    let mut headers = Vec::new();
    for (name, argument) in annotated {
        if !seen_names.insert(name.to_ascii_lowercase()) {
            return Err(format!("it asks for the header `{name}` twice"));
        }
        let value = match argument {
            Value::Null => continue,
            Value::String(text) => encode(text),
            other => encode(&other.to_string()),
        };
        headers.push((format!("mcp-param-{name}"), value));
    }
    Ok(headers)
}

/// Collects the header name and the argument for each annotation in `schema`. `argument` is `None` once the path from
/// the root has gone through any keyword other than `properties`, and an annotation there is an error.
fn collect_annotated<'a>(
    schema: &'a Value,
    argument: Option<&'a Value>,
    annotated: &mut Vec<(&'a str, &'a Value)>,
) -> Result<(), String> {
    if let Some(annotation) = schema.get(ANNOTATION) {
        match (annotation.as_str(), argument) {
            (Some(name), Some(argument)) if is_valid_name(name) && has_primitive_type(schema) => {
                annotated.push((name, argument));
            }
            _ => return Err(format!("its {ANNOTATION} {annotation} is not allowed there")),
        }
    }

    let Some(keywords) = schema.as_object() else { return Ok(()) };
    for (keyword, value) in keywords {
        match value {
            _ if DATA_KEYWORDS.contains(&keyword.as_str()) => {}
            Value::Object(properties) if keyword == "properties" => {
                for (name, property) in properties {
                    collect_annotated(property, argument.map(|object| &object[name]), annotated)?;
                }
            }
            Value::Array(subschemas) => {
                for subschema in subschemas {
                    collect_annotated(subschema, None, annotated)?;
                }
            }
            _ => collect_annotated(value, None, annotated)?,
        }
    }
    Ok(())
}

/// Returns whether the schema describes a string, an integer or a boolean, which may also be null.
fn has_primitive_type(schema: &Value) -> bool {
    let is_primitive = |name: &Value| matches!(name.as_str(), Some("string" | "integer" | "boolean"));
    match &schema["type"] {
        Value::Array(names) => {
            names.iter().any(is_primitive) && names.iter().all(|name| is_primitive(name) || name == "null")
        }
        name => is_primitive(name),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_text_round_trips_through_a_header() {
        for text in ["plain", "", "in side", " padded ", "a\r\nb: c", "世界", "=?base64?literal?="] {
            let encoded = encode(text);
            assert_eq!(encoded.trim(), encoded);
            assert!(encoded.is_ascii());
            assert!(!encoded.contains(char::is_control));
            assert_eq!(decode(&encoded).as_deref(), Some(text));
        }
    }

    #[test]
    fn an_annotation_is_valid_only_on_a_primitive_reached_through_properties() {
        let annotated = json!({"type": "integer", ANNOTATION: "N"});
        let nested = json!({"properties": {"a": {"properties": {"b": annotated}}, ANNOTATION: {"default": annotated}}});
        assert_eq!(for_arguments(&nested, &json!({"a": {"b": 7}})), Ok(vec![("mcp-param-N".into(), "7".into())]));
        assert_eq!(for_arguments(&nested, &json!({})), Ok(vec![]));
        for property in
            [json!({"items": annotated}), json!({"anyOf": [annotated]}), json!({"type": "number", ANNOTATION: "N"})]
        {
            assert!(for_arguments(&json!({"properties": {"a": property}}), &Value::Null).is_err(), "{property}");
        }
    }
}
