//! The HTTP headers in which a modern request repeats parts of its body.

use std::collections::HashSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

pub const VERSION: &str = "mcp-protocol-version";
pub const SESSION: &str = "mcp-session-id";
pub const METHOD: &str = "mcp-method";
pub const NAME: &str = "mcp-name";
const MARK: &str = "x-mcp-header";
/// Keywords that hold example data, and so no schema.
const DATA_KEYWORDS: [&str; 4] = ["default", "const", "enum", "examples"];

fn wrapped(value: &str) -> Option<&str> {
    value.strip_prefix("=?base64?")?.strip_suffix("?=")
}

pub fn encode(value: &str) -> String {
    let is_plain = value.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && value.trim() == value;
    if is_plain && wrapped(value).is_none() {
        value.to_owned()
    } else {
        format!("=?base64?{}?=", BASE64_STANDARD.encode(value))
    }
}

pub fn decode(value: &str) -> Option<String> {
    wrapped(value)
        .map_or(Some(value.to_owned()), |encoded| String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok())
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// The headers that a tool's schema asks for with these arguments, or why no client may use that tool.
pub fn for_arguments(schema: &Value, arguments: &Value) -> Result<Vec<(String, String)>, String> {
    let mut marked = Vec::new();
    find_marks(schema, Some(arguments), &mut marked)?;
    let mut seen = HashSet::new();
    if let Some((name, _)) = marked.iter().find(|(name, _)| !seen.insert(name.to_ascii_lowercase())) {
        return Err(format!("it asks for the header `{name}` twice"));
    }
    let given = marked.into_iter().filter(|(_, value)| !value.is_null());
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(given.map(|(name, value)| (format!("mcp-param-{name}"), encode(&text(value)))).collect())
}

/// `argument` is `None` once the way from the root has left `properties`.
fn find_marks<'a>(
    schema: &'a Value,
    argument: Option<&'a Value>,
    marked: &mut Vec<(&'a str, &'a Value)>,
) -> Result<(), String> {
    if let Some(mark) = schema.get(MARK) {
        let is_primitive = |kind: &Value| matches!(kind.as_str(), Some("string" | "integer" | "boolean"));
        let is_primitive = match &schema["type"] {
            Value::Array(kinds) => {
                kinds.iter().any(is_primitive) && kinds.iter().all(|it| is_primitive(it) || it == "null")
            }
            kind => is_primitive(kind),
        };
        let name = mark.as_str().filter(|name| is_name(name) && is_primitive);
        marked.push(name.zip(argument).ok_or_else(|| format!("its {MARK} {mark} is not allowed there"))?);
    }
    for (keyword, inner) in schema.as_object().into_iter().flatten() {
        match inner {
            _ if DATA_KEYWORDS.contains(&keyword.as_str()) => {}
            Value::Object(properties) if keyword == "properties" => properties
                .iter()
                .try_for_each(|(name, property)| find_marks(property, argument.map(|outer| &outer[name]), marked))?,
            Value::Array(schemas) => schemas.iter().try_for_each(|schema| find_marks(schema, None, marked))?,
            _ => find_marks(inner, None, marked)?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_text_survives_a_header() {
        for text in ["plain", "", "in side", " padded ", "a\r\nb: c", "世界", "=?base64?literal?="] {
            let encoded = encode(text);
            assert!(encoded.trim() == encoded && encoded.is_ascii() && !encoded.contains(char::is_control));
            assert_eq!(decode(&encoded).as_deref(), Some(text));
        }
    }

    #[test]
    fn a_mark_counts_only_on_a_primitive_reached_through_properties() {
        let marked = json!({"type": "integer", MARK: "N"});
        let nested = json!({"properties": {"a": {"properties": {"b": marked}}, MARK: {"default": marked}}});
        assert_eq!(for_arguments(&nested, &json!({"a": {"b": 7}})), Ok(vec![("mcp-param-N".into(), "7".into())]));
        assert_eq!(for_arguments(&nested, &json!({})), Ok(vec![]));
        for property in [json!({"items": marked}), json!({"anyOf": [marked]}), json!({"type": "number", MARK: "N"})] {
            assert!(for_arguments(&json!({"properties": {"a": property}}), &Value::Null).is_err(), "{property}");
        }
    }
}
