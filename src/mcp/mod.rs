//! The Model Context Protocol: its messages, and chime as a client of the person's servers.

mod channel;
mod connection;
mod definition;
mod dialogue;
pub mod headers;
mod journal;
mod mask;
mod servers;
mod tool;
pub mod wire;

pub use self::{
    connection::{Called, Connection, Pool},
    definition::{Definition, Summary, Transport},
    journal::{Change, Journal, Trust},
    servers::{Server, Servers},
    tool::{Tool, ToolResult},
};

/// The commands that reach the person's servers.
pub const GROUP: &str = "mcp";
