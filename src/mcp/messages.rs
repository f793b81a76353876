//! Parses and encodes JSON-RPC messages, and defines the versions, keys and error codes that MCP adds.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::sys::{jsonc, text};

/// The protocol version that has no handshake. Each request states its version and its client in `_meta`.
pub const MODERN_VERSION: &str = "2026-07-28";
/// The protocol versions that start with an `initialize` handshake, newest first.
pub const LEGACY_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

pub const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub const META_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
pub const META_CLIENT: &str = "io.modelcontextprotocol/clientInfo";
pub const META_SERVER: &str = "io.modelcontextprotocol/serverInfo";

pub const CANCELLED: &str = "notifications/cancelled";
pub const PROGRESS: &str = "notifications/progress";

pub type Object = Map<String, Value>;

/// A request id or a progress token.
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
    /// The parameters, which are an object or null.
    pub params: Value,
}

pub struct Response {
    /// The id of the request, or `None` if the request could not be read.
    pub id: Option<Id>,
    pub result: Result<Value, RpcError>,
}

/// The `error` member of a response.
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

    pub fn into_response(self, id: Option<Id>) -> Response {
        Response { id, result: Err(self) }
    }
}

/// Returns the `clientInfo` or `serverInfo` with which chime identifies itself.
pub fn implementation_info(name: &str) -> Value {
    json!({"name": name, "version": env!("CARGO_PKG_VERSION")})
}

impl Id {
    pub fn from_json(value: &Value) -> Option<Self> {
        Self::deserialize(value).ok()
    }
}

impl Message {
    pub fn notification(method: &str, params: Value) -> Self {
        Self::Notification { method: method.to_owned(), params }
    }

    /// Parses one message. The error is the response with which a server rejects the message.
    pub fn parse(bytes: &[u8]) -> Result<Self, Response> {
        let mut message = parse_json(bytes).map_err(|reason| {
            RpcError::new(RpcError::PARSE, format!("the message is not JSON: {reason}")).into_response(None)
        })?;
        let id = Id::from_json(&message["id"]);
        let invalid = |reason: &str| RpcError::new(RpcError::INVALID_REQUEST, reason).into_response(id.clone());
        let Some(fields) = message.as_object_mut() else {
            return Err(invalid("a message is one JSON object; a batch is not supported"));
        };
        if fields.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return Err(invalid("`jsonrpc` must be \"2.0\""));
        }

        let params = fields.remove("params").unwrap_or_default();
        let error = fields.remove("error").filter(|error| !error.is_null());
        let method = fields.remove("method");
        let result = fields.remove("result");
        match (method, error, result) {
            (Some(Value::String(method)), ..) => {
                if !fields.contains_key("id") {
                    return Ok(Self::Notification { method, params });
                }
                if !params.is_object() && !params.is_null() {
                    return Err(RpcError::new(RpcError::INVALID_PARAMS, "`params` must be an object").into_response(id));
                }
                let id = id.clone().ok_or_else(|| invalid("`id` must be a string or a number"))?;
                Ok(Self::Request(Request { id, method, params }))
            }
            (None, Some(error), _) => {
                let error = RpcError::deserialize(&error)
                    .unwrap_or_else(|_| RpcError::new(RpcError::INTERNAL, error.to_string()));
                Ok(Self::Response(error.into_response(id)))
            }
            (None, None, Some(result)) => Ok(Self::Response(Response { id, result: Ok(result) })),
            _ => Err(invalid("`method` must be a string")),
        }
    }

    /// Encodes the message as one line of JSON, without a line ending.
    pub fn into_bytes(self) -> Vec<u8> {
        let mut message = json!({"jsonrpc": "2.0"});
        let (payload_key, payload) = match self {
            Self::Request(Request { id, method, params }) => {
                message["id"] = json!(id);
                message["method"] = method.into();
                ("params", params)
            }
            Self::Notification { method, params } => {
                message["method"] = method.into();
                ("params", params)
            }
            Self::Response(Response { id, result }) => {
                message["id"] = json!(id);
                match result {
                    Ok(result) => ("result", result),
                    Err(error) => ("error", json!(error)),
                }
            }
        };
        if !payload.is_null() {
            message[payload_key] = payload;
        }
        message.to_string().into_bytes()
    }
}

fn parse_json(bytes: &[u8]) -> Result<Value, String> {
    let text = text::decode(bytes).into_unicode_text().map_err(|reason| format!("it {reason}"))?;
    let text = jsonc::without_lone_surrogates(&text);
    serde_json::from_str(&text).map_err(|cause| cause.to_string())
}
