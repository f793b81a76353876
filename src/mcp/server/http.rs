//! Serves Streamable HTTP, with a thread and one request for each connection.

use std::{
    io,
    net::TcpListener,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{
    Guard, MAX_MESSAGE_BYTES,
    call::{Call, ProgressSink},
    protocol::{self, Client, ProtocolMode, Server, Step},
    sessions::Sessions,
};
use crate::{
    error::{Error, Result},
    mcp::{
        headers,
        messages::{self, Id, LEGACY, Message, Request, Response, RpcError},
    },
    sys::{
        cancel::{Cancel, TICK},
        http::server::{self, Exchange, Head, Refusal, StatusCode},
    },
};

pub const PATH: &str = "/mcp";
const MAX_CONNECTIONS: usize = 64;
const IDLE_TICK: Duration = Duration::from_millis(250);

/// Until it is interrupted.
pub fn run(server: &Server, listener: &TcpListener, guard: &Guard) -> Result<()> {
    listener.set_nonblocking(true).map_err(|cause| Error::io("listen on", "the socket".as_ref(), &cause))?;
    let endpoint = &Endpoint { server, guard, sessions: Sessions::default() };
    let connections = &AtomicUsize::new(0);
    let cancel = server.cx.cancel;
    thread::scope(|scope| {
        while !cancel.requested() {
            match listener.accept() {
                Ok((stream, _)) if connections.load(Relaxed) >= MAX_CONNECTIONS => server::turn_away(stream),
                Ok((stream, _)) => {
                    let seat = ConnectionPermit::take(connections);
                    // Without a thread the connection just closes.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || {
                        let _seat = seat;
                        Exchange::new(stream, cancel).map(|exchange| endpoint.serve(exchange))
                    });
                }
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {
                    let _ =
                        poll(&mut [PollFd::new(listener, PollFlags::IN)], Timespec::try_from(IDLE_TICK).ok().as_ref());
                }
                // Such as too many open files, which passes.
                Err(_) => thread::sleep(TICK),
            }
        }
    });
    cancel.check()
}

struct ConnectionPermit<'a>(&'a AtomicUsize);

impl<'a> ConnectionPermit<'a> {
    fn take(taken: &'a AtomicUsize) -> Self {
        taken.fetch_add(1, Relaxed);
        Self(taken)
    }
}

impl Drop for ConnectionPermit<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

struct Endpoint<'a> {
    server: &'a Server<'a>,
    guard: &'a Guard,
    sessions: Sessions,
}

enum Reply<'a> {
    Empty(StatusCode),
    Whole {
        status: StatusCode,
        response: Response,
        new_session: Option<String>,
    },
    /// With the session of a legacy client, and whether it takes a stream of events.
    Call {
        id: Id,
        call: Call<'a>,
        session: Option<String>,
        may_stream: bool,
    },
}

impl Reply<'_> {
    fn whole(status: StatusCode, response: Response) -> Self {
        Self::Whole { status, response, new_session: None }
    }

    fn refusing(id: Option<Id>, Refusal(status, why): Refusal) -> Self {
        Self::whole(status, RpcError::new(RpcError::INVALID_REQUEST, why).answering(id))
    }
}

impl<'a> Endpoint<'a> {
    /// A write fails only if the client has left or stalls, and then there is nobody to tell.
    fn serve(&self, mut exchange: Exchange) {
        let _ = match self.read(&mut exchange).unwrap_or_else(|refusal| Reply::refusing(None, refusal)) {
            Reply::Empty(status) => exchange.respond(status, &[], &[]),
            Reply::Whole { status, response, new_session } => {
                let header = match status {
                    StatusCode::UNAUTHORIZED => Some(("www-authenticate", "Bearer realm=\"chime\"")),
                    StatusCode::METHOD_NOT_ALLOWED => Some(("allow", "POST")),
                    _ => new_session.as_deref().map(|session| (headers::SESSION, session)),
                };
                exchange.respond(status, header.as_slice(), &Message::Response(response).into_bytes())
            }
            Reply::Call { id, call, session, may_stream } => self.call(&mut exchange, id, call, session, may_stream),
        };
        exchange.close();
    }

