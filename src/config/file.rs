//! Reads `config.json`. A setting may be spelled in any case, with any separators, and with dots or as nested objects.

use std::{collections::HashMap, path::Path};

use jsonc_parser::ast;
use serde_json::Value;

use super::{SETTINGS, SettingSpec};
use crate::{
    error::Result,
    sys::{jsonc, lenient_json, names, text},
};

/// The keys that hold a table and not a setting. They have no variable.
pub const SECTIONS: [&str; 2] = ["providers", "models"];

/// The parsed content of `config.json`.
#[derive(Default)]
pub struct File {
    /// Each value under the documented key of its setting or section, however the file spelt it.
    values: HashMap<&'static str, Entry>,
    /// The keys that nothing reads, as written.
    pub unknown: Vec<String>,
    /// The settings that are given twice with different values.
    pub repeated: Vec<&'static str>,
}

struct Entry {
    value: Value,
    /// Whether the key is top-level and spelt as documented. `config set` writes that form, so it wins over others.
    is_exact: bool,
}

/// Returns the documented key of the setting or section that a dotted path of keys names.
pub fn known_key(written: &str) -> Option<&'static str> {
    let wanted = names::normalise_key(written);
    let is_named = |setting: &&SettingSpec| {
        [setting.key, setting.variable].iter().any(|name| names::normalise_key(name) == wanted)
    };
    let section = || SECTIONS.into_iter().find(|section| *section == wanted);
    SETTINGS.iter().find(is_named).map(|setting| setting.key).or_else(section)
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::read(path)?.unwrap_or_default();
        let mut file = Self::default();
        match jsonc::syntax_tree(&text, path)? {
            Some(ast::Value::Object(object)) => file.add_object(object, ""),
            Some(_) => return Err(jsonc::wrong_shape_error(path, "it must be an object, in braces")),
            None => {}
        }
        Ok(file)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key).map(|written| &written.value)
    }

    fn add_object(&mut self, object: ast::Object, parents: &str) {
        for property in
            object.properties.into_iter().filter(|property| !lenient_json::is_comment_key(property.name.as_str()))
        {
            let path = format!("{parents}{}", property.name.as_str());
            match (known_key(&path), property.value) {
                (Some(key), value) => {
                    self.add(key, Entry { value: value.into(), is_exact: key == path && parents.is_empty() })
                }
                (None, ast::Value::Object(inner)) => self.add_object(inner, &format!("{path}.")),
                (None, _) => self.unknown.push(path),
            }
        }
    }

    fn add(&mut self, key: &'static str, written: Entry) {
        let earlier = self.values.get(key);
        if earlier.is_some_and(|earlier| earlier.value != written.value) {
            self.repeated.push(key);
        }
        if written.is_exact || earlier.is_none_or(|earlier| !earlier.is_exact) {
            self.values.insert(key, written);
        }
    }
}
