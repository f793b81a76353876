//! Chooses a model tier from the text of the user's message. Routing is deterministic and calls no model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::words;

// A message that reaches either length goes to the strong tier.
const LONG_CHARS: usize = 600;
const LONG_WORDS: usize = 80;
/// Word prefixes that signal a request for code or reasoning.
const STRONG_STEMS: &[&str] = &[
    "refactor",
    "debug",
    "analyz",
    "analys",
    "design",
    "redesign",
    "architect",
    "implement",
    "optimiz",
    "optimis",
    "diagnos",
];
/// Phrases that signal a request for code or reasoning. The surrounding spaces make them match whole words only.
const STRONG_PHRASES: &[&str] = &[
    " in depth ",
    " step by step ",
    " root cause ",
    " trade off ",
    " trade offs ",
    " tradeoff ",
    " tradeoffs ",
    " deep dive ",
    " think hard ",
    " prove ",
    " algorithm ",
    " stack trace ",
    " write code ",
    " write a function ",
];
/// Chinese words that signal a request for code or reasoning. They match anywhere, as Chinese has no spaces.
const STRONG_CHINESE_WORDS: &[&str] = &[
    "分析", "重构", "重構", "设计", "設計", "调试", "調試", "架构", "架構", "优化", "優化", "实现", "實現", "深入",
    "推理",
];
const PLEASANTRIES: &[&str] = &[
    "hi",
    "hello",
    "hey",
    "yo",
    "howdy",
    "thanks",
    "thank",
    "thx",
    "ty",
    "cheers",
    "bye",
    "goodbye",
    "morning",
    "afternoon",
    "evening",
    "night",
    "你好",
    "您好",
    "嗨",
    "谢谢",
    "謝謝",
    "谢谢你",
    "多谢",
    "再见",
    "早上好",
    "晚安",
];
/// Words that may accompany a greeting. They are not enough alone, because "ok" may be a go-ahead for real work.
const FILLERS: &[&str] = &[
    "ok", "okay", "good", "great", "cool", "nice", "you", "there", "chime", "a", "lot", "so", "very", "much", "many",
    "again", "好的",
];

/// A class of model by price and ability.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    #[value(alias = "fast")]
    Cheap,
    Balanced,
    Strong,
}

words::display_as_json!(Tier);

impl Tier {
    pub const ALL: [Self; 3] = [Self::Cheap, Self::Balanced, Self::Strong];
}

/// The tier chosen for a message, and the reason for the choice.
pub struct Route<'a> {
    pub tier: Tier,
    pub reason: String,
    /// Whether the user chose the tier, with a prefix or with `--tier`.
    pub is_forced: bool,
    /// The message, without any prefix that forced the tier.
    pub text: &'a str,
}

/// Parses a leading `/strong`, `/balanced`, `/fast` or `/cheap`. Returns the tier that it forces, the prefix as typed,
/// and the rest of the message.
pub fn parse_tier_prefix(message: &str) -> Option<(Tier, &str, &str)> {
    let message = message.trim_start();
    let (prefix, rest) = message.split_once(char::is_whitespace).unwrap_or((message, ""));
    let tier_name = prefix.strip_prefix('/')?;
    let ignore_case = true;
    let tier = clap::ValueEnum::from_str(tier_name, ignore_case).ok()?;
    Some((tier, prefix, rest.trim_start()))
}

/// Chooses the tier for a message. A prefix such as `/strong` comes first, then `--tier`, then the message's content.
pub fn choose(message: &str, tier_flag: Option<Tier>, is_router_on: bool) -> Route<'_> {
    if let Some((tier, prefix, text)) = parse_tier_prefix(message) {
        return Route { tier, reason: format!("forced by {prefix}"), is_forced: true, text };
    }
    let (tier, reason) = match tier_flag {
        Some(tier) => (tier, "forced by --tier".to_owned()),
        None if !is_router_on => (Tier::Balanced, "the router is off".to_owned()),
        None => classify(message.trim()),
    };
    Route { tier, reason, is_forced: tier_flag.is_some(), text: message }
}

/// Returns the tier that the text's length and wording call for, with the reason.
fn classify(text: &str) -> (Tier, String) {
    if text.chars().nth(LONG_CHARS - 1).is_some() {
        return (Tier::Strong, format!("{LONG_CHARS} characters or more"));
    }
    if text.split_whitespace().count() >= LONG_WORDS {
        return (Tier::Strong, format!("{LONG_WORDS} words or more"));
    }
    if let Some(cue) = find_strong_cue(text) {
        return (Tier::Strong, format!("asks for code or reasoning: {cue}"));
    }
    if is_only_pleasantries(text) {
        return (Tier::Cheap, "a greeting or thanks".to_owned());
    }
    (Tier::Balanced, "an ordinary request".to_owned())
}

/// Returns a word, phrase or code fence in `text` that signals a request for code or reasoning.
fn find_strong_cue(text: &str) -> Option<String> {
    let english_words: Vec<String> = words::split(text).collect();
    // "Designate" starts with "design" but is unrelated.
    let is_cue = |word: &str| !word.starts_with("designat") && STRONG_STEMS.iter().any(|stem| word.starts_with(stem));
    if let Some(word) = english_words.iter().find(|word| is_cue(word)) {
        return Some(word.trim().to_owned());
    }

    let padded = format!(" {} ", english_words.join(" "));
    if let Some(phrase) = STRONG_PHRASES.iter().find(|phrase| padded.contains(**phrase)) {
        return Some(phrase.trim().to_owned());
    }
    STRONG_CHINESE_WORDS.iter().copied().chain(["```"]).find(|cue| text.contains(cue)).map(str::to_owned)
}

/// Returns whether `text` is a greeting or thanks, with nothing else but filler words.
fn is_only_pleasantries(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.iter().any(|word| PLEASANTRIES.contains(word))
        && words.iter().all(|word| PLEASANTRIES.contains(word) || FILLERS.contains(word))
}
