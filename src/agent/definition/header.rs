//! Reads one agent's file: a YAML header between two `---` lines, and then its prompt.

use clap::ValueEnum;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Definition, Source};
use crate::{
    capability::{Catalog, CommandSpec, Mode, Toolset},
    error::{Code, Error},
    sys::names,
};

const KEYS: [&str; 6] = ["name", "description", "tools", "model", "tier", "mode"];
/// A key with one of these in it narrows an agent in another program, as `disallowedTools` and `maxTurns` do.
const LIMIT_WORDS: &[&str] = &[
    "tool",
    "permission",
    "allow",
    "deny",
    "denied",
    "forbid",
    "block",
    "restrict",
    "readonly",
    "sandbox",
    "limit",
    "max",
    "budget",
    "disable",
];
const MAX_NAME_CHARS: usize = 40;

pub struct HeaderError {
    pub line: usize,
    pub why: String,
    pub hint: String,
    /// The agent's, if the header got that far.
    pub name: Option<String>,
}

impl HeaderError {
    pub fn at(line: usize, why: impl Into<String>, hint: &str) -> Self {
        Self { line, why: why.into(), hint: hint.to_owned(), name: None }
    }
}

#[derive(PartialEq)]
enum Shape {
    /// No item is YAML's null.
    One,
    List,
    Other,
}

struct Field {
    /// In the form that all its spellings share.
    key: String,
    written: String,
    line: usize,
    shape: Shape,
    /// Each with its line.
    items: Vec<(String, usize)>,
}

/// `stem` is the name of one that gives none.
pub fn parse(text: &str, stem: &str, catalog: &Catalog) -> Result<Definition, HeaderError> {
    let lines: Vec<&str> = text.lines().collect();
    let is_fence = |line: &&str| line.trim_end() == "---";
    let start = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
    if !lines.get(start).is_some_and(is_fence) {
        return Err(HeaderError::at(start + 1, "it has no header", "start it with `---`, `name: NAME` and `---`"));
    }
    let unclosed = || HeaderError::at(start + 1, "the header is never closed", "end it with a line of `---`");
    let end = start + 1 + lines[start + 1..].iter().position(is_fence).ok_or_else(unclosed)?;
    // With as many lines before it as in the file, so that the parser's numbers are the file's.
    let (yaml, mut fields) = ("\n".repeat(start + 1) + &lines[start + 1..end].join("\n"), Vec::new());
    let prompt = lines[end + 1..].join("\n").trim().to_owned();
    let defined = read_fields(&yaml, &mut fields).and_then(|()| define(&fields, stem, prompt, catalog));
    let defined = defined.and_then(|it| match it.prompt.is_empty() {
        true => Err(HeaderError::at(end + 1, "no prompt follows the header", "write what the agent is to do")),
        false => Ok(it),
    });
    let name = || Some(fields.iter().find(|field| field.key == "name")?.items.first()?.0.to_lowercase());
    defined.map_err(|fault| HeaderError { name: name(), ..fault })
}

fn read_fields(yaml: &str, fields: &mut Vec<Field>) -> Result<(), HeaderError> {
    let (mut depth, mut is_in_value) = (0, false);
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|cause| {
            let hint = "put text that has a `: ` or starts with a sign in quotes, and indent with spaces";
            HeaderError::at(cause.marker().line(), format!("the header is not YAML: {}", cause.info()), hint)
        })?;
        let line = span.start.line();
        let stray = || HeaderError::at(line, "the header must be keys with values", "write each as `key: value`");
        let is_opening = matches!(event, Event::MappingStart(..) | Event::SequenceStart(..));
        match (event, fields.last_mut().filter(|_| is_in_value)) {
            (Event::MappingEnd | Event::SequenceEnd, _) => depth -= 1,
            (Event::MappingStart(..), None) if depth == 0 => {}
            (Event::Scalar(key, ..), None) if depth == 1 => {
                fields.push(Field {
                    key: names::key(&key),
                    written: key.into_owned(),
                    line,
                    shape: Shape::One,
                    items: Vec::new(),
                });
                is_in_value = true;
                continue;
            }
            (Event::Scalar(text, ScalarStyle::Plain, ..), Some(_)) if ["", "~", "null"].contains(&&*text) => {}
            (Event::Scalar(text, ..), Some(field)) => field.items.push((text.trim().to_owned(), line)),
            (Event::SequenceStart(..), Some(field)) if depth == 1 => field.shape = Shape::List,
            (Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_), Some(field)) => {
                field.shape = Shape::Other;
            }
            (Event::Scalar(..) | Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_), None) => {
                return Err(stray());
            }
            _ => {}
        }
        depth += usize::from(is_opening);
        is_in_value &= depth > 1;
    }
    Ok(())
}

