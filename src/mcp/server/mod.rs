//! chime as an MCP server. It gets the catalog as a value, and never imports `commands`.

mod call;
pub mod http;
mod protocol;
mod sessions;
pub mod stdio;
mod token;
mod tools;

pub use self::{protocol::Server, token::Token, tools::ToolFilter};

const MAX_MESSAGE_BYTES: usize = 4 << 20;
