//! Parses one agent's file: a YAML header between two `---` lines, followed by the agent's prompt.

use clap::ValueEnum;

use super::{Definition, Source};
use crate::{
    agent::{
        extensions::front_matter::{Field, FrontMatter, ParseError, Shape},
        tools::claude_names,
    },
    capability::{Catalog, CommandSpec, Mode, Toolset},
    config,
    error::{Code, Error},
    llm::{Effort, Tier},
};

/// The keys in their normalised form. The last three are Claude Code's.
const KNOWN_KEYS: [&str; 10] = [
    "name",
    "description",
    "tools",
    "model",
    "tier",
    "effort",
    "mode",
    "disallowedtools",
    "permissionmode",
    "maxturns",
];
/// Words that mark a key as a restriction in another program's agent files, as in `sandboxMode` and `maxTokens`.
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
const MAX_NAME_CHARS: usize = 64;
/// The start of Claude Code's name for a tool of an MCP server.
const MCP_PREFIX: &str = "mcp__";

/// Parses an agent's file. `default_name` is used if the header has no `name`, and `mode_with_all_tools` if it has
/// neither `tools` nor `mode`.
pub fn parse(
    text: &str,
    default_name: &str,
    mode_with_all_tools: Mode,
    catalog: &Catalog,
) -> Result<Definition, ParseError> {
    let document = FrontMatter::parse(text)?;
    let with_name = |error| ParseError { declared_name: document.declared_name(), ..error };
    let definition = build_definition(&document, default_name, mode_with_all_tools, catalog).map_err(with_name)?;
    if definition.prompt.is_empty() {
        let error =
            ParseError::at(document.closing_line, "no prompt follows the header", "write what the agent is to do");
        return Err(with_name(error));
    }
    Ok(definition)
}

fn build_definition(
    document: &FrontMatter,
    default_name: &str,
    mode_with_all_tools: Mode,
    catalog: &Catalog,
) -> Result<Definition, ParseError> {
    check_keys(&document.fields)?;
    let name = document.text("name")?.map_or_else(|| default_name.to_owned(), |name| name.to_lowercase());
    if !is_valid_name(&name) {
        let hint = "give it a `name` of up to 64 letters, digits, `-` and `_`";
        return Err(ParseError::at(document.line_of("name"), format!("`{name}` cannot be an agent's name"), hint));
    }

    let (model, tier) = model_and_tier(document)?;
    let mut missing_tools = Vec::new();
    let listed = document.field("tools").map(|field| resolve_tools(field, catalog, &mut missing_tools)).transpose()?;
    let default_mode = match &listed {
        None => mode_with_all_tools,
        Some(tools) if tools.iter().any(|command| command.tool.implies_build_mode) => Mode::Build,
        Some(_) => Mode::Plan,
    };
    let tools = without_disallowed(listed, document, catalog)?;
    // Claude Code's other permission modes allow more, which a file may not ask for.
    let is_plan = document.text("permissionMode")?.is_some_and(|mode| mode.eq_ignore_ascii_case("plan"));
    let mode = if is_plan { Mode::Plan } else { enum_value(document, "mode")?.unwrap_or(default_mode) };
    let not_a_count = |reason| {
        ParseError::at(document.line_of("maxTurns"), format!("`maxTurns` is wrong: {reason}"), "give a number")
    };

    // Nearly all of Claude Code's agents have a `color`, which nobody misses.
    let unknown_fields =
        document.fields.iter().filter(|field| !KNOWN_KEYS.contains(&field.key.as_str()) && field.key != "color");
    Ok(Definition {
        name,
        description: document.text("description")?.unwrap_or_default(),
        tools: tools.map(|tools| tools.into_iter().map(CommandSpec::tool_name).collect()),
        model,
        tier,
        effort: effort_value(document)?,
        mode,
        source: Source::BuiltIn,
        path: None,
        max_rounds: document
            .text("maxTurns")?
            .map(|text| config::parse_count(&text).map_err(not_a_count))
            .transpose()?,
        unknown_keys: unknown_fields.map(|field| field.key_as_written.clone()).collect(),
        package_name: None,
        missing_tools,
        prompt: document.body.clone(),
    })
}

/// Reads `model` and `tier`. Claude Code's short names for its models stand for tiers, so that they work with any
/// backend.
fn model_and_tier(document: &FrontMatter) -> Result<(Option<String>, Option<Tier>), ParseError> {
    let model = document.text("model")?.filter(|model| !model.eq_ignore_ascii_case("inherit"));
    let tier: Option<Tier> = enum_value(document, "tier")?;
    if model.is_some() && tier.is_some() {
        let later_line = document.line_of("model").max(document.line_of("tier"));
        return Err(ParseError::at(later_line, "it has both a model and a tier", "remove one"));
    }
    Ok(match model.as_deref().unwrap_or_default().to_lowercase().trim_end_matches("[1m]") {
        "haiku" => (None, Some(Tier::Cheap)),
        "sonnet" => (None, Some(Tier::Balanced)),
        "default" => (None, None),
        "opus" | "opusplan" | "fable" => (None, Some(Tier::Strong)),
        _ => (model, tier),
    })
}

