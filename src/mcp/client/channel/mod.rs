//! Carries messages to one server and back, over stdio or Streamable HTTP.

mod deadline;
mod http;
mod stdio;

pub use self::deadline::Deadline;
use super::endpoint::Address;
use crate::{
    error::{Error, Result},
    mcp::messages::{Message, RpcError},
};

/// The reason why a request has no result.
pub enum RequestError {
    /// The server answered with a JSON-RPC error.
    Rpc(RpcError),
    /// The server answered with this HTTP status and text, and either sent no JSON-RPC response or denied access.
    HttpStatus(u16, String),
    /// The server has forgotten the handshake, and so has not acted on the request.
    SessionLost(String),
    /// The server's program has exited. The text has its exit status and its last output.
    Exited(String),
    /// The deadline passed, or the command was cancelled. The text has the program's last output, if any.
    TimedOut(String),
    /// The transport failed, or the server broke the protocol. The text continues a sentence after the server's name.
    Broken(String),
    /// A failure that already has its own code and hint.
    Other(Error),
}

/// A transport to one server. It has at most one request in progress.
pub trait Channel: Send {
    /// Sends a message. Only HTTP uses `headers`.
    fn send(
        &mut self,
        message: Message,
        headers: Vec<(String, String)>,
        deadline: Deadline,
    ) -> Result<(), RequestError>;

    /// Waits for the next message that may concern the last request.
    fn receive(&mut self, deadline: Deadline) -> Result<Message, RequestError>;

    fn is_open(&mut self) -> bool {
        true
    }

    /// Stops listening for the response to the last request.
    fn abandon_request(&mut self) {}
}

/// Starts the server's program, or prepares to send requests to its URL.
pub fn open(address: &Address) -> Result<Box<dyn Channel>> {
    Ok(match address {
        Address::Program { command, args, env, folder } => {
            Box::new(stdio::StdioChannel::start(command, args, env, folder)?)
        }
        Address::Url { url, headers } => Box::new(http::HttpChannel::new(url, headers)),
    })
}
