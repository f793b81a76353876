//! Parses `http` and `https` URLs, takes them apart, and resolves redirects.

use base64::{Engine, prelude::BASE64_STANDARD};
use url::{Host, Url};

pub const MAX_REDIRECTS: usize = 10;

/// Parses an `http` or `https` URL. The error says why `text` is not one.
pub fn parse_url(text: &str) -> Result<Url, String> {
    match Url::parse(text.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err("it does not start with http:// or https://".to_owned())
        }
        Err(cause) => Err(cause.to_string()),
    }
}

pub fn is_redirect(status: u16) -> bool {
    matches!(status, 301..=303 | 307 | 308)
}

/// Returns the target of a redirect, if it is an `http` or `https` URL. The credentials of `from` carry over only if
/// `location` names no host.
pub fn redirect_target(from: &Url, location: &str) -> Option<Url> {
    from.join(location).ok().filter(|target| matches!(target.scheme(), "http" | "https"))
}

/// Returns `url` without its credentials and fragment, and the credentials as the value of an Authorization header.
/// ureq would send the credentials without undoing their percent-encoding.
pub fn split_credentials(url: &Url) -> (Url, Option<String>) {
    let mut bare_url = url.clone();
    let _ = bare_url.set_username("");
    let _ = bare_url.set_password(None);
    bare_url.set_fragment(None);

    let credentials = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    if credentials == ":" {
        return (bare_url, None);
    }
    let decoded: Vec<u8> = percent_encoding::percent_decode_str(&credentials).collect();
    (bare_url, Some(format!("Basic {}", BASE64_STANDARD.encode(decoded))))
}

/// Returns the host and the port. A trailing dot is dropped, because `example.com.` is the same host as `example.com`.
pub fn host_and_port(url: &Url) -> Option<(Host, u16)> {
    let host = Host::parse(url.host_str()?.trim_end_matches('.')).ok()?;
    Some((host, url.port_or_known_default()?))
}

/// Returns whether the host is `localhost`, a loopback address, or absent. No name is looked up.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => true,
    }
}
