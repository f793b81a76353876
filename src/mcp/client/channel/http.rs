//! Reaches a server over Streamable HTTP: each message is a POST, answered with JSON or with a stream of events.

use std::{collections::VecDeque, thread, time::Duration};

use url::Url;

use super::{Channel, Deadline, RequestError};
use crate::{
    mcp::{
        headers,
        messages::{self, Id, Message, RpcError},
    },
    sys::{
        cancel::POLL_INTERVAL,
        http::{self, Failure, FailureKind, Method, Response, sse::Parser},
        task_control::TaskControl,
    },
};

/// The delay before a stream is resumed, unless the server asks for another.
const DEFAULT_RETRY_DELAY: Duration = Duration::from_secs(1);

pub struct HttpChannel {
    url: Url,
    /// The headers from the server's definition.
    configured_headers: Vec<(String, String)>,
    /// The session that a legacy server opened in the handshake.
    session_id: Option<String>,
    /// The protocol version of the last message that was sent.
    version: Option<String>,
    /// The messages that have arrived and have not been returned yet.
    received: VecDeque<Message>,
    /// The open event stream that answers the last request.
    event_stream: Option<(Response, Parser)>,
}

impl HttpChannel {
    pub fn new(url: &Url, headers: &[(String, String)]) -> Self {
        let (url, basic_auth) = http::split_credentials(url);
        let mut configured_headers = headers.to_vec();
        // The transport sets these two headers itself.
        configured_headers
            .retain(|(name, _)| !name.eq_ignore_ascii_case("accept") && !name.eq_ignore_ascii_case("content-type"));
        if let Some(basic_auth) = basic_auth {
            configured_headers.push(("authorization".to_owned(), basic_auth));
        }
        Self { url, configured_headers, session_id: None, version: None, received: VecDeque::new(), event_stream: None }
    }

    fn request(
        &self,
        method: Method,
        mut headers: Vec<(String, String)>,
        body: Option<Vec<u8>>,
        deadline: Deadline,
    ) -> Result<Response, RequestError> {
        headers.push(("accept".to_owned(), "application/json, text/event-stream".to_owned()));
        if let Some(session_id) = &self.session_id {
            headers.push((headers::SESSION.to_owned(), session_id.clone()));
        }
        if let Some(version) = &self.version {
            headers.push((headers::VERSION.to_owned(), version.clone()));
        }
        headers.extend_from_slice(&self.configured_headers);

        let response = http::request(method, self.url.as_str(), headers, body, deadline.remaining());
        response.map_err(|failure| match failure.kind {
            FailureKind::Refused | FailureKind::Dns | FailureKind::Proxy | FailureKind::Tls => {
                RequestError::Broken(format!("cannot be reached at {}: {}", self.url, failure.detail))
            }
            _ => transfer_error(failure, deadline),
        })
    }

    /// Handles the HTTP response to the request `id`. Keeps an event stream open, or queues a JSON body's message.
    fn handle_response(&mut self, id: Id, mut response: Response, deadline: Deadline) -> Result<(), RequestError> {
        let status = response.status;
        if status == 200 && response.header("content-type").is_some_and(|value| value.contains("text/event-stream")) {
            self.event_stream = Some((response, Parser::default()));
            return Ok(());
        }

        let mut body = Vec::new();
        while let Some(chunk) = next_chunk(&mut response, deadline)? {
            body.extend(chunk);
        }
        let result = match Message::parse(&body) {
            Ok(Message::Response(parsed)) => Some(parsed.result),
            _ => None,
        };

        let rpc_error = result.as_ref().and_then(|result| result.as_ref().err());
        if self.session_id.is_some() && means_session_lost(status, rpc_error) {
            self.session_id = None;
            let detail = rpc_error.map_or(format!("HTTP {status}"), |error| error.message.clone());
            return Err(RequestError::SessionLost(detail));
        }

        match result {
            Some(Err(error)) if matches!(status, 401 | 403) => Err(RequestError::HttpStatus(status, error.message)),
            Some(result) => {
                self.received.push_back(Message::Response(messages::Response { id: Some(id), result }));
                Ok(())
            }
            None => {
                let detail = match response.header("location") {
                    Some(location) => format!("it has moved to {location}"),
                    None => String::from_utf8_lossy(&body).into_owned(),
                };
                Err(RequestError::HttpStatus(status, detail))
            }
        }
    }

