//! Deserialises hand-written JSON leniently. At any depth, a key is accepted in any case and with any separators, and
//! unknown keys are returned so that the caller can report them.

use std::{cell::RefCell, fmt};

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, IntoDeserializer, Visitor,
        value::{MapDeserializer, SeqDeserializer},
    },
    forward_to_deserialize_any,
};
use serde_json::{Error, Map, Value};

use super::{json_deserialize, names, words};

/// A key that matches no field, or that repeats a field in another spelling.
#[derive(Clone)]
pub struct UnknownKey {
    /// The enclosing keys, each followed by a dot.
    pub parent_path: String,
    pub key: String,
    /// The most similar known key, if any is similar enough to suggest.
    pub suggestion: Option<&'static str>,
    /// Whether the value is false, null or an empty array, in which case no other program would act on it either.
    pub is_blank: bool,
}

impl fmt::Display for UnknownKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the key `{}{}` has no effect", self.parent_path, self.key)?;
        match self.suggestion {
            Some(known) if names::normalise_key(known) == names::normalise_key(&self.key) => {
                write!(f, ", since `{known}` is given too")
            }
            Some(known) => write!(f, "; did you mean `{known}`?"),
            None => Ok(()),
        }
    }
}

/// Deserialises a `T`, and returns it with the keys that `T` does not have. The error says which key is wrong and why.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<(T, Vec<UnknownKey>), String> {
    let unknown_keys = RefCell::default();
    let deserializer = Lenient { value, parents: String::new(), unknown_keys: &unknown_keys };
    let parsed = json_deserialize::with_error_path(deserializer)?;
    Ok((parsed, unknown_keys.into_inner()))
}

/// Deserialises a `T`, and fails on the first key that `T` does not have.
pub fn from_value_exact<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    let (parsed, unknown_keys) = from_value(value)?;
    match unknown_keys.first() {
        Some(key) => Err(key.to_string()),
        None => Ok(parsed),
    }
}

/// Returns an object's value for a key in any spelling. The exact spelling is preferred.
pub fn get<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    if let Some(value) = object.get(key) {
        return Some(value);
    }
    let wanted = names::normalise_key(key);
    let (_, value) = object.as_object()?.iter().find(|(other, _)| names::normalise_key(other) == wanted)?;
    Some(value)
}

/// Returns whether a key is of the kind that users write as a comment, such as `$schema`, `//` or `_comment`.
pub fn is_comment_key(key: &str) -> bool {
    key.starts_with(['$', '/', '#', '_']) || key == "comment"
}

/// A deserialiser over one JSON value, which collects unknown keys as it descends.
struct Lenient<'a> {
    value: &'a Value,
    /// The keys that lead to `value`, each followed by a dot.
    parents: String,
    unknown_keys: &'a RefCell<Vec<UnknownKey>>,
}

impl<'a> Lenient<'a> {
    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self { value, parents: format!("{}{key}.", self.parents), unknown_keys: self.unknown_keys }
    }

    /// Returns the object's entries under their fields' own names, and records the unknown keys. If the object spells a
    /// field in two ways, the exact spelling wins.
    fn known_entries(&self, object: &'a Map<String, Value>, fields: &'static [&'static str]) -> Vec<(&'a str, Self)> {
        let mut entries: Vec<(&str, Self)> = Vec::new();
        for (key, value) in object {
            if let Some(field) = fields.iter().copied().find(|field| field == key) {
                entries.push((field, self.child(field, value)));
                continue;
            }
            if is_comment_key(key) {
                continue;
            }

            let is_unset = |field: &str| !object.contains_key(field) && entries.iter().all(|(set, _)| *set != field);
            match find_in_any_spelling(key, fields) {
                Some(field) if is_unset(field) => entries.push((field, self.child(field, value))),
                _ => self.unknown_keys.borrow_mut().push(UnknownKey {
                    parent_path: self.parents.clone(),
                    key: key.clone(),
                    suggestion: names::closest_match(key, fields.iter().copied()),
                    is_blank: value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty),
                }),
            }
        }
        entries
    }
}

fn find_in_any_spelling(written: &str, known: &'static [&'static str]) -> Option<&'static str> {
    let wanted = names::normalise_key(written);
    known.iter().copied().find(|name| names::normalise_key(name) == wanted)
}

impl<'a> IntoDeserializer<'a, Error> for Lenient<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for Lenient<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Array(items) => {
                let items = items.iter().enumerate().map(|(index, item)| self.child(&index.to_string(), item));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Object(object) => {
                let entries = object.iter().map(|(key, value)| (key.as_str(), self.child(key, value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Value::Object(object) => {
                visitor.visit_map(MapDeserializer::new(self.known_entries(object, fields).into_iter()))
            }
            other => other.deserialize_struct(name, fields, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value.as_str().and_then(|written| find_in_any_spelling(written, variants)) {
            Some(variant) => visitor.visit_enum(variant.into_deserializer()),
            None => self.value.deserialize_enum(name, variants, visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let written = self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned);
        match words::parse_bool(&written) {
            Some(flag) => visitor.visit_bool(flag),
            None => self.value.deserialize_bool(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map
        identifier ignored_any
    }
}
