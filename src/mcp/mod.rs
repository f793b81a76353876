//! The Model Context Protocol: its messages, and chime as a client of the person's servers.

mod channel;
mod connection;
mod definition;
mod dialogue;
pub mod headers;
mod journal;
mod servers;
mod tool;
pub mod wire;

pub use self::{
    connection::{Connection, Pool},
    definition::{Definition, Transport},
    journal::{Change, Journal, Trust},
    servers::{Server, Servers},
    tool::{Tool, ToolResult},
};
