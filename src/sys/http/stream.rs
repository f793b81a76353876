//! Sends a request and streams the body of its response.
//!
//! A background thread does the blocking I/O, so that Ctrl-C or a timeout ends the caller's wait at once.

use std::{
    io::{ErrorKind, Read},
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
    Failure, FailureKind, address::PinnedResolver, agent, disconnect, is_redirect, parse_url, proxy::proxy_for,
    proxy_address, split_credentials,
};
use crate::sys::{cancel::POLL_INTERVAL, task_control::TaskControl};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_BODY_BYTES: usize = 64 << 20;
const CHUNK_BYTES: usize = 16 << 10;
/// How many parts the background thread may read ahead of the caller.
const MAX_QUEUED_PARTS: usize = 16;

/// A part of a response, as the background thread sends it to the caller.
enum Part {
    Head(u16, HeaderMap),
    Chunk(Vec<u8>),
    End,
}

/// A response whose body is still arriving. Dropping it closes the connection if the body is unfinished.
pub struct Response {
    pub status: u16,
    headers: HeaderMap,
    parts: Receiver<Result<Part, Failure>>,
    received_bytes: usize,
    /// The size limit of the body. Reading past it is a failure.
    pub max_body_bytes: usize,
    /// The reference whose drop tells the background thread to disconnect.
    _caller: Arc<()>,
}

