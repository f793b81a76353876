//! Spots, by rule, a task that is really several.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::sys::words::display_as_json;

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

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test uses each pattern")
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[\s:;,：；，。])\(?(\d{1,2})(?:[.)]\s+|[、）])"));
static BULLET: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[ \t]*[-*+•]\s+(?:\[[ xX]?\]\s+)?"));
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    let link = r"(?:and|then|also|finally|next|after that)";
    regex(&format!(r"(?i)(?:[;；,]\s*|[.。]\s+|\s+{link},?\s+)(?:{link},?\s+)*"))
});
static EACH: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)\b(?:(?:for|in|to|across|on) (?:each|every|all)|each of|every one of)\b(?: of)?(?: the)?[^:：(,]*")
});
static COMMA: LazyLock<Regex> = LazyLock::new(|| regex(r"\s*(?:[,，、]\s*(?:and\s+)?|\s+and\s+)"));
/// Code is never cut.
static CODE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?s)```.*?```|`[^`\n]*`|"[^"\n]*""#));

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
    /// None for a for-each task that does not list its items.
    pub parts: Vec<String>,
}

pub fn by_rule(text: &str) -> Option<Split> {
    let masked = CODE.replace_all(text, |code: &regex::Captures| "_".repeat(code[0].len()));
    let split = |kind| move |parts| Split { kind, parts };
    (numbered(text, &masked).map(split(Kind::Numbered)))
        .or_else(|| bulleted(text, &masked).map(split(Kind::ManyPart)))
        .or_else(|| for_each(text, &masked).map(split(Kind::ForEach)))
        .or_else(|| clauses(text, &masked).map(split(Kind::ManyPart)))
}

fn tidy(part: &str) -> String {
    let part = part.trim().trim_end_matches(" and").trim_end_matches(" then");
    part.trim_matches(|c: char| c.is_whitespace() || ",;:，；：。".contains(c)).trim_end_matches('.').to_owned()
}

/// What follows each mark. Each keeps what came before the first, since it must make sense alone.
fn between(text: &str, marks: &[std::ops::Range<usize>]) -> Option<Vec<String>> {
    let lead = tidy(&text[..marks.get(1).and(marks.first())?.start]);
    let ends = marks.iter().skip(1).map(|mark| mark.start).chain([text.len()]);
    let parts = marks.iter().zip(ends).map(|(mark, end)| tidy(&text[mark.end..end])).filter(|part| !part.is_empty());
    let parts = Vec::from_iter(parts.map(|part| if lead.is_empty() { part } else { format!("{lead}: {part}") }));
    (parts.len() > 1).then_some(parts)
}

fn numbered(text: &str, masked: &str) -> Option<Vec<String>> {
    let mut marks = Vec::new();
    for found in NUMBER.captures_iter(masked) {
        if found[1].parse() == Ok(marks.len() + 1) {
            marks.extend(found.get(0).map(|whole| whole.range()));
        }
    }
    between(text, &marks)
}

fn bulleted(text: &str, masked: &str) -> Option<Vec<String>> {
    between(text, &Vec::from_iter(BULLET.find_iter(masked).map(|mark| mark.range())))
}

fn starts_with_verb(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| VERBS.contains(&word.to_lowercase().as_str()))
}

/// Two with a semicolon or a "then" between them, or any three.
fn clauses(text: &str, masked: &str) -> Option<Vec<String>> {
    let is_strong = |joint: &regex::Match| joint.as_str().contains([';', '；']) || joint.as_str().contains("then");
    let is_joint = |joint: &regex::Match| joint.as_str().contains('；') || starts_with_verb(&masked[joint.end()..]);
    let joints = Vec::from_iter(JOINT.find_iter(masked).filter(is_joint));
    let marks = Vec::from_iter(std::iter::once(0..0).chain(joints.iter().map(regex::Match::range)));
    between(text, &marks).filter(|parts| parts.len() > 2 || joints.iter().any(is_strong))
}

fn for_each(text: &str, masked: &str) -> Option<Vec<String>> {
    let each = EACH.find(masked)?;
    // "Check for all errors" is one task.
    let is_plain = !each.as_str().to_lowercase().contains(" all");
    let (head, rest) = (tidy(&text[..each.start()]), &text[each.end()..]);
    let (list, tail) = match rest.chars().next() {
        Some('(') => rest[1..].split_once(')').unwrap_or((&rest[1..], "")),
        Some(mark @ (':' | '：')) => (&rest[mark.len_utf8()..], ""),
        _ => match each.as_str().to_ascii_lowercase().find(" of ") {
            Some(at) => (&text[each.start() + at + 4..], ""),
            None => return is_plain.then(Vec::new),
        },
    };
    let verb = COMMA.find_iter(list).find(|comma| starts_with_verb(&list[comma.end()..]));
    let (list, tail) =
        verb.map(|it| (&list[..it.start()], &list[it.end()..])).or(list.split_once(':')).unwrap_or((list, tail));
    let items = Vec::from_iter(COMMA.split(list).map(tidy).filter(|item| !item.is_empty()));
    let action = [head, tidy(tail)].join(" ").trim().to_owned();
    match items.len() > 1 && !action.is_empty() {
        true => Some(items.iter().map(|item| format!("{action}, for {item}")).collect()),
        false => is_plain.then(Vec::new),
    }
}

#[cfg(test)]
mod tests {
    use super::{Kind::*, *};

    #[test]
    fn several_tasks_are_told_from_one() {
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
