//! Detects by fixed rules, without a model, that a task is really several tasks, and splits it.
//!
//! The rules search a `masked` copy of the text, in which code and quotations are replaced by underscores of the same
//! byte length. The parts are then cut from the original `text` at the same offsets.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::sys::{pattern::regex, words::display_as_json};

/// The verbs that mark the start of a new instruction.
const VERBS: &[&str] = &[
    "add",
    "build",
    "bump",
    "change",
    "check",
    "clean",
    "convert",
    "create",
    "delete",
    "deploy",
    "describe",
    "document",
    "drop",
    "extract",
    "fix",
    "implement",
    "improve",
    "make",
    "mend",
    "merge",
    "migrate",
    "move",
    "port",
    "publish",
    "refactor",
    "release",
    "remove",
    "rename",
    "replace",
    "review",
    "rewrite",
    "run",
    "set",
    "split",
    "test",
    "translate",
    "update",
    "upgrade",
    "write",
];

static ITEM_NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[\s:;,：；，。])\(?(\d{1,2})(?:[.)]\s+|[、）])"));
static BULLET: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[ \t]*[-*+•]\s+(?:\[[ xX]?\]\s+)?"));
static CLAUSE_SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    let link = r"(?:and|then|also|finally|next|after that)";
    regex(&format!(r"(?i)(?:[;；,]\s*|[.。]\s+|\s+{link},?\s+)(?:{link},?\s+)*"))
});
static FOR_EACH_PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)\b(?:(?:for|in|to|across|on) (?:each|every|all)|each of|every one of)\b(?: of)?(?: the)?[^:：(,]*")
});
static LIST_SEPARATOR: LazyLock<Regex> = LazyLock::new(|| regex(r"\s*(?:[,，、]\s*(?:and\s+)?|\s+and\s+)"));
/// Code or a quotation, inside which a task is never split.
static CODE_OR_QUOTE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?s)```.*?```|`[^`\n]*`|"[^"\n]*""#));

/// The rule by which a task counts as several tasks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "SplitKind")]
pub enum Kind {
    Numbered,
    ManyPart,
    ForEach,
}
display_as_json!(Kind);

pub struct Split {
    pub kind: Kind,
    /// The texts of the parts. The list is empty for a for-each task that does not name its items.
    pub parts: Vec<String>,
}

/// Splits `text` by the first rule that matches. Returns `None` if it is a single task.
pub fn by_rule(text: &str) -> Option<Split> {
    let masked = CODE_OR_QUOTE.replace_all(text, |code: &regex::Captures| "_".repeat(code[0].len()));
    if let Some(parts) = split_numbered(text, &masked) {
        return Some(Split { kind: Kind::Numbered, parts });
    }
    if let Some(parts) = split_bulleted(text, &masked) {
        return Some(Split { kind: Kind::ManyPart, parts });
    }
    if let Some(parts) = split_per_item(text, &masked) {
        return Some(Split { kind: Kind::ForEach, parts });
    }
    let parts = split_clauses(text, &masked)?;
    Some(Split { kind: Kind::ManyPart, parts })
}

/// Removes the punctuation and whitespace around a part, and any conjunction at its end.
fn trim_part(part: &str) -> String {
    let part = part.trim().trim_end_matches(" and").trim_end_matches(" then");
    part.trim_matches(|c: char| c.is_whitespace() || ",;:，；：。".contains(c)).trim_end_matches('.').to_owned()
}

/// Returns the text that follows each marker, or `None` if that makes fewer than two parts. Any text before the first
/// marker is repeated in every part, because each must make sense alone.
fn split_at_markers(text: &str, markers: &[Range<usize>]) -> Option<Vec<String>> {
    if markers.len() < 2 {
        return None;
    }
    let prefix = trim_part(&text[..markers[0].start]);

    let mut parts = Vec::new();
    for (index, marker) in markers.iter().enumerate() {
        let end = markers.get(index + 1).map_or(text.len(), |next| next.start);
        let part = trim_part(&text[marker.end..end]);
        if !part.is_empty() {
            parts.push(if prefix.is_empty() { part } else { format!("{prefix}: {part}") });
        }
    }
    (parts.len() > 1).then_some(parts)
}

/// Splits at item numbers that count up from 1. A number that is out of sequence is ordinary text.
fn split_numbered(text: &str, masked: &str) -> Option<Vec<String>> {
    let mut markers = Vec::new();
    for found in ITEM_NUMBER.captures_iter(masked) {
        if found[1].parse() == Ok(markers.len() + 1) {
            markers.extend(found.get(0).map(|whole| whole.range()));
        }
    }
    split_at_markers(text, &markers)
}

fn split_bulleted(text: &str, masked: &str) -> Option<Vec<String>> {
    let markers: Vec<_> = BULLET.find_iter(masked).map(|bullet| bullet.range()).collect();
    split_at_markers(text, &markers)
}

fn starts_with_verb(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| VERBS.contains(&word.to_lowercase().as_str()))
}

/// Splits two instructions that have a semicolon or "then" between them, or any three or more instructions.
fn split_clauses(text: &str, masked: &str) -> Option<Vec<String>> {
    let mut markers = Vec::new();
    // The first clause has no separator before it, so it gets an empty marker.
    markers.push(0..0);
    let mut has_strong_separator = false;
    for found in CLAUSE_SEPARATOR.find_iter(masked) {
        let separator = found.as_str();
        if separator.contains('；') || starts_with_verb(&masked[found.end()..]) {
            markers.push(found.range());
            has_strong_separator |= separator.contains([';', '；']) || separator.contains("then");
        }
    }

    let parts = split_at_markers(text, &markers)?;
    (parts.len() > 2 || has_strong_separator).then_some(parts)
}

/// Splits "do this for each of a, b and c" into one part for each item. Returns an empty list for a for-each task
/// whose items cannot be told from the text.
fn split_per_item(text: &str, masked: &str) -> Option<Vec<String>> {
    let phrase = FOR_EACH_PHRASE.find(masked)?;
    // Without a list of items, "all" does not mean several tasks: "Check for all errors" is one.
    let says_all = phrase.as_str().to_lowercase().contains(" all");
    let without_items = if says_all { None } else { Some(Vec::new()) };

    let before = trim_part(&text[..phrase.start()]);
    let rest = &text[phrase.end()..];
    let (list, after) = match rest.chars().next() {
        Some('(') => rest[1..].split_once(')').unwrap_or((&rest[1..], "")),
        Some(colon @ (':' | '：')) => (&rest[colon.len_utf8()..], ""),
        _ => match phrase.as_str().to_ascii_lowercase().find(" of ") {
            Some(offset) => (&text[phrase.start() + offset + " of ".len()..], ""),
            None => return without_items,
        },
    };

    // The instruction may follow the items, starting at a verb or after a colon.
    let before_verb = LIST_SEPARATOR.find_iter(list).find(|separator| starts_with_verb(&list[separator.end()..]));
    let (list, after) = match before_verb {
        Some(separator) => (&list[..separator.start()], &list[separator.end()..]),
        None => list.split_once(':').unwrap_or((list, after)),
    };

    let items: Vec<String> = LIST_SEPARATOR.split(list).map(trim_part).filter(|item| !item.is_empty()).collect();
    let action = [before, trim_part(after)].join(" ").trim().to_owned();
    if items.len() < 2 || action.is_empty() {
        return without_items;
    }
    Some(items.iter().map(|item| format!("{action}, for {item}")).collect())
}

#[cfg(test)]
mod tests {
    use super::{Kind::*, *};

    #[test]
    fn splits_compound_tasks() {
        for (text, kind, parts) in [
            ("1. Add a README 2. Add CI", Numbered, "Add a README|Add CI"),
            (
                "Tidy up:\n1) drop Node 16\n2) bump to 2. Tag it",
                Numbered,
                "Tidy up: drop Node 16|Tidy up: bump to 2. Tag it",
            ),
            ("(1) a test, (2) a fix and (3) docs.", Numbered, "a test|a fix|docs"),
            ("1、修复解析器 2、添加测试", Numbered, "修复解析器|添加测试"),
            ("- lint\n- [ ] test", ManyPart, "lint|test"),
            ("Fix the parser; update the docs", ManyPart, "Fix the parser|update the docs"),
            ("Fix the parser and then write a test", ManyPart, "Fix the parser|write a test"),
            (
                "Add retries, update the docs, and bump the version",
                ManyPart,
                "Add retries|update the docs|bump the version",
            ),
            (
                "For each of api, web and cli, add a README",
                ForEach,
                "add a README, for api|add a README, for web|add a README, for cli",
            ),
            ("Add tests for each module: io, net", ForEach, "Add tests, for io|Add tests, for net"),
            ("In every package (a, b) bump serde", ForEach, "bump serde, for a|bump serde, for b"),
            ("Write a test for each endpoint", ForEach, ""),
        ] {
            let split = by_rule(text).unwrap_or_else(|| panic!("{text}"));
            assert_eq!((split.kind, split.parts.join("|").as_str()), (kind, parts), "{text}");
        }
    }

    #[test]
    fn leaves_single_tasks_whole() {
        for text in [
            "Fix the parser and add a test",
            "Upgrade from 1.2 to 2.0",
            "Support red, green and blue",
            "Check for all errors",
            "Explain `for each x; add y; fix z`",
            "Move step 2. It is slow",
            "",
        ] {
            assert!(by_rule(text).is_none(), "{text}");
        }
    }
}
