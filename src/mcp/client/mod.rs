//! Calls the tools of the user's MCP servers.
//!
//! Start at `handle/`, the only way for a command to reach a server. Below it, `connection.rs` lists and calls tools,
//! `session.rs` speaks the protocol, and `channel/` carries messages. `servers.rs` reads the configuration files.

mod channel;
mod connection;
mod definition;
mod endpoint;
mod handle;
mod hash;
mod journal;
mod mask;
pub mod peer;
mod servers;
mod session;
mod tool;
mod variables;

pub use self::{
    connection::{ConnectionPool, ToolLimits},
    definition::{Definition, Summary, Transport},
    handle::{PeerStatus, ServerHandle, TimeoutArgs, servers_in},
    journal::{Change, Journal, Trust},
    servers::{Server, Servers},
    tool::{Tool, ToolResult},
};