    fn read(&self, exchange: &mut Exchange) -> Result<Reply<'a>, Refusal> {
        let head = exchange.head()?;
        self.guard.admit(&head)?;
        let refuse = |status, why: &str| Err(Refusal(status, why.to_owned()));
        let is_json =
            |kind: String| kind.split(';').next().is_some_and(|it| it.trim().eq_ignore_ascii_case("application/json"));
        match head.method.as_str() {
            _ if head.path.trim_end_matches('/') != PATH => return refuse(StatusCode::NOT_FOUND, "MCP is at /mcp"),
            "DELETE" if head.header(headers::SESSION).is_some() && has_legacy_version(&head) => {
                self.sessions.end(&self.session(&head)?.0);
                return Ok(Reply::Empty(StatusCode::OK));
            }
            // Without this, any page could send a form here.
            "POST" if !head.header("content-type").is_some_and(is_json) => {
                return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the Content-Type must be application/json");
            }
            "POST" => {}
            _ => return refuse(StatusCode::METHOD_NOT_ALLOWED, "send each message as a POST"),
        }
        Ok(match Message::parse(&exchange.body(&head, MAX_MESSAGE_BYTES)?) {
            Err(response) => Reply::whole(StatusCode::BAD_REQUEST, response),
            Ok(Message::Request(request)) => {
                let id = request.id.clone();
                self.answer(request, &head).unwrap_or_else(|refusal| Reply::refusing(Some(id), refusal))
            }
            Ok(message) => {
                let has_session = head.header(headers::SESSION).is_some() && has_legacy_version(&head);
                let session = has_session.then(|| self.session(&head)).transpose()?;
                if let (Some((session, _)), Message::Notification { method, params }) = (session, message)
                    && let (messages::CANCELLED, Some(id)) = (method.as_str(), Id::of(&params["requestId"]))
                {
                    self.sessions.cancel(&session, &id);
                }
                Reply::Empty(StatusCode::ACCEPTED)
            }
        })
    }

    fn session(&self, head: &Head) -> Result<(String, Client), Refusal> {
        let refusal = |status, why: &str| Refusal(status, why.to_owned());
        let name = head.header(headers::SESSION).ok_or_else(|| {
            refusal(StatusCode::BAD_REQUEST, "send `initialize` first, and then the Mcp-Session-Id of its reply")
        })?;
        let client = self.sessions.client(&name);
        Ok((
            name,
            client.ok_or_else(|| refusal(StatusCode::NOT_FOUND, "that session has ended; send `initialize` again"))?,
        ))
    }

    fn answer(&self, request: Request, head: &Head) -> Result<Reply<'a>, Refusal> {
        let (id, is_handshake) = (request.id.clone(), request.method == "initialize");
        let era =
            if has_legacy_version(head) || is_handshake { ProtocolMode::of(&request) } else { ProtocolMode::Modern };
        let (session, client) =
            (era == ProtocolMode::Legacy && !is_handshake).then(|| self.session(head)).transpose()?.unzip();
        let mirrored = if era == ProtocolMode::Modern { require_mirror(&request, head) } else { Ok(()) };
        let success = |result| Response { id: Some(id.clone()), result: Ok(result) };
        Ok(match mirrored.and_then(|()| self.server.step(request, era, client.as_ref())) {
            Ok(Step::Answer(result)) => Reply::whole(StatusCode::OK, success(result)),
            Ok(Step::Initialized(client, result)) => {
                let session = self
                    .sessions
                    .open(client)
                    .map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.message))?;
                Reply::Whole { status: StatusCode::OK, response: success(result), new_session: Some(session) }
            }
            Ok(Step::Call(call)) => {
                let may_stream = head.header("accept").is_some_and(|kinds| kinds.contains("text/event-stream"));
                Reply::Call { id, call, session, may_stream }
            }
            Err(fault) => {
                let status = match fault.code {
                    _ if era == ProtocolMode::Legacy => StatusCode::OK,
                    RpcError::UNKNOWN_METHOD => StatusCode::NOT_FOUND,
                    _ => StatusCode::BAD_REQUEST,
                };
                Reply::whole(status, fault.answering(Some(id)))
            }
        })
    }

    fn call(
        &self,
        exchange: &mut Exchange,
        id: Id,
        mut call: Call,
        session: Option<String>,
        may_stream: bool,
    ) -> io::Result<()> {
        call.progress_token.take_if(|_| !may_stream);
        let is_stream = call.progress_token.is_some();
        if is_stream {
            exchange.start_events()?;
        }
        let run = |cancel| call.run(&self.server.cx, &mut Waiting { exchange, cancel, is_stalled: false });
        let result = match &session {
            Some(session) => self.sessions.running(session, &id, |cancel| run(Some(cancel))),
            None => run(None),
        };
        match result.map(|result| Message::Response(Response { id: Some(id), result }).into_bytes()) {
            Some(response) if is_stream => exchange.event(&response),
            Some(response) => exchange.respond(StatusCode::OK, &[], &response),
            None if is_stream => Ok(()),
            None => exchange.start_events(),
        }
    }
}

/// No header means 2025-03-26.
fn has_legacy_version(head: &Head) -> bool {
    head.header(headers::VERSION).is_none_or(|version| LEGACY.contains(&version.as_str()))
}

/// A gateway may have judged the request by its headers, so the body must not say otherwise.
fn require_mirror(request: &Request, head: &Head) -> Result<(), RpcError> {
    let name = request.params["name"].as_str().filter(|_| request.method == "tools/call");
    let said = [
        (headers::VERSION, Some(protocol::version_of(request)?)),
        (headers::METHOD, Some(&request.method)),
        (headers::NAME, name),
    ];
    for (header, in_body) in said.into_iter().filter_map(|(header, in_body)| Some((header, in_body?))) {
        let in_head =
            head.header(header).and_then(|it| if header == headers::NAME { headers::decode(&it) } else { Some(it) });
        if in_head.as_deref() != Some(in_body) {
            return Err(RpcError::new(
                RpcError::HEADER_MISMATCH,
                format!("the header {header} is missing, or differs from the body"),
            ));
        }
    }
    Ok(())
}

struct Waiting<'a, 'b> {
    exchange: &'a mut Exchange<'b>,
    /// A legacy client cancels by a message, and a modern one by leaving.
    cancel: Option<Cancel>,
    is_stalled: bool,
}

impl ProgressSink for Waiting<'_, '_> {
    fn notify(&mut self, message: Message) {
        self.is_stalled = self.is_stalled || self.exchange.event(&message.into_bytes()).is_err();
    }

    fn has_given_up(&self) -> bool {
        self.cancel.as_ref().map_or_else(|| self.is_stalled || self.exchange.has_client_left(), Cancel::requested)
    }
}
