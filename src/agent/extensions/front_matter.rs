//! Splits the Markdown file of an agent, a skill or a command into its YAML header and its body.
//!
//! The header becomes a flat list of fields, each with its line number. This uses the parser's events and not serde.
//! Values must stay as written (`007`, `no`), an unknown key may hold any YAML, and the fields before a syntax error
//! are still needed, because they name the agent that the error blocks.

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::{
    error::Error,
    sys::{names, words},
};

/// The keys whose values people write as prose or as globs, which YAML often rejects and other programs accept.
const FREE_TEXT_KEYS: [&str; 5] = ["description", "argument-hint", "when_to_use", "allowed-tools", "paths"];

/// An error at one line of a file.
pub struct ParseError {
    pub line: usize,
    pub message: String,
    pub hint: String,
    /// The header's `name` in lower case, if the parser got far enough to read it.
    pub declared_name: Option<String>,
}

impl ParseError {
    pub fn at(line: usize, message: impl Into<String>, hint: &str) -> Self {
        Self { line, message: message.into(), hint: hint.to_owned(), declared_name: None }
    }

    /// Places an error that has no line, such as a failed read, on the first.
    pub fn of_whole_file(error: Error) -> Self {
        Self::at(1, error.message, &error.hint)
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

/// A file's header and body.
pub struct FrontMatter {
    pub fields: Vec<Field>,
    /// The text after the header, trimmed.
    pub body: String,
    /// The number of the header's last line, or 0 if there is no header.
    pub closing_line: usize,
}

impl FrontMatter {
    /// Parses a file that must start with a header between two `---` lines. Only blank lines may come before it.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let lines: Vec<&str> = text.lines().collect();
        let is_delimiter = |line: &&str| line.trim_end() == "---";
        let opening_index = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
        let opening_line = opening_index + 1;
        if !lines.get(opening_index).is_some_and(is_delimiter) {
            return Err(ParseError::at(
                opening_line,
                "it has no header",
                "start it with `---`, `name: NAME` and `---`",
            ));
        }
        let Some(header_length) = lines[opening_line..].iter().position(is_delimiter) else {
            return Err(ParseError::at(opening_line, "the header is never closed", "end it with a line of `---`"));
        };
        let header = &lines[opening_line..opening_line + header_length];
        let closing_line = opening_line + header_length + 1;

        // The padding makes the YAML parser's line numbers match the file's.
        let padding = "\n".repeat(opening_line);
        let mut fields = Vec::new();
        if read_fields(&(padding.clone() + &header.join("\n")), &mut fields).is_err() {
            fields.clear();
            // Text that was copied from a web page may have a no-break space where YAML needs a plain one.
            let header: Vec<String> = header.iter().map(|line| line.replace('\u{a0}', " ")).collect();
            let quoted: Vec<String> =
                with_description_on_one_line(&header).iter().map(|line| with_free_text_quoted(line)).collect();
            let result = read_fields(&(padding + &quoted.join("\n")), &mut fields);
            result.map_err(|error| ParseError { declared_name: declared_name(&fields), ..error })?;
        }
        Ok(Self { fields, body: lines[closing_line..].join("\n").trim().to_owned(), closing_line })
    }

    /// Parses a file whose header may be left out.
    pub fn parse_optional(text: &str) -> Result<Self, ParseError> {
        if text.trim_start().lines().next().is_some_and(|line| line.trim_end() == "---") {
            return Self::parse(text);
        }
        Ok(Self { fields: Vec::new(), body: text.trim().to_owned(), closing_line: 0 })
    }

    /// Returns the field with this key, in any spelling.
    pub fn field(&self, key: &str) -> Option<&Field> {
        let key = names::normalise_key(key);
        self.fields.iter().find(|field| field.key == key)
    }

    /// Returns the number of the line that has this key, or else 1.
    pub fn line_of(&self, key: &str) -> usize {
        self.field(key).map_or(1, |field| field.line)
    }

    /// Returns a key's text, or `None` if the key is missing, null or empty.
    pub fn text(&self, key: &str) -> Result<Option<String>, ParseError> {
        let Some(field) = self.field(key) else { return Ok(None) };
        if field.shape != Shape::Scalar {
            return Err(ParseError::at(field.line, format!("`{key}` must be plain text"), "put it in quotes"));
        }
        Ok(field.scalars.first().map(|scalar| scalar.text.clone()).filter(|text| !text.is_empty()))
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>, ParseError> {
        let not_a_switch =
            || ParseError::at(self.line_of(key), format!("`{key}` is neither true nor false"), "write one of them");
        self.text(key)?.map(|text| words::parse_bool(&text).ok_or_else(not_a_switch)).transpose()
    }

    /// Returns the name that the header gives, without checking that it is valid.
    pub fn declared_name(&self) -> Option<String> {
        declared_name(&self.fields)
    }
}

fn declared_name(fields: &[Field]) -> Option<String> {
    let scalar = fields.iter().find(|field| field.key == "name")?.scalars.first()?;
    Some(scalar.text.to_lowercase())
}

/// Joins a description that runs on over lines without indentation, as those with examples in Claude Code's agents do.
/// The lines that it takes become blank, so that the others keep their numbers.
fn with_description_on_one_line(header: &[String]) -> Vec<String> {
    const KEYS_IN_EXAMPLES: [&str; 6] = ["context", "user", "assistant", "example", "examples", "commentary"];
    let starts_field = |line: &str| {
        let key = line.split_once(':').map_or("", |(key, _)| key);
        let is_word = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_');
        is_word && !KEYS_IN_EXAMPLES.contains(&key.to_lowercase().as_str())
    };
    let is_plain_description = |line: &String| {
        line.strip_prefix("description: ").is_some_and(|value| !value.trim_start().starts_with(['"', '\'', '|', '>']))
    };

    let mut lines = header.to_vec();
    if let Some(first) = header.iter().position(is_plain_description) {
        for index in (first + 1..header.len()).take_while(|index| !starts_field(&header[*index])) {
            let taken = std::mem::take(&mut lines[index]);
            lines[first] += &format!(" {}", taken.trim());
        }
    }
    lines
}

/// Quotes the value on a line such as `description: Use when: a test fails`, unless it has quotes or starts a block.
fn with_free_text_quoted(line: &str) -> String {
    match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value))
            if FREE_TEXT_KEYS.contains(&key) && !value.is_empty() && !value.starts_with(['"', '\'', '|', '>']) =>
        {
            format!("{key}: '{}'", value.replace('\'', "''"))
        }
        _ => line.to_owned(),
    }
}

/// Appends the header's fields to `fields`. After an error, `fields` holds those that came before it.
fn read_fields(yaml: &str, fields: &mut Vec<Field>) -> Result<(), ParseError> {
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
