//! Defines a task, and parses and formats its line in the task list: `TEXT (project: web, tier: strong) <!-- t-3fa8c1
//! -->`.

use std::{fmt, str::FromStr, sync::LazyLock};

use clap::ValueEnum;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::similarity::{are_similar, keywords};
use crate::{
    error::{Code, Error, Result},
    fleet::doctor,
    llm::Tier,
    sys::{pattern::regex, text, words},
};

const MAX_TEXT_BYTES: usize = 64 << 10;
/// The pattern of one tag. A value that has a comma, a bracket or a quote is written as a JSON string.
const TAG: &str = r#"(?i:research|(project|tier|source)\s*:\s*("(?:[^"\\]|\\.)*"|[^,()"]*))"#;

static ID: LazyLock<Regex> = LazyLock::new(|| regex(r"\s*<!--\s*(t-[0-9a-f]{6})\s*-->"));
static TAG_GROUP: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"\(\s*{TAG}(?:\s*,\s*{TAG})*\s*\)")));
/// A pair of brackets that names a tier, under any key or none.
static TIER_LIKE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)[(\[（]\s*(?:tier\W[^()\[\]]*|(?:\w+\s*[:=：]\s*)?(?:cheap|balanced|strong))\s*[)\]）]")
});
static ONE_TAG: LazyLock<Regex> = LazyLock::new(|| regex(TAG));

/// A task's text and tags, without the id and state that it has on the list.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TaskText")]
pub struct TaskDraft {
    pub text: String,
    /// The project to change, as a registry name or a path.
    pub project: Option<String>,
    /// Whether the task produces a wiki note and changes no project.
    pub research: bool,
    /// The lowest tier at which the task starts.
    pub tier: Option<Tier>,
    /// The origin of an imported task, such as `doctor/readme` or `handoff/P3`.
    #[schemars(with = "Option<String>")]
    pub source: Option<Source>,
}

/// The doctor finding or board proposal from which a task was imported.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Source {
    Doctor(doctor::FindingId),
    Handoff(String),
}

/// A task on the list.
#[derive(Clone)]
pub struct Task {
    pub id: String,
    pub draft: TaskDraft,
    pub is_done: bool,
    /// The number of the task's first line in the file, counted from 1.
    pub line: usize,
    /// A description of what is wrong with the task's tags, if anything is.
    pub tag_error: Option<String>,
}

impl TaskDraft {
    /// Makes an untagged draft, with normalised line endings and no trailing whitespace. Fails if the text is empty or
    /// too long.
    pub fn new(text: &str) -> Result<Self> {
        let text = text::with_unix_endings(text.trim().to_owned());
        let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        if text.is_empty() {
            return Err(Error::new(Code::Usage, "the task is empty", "say what is to be done"));
        }
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::new(Code::Usage, "the task is over 64 KiB", "split it"));
        }
        Ok(Self { text, ..Self::default() })
    }

    pub fn title(&self) -> String {
        words::first_line(&self.text, 70)
    }

    /// Returns whether both tasks have the same target and mostly the same words.
    pub fn is_similar_to(&self, other: &Self) -> bool {
        self.target() == other.target() && are_similar(&keywords(&self.text), &keywords(&other.text))
    }

    /// Returns whether the task names a project or is marked as research.
    pub(super) fn has_target(&self) -> bool {
        self.research || self.project.is_some()
    }

    /// Returns the project's name or path, `research` for a research task, or `-` if the task is neither.
    pub fn target(&self) -> &str {
        self.project.as_deref().unwrap_or(if self.research { "research" } else { "-" })
    }

    /// Derives an id from the text and target, so that a task has an id even before one is written into its line.
    /// `salt` distinguishes identical tasks.
    pub(super) fn id(&self, salt: &str) -> String {
        let digest = Sha256::digest([&self.text, self.target(), salt].join("\0"));
        format!("t-{}", words::hex(&digest[..3]))
    }

    /// Formats the task as it appears after its checkbox. Lines after the first are indented, so that none of them can
    /// be mistaken for another task.
    pub(super) fn to_lines(&self, id: &str) -> Vec<String> {
        let mut tags = Vec::new();
        if let Some(project) = &self.project {
            tags.push(format!("project: {}", quote_tag_value(project)));
        }
        if self.research {
            tags.push("research".to_owned());
        }
        if let Some(tier) = self.tier {
            tags.push(format!("tier: {tier}"));
        }
        if let Some(source) = &self.source {
            tags.push(format!("source: {}", quote_tag_value(&source.to_string())));
        }
        let tags = if tags.is_empty() { String::new() } else { format!(" ({})", tags.join(", ")) };

        let mut text_lines = self.text.lines();
        let mut lines = vec![format!("{}{tags} <!-- {id} -->", text_lines.next().unwrap_or_default())];
        lines.extend(text_lines.map(|line| format!("  {line}").trim_end().to_owned()));
        lines
    }

    /// Moves groups of tags from the text into the fields, from the last group backwards, until the task has a target.
    /// Returns a description of the first thing that is wrong with the tags, if anything is.
    pub(super) fn extract_tags(&mut self) -> Option<String> {
        let mut error = None;
        while !self.has_target() {
            let Some(group) = TAG_GROUP.find_iter(&self.text).last().map(|found| found.range()) else { break };
            let text = std::mem::take(&mut self.text);
            self.text = format!("{}{}", text[..group.start].trim_end(), &text[group.end..]).trim().to_owned();

            for tag in ONE_TAG.captures_iter(&text[group]) {
                let key = tag.get(1).map(|key| key.as_str().to_lowercase());
                let value = unquote_tag_value(tag.get(2).map_or("", |value| value.as_str().trim()));
                match key.as_deref() {
                    None => self.research = true,
                    Some("project") => self.project = (!value.is_empty()).then_some(value),
                    Some("tier") => {
                        self.tier = Tier::from_str(&value, true).ok();
                        if self.tier.is_none() && error.is_none() {
                            error = Some(format!("no tier is called `{value}`"));
                        }
                    }
                    Some(_) => self.source = value.parse().ok(),
                }
            }
        }

        if error.is_none() && self.research && self.project.is_some() {
            error = Some("it is both research and a project's".to_owned());
        }
        error
    }
}

