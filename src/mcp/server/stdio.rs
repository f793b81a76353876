//! Serves the one client that started chime, with a message on each line.
#![expect(clippy::disallowed_methods, reason = "stdin and stdout are the connection")]

use std::{
    collections::{HashMap, VecDeque},
    io::{self, Write},
    thread,
};

use parking_lot::{Mutex, MutexGuard};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{
    MAX_MESSAGE_BYTES,
    call::{Call, ProgressSink},
    protocol::{Client, ProtocolMode, Server, Step},
};
use crate::{
    error::{Error, Result},
    mcp::messages::{self, Id, Message, Request, Response, RpcError},
    sys::{cancel::Cancel, input},
};

const MAX_AT_ONCE: usize = 32;
/// Of the requests that wait for their turn.
const MAX_WAITING_BYTES: usize = 64 << 20;

struct Job<'a> {
    id: Id,
    call: Call<'a>,
    cancel: Cancel,
    bytes: usize,
}

#[derive(Default)]
struct Jobs<'a> {
    unanswered: HashMap<Id, Cancel>,
    waiting: VecDeque<Job<'a>>,
    waiting_bytes: usize,
    workers: usize,
}

struct Connection<'a> {
    server: &'a Server<'a>,
    jobs: Mutex<Jobs<'a>>,
}

/// Until stdin ends and each call before that has its answer.
pub fn run(server: &Server) -> Result<()> {
    let lines =
        input::lines(io::stdin(), MAX_MESSAGE_BYTES).map_err(|cause| Error::io("read", "stdin".as_ref(), &cause))?;
    let (connection, mut client) = (Connection { server, jobs: Mutex::default() }, None);
    thread::scope(|scope| {
        while let Some(line) = server.cx.cancel.receive(&lines)? {
            let oversized = |_| {
                let message = format!("the message is over {} MiB", MAX_MESSAGE_BYTES >> 20);
                RpcError::new(RpcError::INVALID_REQUEST, message).answering(None)
            };
            match line.map_err(oversized).and_then(|line| Ok((Message::parse(&line)?, line.len()))) {
                Err(response) => say(Message::Response(response)),
                Ok((Message::Request(request), bytes)) => {
                    let needs_worker = connection.take(request, bytes, &mut client);
                    // Without a thread, the work is done here.
                    if needs_worker && thread::Builder::new().spawn_scoped(scope, || connection.work()).is_err() {
                        connection.work();
                    }
                }
                Ok((Message::Notification { method, params }, _)) if method == messages::CANCELLED => {
                    if let Some(cancel) =
                        Id::of(&params["requestId"]).and_then(|id| connection.jobs().unanswered.get(&id).cloned())
                    {
                        cancel.request();
                    }
                }
                Ok(_) => {}
            }
        }
        Ok(())
    })
}

impl<'a> Connection<'a> {
    fn jobs(&self) -> MutexGuard<'_, Jobs<'a>> {
        self.jobs.lock()
    }

    /// Answers the request or queues it, and gives whether that calls for one more worker.
    fn take(&self, request: Request, bytes: usize, client: &mut Option<Client>) -> bool {
        let (id, era) = (request.id.clone(), ProtocolMode::of(&request));
        let result = match self.server.step(request, era, client.as_ref()) {
            Ok(Step::Answer(result)) => Ok(result),
            Ok(Step::Initialized(introduced, result)) => {
                *client = Some(introduced);
                Ok(result)
            }
            Ok(Step::Call(call)) => {
                match self.jobs().queue(Job { id: id.clone(), call, cancel: Cancel::default(), bytes }) {
                    Ok(needs_worker) => return needs_worker,
                    Err(fault) => Err(fault),
                }
            }
            Err(fault) => Err(fault),
        };
        say(Message::Response(Response { id: Some(id), result }));
        false
    }

    fn work(&self) {
        while let Some(Job { id, call, cancel, .. }) = self.next_job() {
            let mut audience = Stdout(cancel);
            let is_wanted = !audience.has_given_up() && !self.server.cx.cancel.requested();
            let result = is_wanted.then(|| call.run(&self.server.cx, &mut audience)).flatten();
            self.jobs().unanswered.remove(&id);
            if let Some(result) = result {
                say(Message::Response(Response { id: Some(id), result }));
            }
        }
    }

    fn next_job(&self) -> Option<Job<'a>> {
        let mut jobs = self.jobs();
        let job = jobs.waiting.pop_front();
        match &job {
            Some(job) => jobs.waiting_bytes -= job.bytes,
            None => jobs.workers -= 1,
        }
        job
    }
}

impl<'a> Jobs<'a> {
    fn queue(&mut self, job: Job<'a>) -> Result<bool, RpcError> {
        if self.unanswered.contains_key(&job.id) {
            return Err(RpcError::new(RpcError::INVALID_REQUEST, "a call with this id is still running"));
        }
        if self.waiting_bytes + job.bytes > MAX_WAITING_BYTES {
            return Err(RpcError::new(RpcError::INTERNAL, "too many calls are waiting; send this one again later"));
        }
        self.unanswered.insert(job.id.clone(), job.cancel.clone());
        self.waiting_bytes += job.bytes;
        self.waiting.push_back(job);
        let needs_worker = self.workers < MAX_AT_ONCE;
        self.workers += usize::from(needs_worker);
        Ok(needs_worker)
    }
}

/// A client that cannot be written to has left, and its stdin ends too.
fn say(message: Message) {
    let (line, mut stdout) = ([message.into_bytes(), vec![b'\n']].concat(), io::stdout().lock());
    let _ = stdout.write_all(&line).and_then(|()| stdout.flush());
}

struct Stdout(Cancel);

impl ProgressSink for Stdout {
    fn notify(&mut self, message: Message) {
        say(message);
    }

    fn has_given_up(&self) -> bool {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
        let has_no_reader = poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP);
        self.0.requested() || has_no_reader
    }
}
