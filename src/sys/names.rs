//! Normalises file names and keys for comparison, and suggests the key that a typo meant.

use std::ffi::OsStr;

use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;

/// The similarity, from 0 to 1, at which a known key is suggested for a typo.
const MIN_SIMILARITY: f64 = 0.7;

/// Folds a name's case and Unicode normal form, as a Mac's usual file system does when it looks the name up.
pub fn fold_case(name: impl AsRef<OsStr>) -> String {
    let name = name.as_ref().to_string_lossy();
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    UniCase::new(name.nfd().collect::<String>()).to_folded_case().nfd().collect()
}

/// Returns a form that all names which look alike share, with plain quotes and dashes and no invisible characters.
/// Keeps the case.
pub fn fold_lookalikes(name: impl AsRef<OsStr>) -> String {
    let to_plain = |c: char| match c {
        '\u{2018}' | '\u{2019}' | '\u{201A}' | '\u{201B}' | '\u{2032}' | '\u{2BC}' | '`' | '\u{B4}' => Some('\''),
        '\u{201C}' | '\u{201D}' | '\u{201E}' | '\u{2033}' => Some('"'),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{FEFF}' => None,
        other => Some(other),
    };
    // NFKC also turns the narrow space in the name of a Mac's screenshot into a plain one.
    name.as_ref().to_string_lossy().chars().filter_map(to_plain).nfkc().collect()
}

/// Normalises a key, so that `capRunUsd`, `capRunUSD` and `cap_run_usd` compare equal.
pub fn normalise_key(written: &str) -> String {
    written.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Returns the known key that is most similar to `written`, if `written` could be a typo for it.
pub fn closest_match<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = normalise_key(written);
    let (_, best) = known
        .into_iter()
        .map(|candidate| (similarity(&written, &normalise_key(candidate)), candidate))
        .filter(|(score, _)| *score >= MIN_SIMILARITY)
        .max_by(|(left, _), (right, _)| left.total_cmp(right))?;
    Some(best)
}

/// Scores two normalised keys by edit distance. A long enough part of the candidate always scores well enough.
fn similarity(written: &str, candidate: &str) -> f64 {
    let edit_score = strsim::normalized_damerau_levenshtein(written, candidate);
    // `excludeFolders` is `index.excludeFolders` without its section, and `capRun` is `capRunUsd` without its unit.
    let is_part = written.len() >= 5 && candidate.contains(written);
    if is_part { edit_score.max(MIN_SIMILARITY) + edit_score / 100.0 } else { edit_score }
}
