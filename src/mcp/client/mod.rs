//! chime as a client of the user's MCP servers.

mod channel;
mod connection;
mod definition;
mod handle;
mod journal;
mod mask;
mod servers;
mod session;
mod tool;

pub use self::{
    connection::{Called, Connection, Pool},
    definition::{Definition, Summary, Transport},
    handle::{ServerHandle, TimeoutArgs, servers_in},
    journal::{Change, Journal, Trust},
    servers::{Server, Servers},
    tool::{Tool, ToolResult},
};
