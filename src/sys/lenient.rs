//! Reads JSON as people type it. At any depth, a key in another case or with other separators is obeyed, and any other
//! key is handed back to be named.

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

use super::{jsonc, names, words};

/// A key that nothing reads.
#[derive(Clone)]
pub struct UnknownKey {
    /// The keys above it, each with a final dot.
    pub parents: String,
    pub key: String,
    /// The known key that it is most like, if it is much like one.
    pub nearest: Option<&'static str>,
    /// It is false, null or empty, so that no other program would act on it either.
    pub is_blank: bool,
}

impl fmt::Display for UnknownKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the key `{}{}` has no effect", self.parents, self.key)?;
        match self.nearest {
            Some(known) if names::key(known) == names::key(&self.key) => write!(f, ", since `{known}` is given too"),
            Some(known) => write!(f, "; did you mean `{known}`?"),
            None => Ok(()),
        }
    }
}

/// `value` as a `T` with the keys that `T` does not have, or which key is wrong and why.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<(T, Vec<UnknownKey>), String> {
    let unknown = RefCell::default();
    let typed = jsonc::typed_from(Lenient { value, parents: String::new(), unknown: &unknown })?;
    Ok((typed, unknown.into_inner()))
}

/// Like `read`, where a key that `T` does not have is an error.
pub fn read_whole<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    let (typed, unknown) = read(value)?;
    unknown.first().map_or(Ok(typed), |key| Err(key.to_string()))
}

/// An object's value for a key in any spelling.
pub fn get<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let other_spelling = || object.as_object()?.iter().find(|(other, _)| names::key(other) == names::key(key));
    object.get(key).or_else(|| other_spelling().map(|(_, value)| value))
}

/// People write comments as keys, such as `$schema`, `//` and `_comment`.
pub fn is_comment(key: &str) -> bool {
    key.starts_with(['$', '/', '#', '_']) || key == "comment"
}

struct Lenient<'a> {
    value: &'a Value,
    parents: String,
    unknown: &'a RefCell<Vec<UnknownKey>>,
}

impl<'a> Lenient<'a> {
    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self { value, parents: format!("{}{key}.", self.parents), unknown: self.unknown }
    }

    /// The object's entries under the spelling of their fields. Of two spellings of one field, the exact one counts.
    fn known_entries(&self, object: &'a Map<String, Value>, fields: &'static [&'static str]) -> Vec<(&'a str, Self)> {
        let mut entries: Vec<(&str, Self)> = Vec::new();
        for (key, value) in object {
            let is_free =
                |field: &&str| !object.contains_key(*field) && entries.iter().all(|(taken, _)| taken != field);
            let exact = fields.iter().copied().find(|field| field == key);
            match exact.or_else(|| spelled_like(key, fields).filter(|field| !is_comment(key) && is_free(field))) {
                Some(field) => entries.push((field, self.child(field, value))),
                None if is_comment(key) => {}
                None => self.unknown.borrow_mut().push(UnknownKey {
                    parents: self.parents.clone(),
                    key: key.clone(),
                    nearest: names::nearest(key, fields.iter().copied()),
                    is_blank: value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty),
                }),
            }
        }
        entries
    }
}

fn spelled_like(written: &str, known: &'static [&'static str]) -> Option<&'static str> {
    let wanted = names::key(written);
    known.iter().copied().find(|name| names::key(name) == wanted)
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
                let items = items.iter().enumerate().map(|(at, item)| self.child(&at.to_string(), item));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Object(object) => {
                let entries = object.iter().map(|(key, value)| (key.as_str(), self.child(key, value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            plain => plain.deserialize_any(visitor),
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
        match self.value.as_str().and_then(|written| spelled_like(written, variants)) {
            Some(variant) => visitor.visit_enum(variant.into_deserializer()),
            None => self.value.deserialize_enum(name, variants, visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let written = self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned);
        match words::yes_or_no(&written) {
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
