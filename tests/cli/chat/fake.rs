//! A loopback server that plays a script, and a world that has it for every backend.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::Value;

use super::dialects::{self, KEY, Received};
use crate::world::{World, until};

pub const BACKENDS: [&str; 3] = ["anthropic", "gemini", "openai"];

#[derive(Clone)]
pub enum Step {
    Reply {
        text: String,
        calls: Vec<(String, String)>,
        ending: Ending,
    },
    /// A status, more header lines, and a body.
    Raw(u16, &'static str, String),
    /// It is held back until so many requests have come.
    After(usize, Box<Step>),
    /// It is held back until this file exists.
    Once(PathBuf, Box<Step>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Whole,
    CutShort,
    /// The connection closes before the last event.
    Broken,
    /// The last event never comes.
    Silent,
    /// This keep-alive comes again and again in place of the last event.
    Stalled(&'static str),
}

pub fn say(text: &str) -> Step {
    Step::Reply { text: text.to_owned(), calls: Vec::new(), ending: Ending::Whole }
}

pub fn call(calls: &[(&str, &str)]) -> Step {
    let calls = calls.iter().map(|(name, arguments)| ((*name).to_owned(), (*arguments).to_owned())).collect();
    Step::Reply { text: String::new(), calls, ending: Ending::Whole }
}

pub fn status(code: u16, body: Value) -> Step {
    Step::Raw(code, "retry-after: 0\r\n", body.to_string())
}

pub fn events(events: &[Value]) -> Step {
    Step::Raw(200, "", dialects::stream(events))
}

impl Step {
    pub fn ending(self, ending: Ending) -> Self {
        let Self::Reply { text, calls, .. } = self else { return self };
        Self::Reply { text, calls, ending }
    }
}

#[derive(Default)]
struct State {
    script: VecDeque<Step>,
    /// Each for the requests to the model of that name, or whose first message starts with it.
    lanes: Vec<(String, VecDeque<Step>)>,
    /// For when the script is over.
    habit: Option<fn(&Received) -> Step>,
    received: Vec<Received>,
    complaints: Vec<String>,
    has_disowned_signatures: bool,
}

impl State {
    fn next(&mut self, request: &Received) -> Option<Step> {
        let lane = self.lanes.iter_mut().find(|(name, steps)| request.is_in(name) && !steps.is_empty());
        lane.map_or(&mut self.script, |(_, steps)| steps).pop_front().or_else(|| Some(self.habit?(request)))
    }
}

pub struct Fake {
    world: World,
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Deref for Fake {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Fake {
    /// Every key is present, so Anthropic is the default.
    pub fn playing(script: impl IntoIterator<Item = Step>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let fake = Self {
            world: World::new(),
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = Arc::clone(&fake.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || serve(stream, &state));
            }
        });
        fake.with_keys(&["ANTHROPIC", "GEMINI", "OPENAI", "OPENROUTER", "DEEPSEEK"]);
        fake.then(script);
        fake
    }

    pub fn with_keys(&self, names: &[&str]) {
        let bases = ["ANTHROPIC", "GOOGLE_GEMINI", "GOOGLE_VERTEX", "OPENAI", "OPENROUTER", "DEEPSEEK", "OLLAMA"];
        let lines = bases.iter().map(|name| format!("{name}_BASE_URL={}\n", self.url));
        self.write(
            ".chime/env",
            lines.chain(names.iter().map(|name| format!("{name}_API_KEY={KEY}\n"))).collect::<String>(),
        );
        self.sh(".", "chmod 600 .chime/env");
    }

    pub fn then(&self, script: impl IntoIterator<Item = Step>) -> &Self {
        self.state.lock().unwrap().script.extend(script);
        self
    }

    pub fn lane(&self, name: &str, script: impl IntoIterator<Item = Step>) -> &Self {
        self.state.lock().unwrap().lanes.push((name.to_owned(), script.into_iter().collect()));
        self
    }

    pub fn always(&self, habit: fn(&Received) -> Step) -> &Self {
        self.state.lock().unwrap().habit = Some(habit);
        self
    }

    pub fn in_lane(&self, name: &str) -> Vec<Received> {
        self.received().into_iter().filter(|request| request.is_in(name)).collect()
    }

    pub fn disown_signatures(&self) {
        self.state.lock().unwrap().has_disowned_signatures = true;
    }

    pub fn received(&self) -> Vec<Received> {
        self.state.lock().unwrap().received.clone()
    }

    pub fn last(&self) -> Received {
        self.received().pop().unwrap()
    }

    pub fn await_requests(&self, count: usize) {
        until(|| self.received().len() >= count);
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        let state = self.state.lock().unwrap();
        let left = state.script.len() + state.lanes.iter().map(|(_, steps)| steps.len()).sum::<usize>();
        assert!(
            thread::panicking() || state.complaints.is_empty() && left == 0,
            "{left} steps left; {:?}",
            state.complaints
        );
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let lines: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let head = lines.join("\n").to_lowercase();
    let mut body =
        vec![
            0;
            head.lines().find_map(|line| line.strip_prefix("content-length: ")).map_or(0, |it| it.parse().unwrap())
        ];
    reader.read_exact(&mut body)?;
    let path = lines[0].split(' ').nth(1).unwrap().to_owned();
    let request = Received { path, head, bytes: body.len(), body: serde_json::from_slice(&body).unwrap_or_default() };
    let (step, number) = {
        let mut state = state.lock().unwrap();
        let verdict = if body.is_empty() { Ok(()) } else { request.check(!state.has_disowned_signatures) };
        let step = verdict.and_then(|()| state.next(&request).ok_or("the script is over".to_owned()));
        state.complaints.extend(step.as_ref().err().map(|rule| format!("{rule}: {}", request.said())));
        state.received.push(request.clone());
        (
            step.unwrap_or_else(|rule| Step::Raw(422, "", serde_json::json!({"error": rule}).to_string())),
            state.received.len(),
        )
    };
    let step = match step {
        Step::After(count, step) => (until(|| state.lock().unwrap().received.len() >= count), *step).1,
        Step::Once(file, step) => (until(|| file.exists()), *step).1,
        step => step,
    };
    match step {
        Step::After(..) | Step::Once(..) => unreachable!("one reason to wait is enough"),
        Step::Raw(code, headers, body) => {
            write!(stream, "HTTP/1.1 {code} X\r\n{headers}connection: close\r\n\r\n{body}")
        }
        Step::Reply { text, calls, ending } => {
            let mut events = dialects::events(request.dialect(), number, &text, &calls, ending == Ending::CutShort);
            events.truncate(events.len() - usize::from(!matches!(ending, Ending::Whole | Ending::CutShort)));
            stream.write_all(
                format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{}", dialects::stream(&events)).as_bytes(),
            )?;
            while let Ending::Stalled(keep_alive) = ending {
                stream.write_all(keep_alive.as_bytes())?;
                thread::sleep(Duration::from_millis(50));
            }
            if ending == Ending::Silent { reader.read_to_end(&mut Vec::new()).map(drop) } else { Ok(()) }
        }
    }
}
