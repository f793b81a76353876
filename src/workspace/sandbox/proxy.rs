//! Runs the HTTP proxy that is a sandboxed command's only route to the network. It connects only to granted hosts.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, BufReader, Read, Write},
    net::{IpAddr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, poll};
use url::{Host, Position, Url};

use crate::{
    config::HostGrant,
    sys::{
        http::{self, address::AddressKind},
        open_files,
    },
};

const MAX_CONNECTIONS: usize = 256;
const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_REPORTED_HOSTS: usize = 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const IDLE_TIMEOUT: Duration = Duration::from_secs(600);

/// The state that all of the proxy's connections share.
struct Proxy {
    grants: Vec<HostGrant>,
    blocked_hosts: Mutex<BTreeSet<String>>,
}

/// Runs `command`, and serves the proxy until it returns. `wait_for_listener` runs on the proxy's own thread.
///
/// Returns the command's result and the hosts that were refused. The hosts are `None` if no listener arrived.
pub fn serve_during<T>(
    grants: &[HostGrant],
    wait_for_listener: impl FnOnce() -> Option<TcpListener> + Send,
    command: impl FnOnce() -> T,
) -> io::Result<(T, Option<Vec<String>>)> {
    let proxy = Arc::new(Proxy { grants: grants.to_vec(), blocked_hosts: Mutex::default() });
    // Closing the writer tells the accept loop to stop.
    let (stop_reader, stop_writer) = io::pipe()?;
    thread::scope(|scope| {
        let server = thread::Builder::new().spawn_scoped(scope, || {
            let Some(listener) = wait_for_listener() else { return false };
            accept_until_stopped(&listener, &stop_reader, &proxy);
            true
        })?;
        let result = command();
        drop(stop_writer);

        let has_served = server.join().unwrap_or(false);
        let blocked_hosts = has_served.then(|| proxy.blocked_hosts.lock().iter().cloned().collect());
        Ok((result, blocked_hosts))
    })
}

fn accept_until_stopped(listener: &TcpListener, stop_reader: &io::PipeReader, proxy: &Arc<Proxy>) {
    let _ = listener.set_nonblocking(true);
    loop {
        let mut watched = [PollFd::new(stop_reader, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
        if poll(&mut watched, None).is_ok() && !watched[0].revents().is_empty() {
            return;
        }
        // Each open connection holds one reference to the proxy, so the reference count limits them.
        if let Ok((client, _)) = listener.accept()
            && Arc::strong_count(proxy) <= open_files::pool_size(MAX_CONNECTIONS, 2)
        {
            let proxy = Arc::clone(proxy);
            // If no thread can be started, the connection just closes.
            let _ = thread::Builder::new().spawn(move || proxy.serve(&client));
        }
    }
}

/// Returns whether the proxy may connect to `address`, to which `host` resolved. Anybody can point a domain name
/// anywhere, so no name but `localhost` may lead to the local machine or to a cloud's metadata service.
fn may_connect(host: &Host, address: IpAddr) -> bool {
    let is_local = matches!(AddressKind::of(address), AddressKind::Loopback | AddressKind::LinkLocal);
    let is_untrusted_name = matches!(host, Host::Domain(name) if name != "localhost");
    !(is_local && is_untrusted_name)
}

fn refuse(mut client: &TcpStream, status: &str, reason: &str) -> io::Result<()> {
    write!(client, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{reason}\n", reason.len() + 1)
}

/// Reads the first line and the header lines of an HTTP message.
fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<String>> {
    reader.take(MAX_HEAD_BYTES).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty)).collect()
}

/// A client's request to the proxy.
struct Request<'a> {
    method: &'a str,
    version: &'a str,
    headers: &'a [String],
    /// Whether this is a `CONNECT` request, which asks for a raw connection.
    is_tunnel: bool,
    url: Url,
    host: Host,
    port: u16,
}

impl<'a> Request<'a> {
    fn parse(head: &'a [String]) -> Option<Self> {
        let (request_line, headers) = head.split_first()?;
        let parts: Vec<&str> = request_line.split(' ').collect();
        let [method, target, version] = parts[..] else { return None };
        let is_tunnel = method == "CONNECT";
        let target = if is_tunnel { format!("https://{target}") } else { target.to_owned() };
        let url = http::parse_url(&target).ok()?;
        let (host, port) = http::host_and_port(&url)?;
        Some(Self { method, version, headers, is_tunnel, url, host, port })
    }

    /// Returns the head to send to the server for a plain HTTP request. It asks to close the connection afterwards,
    /// because the connection leads only to this host and the client must not reuse it for another.
    fn forwarded_head(&self) -> String {
        let Self { method, version, url, .. } = self;
        let is_forwarded = |line: &&String| {
            !["proxy-", "connection:", "host:"].iter().any(|name| line.to_ascii_lowercase().starts_with(name))
        };
        let headers: String = self.headers.iter().filter(is_forwarded).map(|line| format!("{line}\r\n")).collect();
        let path = &url[Position::BeforePath..Position::AfterQuery];
        let authority = &url[Position::BeforeHost..Position::AfterPort];
        format!("{method} {path} {version}\r\nhost: {authority}\r\nconnection: close\r\n{headers}\r\n")
    }
}

