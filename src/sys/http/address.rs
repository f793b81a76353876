//! Where a name leads, and how near to this machine that is.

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
use crate::sys::{cancel::TICK, task_control::TaskControl};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Public,
    Loopback,
    LinkLocal,
    /// Or otherwise set aside from the internet.
    Private,
}

impl Range {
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
            // Carriers' and VPNs' own, protocols', benchmarks', multicast and reserved.
            [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let inner = |high: u16, low: u16| Self::of_v4((u32::from(high) << 16 | u32::from(low)).into());
        match address.segments() {
            [0, 0, 0, 0, 0, 0, 0, 0 | 1] => Self::Loopback,
            [0xfe80..=0xfebf, ..] => Self::LinkLocal,
            // NAT64 and 6to4 lead to the IPv4 address inside.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => inner(high, low),
            // Teredo hides one.
            [0x2001, 0, ..] => Self::Private,
            [0x2000..=0x3fff, ..] => Self::Public,
            _ => Self::Private,
        }
    }
}

pub fn look_up(url: &Url, work: TaskControl) -> Result<Vec<SocketAddr>, Failure> {
    let failure = |fault, detail: String| Failure { kind: fault, detail };
    let (url, (sender, answer), started) = (url.clone(), mpsc::channel(), Instant::now());
    // Not scoped: a lookup cannot be cancelled.
    let asking = thread::Builder::new().spawn(move || sender.send(url.socket_addrs(|| None)));
    asking.map_err(|cause| failure(FailureKind::Network, cause.to_string()))?;
    loop {
        match answer.recv_timeout(TICK) {
            Ok(Ok(addresses)) if !addresses.is_empty() => return Ok(addresses),
            Err(RecvTimeoutError::Timeout) if started.elapsed() < work.timeout && !work.cancel.requested() => {}
            Err(_) => return Err(failure(FailureKind::Timeout, "its name was not looked up in time".to_owned())),
            Ok(_) => return Err(failure(FailureKind::Dns, "its name leads to no address".to_owned())),
        }
    }
}

/// The answer to every lookup.
#[derive(Debug)]
pub(super) struct Pinned(pub Vec<SocketAddr>);

impl Resolver for Pinned {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        const UREQ_ROOM: usize = 16;
        let mut addresses = self.empty();
        self.0.iter().take(UREQ_ROOM).for_each(|address| addresses.push(*address));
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
        let serving = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(b"HTTP/1.1 204 X\r\n\r\n").map(|()| stream)
        });
        // Looked up again, it would lead to a listener that never answers.
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://localhost:{}/", silent.local_addr().unwrap().port()).parse().unwrap();
        let response = super::super::get_from(&[checked], &url, Vec::new(), TaskControl::unheard());
        assert_eq!(response.ok().map(|it| it.status), Some(204));
        serving.join().unwrap().unwrap();
    }
}
