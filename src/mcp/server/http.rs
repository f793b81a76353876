//! Serves MCP over Streamable HTTP: each message is a POST, answered with JSON or with a stream of events.

use std::{io, net::TcpListener};

use super::{
    MAX_MESSAGE_BYTES,
    call::{ProgressSink, ToolCall},
    mode::{ProtocolMode, stated_version},
    protocol::{ClientInfo, Dispatch, Server},
    sessions::Sessions,
};
use crate::{
    error::Result,
    mcp::{
        headers,
        messages::{self, Id, LEGACY_VERSIONS, Message, Request, RpcError},
    },
    sys::{
        cancel::Cancel,
        http::server::{self, AccessPolicy, Exchange, Handler, Head, Rejection, Response, StatusCode},
    },
};

/// The path of the MCP endpoint.
pub const PATH: &str = "/mcp";

/// Serves clients until the command is interrupted.
pub fn run(server: &Server, listener: &TcpListener, access: &AccessPolicy) -> Result<()> {
    let endpoint = Endpoint { server, sessions: Sessions::default() };
    server::run(listener, access, &endpoint, server.cx.cancel)
}

struct Endpoint<'a> {
    server: &'a Server<'a>,
    sessions: Sessions,
}

enum Reply<'a> {
    /// A response that can be sent at once.
    Ready(Response),
    /// A tool call, which must run before there is a response.
    Pending(PendingCall<'a>),
}

struct PendingCall<'a> {
    id: Id,
    call: ToolCall<'a>,
    /// The session of a legacy client.
    session_id: Option<String>,
    accepts_event_stream: bool,
}

impl Handler for Endpoint<'_> {
    fn handle(&self, head: &Head, exchange: &mut Exchange) -> io::Result<()> {
        match self.route(head, exchange) {
            Ok(Reply::Ready(response)) => exchange.respond(&response),
            Ok(Reply::Pending(pending)) => self.run_call(pending, exchange),
            Err(rejection) => exchange.respond(&self.rejection_response(rejection)),
        }
    }

    fn rejection_response(&self, rejection: Rejection) -> Response {
        invalid_request_response(None, rejection)
    }
}

impl<'a> Endpoint<'a> {
    fn route(&self, head: &Head, exchange: &mut Exchange) -> Result<Reply<'a>, Rejection> {
        if head.path.trim_end_matches('/') != PATH {
            return Err(Rejection::new(StatusCode::NOT_FOUND, "MCP is at /mcp"));
        }
        match head.method.as_str() {
            "POST" => self.handle_post(head, exchange),
            "DELETE" if names_legacy_session(head) => {
                let (session_id, _) = self.find_session(head)?;
                self.sessions.end(&session_id);
                Ok(Reply::Ready(Response::empty(StatusCode::OK)))
            }
            _ => {
                let rejection = Rejection::new(StatusCode::METHOD_NOT_ALLOWED, "send each message as a POST");
                Ok(Reply::Ready(invalid_request_response(None, rejection).with_header("allow", "POST")))
            }
        }
    }

    fn handle_post(&self, head: &Head, exchange: &mut Exchange) -> Result<Reply<'a>, Rejection> {
        // Without this check, any web page could submit a form to the endpoint.
        if !has_json_body(head) {
            return Err(Rejection::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "the Content-Type must be application/json",
            ));
        }

        let body = exchange.read_body(head, MAX_MESSAGE_BYTES)?;
        match Message::parse(&body) {
            Err(response) => Ok(Reply::Ready(json_response(StatusCode::BAD_REQUEST, response))),
            Ok(Message::Request(request)) => {
                let id = request.id.clone();
                let reply = self.handle_request(request, head);
                Ok(reply.unwrap_or_else(|rejection| Reply::Ready(invalid_request_response(Some(id), rejection))))
            }
            Ok(message) => {
                self.handle_one_way_message(message, head)?;
                Ok(Reply::Ready(Response::empty(StatusCode::ACCEPTED)))
            }
        }
    }

    /// Handles a notification or a response. Only a legacy client's cancellation has an effect.
    fn handle_one_way_message(&self, message: Message, head: &Head) -> Result<(), Rejection> {
        if !names_legacy_session(head) {
            return Ok(());
        }
        let (session_id, _) = self.find_session(head)?;
        if let Message::Notification { method, params } = message
            && method == messages::CANCELLED
            && let Some(id) = Id::from_json(&params["requestId"])
        {
            self.sessions.cancel(&session_id, &id);
        }
        Ok(())
    }

    /// Returns the id of the session that the request names, and the client that opened it.
    fn find_session(&self, head: &Head) -> Result<(String, ClientInfo), Rejection> {
        let Some(session_id) = head.header(headers::SESSION) else {
            let reason = "send `initialize` first, and then the Mcp-Session-Id of its reply";
            return Err(Rejection::new(StatusCode::BAD_REQUEST, reason));
        };
        let Some(client) = self.sessions.client(&session_id) else {
            return Err(Rejection::new(StatusCode::NOT_FOUND, "that session has ended; send `initialize` again"));
        };
        Ok((session_id, client))
    }

    fn handle_request(&self, request: Request, head: &Head) -> Result<Reply<'a>, Rejection> {
        let id = request.id.clone();
        let is_handshake = request.method == "initialize";
        let may_be_legacy = has_legacy_version(head) || is_handshake;
        let mode = if may_be_legacy { ProtocolMode::of(&request) } else { ProtocolMode::Modern };

        let needs_session = mode == ProtocolMode::Legacy && !is_handshake;
        let session = if needs_session { Some(self.find_session(head)?) } else { None };
        let (session_id, client) = session.unzip();

        if mode == ProtocolMode::Modern
            && let Err(error) = check_headers_match_body(&request, head)
        {
            return Ok(Reply::Ready(rpc_error_response(id, error, mode)));
        }

        let success =
            |id, result| json_response(StatusCode::OK, messages::Response { id: Some(id), result: Ok(result) });
        let response = match self.server.dispatch(request, mode, client.as_ref()) {
            Ok(Dispatch::Reply(result)) => success(id, result),
            Ok(Dispatch::Initialized(client, result)) => {
                let opened = self.sessions.open(client);
                let session_id =
                    opened.map_err(|error| Rejection::new(StatusCode::INTERNAL_SERVER_ERROR, error.message))?;
                success(id, result).with_header(headers::SESSION, session_id)
            }
            Ok(Dispatch::Call(call)) => {
                let accepts_event_stream =
                    head.header("accept").is_some_and(|types| types.contains("text/event-stream"));
                return Ok(Reply::Pending(PendingCall { id, call, session_id, accepts_event_stream }));
            }
            Err(error) => rpc_error_response(id, error, mode),
        };
        Ok(Reply::Ready(response))
    }

    /// Runs a tool and sends its result. The response is an event stream if the client wants progress and accepts one.
    fn run_call(&self, pending: PendingCall, exchange: &mut Exchange) -> io::Result<()> {
        let PendingCall { id, mut call, session_id, accepts_event_stream } = pending;
        if !accepts_event_stream {
            call.progress_token = None;
        }
        let is_streaming = call.progress_token.is_some();
        if is_streaming {
            exchange.start_event_stream()?;
        }

        let run = |cancel| call.run(&self.server.cx, &mut HttpProgress { exchange, cancel, has_write_failed: false });
        let result = match &session_id {
            Some(session_id) => self.sessions.run_cancellable(session_id, &id, |cancel| run(Some(cancel))),
            None => run(None),
        };

        match result.map(|result| messages::Response { id: Some(id), result }) {
            Some(response) if is_streaming => exchange.send_event(&Message::Response(response).into_bytes()),
            Some(response) => exchange.respond(&json_response(StatusCode::OK, response)),
            // A cancelled call may not be answered, so its response is an event stream that ends without a result.
            None if is_streaming => Ok(()),
            None => exchange.start_event_stream(),
        }
    }
}

