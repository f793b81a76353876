//! Finds definitions in a language that has no grammar here. One starts at a line that matches a pattern, and lasts for
//! as long as the lines are indented further.

use std::sync::LazyLock;

use regex::Regex;

use super::{Definition, Kind, MAX_DEPTH, MAX_UNSPLIT_BYTES, name_and_symbol};

pub const EXTENSIONS: &[&str] = &[
    "bash", "bats", "clj", "cljs", "cr", "dart", "el", "elm", "ex", "exs", "fish", "fs", "gd", "gleam", "graphql",
    "groovy", "hs", "jl", "lua", "ml", "mli", "nim", "pl", "pm", "proto", "ps1", "r", "sc", "scala", "sh", "sol",
    "sql", "svelte", "vim", "vue", "zig", "zsh",
];

const COMMENT_MARKS: &[&str] = &["#", "//", "/*", "--", "{-", ";", "\"\"\""];

/// The words that may come before a definition's keyword.
const MODIFIERS: &str = "\
abstract|actual|annotation|async|case|data|default|enum|expect|export|extern|final|implicit|infix|inline|inner|\
internal|lazy|local|mutable|open|operator|override|partial|private|protected|pub|public|sealed|static|suspend|value";
const TYPE_KEYWORDS: &str =
    "class|contract|data|defmodule|defprotocol|interface|message|mixin|newtype|object|service|trait|type";
const FUNCTION_KEYWORDS: &str = "def|defp|defmacro|defmacrop|defguard|fn|fun|func|function!?|macro|proc|sub";

/// The forms of a definition's first line. The group is the name, which may be qualified.
static PATTERNS: LazyLock<Vec<(Kind, Regex)>> = LazyLock::new(|| {
    let prefix = format!(r"^(?:template *<.*> *)?(?:(?:{MODIFIERS})(?:\[[a-z0-9]+\])? +)*");
    let name = r"([A-Za-z_][A-Za-z0-9_.:]*[?!]?)";
    let export_macro = "(?:[A-Z]+_[A-Z_]+ +)?";
    let forms = [
        (Kind::Type, format!("(?:{TYPE_KEYWORDS}) +{export_macro}{name}")),
        // In C, these words also start a variable or a function of that type.
        (Kind::Type, format!("(?:struct|enum) +{export_macro}{name} *(?:$|[{{(<=]|: |final|//)")),
        (Kind::Type, format!("const +{name} *= *(?:packed +|extern +)?(?:struct|enum|union)")),
        (
            Kind::Type,
            format!("(?i:create +(?:or +replace +)?(?:table|view|function|procedure) +(?:if +not +exists +)?){name}"),
        ),
        (Kind::Function, format!("(?:{FUNCTION_KEYWORDS}) +(?:<.*?> +)?{name}")),
        (Kind::Function, r"\((?:defn-?|defun|defmacro) +([^ ()]+)".to_owned()),
        (Kind::Function, format!("{name} *(?:=|<-) *function[ (]")),
        // These are a function of the shell, and a signature in Haskell.
        (Kind::Function, r"([A-Za-z_][A-Za-z0-9_:.-]*) *\(\) *\{?$".to_owned()),
        (Kind::Function, "([a-z_][A-Za-z0-9_']*) +:: ".to_owned()),
    ];
    let compile = |(kind, form)| (kind, Regex::new(&format!("{prefix}{form}")).expect("the pattern is valid"));
    forms.into_iter().map(compile).collect()
});

/// A line that has code. Blank lines, comments and the insides of long strings are left out.
struct Line<'a> {
    /// The start of the comments and attributes directly above the line, or else of the line.
    start: usize,
    end: usize,
    indent: usize,
    code: &'a str,
}

pub fn definitions(text: &str) -> Vec<Definition> {
    definitions_in(&code_lines(text), None, 0)
}

fn code_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut end = 0;
    let mut preamble_start = None;
    let mut attribute_indent = None;
    // This is the mark that ends the comment or the string that the line is in.
    let mut closing_mark: Option<&str> = None;
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let code = line.trim();
        if let Some(mark) = closing_mark {
            closing_mark = closing_mark.filter(|_| !code.contains(mark));
            continue;
        }
        closing_mark = unclosed_mark(code);
        let indent = line.len() - line.trim_start().len();
        let is_attribute = code.starts_with('@');
        let continues_attribute = !code.is_empty()
            && attribute_indent.is_some_and(|attribute| {
                indent > attribute || (indent == attribute && code.starts_with([')', ']', '}']))
            });
        if !continues_attribute {
            attribute_indent = is_attribute.then_some(indent);
        }

        if code.is_empty() {
            preamble_start = None;
        } else if is_attribute || continues_attribute || COMMENT_MARKS.iter().any(|mark| code.starts_with(mark)) {
            preamble_start.get_or_insert(start);
        } else {
            lines.push(Line { start: preamble_start.take().unwrap_or(start), end, indent, code });
        }
    }
    lines
}

/// Returns the mark that will close a comment or a string that this line leaves open.
fn unclosed_mark(code: &str) -> Option<&'static str> {
    if code.matches("\"\"\"").count() % 2 == 1 {
        return Some("\"\"\"");
    }
    let marks = [("/*", "*/"), ("{-", "-}"), ("--[[", "]]")];
    marks.into_iter().find(|(open, close)| code.starts_with(open) && !code.contains(close)).map(|(_, close)| close)
}

fn definitions_in(mut lines: &[Line], owner: Option<&str>, depth: usize) -> Vec<Definition> {
    let mut found = Vec::new();
    while let [first, rest @ ..] = lines {
        lines = rest;
        let Some((kind, qualified)) = defined_by(first.code) else { continue };
        let length = rest.iter().take_while(|line| continues(line, first, qualified)).count();
        let (body, after) = rest.split_at(length);
        lines = after;

        let bytes = first.start..body.last().unwrap_or(first).end;
        let (own_owner, name) = qualified.rsplit_once(['.', ':']).unzip();
        let owner = own_owner.map(|owner| owner.trim_end_matches(':')).or(owner);
        let (name, symbol) = name_and_symbol(owner, ".", name.unwrap_or(qualified));
        let has_members = (kind == Kind::Type || bytes.len() > MAX_UNSPLIT_BYTES) && depth < MAX_DEPTH;
        let members = if has_members { definitions_in(body, Some(&name), depth + 1) } else { Vec::new() };
        found.push(Definition { bytes, kind, name, symbol, is_test: false, members });
    }
    found
}

fn defined_by(code: &str) -> Option<(Kind, &str)> {
    let (kind, name) = PATTERNS.iter().find_map(|(kind, pattern)| Some((*kind, pattern.captures(code)?.get(1)?)))?;
    // A line such as `class Cart;` only announces a type, and one that ends in a comma is a template's parameter.
    let is_announcement = kind == Kind::Type && code.ends_with([';', ',']) && !code.contains(['{', '(']);
    (!is_announcement).then(|| (kind, name.as_str().trim_end_matches(['.', ':'])))
}

/// Returns whether `line` is still part of the definition of `name` that starts at `first`. At the same indentation, a
/// line continues it if it opens or closes the body, or starts another clause.
fn continues(line: &Line, first: &Line, name: &str) -> bool {
    if line.indent != first.indent {
        return line.indent > first.indent;
    }
    let first_word = line.code.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_equation = first.code.contains(" :: ") && first_word == name;
    line.code.starts_with(['{', '}', ')', ']'])
        || matches!(first_word, "end" | "endfunction" | "rescue" | "catch" | "after" | "else")
        || is_equation
        || defined_by(line.code).is_some_and(|(_, other)| other == name)
}
