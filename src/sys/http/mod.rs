//! Blocking HTTP that trusts the system's certificates and follows the proxy variables.

pub mod address;
mod cookies;
mod hang_up;
pub mod server;
pub mod sse;
mod stream;

use std::{io, sync::Arc, sync::LazyLock, time::Duration};

use ureq::{
    Agent, Proxy,
    tls::{RootCerts, TlsConfig},
    unversioned::{
        resolver::{DefaultResolver, Resolver},
        transport::{Connector, DefaultConnector},
    },
};
use url::{Host, Url};

pub use ureq::http::Method;

pub use self::{
    cookies::Cookies,
    stream::{Response, get_from, request, send},
};
use super::{env, redact};

/// Why a request got no answer.
#[derive(Clone, Copy)]
pub enum FailureKind {
    Dns,
    Refused,
    Tls,
    Timeout,
    Proxy,
    Network,
}

pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
}

/// The start of a response. The body is never read.
pub struct Head {
    pub status: u16,
    pub location: Option<String>,
}

/// An `http` or `https` URL, or why `text` is not one.
pub fn parse_url(text: &str) -> Result<Url, String> {
    match Url::parse(text.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err("it does not start with http:// or https://".to_owned())
        }
        Err(cause) => Err(cause.to_string()),
    }
}

pub const MAX_REDIRECTS: usize = 10;

pub fn is_redirect(status: u16) -> bool {
    matches!(status, 301..=303 | 307 | 308)
}

/// Where a redirect leads, if that is a web address. The credentials stay only where the location names no host.
pub fn redirected(from: &Url, location: &str) -> Option<Url> {
    from.join(location).ok().filter(|next| matches!(next.scheme(), "http" | "https"))
}

/// It follows no redirect, so a key cannot be led to another host.
fn agent(idle_connections: usize, resolver: impl Resolver) -> Agent {
    #[allow(deprecated, reason = "its post-quantum successor may need cmake to build")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("chime/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(idle_connections)
        .build();
    Agent::with_parts(config, DefaultConnector::new().chain(hang_up::HangingUp), resolver)
}

pub fn get(url: &Url, cookies: &mut Cookies, timeout: Duration) -> Result<Head, Failure> {
    static AGENT: LazyLock<Agent> = LazyLock::new(|| agent(0, DefaultResolver::default()));
    let proxy = proxy_for(url)?;
    let is_proxied = proxy.is_some();
    let (bare, authorization) = without_credentials(url);
    let mut request = AGENT.get(bare.as_str());
    if let Some(authorization) = authorization {
        request = request.header("authorization", authorization);
    }
    if let Some(cookie) = cookies.header(url) {
        request = request.header("cookie", cookie);
    }
    let response = request.config().proxy(proxy).timeout_global(Some(timeout)).build().call();
    let response = response.map_err(|cause| classify(&cause, is_proxied))?;
    cookies.keep(response.headers(), url);
    let location = response.headers().get("location");
    Ok(Head {
        status: response.status().as_u16(),
        location: location.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()),
    })
}

/// The address to ask, and its credentials as a header. ureq would send them without undoing their percent-encoding.
pub fn without_credentials(url: &Url) -> (Url, Option<String>) {
    use base64::Engine;
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let decoded: Vec<u8> = percent_encoding::percent_decode_str(&pair).collect();
    let mut bare = url.clone();
    let _ = (bare.set_username(""), bare.set_password(None), bare.set_fragment(None));
    (bare, (pair != ":").then(|| format!("Basic {}", base64::prelude::BASE64_STANDARD.encode(decoded))))
}

/// curl's rules. ureq's own would send plain HTTP to `HTTPS_PROXY`, and loopback to any proxy.
pub fn proxy_address(url: &Url) -> Option<String> {
    let either_case = |name: &str| env::text(name).or_else(|| env::text(&name.to_uppercase()));
    let proxy = either_case(&format!("{}_proxy", url.scheme())).or_else(|| either_case("all_proxy"));
    proxy.filter(|_| !is_direct(url, &either_case("no_proxy").unwrap_or_default()))
}

fn proxy_for(url: &Url) -> Result<Option<Proxy>, Failure> {
    match proxy_address(url) {
        Some(address) => Proxy::new(&address).map(Some).map_err(|_| Failure {
            kind: FailureKind::Proxy,
            detail: "the proxy variable does not hold a usable URL".to_owned(),
        }),
        None => Ok(None),
    }
}

/// A name's final dot makes no other host.
pub fn host_and_port(url: &Url) -> Option<(Host, u16)> {
    Some((Host::parse(url.host_str()?.trim_end_matches('.')).ok()?, url.port_or_known_default()?))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => true,
    }
}

fn is_direct(url: &Url, no_proxy: &str) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    is_loopback(url)
        || no_proxy.split([',', ' ']).any(|entry| {
            let domain = entry.trim_start_matches(['*', '.']).to_ascii_lowercase();
            entry == "*" || host == domain || (!domain.is_empty() && host.ends_with(&format!(".{domain}")))
        })
}

fn classify(cause: &ureq::Error, is_proxied: bool) -> Failure {
    use ureq::Error as E;
    let fault = match cause {
        E::Timeout(_) => FailureKind::Timeout,
        E::HostNotFound => FailureKind::Dns,
        E::Tls(_) | E::Rustls(_) | E::Pem(_) => FailureKind::Tls,
        E::ConnectProxyFailed(_) | E::InvalidProxyUrl => FailureKind::Proxy,
        E::Io(cause) => match cause.kind() {
            io::ErrorKind::ConnectionRefused => FailureKind::Refused,
            io::ErrorKind::TimedOut => FailureKind::Timeout,
            _ if cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => FailureKind::Tls,
            // The standard library gives a failed lookup no kind of its own.
            _ if cause.to_string().contains("failed to lookup address") => FailureKind::Dns,
            _ => FailureKind::Network,
        },
        _ => FailureKind::Network,
    };
    let detail = match cause {
        E::Io(cause) => cause.to_string(),
        E::Timeout(_) => "no answer in time".to_owned(),
        other => redact::urls(&other.to_string()),
    };
    match fault {
        FailureKind::Dns | FailureKind::Refused if is_proxied => {
            Failure { kind: FailureKind::Proxy, detail: format!("cannot reach the proxy: {detail}") }
        }
        _ => Failure { kind: fault, detail },
    }
}
