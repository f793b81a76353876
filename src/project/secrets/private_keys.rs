//! Finds private keys in the PEM, OpenSSH, PGP and PuTTY formats, whether in a file of their own or in a string.

use std::sync::LazyLock;

use bstr::ByteSlice;
use memchr::memmem::Finder;

use super::{Confidence, HitKind, MAX_MATCHES, Match, values};

/// The most that is read after a header. The body of a longer key has shown itself by then.
const MAX_BODY_BYTES: usize = 1024;
/// The length of the shortest key in base64, which is an Ed25519 key in PKCS #8.
const MIN_KEY_CHARS: usize = 60;
const MIN_LINE_CHARS: usize = 16;
const PUTTY_HEADER: &[u8] = b"PuTTY-User-Key-File-";

static LABEL: LazyLock<Finder> = LazyLock::new(|| Finder::new("PRIVATE KEY"));

pub(super) fn find(text: &[u8]) -> Vec<Match> {
    let key_at = |range| Match { range, kind: HitKind::PrivateKey, confidence: Confidence::Certain };
    if text.starts_with(PUTTY_HEADER) {
        return vec![key_at(0..text.len())];
    }

    let mut matches = Vec::new();
    for label in LABEL.find_iter(text) {
        let nearby = label.saturating_sub(32);
        let Some(start) = text[nearby..label].rfind("--BEGIN ").or(text[nearby..label].rfind("- BEGIN ")) else {
            continue;
        };
        let after = &text[label..text.len().min(label + MAX_BODY_BYTES)];
        let Some(body_start) = after.iter().take(24).position(|byte| *byte == b'-') else { continue };
        let (body, has_footer) = match after[body_start..].split_once_str("-END ") {
            Some((body, _)) => (body, true),
            None => (&after[body_start..], false),
        };
        let length = base64_length(body);
        if length == 0 || matches.len() == MAX_MATCHES {
            continue;
        }

        // A document often quotes just the start of a key.
        let is_whole = (has_footer || length >= MIN_KEY_CHARS) && !body.contains_str("...");
        let found = key_at(nearby + start..label + body_start + body.len());
        matches.push(if is_whole { found } else { Match { confidence: Confidence::Spared, ..found } });
    }
    matches
}

/// Counts the base64 that directly follows a header. Code that only handles keys has the header with none.
fn base64_length(body: &[u8]) -> usize {
    let body = body.replace(r"\n", "\n").replace(r"\r", "");
    // The lines with a colon are the headers of an encrypted key or of PGP's armour.
    let lines = body.lines().filter(|line| !line.contains_str(": "));
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    // The quotes and operators that join the lines of a string leave pieces of a byte or two.
    let pieces = lines.flat_map(|line| line.split(move |byte| !is_base64(byte))).filter(|piece| piece.len() > 2);
    let is_key_line =
        |piece: &&[u8]| piece.len() >= MIN_LINE_CHARS && values::may_be_generated(piece) && !values::is_masked(piece);
    pieces.take_while(is_key_line).map(<[u8]>::len).sum()
}
