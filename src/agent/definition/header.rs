//! Parses one agent's file: a YAML header between two `---` lines, followed by the agent's prompt.

use clap::ValueEnum;

use super::{
    Definition, Source,
    yaml::{self, Field, ParseError, Shape},
};
use crate::{
    capability::{Catalog, CommandSpec, Mode, Toolset},
    error::{Code, Error},
    llm::{Effort, Tier},
};

const KNOWN_KEYS: [&str; 7] = ["name", "description", "tools", "model", "tier", "effort", "mode"];
/// Words that mark a key as a restriction in another program's agent files, as in `disallowedTools` and `maxTurns`.
const RESTRICTION_WORDS: &[&str] = &[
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

/// Parses an agent's file. `default_name` is used if the header has no `name`.
pub fn parse(text: &str, default_name: &str, catalog: &Catalog) -> Result<Definition, ParseError> {
    let lines: Vec<&str> = text.lines().collect();
    let (opening_index, closing_index) = find_delimiters(&lines)?;
    // The padding makes the YAML parser's line numbers match the file's.
    let padding = "\n".repeat(opening_index + 1);
    let header = padding + &lines[opening_index + 1..closing_index].join("\n");
    let prompt = lines[closing_index + 1..].join("\n").trim().to_owned();

    let mut fields = Vec::new();
    let syntax_result = yaml::read_fields(&header, &mut fields);
    let with_name = |error| ParseError { agent_name: declared_name(&fields), ..error };
    syntax_result.map_err(with_name)?;

    let definition = build_definition(&fields, default_name, prompt, catalog).map_err(with_name)?;
    if definition.prompt.is_empty() {
        let error = ParseError::at(closing_index + 1, "no prompt follows the header", "write what the agent is to do");
        return Err(with_name(error));
    }
    Ok(definition)
}

/// Returns the indexes of the two `---` lines. Only blank lines may come before the first.
fn find_delimiters(lines: &[&str]) -> Result<(usize, usize), ParseError> {
    let is_delimiter = |line: &&str| line.trim_end() == "---";
    let opening_index = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
    let opening_line = opening_index + 1;
    if !lines.get(opening_index).is_some_and(is_delimiter) {
        return Err(ParseError::at(opening_line, "it has no header", "start it with `---`, `name: NAME` and `---`"));
    }
    let Some(header_length) = lines[opening_index + 1..].iter().position(is_delimiter) else {
        return Err(ParseError::at(opening_line, "the header is never closed", "end it with a line of `---`"));
    };
    Ok((opening_index, opening_index + 1 + header_length))
}

fn find_field<'a>(fields: &'a [Field], key: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.key == key)
}

/// Returns the name that the header gives, without checking that it is valid.
fn declared_name(fields: &[Field]) -> Option<String> {
    let scalar = find_field(fields, "name")?.scalars.first()?;
    Some(scalar.text.to_lowercase())
}

fn build_definition(
    fields: &[Field],
    default_name: &str,
    prompt: String,
    catalog: &Catalog,
) -> Result<Definition, ParseError> {
    check_keys(fields)?;
    let line_of = |key| find_field(fields, key).map_or(1, |field| field.line);

    let name = text_value(fields, "name")?.map_or_else(|| default_name.to_owned(), |name| name.to_lowercase());
    if !is_valid_name(&name) {
        let hint = "give it a `name` of up to 40 letters, digits, `-` and `_`";
        return Err(ParseError::at(line_of("name"), format!("`{name}` cannot be an agent's name"), hint));
    }

    let model = text_value(fields, "model")?.filter(|model| model != "inherit");
    let tier: Option<Tier> = enum_value(fields, "tier")?;
    if model.is_some() && tier.is_some() {
        let later_line = line_of("model").max(line_of("tier"));
        return Err(ParseError::at(later_line, "it has both a model and a tier", "remove one"));
    }

    let tools = find_field(fields, "tools").map(|field| resolve_tools(field, catalog)).transpose()?;
    let has_editing_tool = tools.iter().flatten().any(|command| command.tool.implies_build_mode);
    let default_mode = if has_editing_tool { Mode::Build } else { Mode::Plan };
    let mode = enum_value(fields, "mode")?.unwrap_or(default_mode);

    let unknown_fields = fields.iter().filter(|field| !KNOWN_KEYS.contains(&field.key.as_str()));
    Ok(Definition {
        name,
        description: text_value(fields, "description")?.unwrap_or_default(),
        tools: tools.map(|tools| tools.into_iter().map(CommandSpec::tool_name).collect()),
        model,
        tier,
        effort: effort_value(fields)?,
        mode,
        source: Source::BuiltIn,
        path: None,
        unknown_keys: unknown_fields.map(|field| field.key_as_written.clone()).collect(),
        prompt,
    })
}

