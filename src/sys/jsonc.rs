//! Reads and edits the JSON files that users write. Comments and trailing commas are accepted, and survive an edit.

use std::{borrow::Cow, collections::HashSet, path::Path};

use jsonc_parser::{
    ParseOptions, ast,
    cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode},
    errors::ParseError,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    cancel::Cancel,
    json_deserialize,
    lenient_json::{self, UnknownKey},
    names,
    store::LockedFile,
    text,
};
use crate::error::{Code, Error, Result};

/// The accepted syntax. Anything looser would let a typo silently change a file's meaning.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads a file as a `T`. Returns `None` if the file is missing or holds only comments and white space.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(text) = text::read(path)? else { return Ok(None) };
    parse(&text, path)
}

/// Parses the text of the file at `path`. Returns `None` if it holds only comments and white space.
pub fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<Option<T>> {
    let value = jsonc_parser::parse_to_value(text, &SYNTAX).map_err(|cause| syntax_error(path, cause))?;
    if value.is_none() {
        return Ok(None);
    }
    let value: Value = jsonc_parser::parse_to_serde_value(text, &SYNTAX).map_err(|cause| syntax_error(path, cause))?;
    from_value(&value).map(Some).map_err(|reason| wrong_shape_error(path, &reason))
}

/// Reads a file with keys in any spelling, and also returns the keys that `T` does not have. A missing or empty file
/// reads as the default.
pub fn read_leniently<T: DeserializeOwned + Default>(path: &Path) -> Result<(T, Vec<UnknownKey>)> {
    match read::<Value>(path)? {
        Some(value) => lenient_json::from_value(&value).map_err(|reason| wrong_shape_error(path, &reason)),
        None => Ok((T::default(), Vec::new())),
    }
}

/// Returns the line of an error from `parse`, if it is a syntax error.
pub fn line_of_error(error: &Error) -> Option<usize> {
    error.source.as_ref()?.downcast_ref::<ParseError>().map(ParseError::line_display)
}

/// Builds the error for a file that is valid JSON but has a wrong key or value.
pub fn wrong_shape_error(path: &Path, reason: &str) -> Error {
    let message = format!("{} has the wrong shape: {reason}", path.display());
    Error::new(Code::BadFile, message, "correct that value; chime has not changed the file")
}

/// Returns the keys that appear twice in one object of the file, at any depth. Parsing uses only the last of each.
pub fn duplicate_keys(path: &Path) -> Result<Vec<String>> {
    let text = text::read(path)?.unwrap_or_default();
    let mut pending: Vec<ast::Value> = syntax_tree(&text, path)?.into_iter().collect();
    let mut repeated = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            ast::Value::Array(array) => pending.extend(array.elements),
            ast::Value::Object(object) => {
                let mut seen = HashSet::new();
                for property in object.properties {
                    let key = property.name.into_string();
                    if !lenient_json::is_comment_key(&key) && !seen.insert(key.clone()) {
                        repeated.push(key);
                    }
                    pending.push(property.value);
                }
            }
            _ => {}
        }
    }
    Ok(repeated)
}

/// Parses text into values with their positions. Returns `None` if it holds only comments and white space.
pub fn syntax_tree<'a>(text: &'a str, path: &Path) -> Result<Option<ast::Value<'a>>> {
    let parsed = jsonc_parser::parse_to_ast(text, &jsonc_parser::CollectOptions::default(), &SYNTAX);
    parsed.map(|parsed| parsed.value).map_err(|cause| syntax_error(path, cause))
}

/// Replaces each escaped lone surrogate with `\ufffd`, which has the same length. JavaScript writes half of an emoji as
/// such an escape, and a Rust string cannot hold it.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    const ESCAPE_LENGTH: usize = r"\u0000".len();
    let code_unit_at = |offset: usize| {
        let digits = json.get(offset..offset + ESCAPE_LENGTH)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let is_low_surrogate_at = |offset: usize| matches!(code_unit_at(offset), Some(0xDC00..0xE000));

    let mut fixed = Cow::Borrowed(json);
    let mut offset = 0;
    while let Some(distance) = json.as_bytes().get(offset..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        offset += distance;
        match code_unit_at(offset) {
            Some(0xD800..0xDC00) if is_low_surrogate_at(offset + ESCAPE_LENGTH) => offset += 2 * ESCAPE_LENGTH,
            Some(0xD800..0xE000) => {
                fixed.to_mut().replace_range(offset..offset + ESCAPE_LENGTH, "\\ufffd");
                offset += ESCAPE_LENGTH;
            }
            // The escaped character is skipped too, because it may be another backslash.
            _ => offset += 2,
        }
    }
    fixed
}

/// Deserialises `value` as a `T`. The error says which key is wrong and why.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    json_deserialize::with_error_path(value)
}

/// Edits the file under its lock. `change` receives the current content both as a `T` and as a tree to modify.
pub fn edit<T: DeserializeOwned, R>(
    path: &Path,
    cancel: &Cancel,
    change: impl FnOnce(Option<T>, &CstRootNode) -> Result<R>,
) -> Result<R> {
    let file = LockedFile::acquire(path, cancel)?;
    let content = text::read_with_limit(path, text::MAX_FILE_BYTES)?.unwrap_or_default();
    content.require_known_encoding(path)?;
    let before = content.text;

    let tree = CstRootNode::parse(&before, &SYNTAX).map_err(|cause| syntax_error(path, cause))?;
    let outcome = change(parse(&before, path)?, &tree)?;

    let mut after = tree.to_string();
    if after != before {
        if !after.ends_with('\n') {
            after.push('\n');
        }
        file.write(after.as_bytes())?;
    }
    Ok(outcome)
}

/// Sets `key` in place, or appends it. If the key is repeated, sets every copy, because only the last one counts.
pub fn set(object: &CstObject, key: &str, value: &Value) {
    let mut existing = properties(object, key).peekable();
    if existing.peek().is_none() {
        object.append(key, to_cst_value(value));
    }
    for property in existing {
        property.set_value(to_cst_value(value));
    }
}

/// Removes every copy of `key`.
pub fn unset(object: &CstObject, key: &str) {
    for property in properties(object, key) {
        property.remove();
    }
}

/// Removes every key that is `key` in any spelling, such as `Check_Dir` for `checkDir`, apart from `key` itself.
pub fn unset_other_spellings(object: &CstObject, key: &str) {
    let is_other_spelling = |name: String| name != key && names::normalise_key(&name) == names::normalise_key(key);
    for property in object.properties() {
        if property.decoded_name().is_some_and(is_other_spelling) {
            property.remove();
        }
    }
}

fn properties(object: &CstObject, key: &str) -> impl Iterator<Item = CstObjectProp> {
    object.properties().into_iter().filter(move |property| property.decoded_name().as_deref() == Some(key))
}

/// Converts a value to the form in which the editable tree accepts it.
pub fn to_cst_value(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_cst_value).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), to_cst_value(value))).collect())
        }
    }
}

fn syntax_error(path: &Path, cause: ParseError) -> Error {
    let line = cause.line_display();
    let column = cause.column_display();
    Error::new(
        Code::BadFile,
        format!("{} is not valid JSON at line {line}, column {column}: {}", path.display(), cause.kind()),
        "correct it there; chime has not changed the file",
    )
    .with_source(cause)
}
