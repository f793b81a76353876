//! Runs one session with a server: negotiates the protocol version, then sends requests and waits for their responses.

use std::time::Duration;

use serde_json::{Value, json};

use super::{
    channel::{self, Channel, Deadline, RequestError},
    endpoint::Address,
};
use crate::mcp::{
    headers,
    messages::{self, Id, LEGACY_VERSIONS, MODERN_VERSION, Message, Request, Response, RpcError},
};

/// How long to wait for a program to answer `server/discover`, which a legacy program may never do.
const DISCOVER_TIMEOUT: Duration = Duration::from_secs(2);

pub struct ClientSession {
    channel: Box<dyn Channel>,
    /// The protocol version in use, or `None` during `initialize`.
    version: Option<&'static str>,
    is_http: bool,
    client_info: Value,
    /// The name and version that the server gave.
    pub server_info: Value,
    /// Whether the server has exited or forgotten the session.
    is_lost: bool,
    last_request_id: u64,
    /// Whether the server has announced a change to its tools since this flag was last cleared.
    pub have_tools_changed: bool,
}

impl ClientSession {
    /// Starts or reaches the server, and agrees on a protocol version.
    pub fn open(address: &Address, client_name: &str, deadline: Deadline) -> Result<Self, RequestError> {
        let mut session = Self::new(address, client_name)?;
        match session.negotiate(deadline) {
            // Some legacy programs exit if a request comes before the handshake.
            Err(RequestError::Exited(_)) => {
                session = Self::new(address, client_name)?;
                session.initialize(deadline)?;
            }
            result => result?,
        }
        Ok(session)
    }

    fn new(address: &Address, client_name: &str) -> Result<Self, RequestError> {
        Ok(Self {
            channel: channel::open(address).map_err(RequestError::Other)?,
            version: None,
            is_http: matches!(address, Address::Url { .. }),
            client_info: messages::implementation_info(client_name),
            server_info: Value::Null,
            is_lost: false,
            last_request_id: 0,
            have_tools_changed: false,
        })
    }