/// Rejects a known key that is repeated, and an unknown key that looks like a typo or a restriction. Ignoring those
/// could leave the agent with more rights than its author intended. Other unknown keys belong to other programs.
fn check_keys(fields: &[Field]) -> Result<(), ParseError> {
    for (index, Field { key, key_as_written, line, .. }) in fields.iter().enumerate() {
        if KNOWN_KEYS.contains(&key.as_str()) {
            if find_field(&fields[..index], key).is_some() {
                return Err(ParseError::at(*line, format!("`{key}` is given twice"), "remove one"));
            }
        } else if let Some(known) = KNOWN_KEYS.iter().find(|known| strsim::osa_distance(known, key) == 1) {
            let hint = format!("did you mean `{known}`?");
            return Err(ParseError::at(*line, format!("no key is called `{key_as_written}`"), &hint));
        } else if RESTRICTION_WORDS.iter().any(|word| key.contains(word)) {
            let hint = "limit it with `tools` and `mode`";
            return Err(ParseError::at(*line, format!("chime would not obey `{key_as_written}`"), hint));
        }
    }
    Ok(())
}

fn is_valid_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
        && name.chars().count() <= MAX_NAME_CHARS
}

/// Returns a key's text, or `None` if the key is missing, null or empty.
fn text_value(fields: &[Field], key: &str) -> Result<Option<String>, ParseError> {
    let Some(field) = find_field(fields, key) else { return Ok(None) };
    if field.shape != Shape::Scalar {
        return Err(ParseError::at(field.line, format!("`{key}` must be plain text"), "put it in quotes"));
    }
    Ok(field.scalars.first().map(|scalar| scalar.text.clone()).filter(|text| !text.is_empty()))
}

/// Parses a key's text, in any case, as one of an enum's values.
fn enum_value<T: ValueEnum>(fields: &[Field], key: &str) -> Result<Option<T>, ParseError> {
    let Some(field) = find_field(fields, key) else { return Ok(None) };
    let Some(text) = text_value(fields, key)? else { return Ok(None) };
    if let Ok(value) = T::from_str(&text, true) {
        return Ok(Some(value));
    }

    let names: Vec<String> =
        T::value_variants().iter().filter_map(T::to_possible_value).map(|value| value.get_name().to_owned()).collect();
    let hint = format!("choose one of {}", names.join(", "));
    Err(ParseError::at(field.line, format!("no {key} is called `{text}`"), &hint))
}

/// Reads `effort`. Files that other programs share also have levels that lie between chime's, and numbers of
/// tokens, which are left to those programs.
fn effort_value(fields: &[Field]) -> Result<Option<Effort>, ParseError> {
    match text_value(fields, "effort")?.map(|text| text.to_lowercase()).as_deref() {
        Some("inherit" | "auto") => Ok(None),
        Some("none") => Ok(Some(Effort::Off)),
        Some("minimal") => Ok(Some(Effort::Low)),
        Some("xhigh") => Ok(Some(Effort::High)),
        Some(tokens) if tokens.parse::<u64>().is_ok() => Ok(None),
        _ => enum_value(fields, "effort"),
    }
}

/// Returns the commands that the `tools` field names. The value is a YAML list or text, with names of tools or groups
/// that are separated by commas or spaces.
fn resolve_tools<'a>(field: &Field, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>, ParseError> {
    if field.shape == Shape::Other {
        return Err(ParseError::at(field.line, "`tools` must be a list of names", "write `tools: file_read, shell`"));
    }

    let mut chosen: Vec<&CommandSpec> = Vec::new();
    for scalar in &field.scalars {
        for name in scalar.text.split([',', ' ', '\n']).filter(|word| !word.is_empty()) {
            let commands = find_tool_or_group(name, scalar.line, catalog)?;
            // A tool that is named twice keeps only its later place.
            chosen.retain(|earlier| commands.iter().all(|command| command.name != earlier.name));
            chosen.extend(commands);
        }
    }
    Ok(chosen)
}

/// Returns the coding tools that match a name such as `file_read`, `File-Read`, `file` or `file_*`.
fn find_tool_or_group<'a>(name: &str, line: usize, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>, ParseError> {
    let coding_tools = || catalog.commands.iter().filter(|command| command.tool.is_offered_in(Toolset::Coding));
    let tool_name = name.to_lowercase().replace('-', "_");
    let group = tool_name.trim_end_matches("_*");
    let matches: Vec<&CommandSpec> = coding_tools()
        .filter(|command| command.tool_name() == tool_name || command.top_level_name() == group)
        .collect();
    if !matches.is_empty() {
        return Ok(matches);
    }

    let known_names: Vec<String> = coding_tools().map(CommandSpec::tool_name).collect();
    let fallback_hint = "name tools such as file_read, file_grep and shell, or groups such as file and wiki";
    let error = Error::unknown(Code::BadFile, "tool", name, known_names.iter().map(String::as_str), fallback_hint);
    Err(ParseError::at(line, error.message, &error.hint))
}
