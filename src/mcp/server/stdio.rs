//! Serves MCP on stdin and stdout to the client that started chime, with one message on each line.
#![expect(clippy::disallowed_methods, reason = "stdin and stdout are the connection")]

use std::{
    collections::{HashMap, VecDeque},
    io::{self, Write},
    thread,
};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{
    MAX_MESSAGE_BYTES,
    call::{ProgressSink, ToolCall},
    mode::ProtocolMode,
    protocol::{ClientInfo, Dispatch, Server},
};
use crate::{
    error::{Error, Result},
    mcp::messages::{self, Id, Message, Request, Response, RpcError},
    sys::{cancel::Cancel, input},
};

/// The most calls that run at the same time.
const MAX_WORKERS: usize = 32;
/// The limit on the total size of the requests that wait for a worker.
const MAX_WAITING_BYTES: usize = 64 << 20;

struct QueuedCall<'a> {
    id: Id,
    call: ToolCall<'a>,
    cancel: Cancel,
    request_bytes: usize,
}

#[derive(Default)]
struct CallQueue<'a> {
    /// The cancellation flag of each call that is waiting or running.
    unanswered: HashMap<Id, Cancel>,
    waiting: VecDeque<QueuedCall<'a>>,
    waiting_bytes: usize,
    workers: usize,
}

struct Connection<'a> {
    server: &'a Server<'a>,
    queue: Mutex<CallQueue<'a>>,
}

/// Serves the client until stdin ends and every call that arrived before then has been answered.
pub fn run(server: &Server) -> Result<()> {
    let lines = input::spawn_line_reader(io::stdin(), MAX_MESSAGE_BYTES)
        .map_err(|cause| Error::io("read", "stdin".as_ref(), &cause))?;
    let connection = Connection { server, queue: Mutex::default() };
    let mut legacy_client = None;

    thread::scope(|scope| {
        while let Some(line) = server.cx.cancel.receive(&lines)? {
            let Ok(line) = line else {
                let message = format!("the message is over {} MiB", MAX_MESSAGE_BYTES >> 20);
                write_message(Message::Response(RpcError::new(RpcError::INVALID_REQUEST, message).into_response(None)));
                continue;
            };
            match Message::parse(&line) {
                Err(response) => write_message(Message::Response(response)),
                Ok(Message::Request(request)) => {
                    let needs_worker = connection.handle_request(request, line.len(), &mut legacy_client);
                    // If no thread can be started, this thread runs the calls itself.
                    if needs_worker && thread::Builder::new().spawn_scoped(scope, || connection.run_worker()).is_err() {
                        connection.run_worker();
                    }
                }
                Ok(Message::Notification { method, params }) if method == messages::CANCELLED => {
                    if let Some(id) = Id::from_json(&params["requestId"]) {
                        connection.queue.lock().cancel(&id);
                    }
                }
                Ok(_) => {}
            }
        }
        Ok(())
    })
}

impl Connection<'_> {
    /// Answers the request, or queues its call. Returns whether the caller must start another worker.
    fn handle_request(&self, request: Request, request_bytes: usize, legacy_client: &mut Option<ClientInfo>) -> bool {
        let id = request.id.clone();
        let mode = ProtocolMode::of(&request);
        let result = match self.server.dispatch(request, mode, legacy_client.as_ref()) {
            Ok(Dispatch::Reply(result)) => Ok(result),
            Ok(Dispatch::Initialized(client, result)) => {
                *legacy_client = Some(client);
                Ok(result)
            }
            Ok(Dispatch::Call(call)) => {
                let queued = QueuedCall { id: id.clone(), call, cancel: Cancel::default(), request_bytes };
                match self.queue.lock().push(queued) {
                    Ok(needs_worker) => return needs_worker,
                    Err(error) => Err(error),
                }
            }
            Err(error) => Err(error),
        };
        write_message(Message::Response(Response { id: Some(id), result }));
        false
    }

    /// Runs queued calls until the queue is empty.
    fn run_worker(&self) {
        loop {
            let Some(QueuedCall { id, call, cancel, .. }) = self.queue.lock().pop_or_retire() else { return };
            let mut sink = StdoutProgress { cancel };
            let is_cancelled = sink.is_cancelled() || self.server.cx.cancel.is_requested();
            let result = if is_cancelled { None } else { call.run(&self.server.cx, &mut sink) };
            self.queue.lock().unanswered.remove(&id);
            if let Some(result) = result {
                write_message(Message::Response(Response { id: Some(id), result }));
            }
        }
    }
}

impl<'a> CallQueue<'a> {
    /// Queues a call. Returns whether the caller must start another worker, which is then already counted.
    fn push(&mut self, queued: QueuedCall<'a>) -> Result<bool, RpcError> {
        if self.unanswered.contains_key(&queued.id) {
            return Err(RpcError::new(RpcError::INVALID_REQUEST, "a call with this id is still running"));
        }
        if self.waiting_bytes + queued.request_bytes > MAX_WAITING_BYTES {
            return Err(RpcError::new(RpcError::INTERNAL, "too many calls are waiting; send this one again later"));
        }
        self.unanswered.insert(queued.id.clone(), queued.cancel.clone());
        self.waiting_bytes += queued.request_bytes;
        self.waiting.push_back(queued);

        let needs_worker = self.workers < MAX_WORKERS;
        if needs_worker {
            self.workers += 1;
        }
        Ok(needs_worker)
    }

    /// Takes the next waiting call. If there is none, the calling worker stops being counted and must exit.
    fn pop_or_retire(&mut self) -> Option<QueuedCall<'a>> {
        let next = self.waiting.pop_front();
        match &next {
            Some(queued) => self.waiting_bytes -= queued.request_bytes,
            None => self.workers -= 1,
        }
        next
    }

    fn cancel(&self, id: &Id) {
        if let Some(cancel) = self.unanswered.get(id) {
            cancel.request();
        }
    }
}

/// Writes one line to stdout. A failure is ignored, because it means that the client has gone and stdin will end too.
fn write_message(message: Message) {
    let mut line = message.into_bytes();
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(&line).and_then(|()| stdout.flush());
}

struct StdoutProgress {
    cancel: Cancel,
}

impl ProgressSink for StdoutProgress {
    fn notify(&mut self, message: Message) {
        write_message(message);
    }

    fn is_cancelled(&self) -> bool {
        is_stdout_closed() || self.cancel.is_requested()
    }
}

/// Returns whether the reading end of stdout has been closed. Never blocks.
fn is_stdout_closed() -> bool {
    let stdout = io::stdout();
    let mut fds = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut fds, Some(&Timespec::default())).is_ok() && fds[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}
