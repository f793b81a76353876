//! Tells the legacy protocol from the modern one, which has no handshake.

use serde_json::Value;

use crate::mcp::messages::{self, LEGACY_VERSIONS, Request, RpcError};

#[derive(Clone, Copy, PartialEq)]
pub enum ProtocolMode {
    /// The client sends `initialize` first, and the server remembers the client.
    Legacy,
    /// Each request states its version and its client in `_meta`.
    Modern,
}

impl ProtocolMode {
    pub fn of(request: &Request) -> Self {
        let meta = &request.params["_meta"];
        let has_modern_meta = match meta.get(messages::META_VERSION) {
            Some(version) => LEGACY_VERSIONS.iter().all(|legacy| version != legacy),
            None => meta.get(messages::META_CAPABILITIES).is_some(),
        };
        if has_modern_meta || request.method == "server/discover" { Self::Modern } else { Self::Legacy }
    }

    /// Adds the fields that every result needs in this mode.
    pub fn finish_result(self, mut result: Value) -> Value {
        if self == Self::Modern {
            result["resultType"] = "complete".into();
            result["_meta"][messages::META_SERVER] = messages::implementation_info("chime");
        }
        result
    }
}

/// Returns the version that a modern request states. Fails if `_meta` lacks the version or the client's capabilities.
pub fn stated_version(request: &Request) -> Result<&str, RpcError> {
    let meta = &request.params["_meta"];
    if let Some(version) = meta[messages::META_VERSION].as_str()
        && meta[messages::META_CAPABILITIES].is_object()
    {
        return Ok(version);
    }
    let keys = format!("`{}` and `{}`", messages::META_VERSION, messages::META_CAPABILITIES);
    Err(RpcError::new(RpcError::INVALID_PARAMS, format!("send `initialize` first, or give {keys} in `_meta`")))
}
