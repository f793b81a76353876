//! Carries messages to one server and back.

mod http;
mod stdio;

use std::time::{Duration, Instant};

use super::definition::Address;
use crate::{
    error::{Error, Result},
    mcp::messages::{Message, RpcError},
    sys::task_control::TaskControl,
};

/// Why a request has no result.
pub enum RequestError {
    /// The server's own answer.
    Fault(RpcError),
    /// An HTTP status with no JSON-RPC error, and what came with it.
    Status(u16, String),
    /// The server has forgotten the handshake, and so has not acted on the request.
    SessionLost(String),
    /// The program has ended, and how.
    Ended(String),
    /// The deadline passed, or the work was cancelled. With what the server last said on the side.
    Silent(String),
    /// What went wrong, after the server's name.
    Broken(String),
    Failed(Error),
}

/// One deadline for a request, which neither progress nor a trickle of bytes puts off.
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    pub work: TaskControl<'a>,
    deadline: Instant,
}

impl<'a> Wait<'a> {
    pub fn new(work: TaskControl<'a>) -> Self {
        Self { work, deadline: Instant::now() + work.timeout }
    }

    pub fn at_most(self, patience: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + patience), ..self }
    }

    pub fn is_over(&self) -> bool {
        self.work.cancel.requested() || Instant::now() >= self.deadline
    }

    fn rest(&self) -> TaskControl<'a> {
        TaskControl { timeout: self.deadline.saturating_duration_since(Instant::now()), ..self.work }
    }

    /// For a last word, which Ctrl-C must not hold back.
    pub fn farewell(work: TaskControl<'a>) -> Self {
        Self::new(TaskControl { timeout: Duration::from_secs(1), ..work.to_the_end() })
    }
}

pub trait Channel: Send {
    fn send(&mut self, message: Message, headers: Vec<(String, String)>, wait: Wait) -> Result<(), RequestError>;

    /// The next message that may bear on the last request.
    fn receive(&mut self, wait: Wait) -> Result<Message, RequestError>;

    fn is_open(&mut self) -> bool {
        true
    }

    /// Stops listening for the answer to the last request.
    fn abandon(&mut self) {}
}

pub fn open(address: &Address) -> Result<Box<dyn Channel>> {
    Ok(match address {
        Address::Program { command, args, env, folder } => Box::new(stdio::Stdio::start(command, args, env, folder)?),
        Address::Url { url, headers } => Box::new(http::Http::new(url, headers)),
    })
}
