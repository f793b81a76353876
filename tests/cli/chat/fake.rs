//! A fake model API: a loopback server that plays scripted replies, and a test environment whose backends all use it.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::Value;

use super::{
    dialects::{KEY, ReceivedRequest},
    replies,
};
use crate::{
    listener::Listener,
    world::{World, wait_until},
};

/// One backend for each wire protocol. `openai` speaks chat completions at any address but its own, and `azure` speaks
/// Responses.
pub const BACKENDS: [&str; 4] = ["anthropic", "gemini", "openai", "azure"];

const EVENT_STREAM: &str = "content-type: text/event-stream\r\n";

/// The fake's response to one request.
#[derive(Clone)]
pub enum Step {
    /// A streamed reply in the request's dialect. Each call is a tool's name and its arguments as JSON text.
    Reply { text: String, calls: Vec<(String, String)>, ending: Ending },
    /// An HTTP status, extra header lines, and a body.
    Raw(u16, &'static str, String),
    /// A step that is delayed until the fake has received this many requests in total.
    AfterRequests(usize, Box<Step>),
    /// A step that is delayed until this file exists.
    AfterFileExists(PathBuf, Box<Step>),
}

/// The way in which a streamed reply ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The reply is complete.
    Complete,
    /// The stream is complete, but reports that the reply reached the token limit.
    CutShort,
    /// The connection closes before the last event.
    Broken,
    /// The connection stays open, and the last event never comes.
    Silent,
    /// This keep-alive is sent repeatedly in place of the last event.
    Stalled(&'static str),
}

/// Returns a reply that has only text.
pub fn say(text: &str) -> Step {
    Step::Reply { text: text.to_owned(), calls: Vec::new(), ending: Ending::Complete }
}

/// Returns a reply that calls tools, each given as its name and its arguments as JSON text.
pub fn call(calls: &[(&str, &str)]) -> Step {
    let calls = calls.iter().map(|(name, arguments)| ((*name).to_owned(), (*arguments).to_owned())).collect();
    Step::Reply { text: String::new(), calls, ending: Ending::Complete }
}

/// Returns a JSON response with this HTTP status, which the client may retry without waiting.
pub fn status(code: u16, body: Value) -> Step {
    Step::Raw(code, "retry-after: 0\r\n", body.to_string())
}

/// Returns a response that streams exactly these server-sent events.
pub fn events(events: &[Value]) -> Step {
    Step::Raw(200, "", replies::stream(events))
}

impl Step {
    /// Changes how a `Reply` ends. Returns any other step unchanged.
    pub fn ending(self, ending: Ending) -> Self {
        let Self::Reply { text, calls, .. } = self else { return self };
        Self::Reply { text, calls, ending }
    }
}

#[derive(Default)]
struct State {
    script: VecDeque<Step>,
    /// Named scripts, which take priority over `script` for the requests that they match. See
    /// `ReceivedRequest::is_in_lane`.
    lanes: Vec<(String, VecDeque<Step>)>,
    /// The function that answers a request when no scripted step is left for it.
    fallback: Option<fn(&ReceivedRequest) -> Step>,
    received: Vec<ReceivedRequest>,
    /// The reason for each rejected request.
    violations: Vec<String>,
    are_signatures_optional: bool,
}

impl State {
    fn next_step(&mut self, request: &ReceivedRequest) -> Option<Step> {
        for (name, steps) in &mut self.lanes {
            if request.is_in_lane(name) && !steps.is_empty() {
                return steps.pop_front();
            }
        }
        self.script.pop_front().or_else(|| self.fallback.map(|fallback| fallback(request)))
    }

    /// Records a request and returns its response, which is a 422 if the request is invalid or was not expected.
    fn answer(&mut self, request: &ReceivedRequest) -> Step {
        let validity = if request.bytes == 0 { Ok(()) } else { request.check(!self.are_signatures_optional) };
        let step = validity.and_then(|()| self.next_step(request).ok_or("the script has no step left".to_owned()));
        self.received.push(request.clone());
        match step {
            Ok(step) => step,
            Err(rule) => {
                self.violations.push(format!("{rule}: {}", request.conversation()));
                Step::Raw(422, "", serde_json::json!({"error": rule}).to_string())
            }
        }
    }
}

/// A test environment with a fake model API.
///
/// Dropping it fails the test if a request was rejected or a scripted step was not used.
pub struct Fake {
    world: World,
    pub url: String,
    /// The lines of the last run with `--events` that a fixture made.
    pub event_lines: Mutex<Vec<Value>>,
    state: Arc<Mutex<State>>,
    _listener: Listener,
}

impl Deref for Fake {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Fake {
    /// Starts the server with a script. Six providers get an API key, so the default backend is Anthropic.
    pub fn with_script(script: impl IntoIterator<Item = Step>) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        let listener = Listener::start(move |stream| serve(stream, &shared));
        let url = format!("http://127.0.0.1:{}", listener.port);
        let fake = Self { world: World::new(), url, event_lines: Mutex::default(), state, _listener: listener };
        fake.with_keys(&["ANTHROPIC", "GEMINI", "OPENAI", "OPENROUTER", "DEEPSEEK", "AZURE_OPENAI"]);
        fake.then(script);
        fake
    }

