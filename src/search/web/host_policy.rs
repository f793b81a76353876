//! Which hosts and addresses a model's fetch may reach.

use std::net::{IpAddr, SocketAddr};

use url::{Host, Url};

use crate::{
    config::HostGrant,
    sys::http::{self, address::Range},
};

pub fn is_granted(url: &Url, grants: &[HostGrant]) -> bool {
    http::host_and_port(url).is_some_and(|(host, port)| grants.iter().any(|grant| grant.covers(&host, port)))
}

/// The first that is not public, and that the person has not named. A name that anybody can point anywhere names no
/// address: only the address itself does, and `localhost` for this machine's usual two.
pub fn unnamed_address(addresses: &[SocketAddr], named: &[HostGrant]) -> Option<SocketAddr> {
    let is_open = |address: &SocketAddr| {
        let ip = address.ip().to_canonical();
        let own = match ip {
            IpAddr::V4(ip) => Host::Ipv4(ip),
            IpAddr::V6(ip) => Host::Ipv6(ip),
        };
        let is_localhost = ip == std::net::Ipv4Addr::LOCALHOST || ip == std::net::Ipv6Addr::LOCALHOST;
        let names = [Some(own), is_localhost.then(|| Host::Domain("localhost".to_owned()))];
        Range::of(ip) == Range::Public
            || names.iter().flatten().any(|host| named.iter().any(|grant| grant.covers(host, address.port())))
    };
    addresses.iter().copied().find(|address| !is_open(address))
}

/// For a name that only a proxy can look up: the person has named it, or it is none that private networks use.
pub fn may_go_unchecked(url: &Url, named: &[HostGrant]) -> bool {
    const PRIVATE: &[&str] =
        &["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost", "svc"];
    let ending = url.domain().and_then(|name| name.trim_end_matches('.').rsplit_once('.'));
    is_granted(url, named) || ending.is_some_and(|(_, ending)| !PRIVATE.contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_open(addresses: &str, named: &str) -> bool {
        let addresses = addresses.split(' ').map(|address| SocketAddr::new(address.parse().unwrap(), 80));
        unnamed_address(&Vec::from_iter(addresses), &HostGrant::list(named).unwrap()).is_none()
    }

    #[test]
    fn only_public_addresses_are_open_without_being_named() {
        let near = "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 \
            100.64.0.1 100.127.0.1 192.0.0.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 \
            ff02::1 ::ffff:10.0.0.1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001:0:1::1";
        for address in near.split(' ') {
            assert!(!is_open(address, "example.com,*.example.com"), "{address}");
        }
        for address in
            "192.0.2.1 172.15.0.1 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:192.0.2.1 64:ff9b::c000:201".split(' ')
        {
            assert!(is_open(address, ""), "{address}");
        }
    }

    #[test]
    fn a_proxy_is_not_asked_for_an_unnamed_private_name() {
        let may_go = |host, named| {
            may_go_unchecked(&format!("http://{host}/").parse().unwrap(), &HostGrant::list(named).unwrap())
        };
        assert!(["wiki", "wiki.", "a.Internal", "a.localhost."].iter().all(|host| !may_go(*host, "example.com")));
        assert!(may_go("wiki", "wiki") && may_go("a.example.com", ""));
    }

    #[test]
    fn naming_opens_that_address_and_port_alone() {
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
            assert_eq!(is_open(addresses, named), expected, "{addresses} {named}");
        }
    }
}
