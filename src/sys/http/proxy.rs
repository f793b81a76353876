//! Chooses the proxy for a URL from the environment, by curl's rules.
//!
//! ureq's own rules would send plain HTTP to `HTTPS_PROXY`, and loopback requests to any proxy.

use ureq::Proxy;
use url::Url;

use super::{Failure, FailureKind, is_loopback};
use crate::sys::env;

/// Returns the proxy for `url` as its variable spells it, or `None` if the connection is direct.
pub fn proxy_address(url: &Url) -> Option<String> {
    let address = variable(&format!("{}_proxy", url.scheme())).or_else(|| variable("all_proxy"))?;
    let no_proxy = variable("no_proxy").unwrap_or_default();
    if bypasses_proxy(url, &no_proxy) { None } else { Some(address) }
}

pub(super) fn proxy_for(url: &Url) -> Result<Option<Proxy>, Failure> {
    let Some(address) = proxy_address(url) else { return Ok(None) };
    match Proxy::new(&address) {
        Ok(proxy) => Ok(Some(proxy)),
        // The address is not quoted, because it may hold a password.
        Err(_) => Err(Failure::new(FailureKind::Proxy, "the proxy variable does not hold a usable URL")),
    }
}

/// Reads the variable `name`, or else the same name in upper case.
fn variable(name: &str) -> Option<String> {
    env::text(name).or_else(|| env::text(&name.to_uppercase()))
}

fn bypasses_proxy(url: &Url, no_proxy: &str) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    is_loopback(url)
        || no_proxy.split([',', ' ']).any(|entry| {
            let domain = entry.trim_start_matches(['*', '.']).to_ascii_lowercase();
            entry == "*" || host == domain || (!domain.is_empty() && host.ends_with(&format!(".{domain}")))
        })
}