    /// Rewrites `.chime/env` so that the base URLs point at the fake and only these providers have an API key.
    pub fn with_keys(&self, names: &[&str]) {
        let providers = [
            "ANTHROPIC",
            "GOOGLE_GEMINI",
            "GOOGLE_VERTEX",
            "OPENAI",
            "OPENROUTER",
            "DEEPSEEK",
            "OLLAMA",
            "LLAMACPP",
            "LMSTUDIO",
            "VLLM",
            "AZURE_OPENAI",
        ];
        let base_urls = providers.iter().map(|name| format!("{name}_BASE_URL={}\n", self.url));
        let keys = names.iter().map(|name| format!("{name}_API_KEY={KEY}\n"));
        self.write(".chime/env", base_urls.chain(keys).collect::<String>());
        self.run_script(".", "chmod 600 .chime/env");
    }

    /// Appends steps to the main script.
    pub fn then(&self, script: impl IntoIterator<Item = Step>) -> &Self {
        self.state.lock().unwrap().script.extend(script);
        self
    }

    /// Adds a lane: a separate script for requests whose model is `name` or whose first user message starts with it.
    pub fn lane(&self, name: &str, script: impl IntoIterator<Item = Step>) -> &Self {
        self.state.lock().unwrap().lanes.push((name.to_owned(), script.into_iter().collect()));
        self
    }

    /// Sets the function that answers a request when no scripted step is left for it.
    pub fn with_fallback(&self, fallback: fn(&ReceivedRequest) -> Step) -> &Self {
        self.state.lock().unwrap().fallback = Some(fallback);
        self
    }

    /// Returns the requests received so far that match the lane `name`.
    pub fn requests_in_lane(&self, name: &str) -> Vec<ReceivedRequest> {
        self.received().into_iter().filter(|request| request.is_in_lane(name)).collect()
    }

    /// Stops requiring that tool calls come back with their reasoning signatures.
    pub fn stop_requiring_signatures(&self) {
        self.state.lock().unwrap().are_signatures_optional = true;
    }

    pub fn received(&self) -> Vec<ReceivedRequest> {
        self.state.lock().unwrap().received.clone()
    }

    /// Returns the most recent request.
    pub fn last(&self) -> ReceivedRequest {
        self.received().pop().unwrap()
    }

    /// Waits until the fake has received at least `count` requests in total.
    pub fn await_requests(&self, count: usize) {
        wait_until(|| self.received().len() >= count);
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        if thread::panicking() {
            return;
        }
        let state = self.state.lock().unwrap();
        let unused_steps = state.script.len() + state.lanes.iter().map(|(_, steps)| steps.len()).sum::<usize>();
        assert!(state.violations.is_empty(), "the fake rejected requests: {:?}", state.violations);
        assert_eq!(unused_steps, 0, "scripted steps were not used");
    }
}

fn read_request(reader: &mut BufReader<TcpStream>) -> std::io::Result<ReceivedRequest> {
    let lines: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let head = lines.join("\n").to_lowercase();
    let content_length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let bytes = content_length.map_or(0, |length| length.parse().unwrap());
    let mut body = vec![0; bytes];
    reader.read_exact(&mut body)?;
    let path = lines[0].split(' ').nth(1).unwrap().to_owned();
    Ok(ReceivedRequest { path, head, bytes, body: serde_json::from_slice(&body).unwrap_or_default() })
}

/// Answers the one request of a connection.
fn serve(mut stream: TcpStream, state: &Mutex<State>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let request = read_request(&mut reader)?;

    let mut locked = state.lock().unwrap();
    let step = locked.answer(&request);
    let number = locked.received.len();
    drop(locked);

    let step = match step {
        Step::AfterRequests(count, step) => {
            wait_until(|| state.lock().unwrap().received.len() >= count);
            *step
        }
        Step::AfterFileExists(file, step) => {
            wait_until(|| file.exists());
            *step
        }
        step => step,
    };
    match step {
        Step::AfterRequests(..) | Step::AfterFileExists(..) => unreachable!("delayed steps cannot be nested"),
        Step::Raw(code, headers, body) => {
            write!(stream, "HTTP/1.1 {code} X\r\n{headers}connection: close\r\n\r\n{body}")
        }
        Step::Reply { text, calls, ending } => {
            let mut events = replies::events(request.dialect(), number, &text, &calls, ending == Ending::CutShort);
            if !matches!(ending, Ending::Complete | Ending::CutShort) {
                events.pop();
            }
            let response =
                format!("HTTP/1.1 200 OK\r\n{EVENT_STREAM}connection: close\r\n\r\n{}", replies::stream(&events));
            stream.write_all(response.as_bytes())?;

            // Both endings last until the client closes the connection.
            match ending {
                Ending::Stalled(keep_alive) => loop {
                    stream.write_all(keep_alive.as_bytes())?;
                    thread::sleep(Duration::from_millis(50));
                },
                Ending::Silent => {
                    reader.read_to_end(&mut Vec::new())?;
                }
                Ending::Complete | Ending::CutShort | Ending::Broken => {}
            }
            Ok(())
        }
    }
}
