//! The sandbox's only way to the network: an HTTP proxy that connects to granted hosts and no others.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, BufReader, Read, Write},
    net::{IpAddr, Shutdown, TcpListener, TcpStream, ToSocketAddrs},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, poll};
use url::{Host, Position, Url};

use crate::{
    config::HostGrant,
    sys::http::{self, address::Range},
};

const MAX_CONNECTIONS: usize = 256;
const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_NAMED_HOSTS: usize = 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const IDLE_TIMEOUT: Duration = Duration::from_secs(600);

struct Filter {
    hosts: Vec<HostGrant>,
    blocked: Mutex<BTreeSet<String>>,
}

/// Serves for as long as `command` runs, on the listener that `listen` waits for. Also gives the hosts that were
/// refused, or `None` if no listener came.
pub fn during<T>(
    hosts: &[HostGrant],
    listen: impl FnOnce() -> Option<TcpListener> + Send,
    command: impl FnOnce() -> T,
) -> io::Result<(T, Option<Vec<String>>)> {
    let filter = Arc::new(Filter { hosts: hosts.to_vec(), blocked: Mutex::default() });
    let (ended, running) = io::pipe()?;
    thread::scope(|scope| {
        let serving = thread::Builder::new()
            .spawn_scoped(scope, || listen().map(|listener| accept(&listener, &ended, &filter)))?;
        let result = command();
        drop(running);
        let has_served = serving.join().is_ok_and(|served| served.is_some());
        Ok((result, has_served.then(|| Vec::from_iter(filter.blocked.lock().clone()))))
    })
}

fn accept(listener: &TcpListener, ended: &io::PipeReader, filter: &Arc<Filter>) {
    let _ = listener.set_nonblocking(true);
    loop {
        let mut watched = [PollFd::new(ended, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
        if poll(&mut watched, None).is_ok() && !watched[0].revents().is_empty() {
            return;
        }
        if let Some((client, _)) = listener.accept().ok().filter(|_| Arc::strong_count(filter) <= MAX_CONNECTIONS) {
            let filter = Arc::clone(filter);
            // Without a thread the connection just closes.
            let _ = thread::Builder::new().spawn(move || filter.serve(&client));
        }
    }
}

/// A name that anybody can point anywhere must not lead to this machine, or to a cloud's metadata.
fn may_connect(host: &Host, address: IpAddr) -> bool {
    !matches!(Range::of(address), Range::Loopback | Range::LinkLocal)
        || !matches!(host, Host::Domain(name) if name != "localhost")
}

fn refuse(mut client: &TcpStream, status: &str, why: &str) -> io::Result<()> {
    write!(client, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{why}\n", why.len() + 1)
}

fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<String>> {
    reader.take(MAX_HEAD_BYTES).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty)).collect()
}

impl Filter {
    fn serve(&self, mut client: &TcpStream) -> io::Result<()> {
        client.set_nonblocking(false).and(client.set_read_timeout(Some(IDLE_TIMEOUT)))?;
        let mut from_client = BufReader::new(client);
        let head = read_head(&mut from_client)?;
        let (method, target, version) = match head.first().map(|line| line.split(' ').collect::<Vec<_>>()).as_deref() {
            Some(&[method, target, version]) => (method, target, version),
            _ => return refuse(client, "400 Bad Request", "this is chime's HTTP proxy"),
        };
        let is_tunnel = method == "CONNECT";
        let url = http::parse_url(&if is_tunnel { format!("https://{target}") } else { target.to_owned() }).ok();
        let Some(((host, port), url)) = url.and_then(|url| Some((http::host_and_port(&url)?, url))) else {
            return refuse(client, "400 Bad Request", "this is chime's HTTP proxy");
        };
        if !self.hosts.iter().any(|grant| grant.covers(&host, port)) {
            let mut blocked = self.blocked.lock();
            if blocked.len() < MAX_NAMED_HOSTS {
                blocked.insert(if matches!(port, 80 | 443) { host.to_string() } else { format!("{host}:{port}") });
            }
            return refuse(client, "403 Forbidden", &format!("chime's sandbox has no grant for {host}"));
        }
        let mut server = match connect(&url, &host, port) {
            Ok(server) => server,
            Err(cause) => return refuse(client, "502 Bad Gateway", &format!("chime cannot reach {host}: {cause}")),
        };
        if is_tunnel {
            client.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n")?;
        } else {
            // The connection is to this host alone, so the client must not keep it for another.
            let is_passed_on = |line: &&String| {
                !["proxy-", "connection:", "host:"].iter().any(|name| line.to_ascii_lowercase().starts_with(name))
            };
            let headers: String = head[1..].iter().filter(is_passed_on).map(|line| format!("{line}\r\n")).collect();
            let (path, authority) =
                (&url[Position::BeforePath..Position::AfterQuery], &url[Position::BeforeHost..Position::AfterPort]);
            server.write_all(
                format!("{method} {path} {version}\r\nhost: {authority}\r\nconnection: close\r\n{headers}\r\n")
                    .as_bytes(),
            )?;
        }
        server.set_read_timeout(Some(IDLE_TIMEOUT))?;
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, || (io::copy(&mut from_client, &mut &server), server.shutdown(Shutdown::Write)))?;
            io::copy(&mut &server, &mut client).map(drop).and(client.shutdown(Shutdown::Both))
        })
    }
}

/// Through the person's own proxy, if they have one.
fn connect(url: &Url, host: &Host, port: u16) -> io::Result<TcpStream> {
    let Some(proxy) = http::proxy_address(url) else {
        return first_answering(
            (host.to_string().trim_matches(['[', ']']), port)
                .to_socket_addrs()?
                .filter(|it| may_connect(host, it.ip())),
        );
    };
    let proxy = http::parse_url(&if proxy.contains("://") { proxy } else { format!("http://{proxy}") })
        .ok()
        .filter(|it| it.scheme() == "http");
    let (proxy, basic) =
        http::without_credentials(&proxy.ok_or_else(|| io::Error::other("your own proxy is not an http:// one"))?);
    let mut stream = first_answering(proxy.socket_addrs(|| None)?.into_iter())?;
    let authorization = basic.map(|basic| format!("proxy-authorization: {basic}\r\n")).unwrap_or_default();
    stream.write_all(
        format!("CONNECT {host}:{port} HTTP/1.1\r\nhost: {host}:{port}\r\n{authorization}\r\n").as_bytes(),
    )?;
    stream.set_read_timeout(Some(CONNECT_TIMEOUT))?;
    let status = read_head(&mut BufReader::with_capacity(1, &stream))?.into_iter().next().unwrap_or_default();
    if status.split(' ').nth(1) == Some("200") {
        Ok(stream)
    } else {
        Err(io::Error::other(format!("your own proxy says {status}")))
    }
}

fn first_answering(addresses: impl Iterator<Item = std::net::SocketAddr>) -> io::Result<TcpStream> {
    let none =
        Err(io::Error::other("its name leads to this machine or its link, and that takes a grant of the address"));
    addresses.fold(none, |earlier, address| earlier.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_host_that_says_so_leads_to_this_machine() {
        for address in ["127.0.0.9", "0.0.0.0", "169.254.1.1", "::1", "::ffff:127.0.0.1", "fe80::1"] {
            assert!(!may_connect(&Host::Domain("a.test".into()), address.parse().unwrap()), "{address}");
        }
        for (host, address) in [("a.test", "10.1.2.3"), ("localhost", "127.0.0.1"), ("127.0.0.1", "127.0.0.1")] {
            assert!(may_connect(&Host::parse(host).unwrap(), address.parse().unwrap()), "{host}");
        }
    }
}