    /// Reopens an event stream from its last event. A legacy server may close a stream early and expect this.
    fn resume_stream(&mut self, parser: &Parser, deadline: Deadline) -> Result<(), RequestError> {
        let ended_early = || RequestError::Broken("ended its reply without an answer".to_owned());
        if self.version.as_deref() == Some(messages::MODERN_VERSION) {
            return Err(ended_early());
        }
        let last_id = parser.last_id.clone().ok_or_else(ended_early)?;

        let delay = parser
            .retry
            .unwrap_or(DEFAULT_RETRY_DELAY)
            .clamp(POLL_INTERVAL, deadline.control.timeout.max(POLL_INTERVAL));
        let pause = deadline.at_most(delay);
        while !pause.is_expired() {
            thread::sleep(POLL_INTERVAL);
        }

        let response = self.request(Method::GET, vec![("last-event-id".to_owned(), last_id)], None, deadline)?;
        if response.status != 200 {
            return Err(ended_early());
        }
        self.event_stream = Some((response, parser.resumed()));
        Ok(())
    }
}

/// Returns whether a response says that the server has forgotten the session. The specification uses 404 for that, but
/// the reference server uses 400. A 400 does not count if its error blames the request and does not mention a session.
fn means_session_lost(status: u16, error: Option<&RpcError>) -> bool {
    match status {
        404 => true,
        // JSON-RPC's own error codes are at or below `INVALID_REQUEST`, and those that servers define are above it.
        400 => error.is_none_or(|error| {
            error.code > RpcError::INVALID_REQUEST || error.message.to_lowercase().contains("session")
        }),
        _ => false,
    }
}

/// Converts the failure of a request that may have reached the server.
fn transfer_error(failure: Failure, deadline: Deadline) -> RequestError {
    if deadline.is_expired() {
        RequestError::TimedOut(String::new())
    } else {
        RequestError::Broken(format!("broke off: {}", failure.detail))
    }
}

fn next_chunk(response: &mut Response, deadline: Deadline) -> Result<Option<Vec<u8>>, RequestError> {
    if deadline.is_expired() {
        return Err(RequestError::TimedOut(String::new()));
    }
    response.next_chunk(deadline.remaining()).map_err(|failure| transfer_error(failure, deadline))
}

impl Channel for HttpChannel {
    fn send(
        &mut self,
        message: Message,
        mut headers: Vec<(String, String)>,
        deadline: Deadline,
    ) -> Result<(), RequestError> {
        // The version is remembered, because resuming a stream and ending the session must send it too.
        self.version = headers.extract_if(.., |(name, _)| name == headers::VERSION).last().map(|(_, version)| version);
        let Message::Request(request) = &message else {
            self.request(Method::POST, headers, Some(message.into_bytes()), deadline)?;
            return Ok(());
        };

        let id = request.id.clone();
        let is_handshake = request.method == "initialize";
        self.abandon_request();
        let response = self.request(Method::POST, headers, Some(message.into_bytes()), deadline)?;
        if is_handshake && response.status == 200 {
            self.session_id = response.header(headers::SESSION).map(str::to_owned);
        }
        self.handle_response(id, response, deadline)
    }

    fn receive(&mut self, deadline: Deadline) -> Result<Message, RequestError> {
        loop {
            if let Some(message) = self.received.pop_front() {
                return Ok(message);
            }
            let Some((mut response, mut parser)) = self.event_stream.take() else {
                return Err(RequestError::Broken("sent no answer".to_owned()));
            };
            match next_chunk(&mut response, deadline)? {
                Some(chunk) => {
                    let events = parser.feed(&chunk);
                    self.received.extend(events.iter().filter_map(|data| Message::parse(data.as_bytes()).ok()));
                    self.event_stream = Some((response, parser));
                }
                None => self.resume_stream(&parser, deadline)?,
            }
        }
    }

    fn abandon_request(&mut self) {
        self.event_stream = None;
        self.received.clear();
    }
}

impl Drop for HttpChannel {
    /// Asks a legacy server to end the session.
    fn drop(&mut self) {
        if self.session_id.is_some() {
            let _ = self.request(Method::DELETE, Vec::new(), None, Deadline::for_cleanup(TaskControl::detached()));
        }
    }
}
