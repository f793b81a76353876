//! Compares names as a disk that ignores case does, and as a person does.

use std::ffi::OsStr;

use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;

/// The form under which a Mac's usual disk looks a name up: any case, and any Unicode normal form.
pub fn folded(name: impl AsRef<OsStr>) -> String {
    let name = name.as_ref().to_string_lossy();
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    UniCase::new(name.nfd().collect::<String>()).to_folded_case().nfd().collect()
}

/// The form that all names which look alike share. It keeps their case.
pub fn as_typed(name: impl AsRef<OsStr>) -> String {
    let plain = |c: char| match c {
        '\u{2018}' | '\u{2019}' | '\u{201A}' | '\u{201B}' | '\u{2032}' | '\u{2BC}' | '`' | '\u{B4}' => Some('\''),
        '\u{201C}' | '\u{201D}' | '\u{201E}' | '\u{2033}' => Some('"'),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{FEFF}' => None,
        other => Some(other),
    };
    // NFKC also turns the narrow space in the name of a Mac's screenshot into a plain one.
    name.as_ref().to_string_lossy().chars().filter_map(plain).nfkc().collect()
}

/// The form that all spellings of a key share: `capRunUsd`, `capRunUSD` and `cap_run_usd` are one.
pub fn key(written: &str) -> String {
    written.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The known key that `written` is most like, if it is close enough to be a slip for it.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = key(written);
    let likeness = |candidate: &str| {
        let candidate = key(candidate);
        let by_edits = strsim::normalized_damerau_levenshtein(&written, &candidate);
        // `excludeFolders` is `index.excludeFolders` without its section, and `capRun` is `capRunUsd` without its unit.
        let is_part = written.len() >= 5 && candidate.contains(&written);
        if is_part { by_edits.max(0.7) + by_edits / 100.0 } else { by_edits }
    };
    let ranked = known.into_iter().map(|candidate| (likeness(candidate), candidate));
    ranked.filter(|(likeness, _)| *likeness >= 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
