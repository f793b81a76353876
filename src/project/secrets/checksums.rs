//! Verifies the checksums that some issuers put at the end of their tokens.

use bstr::ByteSlice;
use serde::Deserialize;

const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BASE36: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// An algorithm, as `tokens.toml` describes it.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Checksum {
    Base62Crc32,
    Base36Crc32,
    HexLeCrc32,
    Bech32,
}

impl Checksum {
    pub fn is_valid(self, token: &[u8]) -> bool {
        token.ends_with(&self.expected(token))
    }

    /// Returns the characters with which `token` should end.
    pub fn expected(self, token: &[u8]) -> Vec<u8> {
        let without_last = |count: usize| &token[..token.len().saturating_sub(count)];
        match self {
            Self::Base62Crc32 => {
                let (_prefix, random) = without_last(6).split_once_str("_").unwrap_or_default();
                digits(crc32fast::hash(random), BASE62, 6)
            }
            Self::Base36Crc32 => digits(crc32fast::hash(without_last(7)), BASE36, 7),
            Self::HexLeCrc32 => format!("{:08x}", crc32fast::hash(without_last(9)).swap_bytes()).into_bytes(),
            Self::Bech32 => bech32_checksum(without_last(6)).unwrap_or_else(|| b"!".to_vec()),
        }
    }
}

/// Writes `number` with exactly `count` digits from `alphabet`.
fn digits(number: u32, alphabet: &[u8], count: u32) -> Vec<u8> {
    let base = alphabet.len() as u64;
    (0..count).rev().map(|place| alphabet[(u64::from(number) / base.pow(place) % base) as usize]).collect()
}

/// Returns the last six characters of the upper-case Bech32 string that starts with `start`.
fn bech32_checksum(start: &[u8]) -> Option<Vec<u8>> {
    use bech32::{Bech32, Fe32, Fe32IterExt, Hrp};

    let (prefix, data) = start.to_str().ok()?.rsplit_once('1')?;
    let prefix = Hrp::parse(prefix).ok()?;
    let data: Vec<Fe32> = data.chars().map(Fe32::from_char).collect::<Result<_, _>>().ok()?;
    let whole: String = data.into_iter().with_checksum::<Bech32>(&prefix).chars().collect();
    Some(whole[whole.len() - 6..].to_ascii_uppercase().into_bytes())
}
