//! One conversation with a server: finding its era, and then asking in it.

use std::time::Duration;

use serde_json::{Value, json};

use super::{
    channel::{self, Channel, RequestError, Wait},
    definition::Address,
};
use crate::mcp::{
    headers,
    messages::{self, Id, LEGACY, MODERN, Message, Request, Response, RpcError},
};

/// A legacy program may never answer `server/discover`.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct ClientSession {
    channel: Box<dyn Channel>,
    /// `None` during `initialize`.
    version: Option<&'static str>,
    is_http: bool,
    introduction: Value,
    is_lost: bool,
    requests: u64,
    /// The server has said so since this was last cleared.
    pub have_tools_changed: bool,
}

impl ClientSession {
    pub fn open(address: &Address, client: &str, wait: Wait) -> Result<Self, RequestError> {
        let mut dialogue = Self::new(address, client)?;
        match dialogue.negotiate(wait) {
            // Some legacy programs die of a request that comes before the handshake.
            Err(RequestError::Ended(_)) => {
                dialogue = Self::new(address, client)?;
                dialogue.initialize(wait)?;
            }
            negotiated => negotiated?,
        }
        Ok(dialogue)
    }

    fn new(address: &Address, client: &str) -> Result<Self, RequestError> {
        let (channel, is_http) =
            (channel::open(address).map_err(RequestError::Failed)?, matches!(address, Address::Url { .. }));
        Ok(Self {
            channel,
            version: None,
            is_http,
            introduction: messages::introduction(client),
            is_lost: false,
            requests: 0,
            have_tools_changed: false,
        })
    }

