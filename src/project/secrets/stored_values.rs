//! Finds credentials in the formats that give them no name to recognise: `.netrc`, `.pgpass`, `.htpasswd`, and files
//! that hold one key.

use bstr::ByteSlice;

use super::{
    Confidence, FileKind, HitKind, MAX_MATCHES, Match,
    file_kind::Role,
    values::{self, Strength},
};

pub(super) fn find(file: &FileKind, text: &[u8]) -> Vec<Match> {
    let lines = || text.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty() && !line.starts_with(b"#"));
    let values: Vec<&[u8]> = match file.role {
        Role::Netrc => {
            let words: Vec<&[u8]> = lines().flat_map(ByteSlice::fields).collect();
            words.windows(2).filter(|pair| pair[0] == b"password").map(|pair| pair[1]).collect()
        }
        Role::PasswordTable { fields } => {
            lines().filter_map(|line| line.splitn_str(fields, ":").nth(fields - 1)).collect()
        }
        Role::SingleKey if lines().count() == 1 => {
            lines().filter(|line| values::strength(line) >= Some(Strength::Mixed)).collect()
        }
        _ => return Vec::new(),
    };

    let is_real =
        |value: &&[u8]| value.starts_with(b"$apr1$") || value.starts_with(b"$2y$") || values::strength(value).is_some();
    let to_match = |value: &[u8]| {
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        Match { range: start..start + value.len(), kind: HitKind::StoredValue, confidence: Confidence::Certain }
    };
    values.into_iter().filter(is_real).take(MAX_MATCHES).map(to_match).collect()
}
