//! Blocking HTTP: a client that trusts the system's certificates and follows the proxy variables, and a small server.
//!
//! Start at `stream.rs`, which sends most of chime's requests. The client never follows a redirect by itself.

pub mod address;
mod agent;
mod cookies;
mod disconnect;
mod failure;
mod probe;
mod proxy;
pub mod server;
pub mod sse;
mod stream;
mod urls;

pub use ureq::http::Method;

pub use self::{
    cookies::CookieJar,
    failure::{Failure, FailureKind},
    probe::probe,
    proxy::proxy_address,
    stream::{Response, get_pinned, request, send},
    urls::{MAX_REDIRECTS, host_and_port, is_loopback, is_redirect, parse_url, redirect_target, split_credentials},
};
