//! A capability's flags as a tool's JSON arguments. clap's definition is the only one.

use std::any::TypeId;

use clap::{Arg, ArgAction};
use serde_json::{Map, Value, json};

use super::CommandSpec;
use crate::error::{Code, Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Boolean,
    Integer,
    Text,
    /// JSON, which a tool passes as it is and a command line as text.
    Object,
    Objects,
}

struct Field {
    /// The flag or positional, in camelCase.
    name: String,
    arg: Arg,
}

impl Field {
    fn all(declaration: &CommandSpec) -> Vec<Self> {
        let command = declaration.command();
        let offered = command.get_arguments().filter(|arg| !declaration.people_only.contains(&arg.get_id().as_str()));
        offered
            .map(|arg| Self { name: camel_case(arg.get_long().unwrap_or(arg.get_id().as_str())), arg: arg.clone() })
            .collect()
    }

    fn scalar(&self) -> Scalar {
        let integers =
            [TypeId::of::<u8>(), TypeId::of::<u16>(), TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>()];
        let is = |id: TypeId| self.arg.get_value_parser().type_id() == id;
        match self.arg.get_action() {
            ArgAction::SetTrue => Scalar::Boolean,
            _ if integers.into_iter().any(is) => Scalar::Integer,
            _ if is(TypeId::of::<Map<String, Value>>()) => Scalar::Object,
            _ if is(TypeId::of::<Vec<Value>>()) => Scalar::Objects,
            _ => Scalar::Text,
        }
    }

    fn is_list(&self) -> bool {
        matches!(self.arg.get_action(), ArgAction::Append)
    }

    fn schema(&self) -> Value {
        let choices: Vec<String> =
            self.arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        let one = match self.scalar() {
            Scalar::Boolean => json!({"type": "boolean"}),
            Scalar::Integer => json!({"type": "integer", "minimum": 0}),
            Scalar::Object => json!({"type": "object"}),
            Scalar::Objects => json!({"type": "array", "items": {"type": "object"}}),
            Scalar::Text if choices.is_empty() => json!({"type": "string"}),
            Scalar::Text => json!({"type": "string", "enum": choices}),
        };
        let mut schema = if self.is_list() { json!({"type": "array", "items": one}) } else { one };
        schema["description"] = self.arg.get_help().map(ToString::to_string).into();
        schema
    }

    /// The words that give `value`. After `=` or `--`, no value can be taken for a flag.
    fn words(&self, value: &Value) -> Result<Vec<String>> {
        let values = match value {
            Value::Null => return Ok(Vec::new()),
            Value::Array(values) if self.is_list() => values.as_slice(),
            one => std::slice::from_ref(one),
        };
        let flag = self.arg.get_long().map(|long| format!("--{long}"));
        let with_flag = |text: String| flag.as_ref().map_or_else(|| text.clone(), |flag| format!("{flag}={text}"));
        let word = |value: &Value| match (self.scalar(), value) {
            (Scalar::Boolean, Value::Bool(is_on)) => Ok(flag.clone().filter(|_| *is_on)),
            (Scalar::Text | Scalar::Object | Scalar::Objects, Value::String(text)) => Ok(Some(with_flag(text.clone()))),
            (Scalar::Object, Value::Object(_)) | (Scalar::Objects, Value::Array(_)) => {
                Ok(Some(with_flag(value.to_string())))
            }
            (Scalar::Integer | Scalar::Text, Value::Number(number)) => Ok(Some(with_flag(number.to_string()))),
            _ => Err(Error::new(
                Code::Usage,
                format!("the argument `{}` has the wrong type", self.name),
                format!("its schema is {}", self.schema()),
            )),
        };
        values.iter().filter_map(|value| word(value).transpose()).collect()
    }
}

pub fn schema(declaration: &CommandSpec) -> Value {
    let fields = Field::all(declaration);
    let required: Vec<&String> =
        fields.iter().filter(|field| field.arg.is_required_set()).map(|field| &field.name).collect();
    let properties: Map<String, Value> = fields.iter().map(|field| (field.name.clone(), field.schema())).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

pub fn command_line(declaration: &CommandSpec, arguments: &Map<String, Value>) -> Result<Vec<String>> {
    let fields = Field::all(declaration);
    if let Some(stranger) = arguments.keys().find(|key| !fields.iter().any(|field| field.name == **key)) {
        let (noun, names) =
            (format!("argument of {}", declaration.tool_name()), fields.iter().map(|field| field.name.as_str()));
        return Err(Error::unknown(
            Code::Usage,
            &noun,
            stranger,
            names,
            &format!("see `chime schema {}`", declaration.name),
        ));
    }
    let (mut flags, mut positionals) = (Vec::new(), vec!["--".to_owned()]);
    let mut left_out: Vec<&Field> = Vec::new();
    for field in &fields {
        let words = field.words(arguments.get(&field.name).unwrap_or(&Value::Null))?;
        if !field.arg.is_positional() {
            flags.extend(words);
        } else if words.is_empty() {
            left_out.push(field);
        } else {
            // Else it would be taken for the one before it.
            for earlier in left_out.drain(..) {
                let default = earlier.arg.get_default_values().first().ok_or_else(|| {
                    Error::new(
                        Code::Usage,
                        format!("the argument `{}` needs `{}`", field.name, earlier.name),
                        "give both",
                    )
                })?;
                positionals.push(default.to_string_lossy().into_owned());
            }
            positionals.extend(words);
        }
    }
    Ok([flags, positionals].concat())
}

fn camel_case(name: &str) -> String {
    let mut words = name.split(['-', '_']);
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
