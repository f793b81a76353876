//! Finds access tokens of the forms that `tokens.toml` lists.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use bstr::ByteSlice;
use serde::Deserialize;

use super::{Confidence, HitKind, MAX_MATCHES, Match, checksums::Checksum, fingerprint, values};
use crate::sys::pattern::Pattern;

/// The length of the shortest token.
const MIN_RUN_BYTES: usize = 20;
/// The most that a pattern matches before its keyword, and after it.
const MAX_BYTES_BEFORE: usize = 128;
const MAX_BYTES_AFTER: usize = 4096;
/// How far from a token `publicNear` is looked for.
const NEAR_BYTES: usize = 600;

/// One entry of `tokens.toml`, which documents the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TokenKind {
    pub(super) name: String,
    pub(super) keywords: Vec<String>,
    pub(super) pattern: Pattern,
    pub(super) checksum: Option<Checksum>,
    #[serde(default)]
    examples: Vec<String>,
    #[serde(default)]
    public_near: Vec<String>,
}

pub(super) static KINDS: LazyLock<Vec<TokenKind>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Table {
        token: Vec<TokenKind>,
    }
    toml::from_str::<Table>(include_str!("tokens.toml")).expect("a test reads the table").token
});

/// A searcher for all the keywords, and for each keyword the index of its kind.
static KEYWORDS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let keywords =
        || KINDS.iter().enumerate().flat_map(|(index, kind)| kind.keywords.iter().map(move |word| (word, index)));
    let searcher = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(keywords().map(|(word, _)| word));
    (searcher.expect("a test builds it"), keywords().map(|(_, index)| index).collect())
});

/// Which bytes can be part of a token.
static IS_TOKEN_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(byte, b'_' | b'+' | b'/' | b'=' | b'.' | b':' | b'~' | b'-' | b'$');
        byte += 1;
    }
    table
};

pub(super) fn find(text: &[u8]) -> Vec<Match> {
    let (searcher, kind_of_keyword) = &*KEYWORDS;
    let mut matches: Vec<Match> = Vec::new();
    for run in long_runs(text) {
        let mut candidates: Vec<(usize, Range<usize>)> = searcher
            .find_overlapping_iter(&text[run.clone()])
            .map(|found| (kind_of_keyword[found.pattern()], run.start + found.start()..run.start + found.end()))
            .collect();
        // A more specific kind comes earlier in the table, and so is tried first.
        candidates.sort_by_key(|(index, keyword)| (*index, keyword.start));

        let first_of_run = matches.len();
        let mut lookalikes = Vec::new();
        for (index, keyword) in candidates {
            if matches.len() + lookalikes.len() >= MAX_MATCHES {
                break;
            }
            if matches[first_of_run..].iter().any(|found| found.range.contains(&keyword.start)) {
                continue;
            }
            match KINDS[index].match_at(text, keyword) {
                Some(found @ Match { kind: HitKind::Token(_) | HitKind::Example, .. }) => matches.push(found),
                found => lookalikes.extend(found),
            }
        }
        lookalikes
            .retain(|alike| !matches[first_of_run..].iter().any(|found| found.range.contains(&alike.range.start)));
        matches.extend(lookalikes);
    }
    matches
}

/// Returns each run of token bytes that is long enough to be a token.
///
/// Most text has few of those, and most of it is skipped unread: if the last byte of a stretch of the minimum length is
/// not a token byte, no long run starts anywhere in that stretch.
fn long_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_other = |byte: &u8| !IS_TOKEN_BYTE[usize::from(*byte)];
    let mut start = 0;
    std::iter::from_fn(move || {
        while let Some(other) = text.get(start..start + MIN_RUN_BYTES)?.iter().rposition(is_other) {
            start += other + 1;
        }
        let run = start..text[start..].iter().position(is_other).map_or(text.len(), |length| start + length);
        start = run.end;
        Some(run)
    })
}

impl TokenKind {
    pub fn name_with_article(&self) -> String {
        let starts_with_vowel_sound = self.name.starts_with(['A', 'E', 'I', 'O', 'a', 'x'])
            || ["npm", "NVIDIA", "HCP"].iter().any(|letters| self.name.starts_with(letters));
        format!("{} {}", if starts_with_vowel_sound { "an" } else { "a" }, self.name)
    }

