//! `HostGrant`: a host that the user allows sandboxed commands and a model's fetches to reach.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use url::Host;

/// A pattern such as `example.com`, `*.example.com` or an IP address. It covers every port unless it names one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct HostGrant {
    host: Host,
    covers_subdomains: bool,
    port: Option<u16>,
}

impl HostGrant {
    pub fn covers(&self, host: &Host, port: u16) -> bool {
        let is_named = match (&self.host, host) {
            (Host::Domain(granted), Host::Domain(wanted)) if self.covers_subdomains => {
                wanted.strip_suffix(granted).is_some_and(|front| front.ends_with('.'))
            }
            (granted, wanted) => granted == wanted,
        };
        is_named && self.port.is_none_or(|granted| granted == port)
    }

    /// Parses grants that have commas or spaces between them.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::parse).collect()
    }

    pub fn host(&self) -> &Host {
        &self.host
    }
}

impl FromStr for HostGrant {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let refusal = || format!("`{written}` is no host; write one like crates.io, *.npmjs.org or 10.0.0.5:8080");
        let text = written.trim().trim_start_matches("https://").trim_start_matches("http://").trim_end_matches('/');
        let (text, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| refusal())?)),
            None => (text, None),
        };
        let (name, covers_subdomains) = text.strip_prefix("*.").map_or((text, false), |name| (name, true));
        match Host::parse(name.trim_end_matches('.')).map_err(|_| refusal())? {
            Host::Domain(name) if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte)) => {
                Err(refusal())
            }
            host if covers_subdomains && !matches!(&host, Host::Domain(name) if name.contains('.')) => Err(refusal()),
            host => Ok(Self { host, covers_subdomains, port }),
        }
    }
}

impl TryFrom<String> for HostGrant {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<HostGrant> for String {
    fn from(grant: HostGrant) -> Self {
        grant.to_string()
    }
}

impl fmt::Display for HostGrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.covers_subdomains { "*." } else { "" }, self.host)?;
        if let Some(port) = self.port {
            write!(f, ":{port}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grant_opens_that_host_only() {
        for (grant, host, port, is_open) in [
            ("https://Example.com/", "example.com", 80, true),
            ("example.com", "a.example.com", 443, false),
            ("example.com", "example.com.evil.test", 443, false),
            ("*.example.com", "a.b.example.com", 443, true),
            ("*.example.com", "badexample.com", 443, false),
            ("[::1]:80", "[::1]", 81, false),
            ("127.0.0.1", "localhost", 80, false),
        ] {
            assert_eq!(
                grant.parse::<HostGrant>().unwrap().covers(&Host::parse(host).unwrap(), port),
                is_open,
                "{grant} {host}"
            );
        }
        for bad in ["", "*", "*.com", "a b", "a/b", "a:x", "u@h", "a.*.com"] {
            assert!(bad.parse::<HostGrant>().is_err(), "{bad}");
        }
    }
}
