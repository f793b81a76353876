//! A line's number with a short hash of its text, such as `12:a3f9`.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// Of a line's text without its ending.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text)[..8].iter().fold(0, |all, byte| all << 8 | u64::from(*byte)))
    }

    pub fn short(self) -> u16 {
        (self.0 >> 48) as u16
    }
}

#[derive(Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String", inline)]
pub struct Anchor {
    /// From 1.
    pub number: usize,
    pub hash: u16,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "AnchoredLine")]
pub struct Shown {
    pub anchor: Anchor,
    /// Without its ending.
    pub text: String,
    /// For a model, a very long line is cut.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, hash): (&str, &str)| {
            let hash = u16::from_str_radix(hash, 16).ok().filter(|_| hash.len() == 4)?;
            Some(Self { number: number.parse().ok().filter(|number| *number > 0)?, hash })
        };
        text.trim().split_once(':').and_then(parse).ok_or("give an anchor as `file read` shows it, such as 12:a3f9")
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:04x}", self.number, self.hash)
    }
}

impl Serialize for Anchor {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
