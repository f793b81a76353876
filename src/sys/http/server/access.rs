//! Decides who may use the server, from a request's Host, Origin and Authorization headers.

use std::net::IpAddr;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use super::{Head, Rejection, StatusCode};
use crate::{
    error::{Code, Error},
    sys::http,
};

/// Fails for an address that other machines can reach, since the server has no TLS.
pub fn require_loopback(address: IpAddr) -> Result<(), Error> {
    if address.is_loopback() {
        return Ok(());
    }
    let message =
        format!("{address} is not loopback, and chime has no TLS: the token and all reports would travel in clear");
    let hint = "serve 127.0.0.1 behind an SSH tunnel or a TLS proxy; on a network that encrypts, add --without-tls";
    Err(Error::new(Code::Usage, message, hint))
}

/// The secret that clients must send as `Authorization: Bearer …`.
pub struct BearerToken {
    /// The token's SHA-256. All digests have the same length, so comparing them does not reveal the token's length.
    digest: [u8; 32],
}

impl BearerToken {
    pub fn new(token: &str) -> Self {
        Self { digest: Sha256::digest(token).into() }
    }

    /// Returns whether the value of an Authorization header carries this token.
    fn matches(&self, authorization: &str) -> bool {
        let Some((scheme, token)) = authorization.split_once(' ') else { return false };
        scheme.eq_ignore_ascii_case("bearer") && self.is(token.trim())
    }

    /// Returns whether `token` is this token. The comparison takes constant time.
    pub fn is(&self, token: &str) -> bool {
        Sha256::digest(token).as_slice().ct_eq(&self.digest).into()
    }
}

/// The checks that every request must pass before its body is read.
pub struct AccessPolicy {
    /// The token to require, or `None` to serve clients without one.
    pub token: Option<BearerToken>,
    /// The server's names, in addition to `localhost` and the loopback addresses.
    pub host_names: Vec<Host>,
    /// The address on which the server listens.
    pub listen_address: IpAddr,
    /// Whether the server has pages of its own, which may then call it by any address that it answers to.
    pub has_pages: bool,
}

impl AccessPolicy {
    pub(super) fn check(&self, head: &Head) -> Result<(), Rejection> {
        self.check_host(head)?;
        self.check_origin(head)?;
        self.check_token(head)
    }

    /// Stops DNS rebinding, in which a web page points its own host name at this server.
    fn check_host(&self, head: &Head) -> Result<(), Rejection> {
        let host = head.header("host").unwrap_or_default();
        if let Some(url) = parse_origin(&format!("http://{host}")) {
            // Only a name can be rebound, so a server that listens on a network accepts any IP address.
            let is_allowed_address = !self.listen_address.is_loopback() && url.domain().is_none();
            if self.is_own_host(&url) || is_allowed_address {
                return Ok(());
            }
        }
        let reason = format!("this server is not called `{host}`; use its IP address, or give `mcp serve` --host");
        Err(Rejection::new(StatusCode::FORBIDDEN, reason))
    }

    /// Stops requests that a browser makes for a page from another host.
    fn check_origin(&self, head: &Head) -> Result<(), Rejection> {
        let Some(origin) = head.header("origin") else { return Ok(()) };
        // The host has been checked already, so a page from that very host and port is this server's own.
        let is_own_page = self.has_pages && head.is_same_origin();
        if is_own_page || parse_origin(&origin).is_some_and(|url| self.is_own_host(&url)) {
            return Ok(());
        }
        Err(Rejection::new(StatusCode::FORBIDDEN, format!("a page from `{origin}` may not use this server")))
    }

    fn check_token(&self, head: &Head) -> Result<(), Rejection> {
        let Some(token) = &self.token else { return Ok(()) };
        if head.header("authorization").is_some_and(|authorization| token.matches(&authorization)) {
            return Ok(());
        }
        Err(Rejection::new(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong"))
    }

    fn is_own_host(&self, url: &Url) -> bool {
        http::is_loopback(url) || url.host().is_some_and(|host| self.host_names.contains(&host.to_owned()))
    }
}

/// Parses a URL that has only a scheme, a host and an optional port.
fn parse_origin(text: &str) -> Option<Url> {
    http::parse_url(text).ok().filter(|url| url.path() == "/" && !text.contains(['@', '?', '#', ',']))
}
