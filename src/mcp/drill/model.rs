//! Stands in for a model on loopback, so that the drill needs no key and costs nothing.

use std::{
    fs, io,
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::{
    error::{Error, Result},
    sys::{
        cancel::Cancel,
        http::server::{self, AccessPolicy, Exchange, Handler, Head, Rejection, Response},
        random,
    },
};

/// The question on which the stand-in kills the node that asks it.
pub const FATAL_QUESTION: &str = "Stop here.";
const MAX_REQUEST_BYTES: usize = 1 << 20;

pub fn answer_to(question: &str) -> String {
    format!("You asked: {question}")
}

/// The running stand-in, which ends when this is dropped.
pub struct Model {
    pub url: String,
    pub key: String,
    answerer: Arc<Answerer>,
    cancel: Cancel,
}

struct Answerer {
    /// The file that holds the process id of the serving node.
    pid_file: PathBuf,
    fatal_questions: AtomicUsize,
}

impl Model {
    pub fn start(pid_file: PathBuf) -> Result<Self> {
        let to_error = |cause| Error::io("listen on", "loopback".as_ref(), &cause);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(to_error)?;
        let address = listener.local_addr().map_err(to_error)?;
        let answerer = Arc::new(Answerer { pid_file, fatal_questions: AtomicUsize::new(0) });
        let model = Self {
            url: format!("http://{address}/v1"),
            key: random::token()?,
            answerer: Arc::clone(&answerer),
            cancel: Cancel::default(),
        };

        let access = AccessPolicy {
            token: Some(server::BearerToken::new(&model.key)),
            host_names: Vec::new(),
            listen_address: address.ip(),
            has_pages: false,
        };
        let cancel = model.cancel.clone();
        thread::spawn(move || server::run(&listener, &access, &*answerer, &cancel));
        Ok(model)
    }

    pub fn fatal_questions(&self) -> usize {
        self.answerer.fatal_questions.load(Relaxed)
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.cancel.request();
    }
}

impl Handler for Answerer {
    /// Answers a request for a chat completion, in OpenAI's protocol.
    fn handle(&self, head: &Head, exchange: &mut Exchange) -> io::Result<()> {
        let body = exchange.read_body(head, MAX_REQUEST_BYTES).map_err(|_| io::ErrorKind::InvalidData)?;
        let request: Value = serde_json::from_slice(&body)?;
        let last_message = request["messages"].as_array().and_then(|messages| messages.last());
        let question = last_message.and_then(|message| message["content"].as_str()).unwrap_or_default();
        if question == FATAL_QUESTION {
            self.fatal_questions.fetch_add(1, Relaxed);
            let pid = fs::read_to_string(&self.pid_file)?.trim().parse().ok().and_then(Pid::from_raw);
            return Ok(kill_process(pid.ok_or(io::ErrorKind::InvalidData)?, Signal::KILL)?);
        }

        let choice = json!({"index": 0, "delta": {"content": answer_to(question)}, "finish_reason": "stop"});
        let chunk = json!({"choices": [choice], "usage": {"prompt_tokens": 1, "completion_tokens": 1}});
        exchange.start_event_stream()?;
        exchange.send_event(chunk.to_string().as_bytes())?;
        exchange.send_event(b"[DONE]")
    }

    fn rejection_response(&self, rejection: Rejection) -> Response {
        Response::empty(rejection.status)
    }
}
