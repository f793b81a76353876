//! chime as an MCP server. It gets the catalog as a value, and never imports `commands`.

mod call;
mod guard;
pub mod http;
mod protocol;
mod sessions;
pub mod stdio;
mod tools;

pub use self::{
    guard::{Guard, Token},
    protocol::Server,
    tools::ToolFilter,
};

const MAX_MESSAGE_BYTES: usize = 4 << 20;
