//! One task, and how it is spelled: `TEXT (project: web, tier: strong) <!-- t-3fa8c1 -->`.

use std::{fmt, str::FromStr, sync::LazyLock};

use clap::ValueEnum;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::escalation;
use crate::{
    error::{Code, Error, Result},
    fleet::doctor,
    llm::Tier,
    sys::{text, words},
};

const MAX_TEXT_BYTES: usize = 64 << 10;
/// A value with a comma, a bracket or a quote is written as a JSON string.
const TAG: &str = r#"(?i:research|(project|tier|source)\s*:\s*("(?:[^"\\]|\\.)*"|[^,()"]*))"#;

static ID: LazyLock<Regex> = LazyLock::new(|| regex(r"\s*<!--\s*(t-[0-9a-f]{6})\s*-->"));
static TAGS: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"\(\s*{TAG}(?:\s*,\s*{TAG})*\s*\)")));
/// Brackets that name a tier, under any key or none.
static TIER_LIKE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)[(\[（]\s*(?:tier\W[^()\[\]]*|(?:\w+\s*[:=：]\s*)?(?:cheap|balanced|strong))\s*[)\]）]")
});
static ONE_TAG: LazyLock<Regex> = LazyLock::new(|| regex(TAG));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test uses each pattern")
}

/// A task that is not on the list yet.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TaskText")]
pub struct TaskDraft {
    pub text: String,
    /// A registry name or a path.
    pub project: Option<String>,
    pub research: bool,
    /// The lowest that it starts at.
    pub tier: Option<Tier>,
    /// Such as `doctor/readme` or `handoff/P3`.
    #[schemars(with = "Option<String>")]
    pub source: Option<Source>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Source {
    Doctor(doctor::FindingId),
    Handoff(String),
}

#[derive(Clone)]
pub struct Task {
    pub id: String,
    pub draft: TaskDraft,
    pub is_done: bool,
    /// From 1.
    pub line: usize,
    /// What is wrong with its tags.
    pub slip: Option<String>,
}

impl TaskDraft {
    pub fn new(text: &str) -> Result<Self> {
        let text = text::with_unix_endings(text.trim().to_owned());
        let lines = Vec::from_iter(text.lines().map(str::trim_end));
        match lines.join("\n") {
            text if text.is_empty() => Err(Error::new(Code::Usage, "the task is empty", "say what is to be done")),
            text if text.len() > MAX_TEXT_BYTES => Err(Error::new(Code::Usage, "the task is over 64 KiB", "split it")),
            text => Ok(Self { text, ..Self::default() }),
        }
    }

    pub fn title(&self) -> String {
        words::first_line(&self.text, 70)
    }

    pub fn is_much_like(&self, other: &Self) -> bool {
        self.place() == other.place()
            && escalation::are_alike(&escalation::words(&self.text), &escalation::words(&other.text))
    }

    pub(super) fn has_place(&self) -> bool {
        self.research || self.project.is_some()
    }

    /// The project, or that it is research.
    pub fn place(&self) -> &str {
        self.project.as_deref().unwrap_or(if self.research { "research" } else { "-" })
    }

    /// It follows from the text, so a line has it even before it is written there. `salt` tells equal lines apart.
    pub(super) fn id(&self, salt: &str) -> String {
        format!("t-{}", words::hex(&Sha256::digest([&self.text, self.place(), salt].join("\0"))[..3]))
    }

    /// What follows the box. Further lines are indented, so none of them can be taken for a task.
    pub(super) fn spell(&self, id: &str) -> Vec<String> {
        let quoted = |value: &str| {
            let is_plain = value.trim() == value && !value.contains(|c: char| ",()\"<".contains(c) || c.is_control());
            if is_plain { value.to_owned() } else { serde_json::json!(value).to_string() }
        };
        let tags = [
            self.project.as_deref().map(|project| format!("project: {}", quoted(project))),
            self.research.then(|| "research".to_owned()),
            self.tier.map(|tier| format!("tier: {tier}")),
            self.source.as_ref().map(|source| format!("source: {}", quoted(&source.to_string()))),
        ];
        let tags = Some(Vec::from_iter(tags.into_iter().flatten()).join(", ")).filter(|tags| !tags.is_empty());
        let (tags, mut lines) = (tags.map(|tags| format!(" ({tags})")).unwrap_or_default(), self.text.lines());
        let first = format!("{}{tags} <!-- {id} -->", lines.next().unwrap_or_default());
        [first].into_iter().chain(lines.map(|line| format!("  {line}").trim_end().to_owned())).collect()
    }

    /// Takes the last group of tags out of its text, and earlier ones until it has a place. Gives what is wrong with them.
    pub(super) fn take_tags(&mut self) -> Option<String> {
        let mut slip = None;
        while let Some(group) = TAGS.find_iter(&self.text).last().map(|it| it.range()).filter(|_| !self.has_place()) {
            let text = std::mem::take(&mut self.text);
            self.text = format!("{}{}", text[..group.start].trim_end(), &text[group.end..]).trim().to_owned();
            for tag in ONE_TAG.captures_iter(&text[group]) {
                let value = tag.get(2).map_or("", |value| value.as_str().trim());
                let value = serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('`').to_owned());
                match tag.get(1).map(|key| key.as_str().to_lowercase()).as_deref() {
                    None => self.research = true,
                    Some("project") => self.project = Some(value).filter(|value| !value.is_empty()),
                    Some("tier") => {
                        self.tier = Tier::from_str(&value, true).ok();
                        slip = slip.or(self.tier.is_none().then(|| format!("no tier is called `{value}`")));
                    }
                    Some(_) => self.source = value.parse().ok(),
                }
            }
        }
        slip.or((self.research && self.project.is_some()).then(|| "it is both research and a project's".to_owned()))
    }
}

pub(super) fn has_tags(line: &str) -> bool {
    TAGS.is_match(line)
}

/// What is left in the first line of a task's text, and was probably meant as a tag.
pub(super) fn unread_tag(text: &str) -> Option<&str> {
    TIER_LIKE.find(text.lines().next()?).map(|found| found.as_str())
}

pub(super) fn without_id(written: &str) -> (String, Option<String>) {
    match ID.captures_iter(written).last().and_then(|found| found.get(0).zip(found.get(1))) {
        Some((whole, id)) => ([&written[..whole.start()], &written[whole.end()..]].concat(), Some(id.as_str().into())),
        None => (written.to_owned(), None),
    }
}

impl Task {
    /// Why no cycle can take it up.
    pub fn problem(&self) -> Option<Error> {
        let no_place = || match unread_tag(&self.draft.text) {
            Some(tag) => format!("it names no project, since the brackets with `{tag}` hold something that is no tag"),
            None => "it names no project".to_owned(),
        };
        let why = self.slip.clone().or((!self.draft.has_place()).then(no_place))?;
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

    fn from_str(written: &str) -> Result<Self, String> {
        match written.split_once('/') {
            Some(("doctor", finding)) => ValueEnum::from_str(finding, true).map(Self::Doctor),
            Some(("handoff", proposal)) => Ok(Self::Handoff(proposal.to_owned())),
            _ => Err(format!("`{written}` is no source of tasks")),
        }
    }
}

impl TryFrom<String> for Source {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.to_string()
    }
}
