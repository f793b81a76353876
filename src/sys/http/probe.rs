//! Sends a GET and reads only the status and the Location header, which is all that a health check needs.

use std::{sync::LazyLock, time::Duration};

use ureq::{Agent, unversioned::resolver::DefaultResolver};
use url::Url;

use super::{CookieJar, Failure, agent, proxy::proxy_for, split_credentials};

/// The parts of a response that a probe reads.
pub struct ProbeResponse {
    pub status: u16,
    pub location: Option<String>,
}

/// Sends a GET with the matching `cookies`, and stores those that the response sets. The body is never read.
pub fn probe(url: &Url, cookies: &mut CookieJar, timeout: Duration) -> Result<ProbeResponse, Failure> {
    static AGENT: LazyLock<Agent> = LazyLock::new(|| agent::build(0, DefaultResolver::default()));

    let proxy = proxy_for(url)?;
    let is_proxied = proxy.is_some();
    let (bare_url, authorization) = split_credentials(url);
    let mut request = AGENT.get(bare_url.as_str());
    if let Some(authorization) = authorization {
        request = request.header("authorization", authorization);
    }
    if let Some(cookie) = cookies.header(url) {
        request = request.header("cookie", cookie);
    }

    let request = request.config().proxy(proxy).timeout_global(Some(timeout)).build();
    let response = request.call().map_err(|cause| Failure::from_ureq(&cause, is_proxied))?;
    cookies.store(response.headers(), url);
    let location = response.headers().get("location");
    Ok(ProbeResponse {
        status: response.status().as_u16(),
        location: location.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()),
    })
}
