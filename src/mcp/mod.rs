//! The Model Context Protocol (MCP), by which programs offer tools to models.
//!
//! `server/` offers chime's commands to MCP clients, and `client/` calls the tools of the user's MCP servers. Both
//! speak the modern protocol, which has no handshake, and the legacy versions, which start with `initialize`. Start
//! reading at `messages.rs`, which they share.
//!
//! This area may not import `commands`, `agent` or any other area above it. Only `server/` and `client/handle.rs` may
//! import `capability`.

pub mod client;
pub mod drill;
pub mod headers;
pub mod messages;
pub mod server;

/// The name of the command group that reaches the user's servers.
pub const COMMAND_GROUP: &str = "mcp";
