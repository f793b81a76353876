//! Keeps credentials in URLs out of everything that chime prints or stores.

/// The words that mark a name as that of a secret.
const SECRET_WORDS: &[&str] =
    &["token", "key", "secret", "password", "passwd", "pwd", "auth", "sig", "credential", "jwt", "bypass"];

/// Returns `text` with the credentials removed from each URL in it.
pub fn urls(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(separator) = rest.find("://") {
        let (before, after) = rest.split_at(separator + 3);
        let next_url = after.find("://").unwrap_or(after.len());
        let url_end = after[..next_url].find(char::is_whitespace).unwrap_or(next_url);
        let (url, tail) = after.split_at(url_end);
        clean.push_str(before);
        push_with_secrets_masked(&mut clean, without_userinfo(url, before.ends_with("ssh://")));
        rest = tail;
    }
    clean + rest
}

/// Removes the user name and password from a URL that is given without its scheme.
fn without_userinfo(url: &str, is_ssh: bool) -> &str {
    let authority = &url[..url.find(['/', '?', '#']).unwrap_or(url.len())];
    // A pasted password may hold `/` or `#`, which cuts the authority short. The colon is then followed by no port.
    let has_cut_password = !authority.contains(['@', '['])
        && authority.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let searched = if has_cut_password { url } else { authority };
    match searched.rfind('@') {
        // An SSH user name is no secret, and the URL is useless without it.
        Some(at) if !is_ssh || url[..at].contains(':') => &url[at + 1..],
        _ => url,
    }
}

/// Appends `url` to `clean`, with `***` for the value of each secret parameter.
fn push_with_secrets_masked(clean: &mut String, url: &str) {
    for piece in url.split_inclusive(['?', '&', '#']) {
        let is_parameter = clean.ends_with(['?', '&', '#']);
        match piece.split_once('=') {
            Some((name, _)) if is_parameter && is_secret_name(name) => {
                clean.push_str(name);
                clean.push_str("=***");
                clean.extend(piece.chars().last().filter(|last| "?&#".contains(*last)));
            }
            _ => clean.push_str(piece),
        }
    }
}

/// Returns whether a name, such as that of a query parameter, suggests that its value is a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// Serialises a list of texts without the credentials in their URLs.
pub fn serialize_redacted<S: serde::Serializer>(texts: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(texts.iter().map(|text| urls(text)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn removes_credentials_and_keeps_the_rest() {
        for (text, clean) in [
            ("https://me:pw@host/a@b", "https://host/a@b"),
            ("from https://ghp_x@host/r.git failed", "from https://host/r.git failed"),
            ("https://me:p@w@host", "https://host"),
            ("https://me:p/w#1@host/r", "https://host/r"),
            ("ssh://git@host:22/r", "ssh://git@host:22/r"),
            ("ssh://git:pw@host/r", "ssh://host/r"),
            ("http://h:80/@me?api_key=1&page=2&Sig=3", "http://h:80/@me?api_key=***&page=2&Sig=***"),
            ("git@host:r.git", "git@host:r.git"),
        ] {
            assert_eq!(super::urls(text), clean);
        }
    }
}
