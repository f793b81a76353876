//! JSON that people edit: comments and trailing commas are read, and survive a change.

use std::{borrow::Cow, collections::HashSet, path::Path};

use jsonc_parser::{
    ParseOptions, ast,
    cst::{CstInputValue, CstObject, CstRootNode},
    errors::ParseError,
};
use serde::{Deserializer, de::DeserializeOwned};
use serde_json::Value;

use super::{
    cancel::Cancel,
    lenient::{self, UnknownKey},
    redact,
    store::Locked,
    text,
};
use crate::error::{Code, Error, Result};

/// Anything looser would let a typing slip change the meaning in silence.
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

/// The file's content, or `None` if it is missing or holds only comments and white space.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    text::read(path)?.map_or(Ok(None), |text| parse(&text, path))
}

pub fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<Option<T>> {
    let value = jsonc_parser::parse_to_value(text, &SYNTAX).map_err(|cause| damaged(path, &cause))?;
    if value.is_none() {
        return Ok(None);
    }
    let value: Value = jsonc_parser::parse_to_serde_value(text, &SYNTAX).map_err(|cause| damaged(path, &cause))?;
    typed(&value).map(Some).map_err(|why| wrong_shape(path, &why))
}

/// Like `read`, but with keys in any spelling, and with those that `T` does not have.
pub fn read_leniently<T: DeserializeOwned + Default>(path: &Path) -> Result<(T, Vec<UnknownKey>)> {
    match read::<Value>(path)? {
        Some(value) => lenient::read(&value).map_err(|why| wrong_shape(path, &why)),
        None => Ok((T::default(), Vec::new())),
    }
}

pub fn wrong_shape(path: &Path, why: &str) -> Error {
    let message = format!("{} has the wrong shape: {why}", path.display());
    Error::new(Code::BadFile, message, "correct that value; chime has not changed the file")
}

/// The keys that one object of the file has twice, at any depth. Only the last of them counts.
pub fn repeated_keys(path: &Path) -> Result<Vec<String>> {
    let text = text::read(path)?.unwrap_or_default();
    let mut pending = Vec::from_iter(syntax_tree(&text, path)?);
    let mut repeated = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            ast::Value::Array(array) => pending.extend(array.elements),
            ast::Value::Object(object) => {
                let mut seen = HashSet::new();
                for property in object.properties {
                    let key = property.name.into_string();
                    if !lenient::is_comment(&key) && !seen.insert(key.clone()) {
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

/// The values with their places in the text, or `None` if there are only comments and white space.
pub fn syntax_tree<'a>(text: &'a str, path: &Path) -> Result<Option<jsonc_parser::ast::Value<'a>>> {
    let parsed = jsonc_parser::parse_to_ast(text, &jsonc_parser::CollectOptions::default(), &SYNTAX);
    parsed.map(|parsed| parsed.value).map_err(|cause| damaged(path, &cause))
}

/// JavaScript writes half of an emoji as an escape that Rust cannot read. U+FFFD takes its place, at the same length.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut readable, mut at) = (Cow::Borrowed(json), 0);
    while let Some(offset) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        at += match unit_at(at) {
            Some(0xD800..0xDC00) if matches!(unit_at(at + 6), Some(0xDC00..0xE000)) => 12,
            Some(0xD800..0xE000) => {
                readable.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    readable
}

/// `value` as a `T`, or which key is wrong and why.
pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    typed_from(value)
}

pub(super) fn typed_from<'a, T: DeserializeOwned>(value: impl Deserializer<'a>) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        redact::urls(&match error.path().iter().next() {
            Some(_) => format!("`{}`: {}", error.path(), error.inner()),
            None => error.inner().to_string(),
        })
    })
}

/// Changes the file under its lock. `change` gets the present content both typed and as a tree to edit.
pub fn edit<T: DeserializeOwned, R>(
    path: &Path,
    cancel: &Cancel,
    change: impl FnOnce(Option<T>, &CstRootNode) -> Result<R>,
) -> Result<R> {
    let file = Locked::acquire(path, cancel)?;
    let saved = text::read_saved(path, text::MAX_FILE_BYTES)?.unwrap_or_default();
    saved.require_certain(path)?;
    let before = saved.text;
    let tree = CstRootNode::parse(&before, &SYNTAX).map_err(|cause| damaged(path, &cause))?;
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

/// The text of the file at `path` as it would be with `key` set.
pub fn with_key(text: &str, path: &Path, key: &str, value: &Value) -> Result<String> {
    let tree = CstRootNode::parse(text, &SYNTAX).map_err(|cause| damaged(path, &cause))?;
    set(&tree.object_value_or_set(), key, value);
    Ok(tree.to_string())
}

/// Sets `key` where it stands. Of duplicate keys the last one counts, so all are set.
pub fn set(object: &CstObject, key: &str, value: &Value) {
    let mut present = properties(object, key).peekable();
    if present.peek().is_none() {
        object.append(key, input(value));
    }
    present.for_each(|property| property.set_value(input(value)));
}

pub fn unset(object: &CstObject, key: &str) {
    properties(object, key).for_each(|property| property.remove());
}

fn properties(object: &CstObject, key: &str) -> impl Iterator<Item = jsonc_parser::cst::CstObjectProp> {
    object.properties().into_iter().filter(move |property| property.decoded_name().as_deref() == Some(key))
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

fn damaged(path: &Path, cause: &ParseError) -> Error {
    let (line, column) = (cause.line_display(), cause.column_display());
    Error::new(
        Code::BadFile,
        format!("{} is not valid JSON at line {line}, column {column}: {}", path.display(), cause.kind()),
        "correct it there; chime has not changed the file",
    )
}
