//! The Model Context Protocol: its messages, and chime as a client of the person's servers.

pub mod client;
pub mod headers;
pub mod messages;
pub mod server;

/// The commands that reach the person's servers.
pub const GROUP: &str = "mcp";
