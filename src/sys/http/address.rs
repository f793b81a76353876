//! Resolves host names, and classifies IP addresses as public, private or local.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Instant,
};

use ureq::{
    config::Config,
    http::Uri,
    unversioned::{
        resolver::{ResolvedSocketAddrs, Resolver},
        transport::NextTimeout,
    },
};
use url::Url;

use super::{Failure, FailureKind};
use crate::sys::{cancel::POLL_INTERVAL, task_control::TaskControl};

/// The kind of network that an IP address belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressKind {
    Public,
    Loopback,
    LinkLocal,
    /// A private network, or any other range that is reserved and not part of the public internet.
    Private,
}

impl AddressKind {
    pub fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        match address.octets() {
            [0 | 127, ..] => Self::Loopback,
            [169, 254, ..] => Self::LinkLocal,
            [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => Self::Private,
            // These are for carrier-grade NAT and VPNs, IETF protocols, benchmarks, and multicast or future use.
            [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let embedded_v4 = |high: u16, low: u16| Self::of_v4((u32::from(high) << 16 | u32::from(low)).into());
        match address.segments() {
            [0, 0, 0, 0, 0, 0, 0, 0 | 1] => Self::Loopback,
            [0xfe80..=0xfebf, ..] => Self::LinkLocal,
            // NAT64 and 6to4 addresses reach the IPv4 address that they embed.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded_v4(high, low),
            // A Teredo address embeds an obfuscated IPv4 address, which could be a private one.
            [0x2001, 0, ..] => Self::Private,
            [0x2000..=0x3fff, ..] => Self::Public,
            _ => Self::Private,
        }
    }
}

/// Resolves the host of `url` to at least one address, within the timeout of `control`.
pub fn resolve_host(url: &Url, control: TaskControl) -> Result<Vec<SocketAddr>, Failure> {
    let url = url.clone();
    let (sender, receiver) = mpsc::channel();
    let started = Instant::now();
    // The thread is detached, because a lookup cannot be cancelled.
    thread::Builder::new()
        .spawn(move || sender.send(url.socket_addrs(|| None)))
        .map_err(|cause| Failure::new(FailureKind::Network, cause))?;

    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(Ok(addresses)) if !addresses.is_empty() => return Ok(addresses),
            Ok(_) => return Err(Failure::new(FailureKind::Dns, "its name leads to no address")),
            Err(RecvTimeoutError::Timeout) if started.elapsed() < control.timeout && !control.cancel.is_requested() => {
            }
            Err(_) => return Err(Failure::new(FailureKind::Timeout, "its name was not looked up in time")),
        }
    }
}

/// A resolver that answers every lookup with fixed addresses, so that a request goes to those that were checked.
#[derive(Debug)]
pub(super) struct PinnedResolver(pub Vec<SocketAddr>);

impl Resolver for PinnedResolver {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        /// The capacity of ureq's list of addresses.
        const MAX_ADDRESSES: usize = 16;

        let mut addresses = self.empty();
        for address in self.0.iter().take(MAX_ADDRESSES) {
            addresses.push(*address);
        }
        Ok(addresses)
    }
}

#[cfg(test)]
mod tests {
    use std::{io::Write, net::TcpListener};

    use super::*;

    #[test]
    fn a_request_goes_to_the_address_that_was_checked() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let checked = listener.local_addr().unwrap();
        let server = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(b"HTTP/1.1 204 X\r\n\r\n").unwrap();
            // The connection must stay open until the client has read the response.
            stream
        });
        // A second lookup of the URL would lead to this listener, which never answers.
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://localhost:{}/", silent.local_addr().unwrap().port()).parse().unwrap();
        let response = super::super::get_pinned(&[checked], &url, Vec::new(), TaskControl::detached());
        assert_eq!(response.ok().map(|response| response.status), Some(204));
        server.join().unwrap();
    }
}
