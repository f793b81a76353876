//! Derives a tool's JSON arguments from the command's clap definition, and turns a tool call into a command line.

use std::{any::TypeId, path::PathBuf};

use clap::{Arg, ArgAction, Command};
use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use crate::error::{Code, Error, Result};

/// The JSON type of one value of an argument.
#[derive(Clone, Copy, PartialEq)]
enum ValueType {
    Boolean,
    Integer,
    Text,
    /// A JSON object. A tool call passes it as JSON, and a command line as text.
    Object,
    Objects,
}

/// A flag or positional that a tool call may set.
struct Field {
    /// The argument's name in camelCase.
    name: String,
    arg: Arg,
}

impl Field {
    fn all(command: &Command, people_only: &[&str]) -> Vec<Self> {
        let offered = command.get_arguments().filter(|arg| !people_only.contains(&arg.get_id().as_str()));
        offered
            .map(|arg| Self {
                name: arg.get_long().unwrap_or(arg.get_id().as_str()).to_lower_camel_case(),
                arg: arg.clone(),
            })
            .collect()
    }

    fn value_type(&self) -> ValueType {
        let integers =
            [TypeId::of::<u8>(), TypeId::of::<u16>(), TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>()];
        let parses_to = |id: TypeId| self.arg.get_value_parser().type_id() == id;
        match self.arg.get_action() {
            ArgAction::SetTrue => ValueType::Boolean,
            _ if integers.into_iter().any(parses_to) => ValueType::Integer,
            _ if parses_to(TypeId::of::<Map<String, Value>>()) => ValueType::Object,
            _ if parses_to(TypeId::of::<Vec<Value>>()) => ValueType::Objects,
            _ => ValueType::Text,
        }
    }

    /// Returns whether any text is a valid value, as it is not for an anchor or a time.
    fn takes_any_text(&self) -> bool {
        let parsed_type = self.arg.get_value_parser().type_id();
        parsed_type == TypeId::of::<String>() || parsed_type == TypeId::of::<PathBuf>()
    }

    fn is_list(&self) -> bool {
        matches!(self.arg.get_action(), ArgAction::Append)
    }

    fn schema(&self) -> Value {
        let choices: Vec<String> =
            self.arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        let item = match self.value_type() {
            ValueType::Boolean => json!({"type": "boolean"}),
            ValueType::Integer => json!({"type": "integer", "minimum": 0}),
            ValueType::Object => json!({"type": "object"}),
            ValueType::Objects => json!({"type": "array", "items": {"type": "object"}}),
            ValueType::Text if choices.is_empty() => json!({"type": "string"}),
            ValueType::Text => json!({"type": "string", "enum": choices}),
        };
        let mut schema = if self.is_list() { json!({"type": "array", "items": item}) } else { item };
        schema["description"] = self.arg.get_help().map(ToString::to_string).into();
        schema
    }

    /// Returns the command-line words that pass `value`. A value always follows `=` or `--`, so clap cannot mistake it
    /// for a flag.
    fn words(&self, value: &Value) -> Result<Vec<String>> {
        let values = match value {
            Value::Null => return Ok(Vec::new()),
            // Some models fill in every argument, with empty text for those that they do not mean.
            Value::String(text) if text.is_empty() && !self.takes_any_text() => return Ok(Vec::new()),
            Value::Array(values) if self.is_list() => values.as_slice(),
            single => std::slice::from_ref(single),
        };
        let flag = self.arg.get_long().map(|long| format!("--{long}"));
        let with_flag = |text: String| flag.as_ref().map_or_else(|| text.clone(), |flag| format!("{flag}={text}"));
        let word = |value: &Value| match (self.value_type(), value) {
            (ValueType::Boolean, Value::Bool(is_on)) => Ok(flag.clone().filter(|_| *is_on)),
            (ValueType::Text | ValueType::Object | ValueType::Objects, Value::String(text)) => {
                Ok(Some(with_flag(text.clone())))
            }
            (ValueType::Object, Value::Object(_)) | (ValueType::Objects, Value::Array(_)) => {
                Ok(Some(with_flag(value.to_string())))
            }
            (ValueType::Integer | ValueType::Text, Value::Number(number)) => Ok(Some(with_flag(number.to_string()))),
            _ => Err(Error::new(
                Code::Usage,
                format!("the argument `{}` has the wrong type", self.name),
                format!("its schema is {}", self.schema()),
            )),
        };
        values.iter().filter_map(|value| word(value).transpose()).collect()
    }
}

/// Returns the JSON Schema of the command's arguments as a tool, without the `omitted` ones. `item_fields` are the text
/// fields of each object in a list of objects.
pub fn schema(command: &Command, omitted: &[&str], item_fields: &[&str]) -> Value {
    let fields = Field::all(command, omitted);
    let required: Vec<&String> =
        fields.iter().filter(|field| field.arg.is_required_set()).map(|field| &field.name).collect();
    let mut properties = Map::new();
    for field in &fields {
        let mut schema = field.schema();
        if field.value_type() == ValueType::Objects && !item_fields.is_empty() {
            let typed = |name: &&str| ((*name).to_owned(), json!({"type": "string"}));
            schema["items"]["properties"] = Value::Object(item_fields.iter().map(typed).collect());
        }
        properties.insert(field.name.clone(), schema);
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Returns the name of a command as a tool, such as `projects_list` for `projects list`.
pub fn tool_name(command_name: &str) -> String {
    command_name.replace([' ', '-'], "_")
}

/// Returns the command line that means the same as a tool call's arguments. `name` is the command's full name.
pub fn command_line(
    name: &str,
    command: &Command,
    people_only: &[&str],
    arguments: &Map<String, Value>,
) -> Result<Vec<String>> {
    let fields = Field::all(command, people_only);
    if let Some(unknown) = arguments.keys().find(|key| !fields.iter().any(|field| field.name == **key)) {
        let noun = format!("argument of {}", tool_name(name));
        let names = fields.iter().map(|field| field.name.as_str());
        let hint = format!("give only {}", names.clone().collect::<Vec<_>>().join(", "));
        let hint = if fields.is_empty() { "give no arguments" } else { &hint };
        return Err(Error::unknown(Code::Usage, &noun, unknown, names, hint));
    }

    let mut flags = Vec::new();
    let mut positionals = vec!["--".to_owned()];
    let mut omitted: Vec<&Field> = Vec::new();
    for field in &fields {
        let words = field.words(arguments.get(&field.name).unwrap_or(&Value::Null))?;
        if !field.arg.is_positional() {
            flags.extend(words);
        } else if words.is_empty() {
            omitted.push(field);
        } else {
            // An omitted positional gets its default, or clap would give it this one's value.
            for earlier in omitted.drain(..) {
                let Some(default) = earlier.arg.get_default_values().first() else {
                    let message = format!("the argument `{}` needs `{}`", field.name, earlier.name);
                    return Err(Error::new(Code::Usage, message, "give both"));
                };
                positionals.push(default.to_string_lossy().into_owned());
            }
            positionals.extend(words);
        }
    }
    Ok([flags, positionals].concat())
}