/// Sends a POST with a JSON body, or a GET if there is no body. The timeout is how long the server may be silent.
pub fn send(
    url: &str,
    headers: Vec<(&'static str, String)>,
    json: Option<Vec<u8>>,
    control: TaskControl,
) -> Result<Response, Failure> {
    let method = if json.is_some() { Method::POST } else { Method::GET };
    let headers = headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    request(method, url, headers, json, control)
}

/// Sends a request with any method, and returns once the head of the response has arrived.
pub fn request(
    method: Method,
    url: &str,
    headers: Vec<(String, String)>,
    json: Option<Vec<u8>>,
    control: TaskControl,
) -> Result<Response, Failure> {
    static AGENT: LazyLock<Agent> = LazyLock::new(|| agent::build(4, DefaultResolver::default()));
    start(AGENT.clone(), method, url, headers, json, control)
}

/// Sends a GET to one of `addresses`, whatever the host name resolves to by then. If `addresses` is empty, the name is
/// resolved as usual.
pub fn get_pinned(
    addresses: &[SocketAddr],
    url: &Url,
    mut headers: Vec<(String, String)>,
    control: TaskControl,
) -> Result<Response, Failure> {
    let (bare_url, authorization) = split_credentials(url);
    if let Some(authorization) = authorization {
        headers.push(("authorization".to_owned(), authorization));
    }
    // Behind a proxy the addresses do not apply, because the connection goes to the proxy.
    if addresses.is_empty() || proxy_address(url).is_some() {
        return request(Method::GET, bare_url.as_str(), headers, None, control);
    }
    let agent = agent::build(0, PinnedResolver(addresses.to_vec()));
    start(agent, Method::GET, bare_url.as_str(), headers, None, control)
}

/// Starts the background thread, and waits for the head of the response.
fn start(
    agent: Agent,
    method: Method,
    url: &str,
    headers: Vec<(String, String)>,
    json: Option<Vec<u8>>,
    control: TaskControl,
) -> Result<Response, Failure> {
    let url = url.to_owned();
    let (sender, parts) = sync_channel(MAX_QUEUED_PARTS);
    let caller = Arc::new(());
    let weak_caller = Arc::downgrade(&caller);
    let transfer = move || {
        disconnect::when_dropped(weak_caller);
        let last_part =
            send_blocking(&agent, method, &url, headers, json).and_then(|response| forward(response, &sender));
        let _ = sender.send(last_part);
    };
    thread::Builder::new().spawn(transfer).map_err(not_sent)?;

    let mut response = Response {
        status: 0,
        headers: HeaderMap::new(),
        parts,
        received_bytes: 0,
        max_body_bytes: MAX_BODY_BYTES,
        _caller: caller,
    };
    if let Part::Head(status, headers) = response.receive(control)? {
        response.status = status;
        response.headers = headers;
    }
    Ok(response)
}

/// Builds the failure of a request that never reached the server.
fn not_sent(detail: impl ToString) -> Failure {
    Failure::new(FailureKind::Refused, detail)
}

fn send_blocking(
    agent: &Agent,
    method: Method,
    url: &str,
    headers: Vec<(String, String)>,
    json: Option<Vec<u8>>,
) -> Result<ureq::http::Response<ureq::Body>, Failure> {
    let proxy = proxy_for(&parse_url(url).map_err(not_sent)?)?;
    let is_proxied = proxy.is_some();

    let mut builder = Request::builder().method(method).uri(url);
    if json.is_some() {
        builder = builder.header("content-type", "application/json");
    }
    for (name, value) in headers {
        builder = builder.header(name, value);
    }
    let request = builder.body(json.unwrap_or_default()).map_err(not_sent)?;
    let request = agent.configure_request(request).proxy(proxy).timeout_connect(Some(CONNECT_TIMEOUT)).build();

    agent.run(request).map_err(|cause| match cause {
        // Only connecting has a timeout here, so nothing was sent.
        ureq::Error::Timeout(_) => not_sent("no connection in time"),
        ureq::Error::Io(cause)
            if matches!(cause.kind(), ErrorKind::NetworkUnreachable | ErrorKind::HostUnreachable) =>
        {
            not_sent(cause)
        }
        _ => Failure::from_ureq(&cause, is_proxied),
    })
}

/// Sends the head and then each chunk to the caller, until the body ends or the caller drops the response. Returns
/// the final part, which is left to be sent.
fn forward(
    response: ureq::http::Response<ureq::Body>,
    sender: &SyncSender<Result<Part, Failure>>,
) -> Result<Part, Failure> {
    let (head, body) = response.into_parts();
    let mut reader = body.into_reader();
    let mut buffer = vec![0; CHUNK_BYTES];
    let mut part = Part::Head(head.status.as_u16(), head.headers);
    while sender.send(Ok(part)).is_ok() {
        let length = reader.read(&mut buffer).map_err(|cause| Failure::new(FailureKind::Network, cause))?;
        if length == 0 {
            break;
        }
        part = Part::Chunk(buffer[..length].to_vec());
    }
    Ok(Part::End)
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// Returns the Location header as the server wrote it, if the response is a redirect.
    pub fn redirect_location(&self) -> Option<String> {
        if !is_redirect(self.status) {
            return None;
        }
        let location = self.headers.get("location")?;
        Some(String::from_utf8_lossy(location.as_bytes()).into_owned())
    }

    /// Waits for the next chunk of the body. Returns `None` at the end.
    pub fn next_chunk(&mut self, control: TaskControl) -> Result<Option<Vec<u8>>, Failure> {
        let Part::Chunk(chunk) = self.receive(control)? else { return Ok(None) };
        self.received_bytes += chunk.len();
        if self.received_bytes > self.max_body_bytes {
            return Err(Failure::new(FailureKind::Network, format!("it is over {} MiB", self.max_body_bytes >> 20)));
        }
        Ok(Some(chunk))
    }

    /// Reads the rest of the body. The timeout covers all of it, because a gateway may keep sending white space to
    /// hold the connection open.
    pub fn read_body(&mut self, control: TaskControl) -> Result<Vec<u8>, Failure> {
        let started = Instant::now();
        let mut body = Vec::new();
        while let Some(chunk) = self.next_chunk(control.remaining_since(started))? {
            body.extend(chunk);
        }
        Ok(body)
    }

    fn receive(&self, control: TaskControl) -> Result<Part, Failure> {
        let started = Instant::now();
        while !control.cancel.is_requested() {
            if started.elapsed() >= control.timeout {
                return Err(Failure::new(FailureKind::Timeout, "no answer in time"));
            }
            match self.parts.recv_timeout(POLL_INTERVAL) {
                Ok(part) => return part,
                Err(RecvTimeoutError::Disconnected) => return Ok(Part::End),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Failure::new(FailureKind::Network, "interrupted"))
    }
}
