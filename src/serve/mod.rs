//! chime as an MCP server. It gets the catalog as a value, and never imports `commands`.

mod call;
mod guard;
pub mod http;
mod offer;
mod protocol;
mod sessions;
pub mod stdio;

pub use self::{
    guard::{Guard, Token},
    offer::Narrowing,
    protocol::Server,
};

const MAX_MESSAGE_BYTES: usize = 4 << 20;