    pub fn version(&self) -> &'static str {
        self.version.unwrap_or_default()
    }

    pub fn mirrors_arguments(&self) -> bool {
        self.is_http && self.version == Some(MODERN)
    }

    pub fn is_open(&mut self) -> bool {
        !self.is_lost && self.channel.is_open()
    }

    fn negotiate(&mut self, wait: Wait) -> Result<(), RequestError> {
        let probe = if self.is_http { wait } else { wait.at_most(PROBE_TIMEOUT.min(wait.work.timeout / 3)) };
        match self.discover(probe) {
            Ok(true) => Ok(()),
            Ok(false) => self.initialize(wait),
            Err(RequestError::Silent(_)) if !wait.is_over() => match self.initialize(wait) {
                // It may have been slow to start, and modern.
                Err(RequestError::Fault(fault)) => self.discover(wait)?.then_some(()).ok_or(RequestError::Fault(fault)),
                initialized => initialized,
            },
            Err(trouble) => Err(trouble),
        }
    }

    /// Whether the server is modern. If not, it may be legacy.
    fn discover(&mut self, wait: Wait) -> Result<bool, RequestError> {
        let has =
            |versions: &Value, version: &str| versions.as_array().is_some_and(|all| all.iter().any(|it| it == version));
        self.version = Some(MODERN);
        let mut answer = self.ask("server/discover", json!({}), Vec::new(), wait);
        if matches!(&answer, Err(RequestError::Fault(fault)) if has(&fault.data["supported"], MODERN)) {
            answer = self.ask("server/discover", json!({}), Vec::new(), wait);
        }
        match answer {
            Ok(result) => Ok(has(&result["supportedVersions"], MODERN)),
            Err(RequestError::Fault(fault)) => match fault.code {
                RpcError::UNSUPPORTED_VERSION
                    if LEGACY.iter().any(|version| has(&fault.data["supported"], version)) =>
                {
                    Ok(false)
                }
                RpcError::UNSUPPORTED_VERSION => Err(unknown_version(&fault.data["supported"])),
                RpcError::HEADER_MISMATCH | RpcError::MISSING_CAPABILITY => Err(RequestError::Fault(fault)),
                _ => Ok(false),
            },
            Err(RequestError::Status(status, _)) if status != 401 => Ok(false),
            Err(trouble) => Err(trouble),
        }
    }

    fn initialize(&mut self, wait: Wait) -> Result<(), RequestError> {
        self.version = None;
        let params = json!({"protocolVersion": LEGACY[0], "capabilities": {}, "clientInfo": self.introduction.clone()});
        let named = &self.ask("initialize", params, Vec::new(), wait)?["protocolVersion"];
        self.version = Some(LEGACY.into_iter().find(|version| named == version).ok_or_else(|| unknown_version(named))?);
        self.send(Message::notification("notifications/initialized", Value::Null), Vec::new(), wait)
    }

    /// A request that outlasts its wait is cancelled.
    pub fn ask(
        &mut self,
        method: &str,
        mut params: Value,
        headers: Vec<(String, String)>,
        wait: Wait,
    ) -> Result<Value, RequestError> {
        self.requests += 1;
        let id = Id::Number(self.requests.into());
        if method == "tools/call" {
            params["_meta"]["progressToken"] = json!(id);
        }
        if self.version == Some(MODERN) {
            let meta = &mut params["_meta"];
            (meta[messages::META_VERSION], meta[messages::META_CAPABILITIES]) = (MODERN.into(), json!({}));
            meta[messages::META_CLIENT] = self.introduction.clone();
        }
        let request = Message::Request(Request { id: id.clone(), method: method.to_owned(), params });
        let answer = self.send(request, headers, wait).and_then(|()| self.answer_to(&id, wait));
        self.channel.abandon();
        self.is_lost |= matches!(answer, Err(RequestError::SessionLost(_) | RequestError::Ended(_)));
        // Over modern HTTP, the closed stream has said it.
        if matches!(answer, Err(RequestError::Silent(_))) && method.starts_with("tools/") && !self.mirrors_arguments() {
            let cancellation = Message::notification(messages::CANCELLED, json!({"requestId": id}));
            let _ = self.send(cancellation, Vec::new(), Wait::farewell(wait.work));
        }
        answer
    }

    fn send(&mut self, message: Message, mut headers: Vec<(String, String)>, wait: Wait) -> Result<(), RequestError> {
        headers.extend(self.version.map(|version| (headers::VERSION.to_owned(), version.to_owned())));
        if let (Message::Request(request), true) = (&message, self.mirrors_arguments()) {
            headers.push((headers::METHOD.to_owned(), request.method.clone()));
            headers
                .extend(request.params["name"].as_str().map(|name| (headers::NAME.to_owned(), headers::encode(name))));
        }
        self.channel.send(message, headers, wait)
    }

    fn answer_to(&mut self, id: &Id, wait: Wait) -> Result<Value, RequestError> {
        loop {
            match self.channel.receive(wait)? {
                Message::Response(Response { id: Some(answered), result }) if answered == *id => {
                    return result.map_err(RequestError::Fault);
                }
                Message::Response(Response { id: None, result: Err(fault) })
                    if matches!(fault.code, RpcError::PARSE | RpcError::INVALID_REQUEST) =>
                {
                    return Err(RequestError::Fault(fault));
                }
                Message::Response(_) => {}
                Message::Request(_) if self.mirrors_arguments() => {}
                Message::Request(Request { id, method, .. }) => {
                    let result = if method == "ping" { Ok(json!({})) } else { Err(RpcError::unknown_method(&method)) };
                    self.send(Message::Response(Response { id: Some(id), result }), Vec::new(), wait)?;
                }
                Message::Notification { method, params } if method == messages::PROGRESS => {
                    let share = params["progress"].as_f64().zip(params["total"].as_f64().filter(|total| *total > 0.0));
                    let share = share.map(|(done, total)| format!("{:.0}% ", 100.0 * done / total)).unwrap_or_default();
                    wait.work.events.detail(&format!("{share}{}", params["message"].as_str().unwrap_or_default()));
                }
                Message::Notification { method, .. } => {
                    self.have_tools_changed |= method == "notifications/tools/list_changed"
                }
            }
        }
    }
}

fn unknown_version(named: &Value) -> RequestError {
    RequestError::Broken(format!("speaks only the protocol version {named}, which chime does not"))
}