impl Proxy {
    /// Handles one connection: checks its host against the grants, and then relays bytes in both directions.
    fn serve(&self, mut client: &TcpStream) -> io::Result<()> {
        client.set_nonblocking(false)?;
        client.set_read_timeout(Some(IDLE_TIMEOUT))?;
        let mut from_client = BufReader::new(client);
        let head = read_head(&mut from_client)?;
        let Some(request) = Request::parse(&head) else {
            return refuse(client, "400 Bad Request", "this is chime's HTTP proxy");
        };

        let host = &request.host;
        let port = request.port;
        if !self.grants.iter().any(|grant| grant.covers(host, port)) {
            let mut blocked = self.blocked_hosts.lock();
            if blocked.len() < MAX_REPORTED_HOSTS {
                blocked.insert(if matches!(port, 80 | 443) { host.to_string() } else { format!("{host}:{port}") });
            }
            return refuse(client, "403 Forbidden", &format!("chime's sandbox has no grant for {host}"));
        }

        let mut server = match connect(&request.url, host, port) {
            Ok(server) => server,
            Err(cause) => return refuse(client, "502 Bad Gateway", &format!("chime cannot reach {host}: {cause}")),
        };
        if request.is_tunnel {
            client.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n")?;
        } else {
            server.write_all(request.forwarded_head().as_bytes())?;
        }

        server.set_read_timeout(Some(IDLE_TIMEOUT))?;
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, || {
                let _ = io::copy(&mut from_client, &mut &server);
                let _ = server.shutdown(Shutdown::Write);
            })?;
            let copied = io::copy(&mut &server, &mut client);
            // The client is shut down even after an error, because that ends the other thread's read.
            let closed = client.shutdown(Shutdown::Both);
            copied.and(closed)
        })
    }
}

/// Connects to a host, through the user's own proxy if one is set for `url`.
fn connect(url: &Url, host: &Host, port: u16) -> io::Result<TcpStream> {
    if let Some(proxy_address) = http::proxy_address(url) {
        return connect_through_user_proxy(proxy_address, host, port);
    }
    let addresses = (host.to_string().trim_matches(['[', ']']), port).to_socket_addrs()?;
    connect_to_any(addresses.filter(|address| may_connect(host, address.ip())))
}

fn connect_through_user_proxy(proxy_address: String, host: &Host, port: u16) -> io::Result<TcpStream> {
    let proxy_address = if proxy_address.contains("://") { proxy_address } else { format!("http://{proxy_address}") };
    let proxy_url = match http::parse_url(&proxy_address) {
        Ok(url) if url.scheme() == "http" => url,
        _ => return Err(io::Error::other("your own proxy is not an http:// one")),
    };
    let (proxy_url, basic_auth) = http::split_credentials(&proxy_url);
    let mut stream = connect_to_any(proxy_url.socket_addrs(|| None)?.into_iter())?;

    let authorization = basic_auth.map(|basic| format!("proxy-authorization: {basic}\r\n")).unwrap_or_default();
    let request = format!("CONNECT {host}:{port} HTTP/1.1\r\nhost: {host}:{port}\r\n{authorization}\r\n");
    stream.write_all(request.as_bytes())?;
    stream.set_read_timeout(Some(CONNECT_TIMEOUT))?;

    // A larger buffer could consume tunnelled bytes that follow the head.
    let head = read_head(&mut BufReader::with_capacity(1, &stream))?;
    let status_line = head.into_iter().next().unwrap_or_default();
    if status_line.split(' ').nth(1) != Some("200") {
        return Err(io::Error::other(format!("your own proxy says {status_line}")));
    }
    Ok(stream)
}

/// Tries each address in turn, and returns the first connection or the last error. If there are no addresses, the error
/// says that they were refused as local.
fn connect_to_any(addresses: impl Iterator<Item = SocketAddr>) -> io::Result<TcpStream> {
    let mut last_error =
        io::Error::other("its name leads to this machine or its link, and that takes a grant of the address");
    for address in addresses {
        match TcpStream::connect_timeout(&address, CONNECT_TIMEOUT) {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_localhost_or_a_literal_address_may_reach_a_local_address() {
        for address in ["127.0.0.9", "0.0.0.0", "169.254.1.1", "::1", "::ffff:127.0.0.1", "fe80::1"] {
            assert!(!may_connect(&Host::Domain("a.test".into()), address.parse().unwrap()), "{address}");
        }
        for (host, address) in [("a.test", "10.1.2.3"), ("localhost", "127.0.0.1"), ("127.0.0.1", "127.0.0.1")] {
            assert!(may_connect(&Host::parse(host).unwrap(), address.parse().unwrap()), "{host}");
        }
    }
}
