//! Compiles the regular expressions in chime's own source and built-in tables.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// Compiles a pattern that is part of chime's source, and so cannot be invalid.
pub fn regex(pattern: &str) -> ::regex::Regex {
    ::regex::Regex::new(pattern).expect("a test uses each pattern")
}

/// An ASCII regular expression that is compiled on first use, because a run needs few of those in a table.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    pub source: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        let compile = || RegexBuilder::new(&self.source).unicode(false).build().expect("a test compiles each pattern");
        self.compiled.get_or_init(compile)
    }
}
