//! Reads the YAML header of an agent's file as a flat list of fields, each with its line number.
//!
//! This uses the parser's events and not serde. Values must stay as written (`007`, `no`), an unknown key may hold any
//! YAML, and the fields before a syntax error are still needed, because they name the agent that the error blocks.

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::sys::names;

/// An error at one line of an agent's file.
pub struct ParseError {
    pub line: usize,
    pub message: String,
    pub hint: String,
    /// The agent's name, if the parser got far enough to read it.
    pub agent_name: Option<String>,
}

impl ParseError {
    pub fn at(line: usize, message: impl Into<String>, hint: &str) -> Self {
        Self { line, message: message.into(), hint: hint.to_owned(), agent_name: None }
    }
}

/// The kind of YAML value that a key has.
#[derive(PartialEq)]
pub enum Shape {
    /// One scalar, or YAML's null if the field has no scalars.
    Scalar,
    /// A list of scalars.
    List,
    /// A mapping, a nested list or an alias.
    Other,
}

/// A top-level key with its value.
pub struct Field {
    /// The key in the normalised form that all its spellings share.
    pub key: String,
    pub key_as_written: String,
    pub line: usize,
    pub shape: Shape,
    /// The trimmed scalars in the value, without nulls.
    pub scalars: Vec<Scalar>,
}

pub struct Scalar {
    pub text: String,
    pub line: usize,
}

/// Appends the header's fields to `fields`. After an error, `fields` holds those that came before it.
pub fn read_fields(yaml: &str, fields: &mut Vec<Field>) -> Result<(), ParseError> {
    // The number of mappings and lists that are open. The header's own keys are at depth 1.
    let mut depth = 0;
    let mut is_in_value = false;
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|cause| {
            let hint = "put text that has a `: ` or starts with a sign in quotes, and indent with spaces";
            ParseError::at(cause.marker().line(), format!("the header is not YAML: {}", cause.info()), hint)
        })?;
        let line = span.start.line();
        let opens_collection = matches!(event, Event::MappingStart(..) | Event::SequenceStart(..));
        let current_field = if is_in_value { fields.last_mut() } else { None };

        match (event, current_field) {
            (Event::MappingEnd | Event::SequenceEnd, _) => depth -= 1,
            (Event::MappingStart(..), None) if depth == 0 => {}
            (Event::Scalar(key, ..), None) if depth == 1 => {
                fields.push(Field {
                    key: names::normalise_key(&key),
                    key_as_written: key.into_owned(),
                    line,
                    shape: Shape::Scalar,
                    scalars: Vec::new(),
                });
                is_in_value = true;
                continue;
            }
            (Event::Scalar(text, ScalarStyle::Plain, ..), Some(_)) if matches!(&*text, "" | "~" | "null") => {}
            (Event::Scalar(text, ..), Some(field)) => field.scalars.push(Scalar { text: text.trim().to_owned(), line }),
            (Event::SequenceStart(..), Some(field)) if depth == 1 => field.shape = Shape::List,
            (Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_), Some(field)) => {
                field.shape = Shape::Other;
            }
            (Event::Scalar(..) | Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_), None) => {
                return Err(ParseError::at(line, "the header must be keys with values", "write each as `key: value`"));
            }
            _ => {}
        }

        if opens_collection {
            depth += 1;
        }
        if depth <= 1 {
            is_in_value = false;
        }
    }
    Ok(())
}