/// Takes the tools of `disallowedTools` out of those that are listed, or out of all tools.
fn without_disallowed<'a>(
    listed: Option<Vec<&'a CommandSpec>>,
    document: &FrontMatter,
    catalog: &'a Catalog,
) -> Result<Option<Vec<&'a CommandSpec>>, ParseError> {
    let Some(field) = document.field("disallowedTools") else { return Ok(listed) };
    let mut other_names = Vec::new();
    let disallowed = resolve_tools(field, catalog, &mut other_names)?;
    // chime cannot take away one tool of a server, so it takes away all of them.
    let disallows_a_server = other_names.iter().any(|name| name.starts_with(MCP_PREFIX));

    let mut tools = listed.unwrap_or_else(|| coding_tools(catalog).collect());
    tools.retain(|tool| {
        !(disallows_a_server && tool.tool.is_mcp_client) && disallowed.iter().all(|other| other.name != tool.name)
    });
    Ok(Some(tools))
}

/// Rejects a known key that is repeated, and an unknown key that looks like a typo or a restriction. Ignoring those
/// could leave the agent with more rights than its author intended. Other unknown keys belong to other programs.
fn check_keys(fields: &[Field]) -> Result<(), ParseError> {
    for (index, Field { key, key_as_written, line, .. }) in fields.iter().enumerate() {
        if KNOWN_KEYS.contains(&key.as_str()) {
            if fields[..index].iter().any(|earlier| earlier.key == *key) {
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

/// Parses a key's text, in any case, as one of an enum's values.
fn enum_value<T: ValueEnum>(document: &FrontMatter, key: &str) -> Result<Option<T>, ParseError> {
    let Some(text) = document.text(key)? else { return Ok(None) };
    if let Ok(value) = T::from_str(&text, true) {
        return Ok(Some(value));
    }

    let names: Vec<String> =
        T::value_variants().iter().filter_map(T::to_possible_value).map(|value| value.get_name().to_owned()).collect();
    let hint = format!("choose one of {}", names.join(", "));
    Err(ParseError::at(document.line_of(key), format!("no {key} is called `{text}`"), &hint))
}

/// Reads `effort`. Files that other programs share also have levels that lie between chime's, and numbers of
/// tokens, which are left to those programs.
fn effort_value(document: &FrontMatter) -> Result<Option<Effort>, ParseError> {
    match document.text("effort")?.map(|text| text.to_lowercase()).as_deref() {
        Some("inherit" | "auto") => Ok(None),
        Some("none") => Ok(Some(Effort::Off)),
        Some("minimal") => Ok(Some(Effort::Low)),
        Some("xhigh") => Ok(Some(Effort::High)),
        Some(tokens) if tokens.parse::<u64>().is_ok() => Ok(None),
        _ => enum_value(document, "effort"),
    }
}

/// Returns the commands that the `tools` field names. The value is a YAML list or text, with names of tools or groups
/// that are separated by commas or spaces. Claude Code's tools that chime has nothing for are added to `missing`.
fn resolve_tools<'a>(
    field: &Field,
    catalog: &'a Catalog,
    missing: &mut Vec<String>,
) -> Result<Vec<&'a CommandSpec>, ParseError> {
    if field.shape == Shape::Other {
        return Err(ParseError::at(
            field.line,
            format!("`{}` must be a list of names", field.key_as_written),
            "write `tools: file_read, shell`",
        ));
    }

    let mut chosen: Vec<&CommandSpec> = Vec::new();
    for scalar in &field.scalars {
        for name in scalar.text.split([',', ' ', '\n']).filter(|word| !word.is_empty()) {
            let commands = match claude_names::to_chime(name) {
                Some(names) => {
                    coding_tools(catalog).filter(|command| names.contains(&command.tool_name().as_str())).collect()
                }
                None if name == "*" => coding_tools(catalog).collect(),
                None if name.starts_with(MCP_PREFIX) => Vec::new(),
                None => find_tool_or_group(name, scalar.line, catalog)?,
            };
            if commands.is_empty() {
                missing.push(name.to_owned());
            }
            // A tool that is named twice keeps only its later place.
            chosen.retain(|earlier| commands.iter().all(|command| command.name != earlier.name));
            chosen.extend(commands);
        }
    }
    Ok(chosen)
}

fn coding_tools(catalog: &Catalog) -> impl Iterator<Item = &CommandSpec> {
    catalog.commands.iter().filter(|command| command.tool.is_offered_in(Toolset::Coding))
}

/// Returns the coding tools that match a name such as `file_read`, `File-Read`, `file` or `file_*`.
fn find_tool_or_group<'a>(name: &str, line: usize, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>, ParseError> {
    if let Some((tool, _)) = name.split_once('(') {
        let hint = format!("write `{tool}` alone, and limit it with `mode` or a hook");
        return Err(ParseError::at(line, format!("chime would not obey the limit in brackets after `{tool}`"), &hint));
    }
    let tool_name = name.to_lowercase().replace('-', "_");
    let group = tool_name.trim_end_matches("_*");
    let matches: Vec<&CommandSpec> = coding_tools(catalog)
        .filter(|command| command.tool_name() == tool_name || command.top_level_name() == group)
        .collect();
    if !matches.is_empty() {
        return Ok(matches);
    }

    let known_names: Vec<String> = coding_tools(catalog).map(CommandSpec::tool_name).collect();
    let fallback_hint = "name tools such as file_read, file_grep and shell, or groups such as file and wiki";
    let error = Error::unknown(Code::BadFile, "tool", name, known_names.iter().map(String::as_str), fallback_hint);
    Err(ParseError::at(line, error.message, &error.hint))
}
