//! Decides which calls a hook is for, from its `matcher` and its `if`.

use std::{fmt, path::Path};

use regex::Regex;
use serde_json::{Map, Value};

use crate::sys::words;

/// The calls that a hook is for. The default is all of them.
#[derive(Default)]
pub struct Matcher {
    /// The matcher and the condition as they are written.
    written: Vec<String>,
    /// The patterns that one of a tool's names must fit.
    names: Vec<Regex>,
    /// The pattern in a rule such as `Bash(git push:*)`, which the call's command or file must fit.
    argument: Option<String>,
}

impl Matcher {
    /// Compiles a group's `matcher` and a hook's `if`. Either may be a rule, which is a tool with a pattern in
    /// brackets.
    pub fn new(matcher: Option<&str>, condition: Option<&str>) -> Result<Self, String> {
        let mut compiled = Self::default();
        for text in matcher.into_iter().chain(condition).map(str::trim).filter(|text| !["", "*"].contains(text)) {
            let rule = text.strip_suffix(')').and_then(|text| text.split_once('('));
            let rule = rule.filter(|(tool, _)| !tool.is_empty() && tool.chars().all(|c| c.is_ascii_alphabetic()));
            let names = match rule {
                // In Claude Code, an `Edit` rule is for every tool that changes a file.
                Some(("Edit", _)) => "Edit|Write",
                Some((tool, _)) => tool,
                None => text,
            };
            compiled.names.push(compile_names(names)?);
            compiled.argument = rule.map(|(_, pattern)| pattern.to_owned()).or(compiled.argument);
            compiled.written.push(text.to_owned());
        }
        Ok(compiled)
    }

    /// Returns the first of a tool's names that fits.
    pub fn fitting_name<'a>(&self, names: &'a [String]) -> Option<&'a String> {
        let fits_any = |pattern: &Regex| names.iter().any(|name| pattern.is_match(name));
        let first_fitting = names.iter().find(|name| self.names.first().is_none_or(|pattern| pattern.is_match(name)));
        first_fitting.filter(|_| self.names.iter().all(fits_any))
    }

    /// Returns whether a call's command or file fits. When in doubt it does, because the hook may be a guard.
    pub fn fits_arguments(&self, input: &Map<String, Value>, root: &Path) -> bool {
        let Some(pattern) = &self.argument else { return true };
        if let Some(command) = input.get("command").and_then(Value::as_str) {
            // The pattern may start anywhere, so that a command after `&&` or inside `$(…)` counts too.
            let pieces: Vec<String> =
                pattern.trim_end_matches(":*").split('*').map(|piece| regex::escape(piece.trim())).collect();
            let pattern = format!(r"(?s)(?:^|\W){}", pieces.join(".*").replace(' ', r"\s+"));
            return Regex::new(&pattern).map_or(true, |pattern| pattern.is_match(command));
        }
        let Some(file) = input.get("file_path").and_then(Value::as_str).map(Path::new) else { return true };
        let path = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        words::glob_matches(&format!("**/{pattern}"), path.trim_start_matches('/'))
    }
}

/// As in Claude Code, names joined by `|` must match whole, and anything else is a regular expression.
fn compile_names(matcher: &str) -> Result<Regex, String> {
    let is_list = matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
    let pattern =
        if is_list { format!("(?i)^({})$", matcher.replace(' ', "").replace(',', "|")) } else { matcher.to_owned() };
    Regex::new(&pattern).map_err(|_| format!("its matcher `{matcher}` is not a valid regular expression"))
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written.join(" if "))
    }
}
