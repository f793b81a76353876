//! A request whose body is read as it comes. A thread does the blocking, so that Ctrl-C and silence end it at once.

use std::{
    io::Read,
    net::SocketAddr,
    sync::{
        Arc, LazyLock,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use ureq::{
    Agent,
    http::{HeaderMap, Method, Request},
    unversioned::resolver::DefaultResolver,
};
use url::Url;

use super::{
    Failure, FailureKind, address::Pinned, agent, classify, hang_up, is_redirect, parse_url, proxy_address, proxy_for,
    without_credentials,
};
use crate::sys::{cancel::TICK, task_control::TaskControl};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_BODY_BYTES: usize = 64 << 20;

enum Progress {
    Head(u16, HeaderMap),
    Piece(Vec<u8>),
    End,
}

type Sent = Result<Progress, Failure>;

pub struct Response {
    pub status: u16,
    headers: HeaderMap,
    progress: Receiver<Sent>,
    received_bytes: usize,
    /// A longer body is a failure.
    pub most_bytes: usize,
    _interest: Arc<()>,
}

/// A POST of JSON, or with no body a GET. The work's timeout is how long the server may be silent.
pub fn send(
    url: &str,
    headers: Vec<(&'static str, String)>,
    json: Option<Vec<u8>>,
    work: TaskControl,
) -> Result<Response, Failure> {
    let headers = headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    request(if json.is_some() { Method::POST } else { Method::GET }, url, headers, json, work)
}

pub fn request(
    method: Method,
    url: &str,
    headers: Vec<(String, String)>,
    json: Option<Vec<u8>>,
    work: TaskControl,
) -> Result<Response, Failure> {
    static AGENT: LazyLock<Agent> = LazyLock::new(|| agent(4, DefaultResolver::default()));
    start(AGENT.clone(), method, url, headers, json, work)
}

/// A GET that connects to one of these addresses, whatever the name leads to by now. With none, it is a plain one.
pub fn get_from(
    addresses: &[SocketAddr],
    url: &Url,
    mut headers: Vec<(String, String)>,
    work: TaskControl,
) -> Result<Response, Failure> {
    let (bare, authorization) = without_credentials(url);
    headers.extend(authorization.map(|value| ("authorization".to_owned(), value)));
    // Behind a proxy, the connection is to the proxy.
    if addresses.is_empty() || proxy_address(url).is_some() {
        return request(Method::GET, bare.as_str(), headers, None, work);
    }
    start(agent(0, Pinned(addresses.to_vec())), Method::GET, bare.as_str(), headers, None, work)
}

fn start(
    agent: Agent,
    method: Method,
    url: &str,
    headers: Vec<(String, String)>,
    json: Option<Vec<u8>>,
    work: TaskControl,
) -> Result<Response, Failure> {
    let (url, (sender, progress)) = (url.to_owned(), sync_channel(16));
    let interest = Arc::new(());
    let watched = Arc::downgrade(&interest);
    let exchange = move || {
        hang_up::unless(watched);
        let end = exchange(&agent, method, &url, headers, json, &sender);
        let _ = sender.send(end.map(|()| Progress::End));
    };
    thread::Builder::new().spawn(exchange).map_err(|cause| failure(FailureKind::Refused, cause))?;
    let mut response = Response {
        status: 0,
        headers: HeaderMap::new(),
        progress,
        received_bytes: 0,
        most_bytes: MAX_BODY_BYTES,
        _interest: interest,
    };
    if let Progress::Head(status, headers) = response.receive(work)? {
        (response.status, response.headers) = (status, headers);
    }
    Ok(response)
}

fn failure(fault: FailureKind, detail: impl ToString) -> Failure {
    Failure { kind: fault, detail: detail.to_string() }
}

fn exchange(
    agent: &Agent,
    method: Method,
    url: &str,
    headers: Vec<(String, String)>,
    json: Option<Vec<u8>>,
    sender: &SyncSender<Sent>,
) -> Result<(), Failure> {
    let proxy = proxy_for(&parse_url(url).map_err(|why| failure(FailureKind::Refused, why))?)?;
    let is_proxied = proxy.is_some();
    let request = Request::builder().method(method).uri(url);
    let request = if json.is_some() { request.header("content-type", "application/json") } else { request };
    let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
    let request = request.body(json.unwrap_or_default()).map_err(|cause| failure(FailureKind::Refused, cause))?;
    let request = agent.configure_request(request).proxy(proxy).timeout_connect(Some(CONNECT_TIMEOUT)).build();
    let response = agent.run(request).map_err(|cause| match cause {
        // Nothing was sent.
        ureq::Error::Timeout(_) => failure(FailureKind::Refused, "no connection in time"),
        ureq::Error::Io(cause)
            if matches!(cause.kind(), std::io::ErrorKind::NetworkUnreachable | std::io::ErrorKind::HostUnreachable) =>
        {
            failure(FailureKind::Refused, cause)
        }
        _ => classify(&cause, is_proxied),
    })?;
    let (head, body) = response.into_parts();
    let (mut reader, mut buffer) = (body.into_reader(), vec![0; 16 << 10]);
    let mut progress = Progress::Head(head.status.as_u16(), head.headers);
    while sender.send(Ok(progress)).is_ok() {
        progress = match reader.read(&mut buffer).map_err(|cause| failure(FailureKind::Network, cause))? {
            0 => break,
            length => Progress::Piece(buffer[..length].to_vec()),
        };
    }
    Ok(())
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// Where a redirect leads, as the server wrote it.
    pub fn redirect(&self) -> Option<String> {
        let location = self.headers.get("location").filter(|_| is_redirect(self.status))?;
        Some(String::from_utf8_lossy(location.as_bytes()).into_owned())
    }

    /// `None` at the end.
    pub fn next_piece(&mut self, work: TaskControl) -> Result<Option<Vec<u8>>, Failure> {
        let Progress::Piece(piece) = self.receive(work)? else { return Ok(None) };
        self.received_bytes += piece.len();
        if self.received_bytes > self.most_bytes {
            Err(failure(FailureKind::Network, format!("it is over {} MiB", self.most_bytes >> 20)))
        } else {
            Ok(Some(piece))
        }
    }

    /// The work's timeout is for all of it, since a gateway may send white space to keep the connection open.
    pub fn whole_body(&mut self, work: TaskControl) -> Result<Vec<u8>, Failure> {
        let started = Instant::now();
        let mut body = Vec::new();
        while let Some(piece) = self.next_piece(work.since(started))? {
            body.extend(piece);
        }
        Ok(body)
    }

    fn receive(&self, work: TaskControl) -> Sent {
        let started = Instant::now();
        while !work.cancel.requested() {
            if started.elapsed() >= work.timeout {
                return Err(failure(FailureKind::Timeout, "no answer in time"));
            }
            match self.progress.recv_timeout(TICK) {
                Ok(sent) => return sent,
                Err(RecvTimeoutError::Disconnected) => return Ok(Progress::End),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(failure(FailureKind::Network, "interrupted"))
    }
}
