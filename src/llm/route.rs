//! Picks a tier from what the person typed. It is deterministic, and costs no call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::words;

const LONG_CHARS: usize = 600;
const LONG_WORDS: usize = 80;
/// A word that starts with one of these asks for code or reasoning.
const HARD_STEMS: &[&str] = &[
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
const HARD_PHRASES: &[&str] = &[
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
const HARD_CHINESE: &[&str] = &[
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
/// These may go with a greeting. Alone, "ok" may be a go-ahead for real work.
const FILLERS: &[&str] = &[
    "ok", "okay", "good", "great", "cool", "nice", "you", "there", "chime", "a", "lot", "so", "very", "much", "many",
    "again", "好的",
];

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

pub struct Route<'a> {
    pub tier: Tier,
    pub reason: String,
    /// Without the word that forced the tier.
    pub text: &'a str,
}

/// The tier that a leading `/strong`, `/balanced`, `/fast` or `/cheap` forces, that word, and the rest.
pub fn forced(typed: &str) -> Option<(Tier, &str, &str)> {
    let typed = typed.trim_start();
    let (word, rest) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    Some((clap::ValueEnum::from_str(word.strip_prefix('/')?, true).ok()?, word, rest.trim_start()))
}

pub fn choose(typed: &str, flag: Option<Tier>, is_on: bool) -> Route<'_> {
    if let Some((tier, word, text)) = forced(typed) {
        return Route { tier, reason: format!("forced by {word}"), text };
    }
    let (tier, reason) = match flag {
        Some(tier) => (tier, "forced by --tier".to_owned()),
        None if !is_on => (Tier::Balanced, "the router is off".to_owned()),
        None => by_content(typed.trim()),
    };
    Route { tier, reason, text: typed }
}

fn by_content(text: &str) -> (Tier, String) {
    if text.chars().nth(LONG_CHARS - 1).is_some() {
        return (Tier::Strong, format!("{LONG_CHARS} characters or more"));
    }
    if text.split_whitespace().count() >= LONG_WORDS {
        return (Tier::Strong, format!("{LONG_WORDS} words or more"));
    }
    let (lower, english) = (text.to_lowercase(), words::split(text).collect::<Vec<_>>());
    let spaced = format!(" {} ", english.join(" "));
    let is_hard = |word: &&str| !word.starts_with("designat") && HARD_STEMS.iter().any(|stem| word.starts_with(stem));
    let cue = (english.iter().map(String::as_str).find(is_hard))
        .or_else(|| HARD_PHRASES.iter().copied().find(|phrase| spaced.contains(phrase)))
        .or_else(|| HARD_CHINESE.iter().copied().chain(["```"]).find(|cue| text.contains(cue)));
    if let Some(cue) = cue {
        return (Tier::Strong, format!("asks for code or reasoning: {}", cue.trim()));
    }
    let all = || lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match all().any(|word| PLEASANTRIES.contains(&word))
        && all().all(|word| PLEASANTRIES.contains(&word) || FILLERS.contains(&word))
    {
        true => (Tier::Cheap, "a greeting or thanks".to_owned()),
        false => (Tier::Balanced, "an ordinary request".to_owned()),
    }
}
