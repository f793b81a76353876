//! Finds the credentials on a server's command line.

use crate::sys::redact;

const MASK: &str = "***";

/// The words without them, and the credentials. A word may be a whole header or script, with spaces.
pub fn words<'a>(words: impl Iterator<Item = &'a str>) -> (Vec<String>, Vec<String>) {
    let (mut secrets, mut is_announced) = (Vec::new(), false);
    let mut mask = |piece: &str| {
        let is_scheme = ["bearer", "basic", "token"].contains(&&*piece.to_ascii_lowercase());
        let is_flag = piece.starts_with('-');
        let start = match after_secret_name(piece) {
            _ if is_scheme || piece.is_empty() => Some(piece.len()).filter(|_| is_scheme || is_announced),
            _ if is_announced && !is_flag => Some(0),
            None if is_flag && !piece.contains('=') && redact::is_secret(piece) => Some(piece.len()),
            start => start,
        };
        is_announced = start == Some(piece.len());
        match start.map(|start| piece.split_at(start)) {
            Some((name, secret)) if !secret.is_empty() && !is_variable(secret) => {
                secrets.push(secret.to_owned());
                format!("{name}{MASK}")
            }
            _ => redact::urls(piece),
        }
    };
    let masked = words.map(|word| word.split(' ').map(&mut mask).collect::<Vec<_>>().join(" ")).collect();
    (masked, secrets)
}

/// Where the value of `--token=` or `Authorization:` starts.
fn after_secret_name(piece: &str) -> Option<usize> {
    let mut end = 0;
    let mut names =
        piece.split_inclusive(['=', ':']).take_while(|name| name.ends_with(['=', ':']) && !name.contains('/'));
    names.find(|name| {
        end += name.len();
        redact::is_secret(name)
    })?;
    Some(end)
}

fn is_variable(text: &str) -> bool {
    text.starts_with("${") && text.ends_with('}') && !text.contains(":-")
}

/// A parser's complaint without the text that it quotes.
pub fn complaint(why: &str) -> String {
    match why.find('"').zip(why.rfind('"')) {
        Some((first, last)) if first < last => format!("{}{}", why[..first].trim_end(), &why[last + 1..]),
        _ => why.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn credentials_go_and_the_rest_stays() {
        for (line, masked) in [
            ("--api-key|S|--port|80", "--api-key|***|--port|80"),
            ("--token=S|API_KEY=S=S|--no-auth|--fast", "--token=***|API_KEY=***|--no-auth|--fast"),
            ("--header=Authorization: Bearer S|x", "--header=Authorization: Bearer ***|x"),
            ("run --token  S --v", "run --token  *** --v"),
            ("postgres://u:S@${HOST}/db|--key|${KEY}", "postgres://${HOST}/db|--key|${KEY}"),
            ("@scope/keycloak|./auth/main.js", "@scope/keycloak|./auth/main.js"),
        ] {
            assert_eq!(super::words(line.split('|')).0.join("|"), masked);
        }
    }
}