fn quote_tag_value(value: &str) -> String {
    let is_plain = value.trim() == value && !value.contains(|c: char| ",()\"<".contains(c) || c.is_control());
    if is_plain { value.to_owned() } else { serde_json::json!(value).to_string() }
}

/// Reads a tag's value, which may be a JSON string, in backticks or bare.
fn unquote_tag_value(value: &str) -> String {
    serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('`').to_owned())
}

pub(super) fn has_tags(line: &str) -> bool {
    TAG_GROUP.is_match(line)
}

/// Returns any bracketed text in the first line of a task that was probably meant as a tag, but was not parsed as one.
pub(super) fn unparsed_tag(text: &str) -> Option<&str> {
    TIER_LIKE.find(text.lines().next()?).map(|found| found.as_str())
}

/// Removes the last id comment from `line`. Returns the rest of the line, and the id if there was one.
pub(super) fn split_off_id(line: &str) -> (String, Option<String>) {
    let Some(captures) = ID.captures_iter(line).last() else { return (line.to_owned(), None) };
    let comment = captures.get_match();
    let rest = [&line[..comment.start()], &line[comment.end()..]].concat();
    (rest, Some(captures[1].to_owned()))
}

impl Task {
    /// Returns the error that stops any cycle from working on the task, if its tags are wrong or missing.
    pub fn problem(&self) -> Option<Error> {
        let why = if let Some(tag_error) = &self.tag_error {
            tag_error.clone()
        } else if self.draft.has_target() {
            return None;
        } else if let Some(tag) = unparsed_tag(&self.draft.text) {
            format!("it names no project, since the brackets with `{tag}` hold something that is no tag")
        } else {
            "it names no project".to_owned()
        };
        let hint = "end that line with `(project: NAME)` or `(research)`; a tier is cheap, balanced or strong";
        Some(Error::new(Code::BadRow, format!("line {} of INBOX.md: {why}", self.line), hint))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Doctor(finding) => write!(f, "doctor/{finding}"),
            Self::Handoff(proposal) => write!(f, "handoff/{proposal}"),
        }
    }
}

impl FromStr for Source {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/') {
            Some(("doctor", finding)) => ValueEnum::from_str(finding, true).map(Self::Doctor),
            Some(("handoff", proposal)) => Ok(Self::Handoff(proposal.to_owned())),
            _ => Err(format!("`{text}` is no source of tasks")),
        }
    }
}

impl TryFrom<String> for Source {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.to_string()
    }
}