impl Field {
    fn text(&self) -> Result<Option<String>, HeaderError> {
        match self.shape {
            Shape::One => Ok(self.items.first().map(|(text, _)| text.clone()).filter(|text| !text.is_empty())),
            _ => Err(HeaderError::at(self.line, format!("`{}` must be plain text", self.key), "put it in quotes")),
        }
    }

    fn choice<T: ValueEnum>(&self) -> Result<Option<T>, HeaderError> {
        let choose = |text: String| {
            T::from_str(&text, true).map_err(|_| {
                let names = T::value_variants().iter().filter_map(|it| Some(it.to_possible_value()?.get_name().into()));
                let hint = format!("choose one of {}", Vec::<String>::from_iter(names).join(", "));
                HeaderError::at(self.line, format!("no {} is called `{text}`", self.key), &hint)
            })
        };
        self.text()?.map(choose).transpose()
    }

    /// Each is a tool or a group, with commas between them or as a list.
    fn tools<'a>(&self, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>, HeaderError> {
        if self.shape == Shape::Other {
            return Err(HeaderError::at(
                self.line,
                "`tools` must be a list of names",
                "write `tools: file_read, shell`",
            ));
        }
        let all = || catalog.commands.iter().filter(|it| it.tool.is_offered_in(Toolset::Coding));
        let mut chosen: Vec<&CommandSpec> = Vec::new();
        for (text, line) in &self.items {
            for written in text.split([',', ' ', '\n']).filter(|word| !word.is_empty()) {
                let name = written.to_lowercase().replace('-', "_");
                let group = name.trim_end_matches("_*");
                let named = Vec::from_iter(all().filter(|it| it.tool_name() == name || it.top_level_name() == group));
                if named.is_empty() {
                    let names = Vec::from_iter(all().map(CommandSpec::tool_name));
                    let choices = "name tools such as file_read, file_grep and shell, or groups such as file and wiki";
                    let Error { message, hint, .. } =
                        Error::unknown(Code::BadFile, "tool", written, names.iter().map(String::as_str), choices);
                    return Err(HeaderError::at(*line, message, &hint));
                }
                chosen.retain(|earlier| named.iter().all(|it| it.name != earlier.name));
                chosen.extend(named);
            }
        }
        Ok(chosen)
    }
}

fn define(fields: &[Field], stem: &str, prompt: String, catalog: &Catalog) -> Result<Definition, HeaderError> {
    for (at, Field { key, written, line, .. }) in fields.iter().enumerate() {
        // Other keys are other programs'. A slip, though, could leave the agent with more than was meant.
        match KEYS.iter().min_by_key(|known| strsim::osa_distance(known, key)) {
            Some(known) if strsim::osa_distance(known, key) == 1 => {
                return Err(HeaderError::at(
                    *line,
                    format!("no key is called `{written}`"),
                    &format!("did you mean `{known}`?"),
                ));
            }
            _ if !KEYS.contains(&key.as_str()) && LIMIT_WORDS.iter().any(|word| key.contains(word)) => {
                return Err(HeaderError::at(
                    *line,
                    format!("chime would not obey `{written}`"),
                    "limit it with `tools` and `mode`",
                ));
            }
            Some(known) if known == key && fields[..at].iter().any(|earlier| earlier.key == *key) => {
                return Err(HeaderError::at(*line, format!("`{key}` is given twice"), "remove one"));
            }
            _ => {}
        }
    }
    let field = |key: &str| fields.iter().find(|field| field.key == key);
    let (text, line) = (|key| field(key).map_or(Ok(None), Field::text), |key| field(key).map_or(1, |it| it.line));
    let name = text("name")?.map_or_else(|| stem.to_owned(), |name| name.to_lowercase());
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_plain || name.chars().count() > MAX_NAME_CHARS {
        let hint = "give it a `name` of up to 40 letters, digits, `-` and `_`";
        return Err(HeaderError::at(line("name"), format!("`{name}` cannot be an agent's name"), hint));
    }
    let model = text("model")?.filter(|model| model != "inherit");
    let tier = field("tier").map_or(Ok(None), Field::choice)?;
    if model.is_some() && tier.is_some() {
        return Err(HeaderError::at(line("model").max(line("tier")), "it has both a model and a tier", "remove one"));
    }
    let tools = field("tools").map(|field| field.tools(catalog)).transpose()?;
    let names_an_edit = tools.iter().flatten().any(|tool| tool.tool.implies_build_mode);
    let mode = field("mode").map_or(Ok(None), Field::choice)?;
    Ok(Definition {
        name,
        description: text("description")?.unwrap_or_default(),
        tools: tools.map(|tools| tools.into_iter().map(CommandSpec::tool_name).collect()),
        model,
        tier,
        mode: mode.unwrap_or(if names_an_edit { Mode::Build } else { Mode::Plan }),
        source: Source::BuiltIn,
        path: None,
        unknown_keys: fields
            .iter()
            .filter(|it| !KEYS.contains(&it.key.as_str()))
            .map(|it| it.written.clone())
            .collect(),
        prompt,
    })
}
