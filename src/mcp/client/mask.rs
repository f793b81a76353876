//! Masks the credentials in a server's command line and in errors about its definition.

use crate::sys::redact;

const MASK: &str = "***";

/// A command line with its credentials masked, and the credentials themselves.
pub struct MaskedCommandLine {
    pub words: Vec<String>,
    pub secrets: Vec<String>,
}

/// Masks the credentials in a command line. A word may be a whole header or script, so each is split at its spaces.
pub fn command_line<'a>(words: impl Iterator<Item = &'a str>) -> MaskedCommandLine {
    let mut masker = Masker::default();
    let mut masked_words = Vec::new();
    for word in words {
        let pieces: Vec<String> = word.split(' ').map(|piece| masker.mask(piece)).collect();
        masked_words.push(pieces.join(" "));
    }
    MaskedCommandLine { words: masked_words, secrets: masker.secrets }
}

#[derive(Default)]
struct Masker {
    secrets: Vec<String>,
    /// Whether the previous piece, such as `--token` or `Bearer`, says that a secret comes next.
    expects_secret: bool,
}

impl Masker {
    fn mask(&mut self, piece: &str) -> String {
        let secret_start = self.secret_start(piece);
        self.expects_secret = secret_start == Some(piece.len());
        match secret_start.map(|start| piece.split_at(start)) {
            Some((prefix, secret)) if !secret.is_empty() && !is_variable_reference(secret) => {
                self.secrets.push(secret.to_owned());
                format!("{prefix}{MASK}")
            }
            _ => redact::urls(piece),
        }
    }

    /// Returns the offset at which a secret starts. The piece's length means that the secret is in the next piece.
    fn secret_start(&self, piece: &str) -> Option<usize> {
        let is_auth_scheme = ["bearer", "basic", "token"].iter().any(|scheme| piece.eq_ignore_ascii_case(scheme));
        if is_auth_scheme {
            return Some(piece.len());
        }

        let is_flag = piece.starts_with('-');
        if self.expects_secret && !is_flag {
            return Some(0);
        }
        if let Some(start) = value_start_after_secret_name(piece) {
            return Some(start);
        }
        let is_secret_flag = is_flag && !piece.contains('=') && redact::is_secret_name(piece);
        is_secret_flag.then_some(piece.len())
    }
}

/// Returns the offset of the value in a piece such as `--token=VALUE` or `Authorization:VALUE`.
fn value_start_after_secret_name(piece: &str) -> Option<usize> {
    let mut offset = 0;
    for name in piece.split_inclusive(['=', ':']) {
        if !name.ends_with(['=', ':']) || name.contains('/') {
            break;
        }
        offset += name.len();
        if redact::is_secret_name(name) {
            return Some(offset);
        }
    }
    None
}

/// Returns whether `text` is a `${NAME}` reference. A reference with a default does not count, since the default may
/// be a secret.
fn is_variable_reference(text: &str) -> bool {
    text.starts_with("${") && text.ends_with('}') && !text.contains(":-")
}

/// Removes the quoted input from a parser's error message, since the input may be a secret.
pub fn without_quoted_text(message: &str) -> String {
    match message.find('"').zip(message.rfind('"')) {
        Some((first, last)) if first < last => format!("{}{}", message[..first].trim_end(), &message[last + 1..]),
        _ => message.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_credentials_are_masked() {
        for (line, masked) in [
            ("--api-key|S|--port|80", "--api-key|***|--port|80"),
            ("--token=S|API_KEY=S=S|--no-auth|--fast", "--token=***|API_KEY=***|--no-auth|--fast"),
            ("--header=Authorization: Bearer S|x", "--header=Authorization: Bearer ***|x"),
            ("run --token  S --v", "run --token  *** --v"),
            ("postgres://u:S@${HOST}/db|--key|${KEY}", "postgres://${HOST}/db|--key|${KEY}"),
            ("@scope/keycloak|./auth/main.js", "@scope/keycloak|./auth/main.js"),
        ] {
            assert_eq!(super::command_line(line.split('|')).words.join("|"), masked);
        }
    }
}
