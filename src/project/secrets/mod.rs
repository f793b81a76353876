//! Finds credentials in text. No value ever leaves this module: a hit has only a line, a kind and a fingerprint.
//!
//! Start at `scan` below. `tokens.rs`, `private_keys.rs` and `assignments.rs` each find one class of credential,
//! `values.rs` tells real values from placeholders, and `file_kind.rs` says what a file's name implies. `exposure.rs`
//! and `suspect.rs` apply the same scanner to what chime would commit, push or send to an embedder. Those two spare
//! only marked lines and documented example keys.

mod assignments;
mod checksums;
mod exposure;
mod file_kind;
pub mod history;
pub mod mask;
mod names;
mod private_keys;
mod sections;
mod stored_values;
pub mod stray;
pub mod suspect;
mod tokens;
mod values;

use std::ops::Range;

use bstr::ByteSlice;
use sha2::{Digest, Sha256};

use self::sections::SectionKind;
pub use self::{exposure::Exposure, file_kind::FileKind, tokens::TokenKind};
use crate::sys::text_windows::Window;

/// The comments that exempt their line.
const ALLOW_MARKERS: [&str; 3] = ["chime:allow", "gitleaks:allow", "pragma: allowlist secret"];
/// The comment that exempts the line after it.
const ALLOW_NEXT_MARKER: &str = "pragma: allowlist nextline secret";
/// How far from a credential its line is searched for a marker. A minified file is one line of any length.
const MAX_LINE_REACH: usize = 2000;
/// The most credentials of one class that are collected from one piece of text.
const MAX_MATCHES: usize = 1000;

/// Returns whether a line has a comment that hides a credential from the scanner.
pub fn has_allow_marker(line: &str) -> bool {
    ALLOW_MARKERS.iter().chain([&ALLOW_NEXT_MARKER]).any(|marker| line.contains(marker))
}

/// What was found.
#[derive(Clone)]
pub enum HitKind {
    PrivateKey,
    Token(&'static TokenKind),
    /// Text that starts as a token does, but has the wrong length or checksum.
    Lookalike(&'static TokenKind),
    /// A key that its issuer publishes as an example.
    Example,
    /// A real-looking value, with the name that it is assigned to.
    Assignment(String),
    UrlPassword,
    /// A value in a format that holds nothing but credentials, such as `.netrc`.
    StoredValue,
}

/// How sure chime is that a hit is a leak.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// The hit is in a test, an example or a place for public keys. Only the guards on fixes heed it.
    Spared,
    /// The value only looks real. The doctor reports it as `credentials`.
    Possible,
    /// The doctor reports the hit as `secrets`.
    Certain,
}

/// One credential in a file.
#[derive(Clone)]
pub struct Hit {
    /// The line, counted from 1.
    pub line: usize,
    pub kind: HitKind,
    pub confidence: Confidence,
    /// A hash of the value, by which the same credential is recognised in another version of the file.
    pub fingerprint: u64,
}

/// A credential's place in a piece of text, before its line and its file are taken into account.
struct Match {
    range: Range<usize>,
    kind: HitKind,
    confidence: Confidence,
}

impl Hit {
    /// Describes the hit in words that follow "holds", without its value.
    pub fn describe(&self) -> String {
        match &self.kind {
            HitKind::PrivateKey => "a private key".to_owned(),
            HitKind::Token(kind) => kind.name_with_article(),
            HitKind::Lookalike(kind) => format!("what looks like {}", kind.name_with_article()),
            HitKind::Example => "a documented example key".to_owned(),
            HitKind::Assignment(name) => format!("a real-looking {name}"),
            HitKind::UrlPassword => "a URL with a real-looking password".to_owned(),
            HitKind::StoredValue => "a password or key".to_owned(),
        }
    }
}

/// Returns the credentials in `text`, which is all or part of a file of the given kind, in the order of their lines.
pub fn scan(file: &FileKind, text: &[u8]) -> Vec<Hit> {
    let mut matches = find_known_forms(text);
    matches.extend(stored_values::find(file, text));
    matches.extend(assignments::find(file, text));
    // The sort is stable, so of two matches at one place the more specific comes first.
    matches.sort_by_key(|found| found.range.start);
    matches.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps && later.rank() > earlier.rank() {
            std::mem::swap(later, earlier);
        }
        overlaps
    });
    matches.retain(|found| !is_allowed(text, found.range.start));
    if matches.is_empty() {
        return Vec::new();
    }

    let sections = file.sections(text);
    let (mut line, mut counted_to) = (1, 0);
    let to_hit = |Match { range, kind, confidence }| {
        line += memchr::memchr_iter(b'\n', &text[counted_to..range.start]).count();
        counted_to = range.start;
        let section = sections.iter().find(|section| section.range.contains(&range.start)).map(|section| section.kind);
        let comment = sections::is_in_doc_comment(text, range.start).then_some(SectionKind::Example);
        let confidence = file.adjust(&kind, confidence, section.or(comment));
        Hit { line, kind, confidence, fingerprint: fingerprint(&text[range]) }
    };
    matches.into_iter().map(to_hit).collect()
}

/// Adds the credentials in one window of a file to `hits`, which holds those of the windows before it. Those that are
/// spared are left out.
pub fn scan_window(file: &FileKind, window: &Window, hits: &mut Vec<Hit>) {
    let earlier_count = hits.len();
    for mut hit in scan(file, window.text) {
        hit.line += window.lines_before;
        let is_repeated = hits[..earlier_count]
            .iter()
            .any(|earlier| earlier.line == hit.line && earlier.confidence >= hit.confidence);
        // Only what is certain is kept past the limit, so that a flood of possible hits cannot hide it.
        let limit = if hit.confidence == Confidence::Certain { 2 * MAX_MATCHES } else { MAX_MATCHES };
        let is_reported = hit.confidence > Confidence::Spared;
        if is_reported && hits.len() < limit && !is_repeated {
            hits.push(hit);
        }
    }
}

impl Match {
    /// Ranks two matches at one place. A known form decides, even where it says that the value is harmless.
    fn rank(&self) -> u8 {
        match self.kind {
            HitKind::PrivateKey | HitKind::Token(_) | HitKind::Example => 2,
            _ if self.confidence == Confidence::Certain => 1,
            _ => 0,
        }
    }
}

/// Finds the credentials that can be recognised without knowing anything about their file.
fn find_known_forms(text: &[u8]) -> Vec<Match> {
    let mut matches = private_keys::find(text);
    matches.extend(tokens::find(text));
    matches
}

/// Returns whether the line that holds `position` is marked as allowed.
fn is_allowed(text: &[u8], position: usize) -> bool {
    let before = &text[position.saturating_sub(MAX_LINE_REACH)..position];
    let after = &text[position..text.len().min(position + MAX_LINE_REACH)];
    let mut earlier_lines = before.rsplit_str("\n");
    let halves = [earlier_lines.next(), after.split_str("\n").next()];
    halves.iter().flatten().any(|half| ALLOW_MARKERS.iter().any(|marker| half.contains_str(marker)))
        || earlier_lines.next().is_some_and(|line| line.contains_str(ALLOW_NEXT_MARKER))
}

/// Returns the first eight bytes of the value's SHA-256.
fn fingerprint(value: &[u8]) -> u64 {
    Sha256::digest(value).iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte))
}

#[cfg(test)]
mod tests;