    pub fn version(&self) -> &'static str {
        self.version.unwrap_or_default()
    }

    /// Returns whether this is the modern protocol over HTTP, in which headers repeat parts of each request.
    pub fn is_modern_http(&self) -> bool {
        self.is_http && self.version == Some(MODERN_VERSION)
    }

    pub fn is_open(&mut self) -> bool {
        !self.is_lost && self.channel.is_open()
    }

    /// Tries the modern protocol, and falls back to the legacy handshake.
    fn negotiate(&mut self, deadline: Deadline) -> Result<(), RequestError> {
        let discover_deadline =
            if self.is_http { deadline } else { deadline.at_most(DISCOVER_TIMEOUT.min(deadline.control.timeout / 3)) };
        match self.discover(discover_deadline) {
            Ok(true) => Ok(()),
            Ok(false) => self.initialize(deadline),
            Err(RequestError::TimedOut(_)) if !deadline.is_expired() => {
                let result = self.initialize(deadline);
                // A server that rejects the handshake may be a modern one that was slow to start.
                if matches!(result, Err(RequestError::Rpc(_))) && self.discover(deadline)? {
                    return Ok(());
                }
                result
            }
            Err(error) => Err(error),
        }
    }

    /// Sends `server/discover`, and returns whether the server is modern. If it is not, it may be a legacy server.
    fn discover(&mut self, deadline: Deadline) -> Result<bool, RequestError> {
        self.version = Some(MODERN_VERSION);
        let mut result = self.request("server/discover", json!({}), Vec::new(), deadline);
        // An error that lists the modern version as supported is worth one retry.
        if matches!(&result, Err(RequestError::Rpc(error)) if lists_version(&error.data["supported"], MODERN_VERSION)) {
            result = self.request("server/discover", json!({}), Vec::new(), deadline);
        }

        match result {
            Ok(result) => {
                self.server_info = result["_meta"][messages::META_SERVER].clone();
                Ok(lists_version(&result["supportedVersions"], MODERN_VERSION))
            }
            Err(RequestError::Rpc(error)) => match error.code {
                RpcError::UNSUPPORTED_VERSION => {
                    let supported = &error.data["supported"];
                    let supports_legacy = LEGACY_VERSIONS.iter().any(|version| lists_version(supported, version));
                    if supports_legacy { Ok(false) } else { Err(unsupported_version(supported)) }
                }
                RpcError::HEADER_MISMATCH | RpcError::MISSING_CAPABILITY => Err(RequestError::Rpc(error)),
                _ => Ok(false),
            },
            Err(RequestError::HttpStatus(status, _)) if status != 401 => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Performs the legacy handshake.
    fn initialize(&mut self, deadline: Deadline) -> Result<(), RequestError> {
        self.version = None;
        let params =
            json!({"protocolVersion": LEGACY_VERSIONS[0], "capabilities": {}, "clientInfo": self.client_info.clone()});
        let result = self.request("initialize", params, Vec::new(), deadline)?;

        let offered = &result["protocolVersion"];
        let version = LEGACY_VERSIONS
            .into_iter()
            .find(|version| offered == version)
            .ok_or_else(|| unsupported_version(offered))?;
        self.version = Some(version);
        self.server_info = result["serverInfo"].clone();
        self.send(Message::notification("notifications/initialized", Value::Null), Vec::new(), deadline)
    }

    /// Sends a request and waits for its result. A `tools/` request that misses its deadline is cancelled.
    pub fn request(
        &mut self,
        method: &str,
        mut params: Value,
        headers: Vec<(String, String)>,
        deadline: Deadline,
    ) -> Result<Value, RequestError> {
        self.last_request_id += 1;
        let id = Id::Number(self.last_request_id.into());
        if method == "tools/call" {
            params["_meta"]["progressToken"] = json!(id);
        }
        if self.version == Some(MODERN_VERSION) {
            let meta = &mut params["_meta"];
            meta[messages::META_VERSION] = MODERN_VERSION.into();
            meta[messages::META_CAPABILITIES] = json!({});
            meta[messages::META_CLIENT] = self.client_info.clone();
        }

        let request = Message::Request(Request { id: id.clone(), method: method.to_owned(), params });
        let result = self.send(request, headers, deadline).and_then(|()| self.wait_for_response(&id, deadline));
        self.channel.abandon_request();

        match result {
            Err(RequestError::SessionLost(_) | RequestError::Exited(_)) => self.is_lost = true,
            // Modern HTTP needs no notification, because closing the stream has cancelled the request.
            Err(RequestError::TimedOut(_)) if method.starts_with("tools/") && !self.is_modern_http() => {
                let cancellation = Message::notification(messages::CANCELLED, json!({"requestId": id}));
                let _ = self.send(cancellation, Vec::new(), Deadline::for_cleanup(deadline.control));
            }
            _ => {}
        }
        result
    }

    fn send(
        &mut self,
        message: Message,
        mut headers: Vec<(String, String)>,
        deadline: Deadline,
    ) -> Result<(), RequestError> {
        if let Some(version) = self.version {
            headers.push((headers::VERSION.to_owned(), version.to_owned()));
        }
        if let Message::Request(request) = &message
            && self.is_modern_http()
        {
            headers.push((headers::METHOD.to_owned(), request.method.clone()));
            if let Some(name) = request.params["name"].as_str() {
                headers.push((headers::NAME.to_owned(), headers::encode(name)));
            }
        }
        self.channel.send(message, headers, deadline)
    }

    /// Waits for the response to `id`, and meanwhile handles the server's own requests and notifications.
    fn wait_for_response(&mut self, id: &Id, deadline: Deadline) -> Result<Value, RequestError> {
        loop {
            match self.channel.receive(deadline)? {
                Message::Response(Response { id: Some(response_id), result }) if response_id == *id => {
                    return result.map_err(RequestError::Rpc);
                }
                // A server that could not read the request cannot repeat its id.
                Message::Response(Response { id: None, result: Err(error) })
                    if matches!(error.code, RpcError::PARSE | RpcError::INVALID_REQUEST) =>
                {
                    return Err(RequestError::Rpc(error));
                }
                Message::Response(_) => {}
                Message::Request(_) if self.is_modern_http() => {}
                Message::Request(Request { id, method, .. }) => {
                    let result = if method == "ping" { Ok(json!({})) } else { Err(RpcError::unknown_method(&method)) };
                    self.send(Message::Response(Response { id: Some(id), result }), Vec::new(), deadline)?;
                }
                Message::Notification { method, params } => match method.as_str() {
                    messages::PROGRESS => deadline.control.events.set_detail(&progress_text(&params)),
                    "notifications/tools/list_changed" => self.have_tools_changed = true,
                    _ => {}
                },
            }
        }
    }
}

/// Formats a progress notification as its message, preceded by a percentage if it has a total.
fn progress_text(params: &Value) -> String {
    let message = params["message"].as_str().unwrap_or_default();
    match (params["progress"].as_f64(), params["total"].as_f64()) {
        (Some(done), Some(total)) if total > 0.0 => format!("{:.0}% {message}", 100.0 * done / total),
        _ => message.to_owned(),
    }
}

fn lists_version(versions: &Value, version: &str) -> bool {
    versions.as_array().is_some_and(|versions| versions.iter().any(|listed| listed == version))
}

fn unsupported_version(offered: &Value) -> RequestError {
    RequestError::Broken(format!("speaks only the protocol version {offered}, which chime does not"))
}