    /// Returns the token of this kind that holds the keyword at `keyword`, or else a lookalike that starts with it.
    fn match_at(&'static self, text: &[u8], keyword: Range<usize>) -> Option<Match> {
        // Compiling a pattern costs far more than this test, which most keywords in source code fail.
        let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+/.:~$?=&".contains(byte);
        let before =
            text[..keyword.start].iter().rev().take(MAX_BYTES_BEFORE).take_while(|byte| is_word_byte(byte)).count();
        let after = text[keyword.end..].iter().take(MAX_BYTES_BEFORE).take_while(|byte| is_word_byte(byte)).count();
        let word = &text[keyword.start - before..keyword.end + after];
        let mut long_parts = word.split(|byte| b"/.:=".contains(byte)).filter(|part| part.len() >= MIN_RUN_BYTES);
        if !values::may_be_generated(word) && !long_parts.any(values::may_be_generated) {
            return None;
        }

        let window = &text[..text.len().min(keyword.end + MAX_BYTES_AFTER)];
        let mut from = keyword.start - before;
        while let Some(captures) = self.pattern.regex().captures_at(window, from) {
            let range = captures.get_match().range();
            if range.start > keyword.start {
                break;
            }
            if range.end >= keyword.end && stands_alone(text, &range) {
                return self.judge(text, range, captures.name("secret")?.as_bytes());
            }
            from = range.start + 1;
        }
        self.lookalike_at(text, keyword)
    }

    /// Judges text that matches the pattern, and whose random part is `secret`.
    fn judge(&'static self, text: &[u8], range: Range<usize>, secret: &[u8]) -> Option<Match> {
        let token = &text[range.clone()];
        let is_example = self.examples.contains(&format!("{:016x}", fingerprint(token)));
        if !is_example && !values::is_generated(secret) {
            return None;
        }
        let (kind, confidence) = if is_example {
            (HitKind::Example, Confidence::Spared)
        } else if self.checksum.is_some_and(|checksum| !checksum.is_valid(token)) {
            (HitKind::Lookalike(self), Confidence::Possible)
        } else if self.is_public_at(text, &range) {
            (HitKind::Token(self), Confidence::Spared)
        } else {
            (HitKind::Token(self), Confidence::Certain)
        };
        Some(Match { range, kind, confidence })
    }

    fn is_public_at(&self, text: &[u8], range: &Range<usize>) -> bool {
        let near = &text[range.start.saturating_sub(NEAR_BYTES)..text.len().min(range.end + NEAR_BYTES)];
        self.public_near.iter().any(|sign| near.contains_str(sign))
    }

    /// Returns a match for a distinctive prefix that random text of the wrong length follows. Issuers change the
    /// lengths of their tokens without notice.
    fn lookalike_at(&'static self, text: &[u8], keyword: Range<usize>) -> Option<Match> {
        let prefix = &text[keyword.clone()];
        let is_word = [&b"key-"[..], b"secret_", b"rnd_", b"napi_", b"v1.0-", b"rzp_live_"].contains(&prefix);
        let confidence = match prefix {
            [_, _, _, .., b'_' | b'-'] if !is_word => Confidence::Possible,
            // These are too short to mean much, except in a file of credentials.
            b"sk-" | b"hf_" | b"SG." | b"AKIA" | b"AIza" => Confidence::Spared,
            _ if prefix.starts_with(b"hooks.slack.com/") => Confidence::Spared,
            _ => return None,
        };
        let length =
            text[keyword.end..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-/".contains(byte)).count();
        let range = keyword.start..keyword.end + length;
        let tail = &text[keyword.end..range.end];
        let is_random = tail.split(|byte| b"_-/".contains(byte)).any(values::is_random) && values::is_generated(tail);
        (is_random && stands_alone(text, &range)).then_some(Match { range, kind: HitKind::Lookalike(self), confidence })
    }
}

/// Returns whether the text at `range` is not just part of a longer word, or of a block of base64.
fn stands_alone(text: &[u8], range: &Range<usize>) -> bool {
    let starts_word = match text[..range.start] {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
        // This is the end of a terminal's colour code, as in a saved log.
        [.., b'[' | b';', b'0'..=b'9', b'm'] | [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        [.., earlier, b'-' | b'_' | b'+'] => !earlier.is_ascii_alphanumeric(),
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    };
    let ends_word = match text[range.end..] {
        [b'-' | b'_' | b'+', later, ..] => !later.is_ascii_alphanumeric(),
        [next, ..] => !next.is_ascii_alphanumeric(),
        [] => true,
    };
    starts_word && ends_word
}