fn json_response(status: StatusCode, response: messages::Response) -> Response {
    Response::new(status, "application/json", Message::Response(response).into_bytes())
}

fn invalid_request_response(id: Option<Id>, rejection: Rejection) -> Response {
    json_response(rejection.status, RpcError::new(RpcError::INVALID_REQUEST, rejection.reason).into_response(id))
}

fn rpc_error_response(id: Id, error: RpcError, mode: ProtocolMode) -> Response {
    let status = match (mode, error.code) {
        (ProtocolMode::Legacy, _) => StatusCode::OK,
        (ProtocolMode::Modern, RpcError::UNKNOWN_METHOD) => StatusCode::NOT_FOUND,
        (ProtocolMode::Modern, _) => StatusCode::BAD_REQUEST,
    };
    json_response(status, error.into_response(Some(id)))
}

fn has_json_body(head: &Head) -> bool {
    let content_type = head.header("content-type").unwrap_or_default();
    let media_type = content_type.split(';').next().unwrap_or_default();
    media_type.trim().eq_ignore_ascii_case("application/json")
}

/// Returns whether the version header names a legacy version. A missing header means 2025-03-26, which is one.
fn has_legacy_version(head: &Head) -> bool {
    head.header(headers::VERSION).is_none_or(|version| LEGACY_VERSIONS.contains(&version.as_str()))
}

fn names_legacy_session(head: &Head) -> bool {
    head.header(headers::SESSION).is_some() && has_legacy_version(head)
}

/// Checks that a modern request's headers repeat its body. A gateway may have allowed the request because of its
/// headers, so the body must not ask for anything else.
fn check_headers_match_body(request: &Request, head: &Head) -> Result<(), RpcError> {
    let require_match = |header: &str, in_head: Option<String>, in_body: &str| {
        if in_head.as_deref() == Some(in_body) {
            return Ok(());
        }
        let message = format!("the header {header} is missing, or differs from the body");
        Err(RpcError::new(RpcError::HEADER_MISMATCH, message))
    };

    require_match(headers::VERSION, head.header(headers::VERSION), stated_version(request)?)?;
    require_match(headers::METHOD, head.header(headers::METHOD), &request.method)?;
    if request.method == "tools/call"
        && let Some(tool_name) = request.params["name"].as_str()
    {
        let decoded = head.header(headers::NAME).and_then(|encoded| headers::decode(&encoded));
        require_match(headers::NAME, decoded, tool_name)?;
    }
    Ok(())
}

/// The progress sink of a call over HTTP, which sends each notification as a server-sent event.
struct HttpProgress<'a, 'b> {
    exchange: &'a mut Exchange<'b>,
    /// The flag that a legacy client sets with a notification. A modern client has none, and cancels by disconnecting.
    cancel: Option<Cancel>,
    has_write_failed: bool,
}

impl ProgressSink for HttpProgress<'_, '_> {
    fn notify(&mut self, message: Message) {
        if !self.has_write_failed {
            self.has_write_failed = self.exchange.send_event(&message.into_bytes()).is_err();
        }
    }

    fn is_cancelled(&self) -> bool {
        match &self.cancel {
            Some(cancel) => cancel.is_requested(),
            None => self.has_write_failed || self.exchange.has_client_disconnected(),
        }
    }
}
