//! Streamable HTTP: a POST for each message, whose answer is JSON or a stream of events.

use std::{collections::VecDeque, thread, time::Duration};

use url::Url;

use super::{Channel, RequestError, Wait};
use crate::{
    mcp::{
        headers,
        messages::{self, Id, Message},
    },
    sys::{
        cancel::TICK,
        http::{self, Failure, FailureKind, Method, Response, sse::Parser},
        task_control::TaskControl,
    },
};

const DEFAULT_RETRY: Duration = Duration::from_secs(1);

pub struct Http {
    url: Url,
    own_headers: Vec<(String, String)>,
    session: Option<String>,
    /// Of the last request.
    version: Option<String>,
    received: VecDeque<Message>,
    events: Option<(Response, Parser)>,
}

impl Http {
    pub fn new(url: &Url, headers: &[(String, String)]) -> Self {
        let (url, basic) = http::without_credentials(url);
        let is_own = |(name, _): &&(String, String)| !["accept", "content-type"].contains(&&*name.to_ascii_lowercase());
        let own_headers =
            headers.iter().filter(is_own).cloned().chain(basic.map(|it| ("authorization".to_owned(), it)));
        Self {
            url,
            own_headers: own_headers.collect(),
            session: None,
            version: None,
            received: VecDeque::new(),
            events: None,
        }
    }

    fn request(
        &self,
        method: Method,
        mut headers: Vec<(String, String)>,
        body: Option<Vec<u8>>,
        wait: Wait,
    ) -> Result<Response, RequestError> {
        headers.push(("accept".to_owned(), "application/json, text/event-stream".to_owned()));
        headers.extend(self.session.clone().map(|session| (headers::SESSION.to_owned(), session)));
        headers.extend(self.version.clone().map(|version| (headers::VERSION.to_owned(), version)));
        headers.extend(self.own_headers.iter().cloned());
        http::request(method, self.url.as_str(), headers, body, wait.rest()).map_err(|failure| match failure.kind {
            FailureKind::Refused | FailureKind::Dns | FailureKind::Proxy | FailureKind::Tls => {
                RequestError::Broken(format!("cannot be reached at {}: {}", self.url, failure.detail))
            }
            _ => broke_off(failure, wait),
        })
    }

    /// Takes in the response to the request `id`.
    fn accept(&mut self, id: Id, mut response: Response, wait: Wait) -> Result<(), RequestError> {
        let status = response.status;
        if status == 200 && response.header("content-type").is_some_and(|kind| kind.contains("text/event-stream")) {
            self.events = Some((response, Parser::default()));
            return Ok(());
        }
        let mut body = Vec::new();
        while let Some(piece) = next_piece(&mut response, wait)? {
            body.extend(piece);
        }
        let answer = match Message::parse(&body) {
            Ok(Message::Response(answer)) => Some(answer.result),
            _ => None,
        };
        let fault = answer.as_ref().and_then(|answer| answer.as_ref().err());
        // The specification says 404, and the reference server 400. A fault of the request's own is neither.
        let is_lost = status == 404
            || (status == 400
                && fault.is_none_or(|fault| {
                    fault.code > messages::RpcError::INVALID_REQUEST || fault.message.to_lowercase().contains("session")
                }));
        if is_lost && self.session.take().is_some() {
            return Err(RequestError::SessionLost(
                fault.map_or(format!("HTTP {status}"), |fault| fault.message.clone()),
            ));
        }
        match (status, answer) {
            (401 | 403, Some(Err(fault))) => Err(RequestError::Status(status, fault.message)),
            (_, Some(result)) => {
                self.received.push_back(Message::Response(messages::Response { id: Some(id), result }));
                Ok(())
            }
            (_, None) => {
                let moved = response.header("location").map(|place| format!("it has moved to {place}"));
                Err(RequestError::Status(status, moved.unwrap_or_else(|| String::from_utf8_lossy(&body).into_owned())))
            }
        }
    }

    /// A legacy server may close a stream early, and go on with it when asked from the last event.
    fn resume(&mut self, parser: &Parser, wait: Wait) -> Result<(), RequestError> {
        let ended = || RequestError::Broken("ended its reply without an answer".to_owned());
        let last_id =
            parser.last_id.clone().filter(|_| self.version.as_deref() != Some(messages::MODERN)).ok_or_else(ended)?;
        let pause = wait.at_most(parser.retry.unwrap_or(DEFAULT_RETRY).clamp(TICK, wait.work.timeout.max(TICK)));
        while !pause.is_over() {
            thread::sleep(TICK);
        }
        let response = self.request(Method::GET, vec![("last-event-id".to_owned(), last_id)], None, wait)?;
        self.events =
            Some((Some(response).filter(|response| response.status == 200).ok_or_else(ended)?, parser.resumed()));
        Ok(())
    }
}

fn broke_off(failure: Failure, wait: Wait) -> RequestError {
    if wait.is_over() {
        RequestError::Silent(String::new())
    } else {
        RequestError::Broken(format!("broke off: {}", failure.detail))
    }
}

fn next_piece(response: &mut Response, wait: Wait) -> Result<Option<Vec<u8>>, RequestError> {
    if wait.is_over() {
        return Err(RequestError::Silent(String::new()));
    }
    response.next_piece(wait.rest()).map_err(|failure| broke_off(failure, wait))
}

impl Channel for Http {
    fn send(&mut self, message: Message, mut headers: Vec<(String, String)>, wait: Wait) -> Result<(), RequestError> {
        self.version = headers.extract_if(.., |(name, _)| name == headers::VERSION).last().map(|(_, version)| version);
        let Message::Request(request) = &message else {
            return self.request(Method::POST, headers, Some(message.into_bytes()), wait).map(drop);
        };
        let (id, is_handshake) = (request.id.clone(), request.method == "initialize");
        self.abandon();
        let response = self.request(Method::POST, headers, Some(message.into_bytes()), wait)?;
        if is_handshake && response.status == 200 {
            self.session = response.header(headers::SESSION).map(str::to_owned);
        }
        self.accept(id, response, wait)
    }

    fn receive(&mut self, wait: Wait) -> Result<Message, RequestError> {
        loop {
            if let Some(message) = self.received.pop_front() {
                return Ok(message);
            }
            let (mut response, mut parser) =
                self.events.take().ok_or_else(|| RequestError::Broken("sent no answer".to_owned()))?;
            match next_piece(&mut response, wait) {
                Ok(Some(piece)) => {
                    self.received
                        .extend(parser.feed(&piece).iter().filter_map(|data| Message::parse(data.as_bytes()).ok()));
                    self.events = Some((response, parser));
                }
                Ok(None) => self.resume(&parser, wait)?,
                Err(trouble) => return Err(trouble),
            }
        }
    }

    fn abandon(&mut self) {
        (self.events, self.received) = (None, VecDeque::new());
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        if self.session.is_some() {
            let _ = self.request(Method::DELETE, Vec::new(), None, Wait::farewell(TaskControl::unheard()));
        }
    }
}
