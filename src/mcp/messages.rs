//! JSON-RPC messages, and the names and numbers that MCP gives them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::sys::{jsonc, text};

/// Has no handshake: each request says its version and its client in `_meta`.
pub const MODERN: &str = "2026-07-28";
/// Start with `initialize`. Newest first.
pub const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

pub const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub const META_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
pub const META_CLIENT: &str = "io.modelcontextprotocol/clientInfo";
pub const META_SERVER: &str = "io.modelcontextprotocol/serverInfo";

pub const CANCELLED: &str = "notifications/cancelled";
pub const PROGRESS: &str = "notifications/progress";

pub type Object = Map<String, Value>;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Id {
    Number(serde_json::Number),
    Text(String),
}

pub enum Message {
    Request(Request),
    Notification { method: String, params: Value },
    Response(Response),
}

pub struct Request {
    pub id: Id,
    pub method: String,
    /// An object, or null.
    pub params: Value,
}

pub struct Response {
    /// `None` where the request could not be read.
    pub id: Option<Id>,
    pub result: Result<Value, RpcError>,
}

#[derive(Serialize, Deserialize)]
pub struct RpcError {
    pub code: i64,
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub data: Box<Value>,
}

impl RpcError {
    pub const PARSE: i64 = -32700;
    pub const INVALID_REQUEST: i64 = -32600;
    pub const UNKNOWN_METHOD: i64 = -32601;
    pub const INVALID_PARAMS: i64 = -32602;
    pub const INTERNAL: i64 = -32603;
    pub const HEADER_MISMATCH: i64 = -32020;
    pub const MISSING_CAPABILITY: i64 = -32021;
    pub const UNSUPPORTED_VERSION: i64 = -32022;

    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: Box::default() }
    }

    pub fn unknown_method(method: &str) -> Self {
        Self::new(Self::UNKNOWN_METHOD, format!("chime has no method `{method}`"))
    }

    pub fn answering(self, id: Option<Id>) -> Response {
        Response { id, result: Err(self) }
    }
}

/// How chime introduces itself, to a client and to a server.
pub fn introduction(name: &str) -> Value {
    json!({"name": name, "version": env!("CARGO_PKG_VERSION")})
}

impl Id {
    pub fn of(value: &Value) -> Option<Self> {
        Self::deserialize(value).ok()
    }
}

impl Message {
    pub fn notification(method: &str, params: Value) -> Self {
        Self::Notification { method: method.to_owned(), params }
    }

    /// The error is what a server answers.
    pub fn parse(bytes: &[u8]) -> Result<Self, Response> {
        let unreadable =
            |why: String| RpcError::new(RpcError::PARSE, format!("the message is not JSON: {why}")).answering(None);
        let text = text::decode(bytes).checked_unicode().map_err(|why| unreadable(format!("it {why}")))?;
        let text = jsonc::without_lone_surrogates(&text);
        let mut message: Value = serde_json::from_str(&text).map_err(|cause| unreadable(cause.to_string()))?;
        let id = Id::of(&message["id"]);
        let invalid = |why: &str| RpcError::new(RpcError::INVALID_REQUEST, why).answering(id.clone());
        let Some(fields) = message.as_object_mut() else {
            return Err(invalid("a message is one JSON object; a batch is not supported"));
        };
        if fields.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return Err(invalid("`jsonrpc` must be \"2.0\""));
        }
        let params = fields.remove("params").unwrap_or_default();
        let error = fields.remove("error").filter(|error| !error.is_null());
        match (fields.remove("method"), error, fields.remove("result")) {
            (Some(Value::String(method)), ..) if !fields.contains_key("id") => {
                Ok(Self::Notification { method, params })
            }
            (Some(Value::String(_)), ..) if !params.is_object() && !params.is_null() => {
                Err(RpcError::new(RpcError::INVALID_PARAMS, "`params` must be an object").answering(id))
            }
            (Some(Value::String(method)), ..) => {
                let id = id.clone().ok_or_else(|| invalid("`id` must be a string or a number"))?;
                Ok(Self::Request(Request { id, method, params }))
            }
            (None, Some(error), _) => {
                let fault = RpcError::deserialize(&error)
                    .unwrap_or_else(|_| RpcError::new(RpcError::INTERNAL, error.to_string()));
                Ok(Self::Response(fault.answering(id)))
            }
            (None, None, Some(result)) => Ok(Self::Response(Response { id, result: Ok(result) })),
            _ => Err(invalid("`method` must be a string")),
        }
    }

    /// On one line.
    pub fn into_bytes(self) -> Vec<u8> {
        let mut message = json!({"jsonrpc": "2.0"});
        let (key, value) = match self {
            Self::Request(Request { id, method, params }) => {
                (message["id"], message["method"]) = (json!(id), method.into());
                ("params", params)
            }
            Self::Notification { method, params } => {
                message["method"] = method.into();
                ("params", params)
            }
            Self::Response(Response { id, result }) => {
                message["id"] = json!(id);
                result.map_or_else(|fault| ("error", json!(fault)), |result| ("result", result))
            }
        };
        if !value.is_null() {
            message[key] = value;
        }
        message.to_string().into_bytes()
    }
}
