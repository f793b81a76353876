//! Decides which hosts and addresses a model's fetch may reach.

use std::net::{IpAddr, SocketAddr};

use url::{Host, Url};

use crate::{
    config::HostGrant,
    sys::http::{self, address::AddressKind},
};

/// Top-level domains that private networks use.
const PRIVATE_TLDS: &[&str] =
    &["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost", "svc"];

/// Returns whether one of `grants` covers the URL's host and port.
pub fn is_granted(url: &Url, grants: &[HostGrant]) -> bool {
    http::host_and_port(url).is_some_and(|(host, port)| grants.iter().any(|grant| grant.covers(&host, port)))
}

/// Returns the first address that is neither public nor named by the user.
///
/// A domain name can be pointed anywhere, so naming a domain opens no private address. Only naming the address itself
/// does, or naming `localhost` for `127.0.0.1` and `::1`.
pub fn first_forbidden_address(addresses: &[SocketAddr], named_hosts: &[HostGrant]) -> Option<SocketAddr> {
    addresses.iter().copied().find(|address| !is_allowed(*address, named_hosts))
}

fn is_allowed(address: SocketAddr, named_hosts: &[HostGrant]) -> bool {
    let ip = address.ip().to_canonical();
    if AddressKind::of(ip) == AddressKind::Public {
        return true;
    }

    let is_named = |host: Host| named_hosts.iter().any(|grant| grant.covers(&host, address.port()));
    let literal = match ip {
        IpAddr::V4(ip) => Host::Ipv4(ip),
        IpAddr::V6(ip) => Host::Ipv6(ip),
    };
    let is_localhost = ip == std::net::Ipv4Addr::LOCALHOST || ip == std::net::Ipv6Addr::LOCALHOST;
    is_named(literal) || (is_localhost && is_named(Host::Domain("localhost".to_owned())))
}

/// Returns whether a name that only a proxy can resolve may be fetched without checking its addresses. The user must
/// have named it, or it must have a top-level domain that private networks do not use.
pub fn may_resolve_through_proxy(url: &Url, named_hosts: &[HostGrant]) -> bool {
    let name_and_tld = url.domain().and_then(|name| name.trim_end_matches('.').rsplit_once('.'));
    is_granted(url, named_hosts) || name_and_tld.is_some_and(|(_, tld)| !PRIVATE_TLDS.contains(&tld))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_allowed(addresses: &str, named: &str) -> bool {
        let addresses = addresses.split(' ').map(|address| SocketAddr::new(address.parse().unwrap(), 80));
        first_forbidden_address(&addresses.collect::<Vec<_>>(), &HostGrant::list(named).unwrap()).is_none()
    }

    #[test]
    fn only_public_addresses_are_allowed_without_being_named() {
        let private = "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 \
            100.64.0.1 100.127.0.1 192.0.0.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 \
            ff02::1 ::ffff:10.0.0.1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001:0:1::1";
        for address in private.split(' ') {
            assert!(!all_allowed(address, "example.com,*.example.com"), "{address}");
        }
        for address in
            "192.0.2.1 172.15.0.1 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:192.0.2.1 64:ff9b::c000:201".split(' ')
        {
            assert!(all_allowed(address, ""), "{address}");
        }
    }

    #[test]
    fn a_proxy_is_not_asked_for_an_unnamed_private_name() {
        let may_fetch = |host, named| {
            may_resolve_through_proxy(&format!("http://{host}/").parse().unwrap(), &HostGrant::list(named).unwrap())
        };
        for host in ["wiki", "wiki.", "a.Internal", "a.localhost."] {
            assert!(!may_fetch(host, "example.com"), "{host}");
        }
        assert!(may_fetch("wiki", "wiki"));
        assert!(may_fetch("a.example.com", ""));
    }

    #[test]
    fn naming_an_address_allows_only_that_address_and_port() {
        for (addresses, named, expected) in [
            ("10.0.0.5", "10.0.0.5", true),
            ("::ffff:10.0.0.5", "10.0.0.5:80", true),
            ("10.0.0.5", "10.0.0.5:81", false),
            ("10.0.0.6", "10.0.0.5", false),
            ("192.0.2.1 10.0.0.6", "", false),
            ("::1 127.0.0.1", "localhost", true),
            ("127.0.0.2", "localhost", false),
            ("10.0.0.5", "localhost", false),
        ] {
            assert_eq!(all_allowed(addresses, named), expected, "{addresses} {named}");
        }
    }
}
