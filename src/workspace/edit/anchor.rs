//! Defines anchors. An anchor names a line by its number and a short hash of its text, such as `12:a3f9`.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

/// The first 64 bits of the SHA-256 of a line's text, without its ending.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineDigest(u64);

impl LineDigest {
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text)[..8].iter().fold(0, |value, byte| value << 8 | u64::from(*byte)))
    }

    /// Returns the first 16 bits, which are the hash in an anchor.
    pub fn anchor_hash(self) -> u16 {
        (self.0 >> 48) as u16
    }
}

#[derive(Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String", inline)]
pub struct Anchor {
    /// The line number, counted from 1.
    pub number: usize,
    pub hash: u16,
}

#[derive(Serialize, JsonSchema)]
pub struct AnchoredLine {
    pub anchor: Anchor,
    /// The line's text, without its ending.
    pub text: String,
    /// Whether `text` was truncated. Only a very long line that is sent to a model is truncated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const INVALID: &str = "give an anchor as `file read` shows it, such as 12:a3f9";
        let (number, hex) = text.trim().split_once(':').ok_or(INVALID)?;
        match (number.parse(), u16::from_str_radix(hex, 16)) {
            (Ok(number), Ok(hash)) if number > 0 && hex.len() == 4 => Ok(Self { number, hash }),
            _ => Err(INVALID),
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:04x}", self.number, self.hash)
    }
}

impl Serialize for Anchor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
