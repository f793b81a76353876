//! Writes a report's fields as indented text, for a command that has no text of its own for a model.

use serde_json::{Map, Value};

/// The longest list of plain values that is written on one line.
const MAX_INLINE_BYTES: usize = 200;

/// Returns one `name: value` line for each field. A null is left out, and so are `ok` and `error`, which the caller
/// words itself. Text is written as it is, without quotes or escapes.
pub fn outline(report: &Value) -> String {
    let mut lines = Vec::new();
    match report {
        Value::Object(fields) => {
            for (name, value) in fields.iter().filter(|(name, _)| !matches!(name.as_str(), "ok" | "error")) {
                lines.extend(field_lines(name, value));
            }
        }
        other => lines = value_lines(other),
    }
    lines.join("\n")
}

fn field_lines(name: &str, value: &Value) -> Vec<String> {
    // A schema is JSON by nature, and a model has to follow it exactly.
    if name.ends_with("Schema") && value.is_object() {
        return vec![format!("{name}: {value}")];
    }
    let lines = value_lines(value);
    match (value, &lines[..]) {
        (Value::Null, _) => Vec::new(),
        (_, []) => vec![format!("{name}: none")],
        (Value::Bool(_) | Value::Number(_) | Value::String(_), [line]) => vec![format!("{name}: {line}")],
        (Value::Array(items), _) if let Some(line) = on_one_line(items) => vec![format!("{name}: {line}")],
        _ => [format!("{name}:")].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect(),
    }
}

fn value_lines(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => text.lines().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().flat_map(item_lines).collect(),
        Value::Object(fields) => object_lines(fields),
        Value::Null | Value::Bool(_) | Value::Number(_) => vec![value.to_string()],
    }
}

fn object_lines(fields: &Map<String, Value>) -> Vec<String> {
    fields.iter().flat_map(|(name, value)| field_lines(name, value)).collect()
}

fn item_lines(item: &Value) -> Vec<String> {
    let marked = |(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' });
    value_lines(item).into_iter().enumerate().map(marked).collect()
}

/// Joins a short list of single words, in which no item can be mistaken for two.
fn on_one_line(items: &[Value]) -> Option<String> {
    let word = |item: &Value| match item {
        Value::String(text) if !text.is_empty() && !text.contains([',', ' ', '\n']) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let line = items.iter().map(word).collect::<Option<Vec<_>>>()?.join(", ");
    (line.len() <= MAX_INLINE_BYTES).then_some(line)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_keeps_its_quotes_and_lines_and_nulls_are_left_out() {
        let report = json!({
            "ok": false,
            "projects": [{"name": "app", "tags": ["a", "b"], "url": null, "git": {"dirty": false}}, {"name": "b"}],
            "findings": [],
            "body": "say \"hi\"\nC:\\dir",
        });
        let expected = "\
projects:
  - name: app
    tags: a, b
    git:
      dirty: false
  - name: b
findings: none
body:
  say \"hi\"
  C:\\dir";
        assert_eq!(outline(&report), expected);
    }
}
