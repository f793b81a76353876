//! Offers chime's commands as tools to MCP clients.
//!
//! `protocol.rs` decides what a request means, and `stdio.rs` and `http.rs` only carry messages. The catalog arrives as
//! a value, so this folder never imports `commands`.

mod call;
pub mod http;
mod mode;
mod output_schema;
mod progress;
mod protocol;
mod sessions;
pub mod stdio;
mod token;
mod tools;

pub use self::{protocol::Server, token::Token, tools::ToolFilter};

/// The size limit of one message from a client, on either transport.
const MAX_MESSAGE_BYTES: usize = 4 << 20;
