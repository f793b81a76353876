//! Checks and parses the text of a setting's value. Flags that take the same kinds of value use these parsers too.

use super::HostGrant;
use crate::sys::{clock, http, size, words};

/// The kind of value that a setting takes.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    /// Model names. They are read as one text, and `config.json` may also give them as an array.
    Models,
    Path,
    Duration,
    Count,
    /// A count that may be 0.
    Number,
    Tokens,
    Switch,
    Cap,
    Hosts,
    /// Items with commas between them.
    List,
    Size,
    Url,
    /// The name of an environment variable.
    Variable,
    /// The name of a theme. `Settings` checks that there is one, because that takes reading files.
    Theme,
    Choice(&'static [&'static str]),
    /// Any of these, with commas between them.
    Choices(&'static [&'static str]),
}

impl Kind {
    pub(super) fn validate(&self, text: &str) -> Result<(), String> {
        match self {
            Self::Text | Self::Models | Self::Path | Self::Theme if text.is_empty() => {
                Err("give a value that is not empty".to_owned())
            }
            Self::Text | Self::Models | Self::Path | Self::Theme | Self::List => Ok(()),
            Self::Variable => parse_variable(text).map(drop),
            Self::Size => size::parse(text).map(drop),
            Self::Url => http::parse_url(text).map(drop),
            Self::Duration => clock::parse_duration(text).map(drop),
            Self::Count => parse_count(text).map(drop),
            Self::Number => parse_number(text).map(drop),
            Self::Tokens => parse_tokens(text).map(drop),
            Self::Switch => parse_switch(text).map(drop),
            Self::Hosts => HostGrant::list(text).map(drop),
            Self::Cap => parse_cap(text).map(drop),
            Self::Choice(choices) if choices.iter().any(|choice| choice.eq_ignore_ascii_case(text)) => Ok(()),
            Self::Choice(choices) => Err(format!("choose one of {}", choices.join(", "))),
            Self::Choices(choices) => split_list(text).try_for_each(|item| {
                Self::Choice(choices).validate(item).map_err(|why| format!("for `{item}`, {why}"))
            }),
        }
    }
}

/// Returns the items of a list that has commas between them.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub fn parse_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=256).contains(count));
    count.ok_or_else(|| "give a whole number from 1 to 256".to_owned())
}

pub(super) fn parse_number(text: &str) -> Result<usize, String> {
    text.parse().ok().filter(|number| *number <= 256).ok_or_else(|| "give a whole number from 0 to 256".to_owned())
}

pub(super) fn parse_variable(text: &str) -> Result<Option<String>, String> {
    if !text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err("give the name of the variable that holds the key, and not the key".to_owned());
    }
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

pub fn parse_tokens(text: &str) -> Result<u64, String> {
    let tokens = text.parse().ok().filter(|tokens| (1..=1_000_000).contains(tokens));
    tokens.ok_or_else(|| "give a whole number from 1 to 1000000".to_owned())
}

pub fn parse_switch(text: &str) -> Result<bool, String> {
    words::parse_bool(text).ok_or_else(|| "give on or off, or 1 or 0".to_owned())
}

/// A spending cap in US dollars, or `None` if the cap is off.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Cap(pub Option<f64>);

impl TryFrom<String> for Cap {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        parse_cap(&text)
    }
}

impl From<Cap> for String {
    fn from(cap: Cap) -> Self {
        cap.0.map_or("off".to_owned(), |dollars| dollars.to_string())
    }
}

pub fn parse_cap(text: &str) -> Result<Cap, String> {
    let dollars = text.trim().trim_start_matches('$').parse().ok().filter(|dollars| (0.0..=1e6).contains(dollars));
    match dollars {
        None if !text.trim().eq_ignore_ascii_case("off") => {
            Err("give US dollars, such as 2 or 0.50, or off".to_owned())
        }
        dollars => Ok(Cap(dollars)),
    }
}
