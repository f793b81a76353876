//! Classifies the ways in which a request can fail to get a response.

use std::io;

use crate::sys::redact;

/// The reason why a request got no response.
#[derive(Clone, Copy)]
pub enum FailureKind {
    Dns,
    /// The connection was refused, or the request could not be sent for another reason.
    Refused,
    Tls,
    Timeout,
    Proxy,
    Network,
}

/// A request that got no complete response. An HTTP error status is a response, not a failure.
pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
}

impl Failure {
    pub(super) fn new(kind: FailureKind, detail: impl ToString) -> Self {
        Self { kind, detail: detail.to_string() }
    }

    /// Converts ureq's error. Behind a proxy, a failed lookup or a refused connection concerns the proxy.
    pub(super) fn from_ureq(cause: &ureq::Error, is_proxied: bool) -> Self {
        let kind = classify(cause);
        let detail = match cause {
            ureq::Error::Io(cause) => cause.to_string(),
            ureq::Error::Timeout(_) => "no answer in time".to_owned(),
            other => redact::urls(&other.to_string()),
        };
        if is_proxied && matches!(kind, FailureKind::Dns | FailureKind::Refused) {
            return Self::new(FailureKind::Proxy, format!("cannot reach the proxy: {detail}"));
        }
        Self { kind, detail }
    }
}

fn classify(cause: &ureq::Error) -> FailureKind {
    use ureq::Error;

    match cause {
        Error::Timeout(_) => FailureKind::Timeout,
        Error::HostNotFound => FailureKind::Dns,
        Error::Tls(_) | Error::Rustls(_) | Error::Pem(_) => FailureKind::Tls,
        Error::ConnectProxyFailed(_) | Error::InvalidProxyUrl => FailureKind::Proxy,
        Error::Io(cause) => match cause.kind() {
            io::ErrorKind::ConnectionRefused => FailureKind::Refused,
            io::ErrorKind::TimedOut => FailureKind::Timeout,
            _ if cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => FailureKind::Tls,
            // The standard library has no `ErrorKind` for a failed lookup.
            _ if cause.to_string().contains("failed to lookup address") => FailureKind::Dns,
            _ => FailureKind::Network,
        },
        _ => FailureKind::Network,
    }
}
