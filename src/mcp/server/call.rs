//! Runs one tool for a client, with progress, until it ends or the client gives up.

use std::{
    sync::mpsc::{RecvTimeoutError, Sender, channel},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::protocol::ProtocolMode;
use crate::{
    capability::{CommandSpec, Context, NonInteractive, Outcome},
    config::Settings,
    mcp::messages::{self, Id, Message, Object, RpcError},
    sys::{
        cancel::{Cancel, TICK},
        events::{self, Event, Events},
    },
};

/// Clients put off their own timeouts for as long as progress comes.
const HEARTBEAT: Duration = Duration::from_secs(1);
const MIN_GAP: Duration = Duration::from_millis(100);
const MAX_WARNINGS: usize = 20;

pub struct Call<'a> {
    pub declaration: &'a CommandSpec,
    pub arguments: Object,
    pub author: String,
    pub progress_token: Option<Id>,
    pub era: ProtocolMode,
}

/// The client's end of one call.
pub trait ProgressSink {
    fn notify(&mut self, message: Message);

    /// It has cancelled the call, or left.
    fn has_given_up(&self) -> bool;
}

enum Update {
    Warning(String),
    Start(usize),
    Advance(String),
}

struct Relay(Sender<Update>);

impl Events for Relay {
    fn emit(&self, event: &Event) {
        let update = match *event {
            Event::Warning(message) => Update::Warning(message.to_owned()),
            Event::Subagent { job, event: Event::Warning(message) } => Update::Warning(format!("{job}: {message}")),
            Event::Progress(events::Progress::Started { total }) => Update::Start(total),
            Event::Progress(events::Progress::Advanced { subject }) => Update::Advance(subject.to_owned()),
            // MCP has a place only for warnings and for a count of finished items.
            _ => return,
        };
        // The receiver is gone only if the client has given up on the call.
        let _ = self.0.send(update);
    }
}

impl Call<'_> {
    /// `None` if it was given up, as then no answer may be sent.
    pub fn run(self, server: &Context, audience: &mut impl ProgressSink) -> Option<Result<Value, RpcError>> {
        // Settings are read afresh, since a server outlives changes to them.
        let settings = Settings::new(server.folder);
        let cancel = Cancel::default();
        let (sender, events) = channel();
        let (mut progress, mut warnings) = (Progress::new(self.progress_token.clone()), Vec::new());
        let outcome = thread::scope(|scope| {
            let work = || {
                let (events, author) = (Relay(sender), self.author.as_str());
                let cx = server
                    .with_settings(&settings)
                    .with_cancel(&cancel)
                    .with_events(&events)
                    .with_prompt(&NonInteractive)
                    .with_author(author);
                self.declaration.call(&self.arguments, &cx)
            };
            let worker = thread::Builder::new().spawn_scoped(scope, work).ok()?;
            loop {
                match events.recv_timeout(TICK) {
                    Ok(Update::Warning(warning)) => warnings.push(warning),
                    Ok(Update::Start(total)) => progress.total = Some(progress.done + total),
                    Ok(Update::Advance(subject)) => progress.advance(subject),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return worker.join().ok(),
                }
                if cancel.requested() || server.cancel.requested() || audience.has_given_up() {
                    cancel.request();
                } else if let Some(notification) = progress.due() {
                    audience.notify(notification);
                }
            }
        });
        let result =
            outcome.ok_or_else(|| RpcError::new(RpcError::INTERNAL, "chime failed inside; its stderr says where"));
        (!cancel.requested() && !audience.has_given_up())
            .then(|| Ok(self.era.complete(tool_result(&result?, &warnings))))
    }
}

fn tool_result(outcome: &Outcome, warnings: &[String]) -> Value {
    let report = json!(outcome);
    let warnings = warnings.iter().take(MAX_WARNINGS).map(|warning| format!("warning: {warning}"));
    let content = std::iter::once(report.to_string()).chain(warnings).map(|text| json!({"type": "text", "text": text}));
    let mut result = json!({"content": Vec::from_iter(content), "isError": outcome.exit_code() >= 2});
    result["structuredContent"] = report;
    result
}

struct Progress {
    token: Option<Id>,
    total: Option<usize>,
    done: usize,
    subject: Option<String>,
    /// Since the last step, each of which must still say more than the one before.
    beats: u32,
    /// When, and how many steps were done.
    last_sent: Option<(Instant, usize)>,
    started: Instant,
}

impl Progress {
    fn new(token: Option<Id>) -> Self {
        Self { token, total: None, done: 0, subject: None, beats: 0, last_sent: None, started: Instant::now() }
    }

    fn advance(&mut self, subject: String) {
        (self.done, self.subject, self.beats) = (self.done + 1, Some(subject), 0);
    }

    fn due(&mut self) -> Option<Message> {
        let (token, is_complete) = (self.token.as_ref()?, self.total == Some(self.done));
        match self.last_sent {
            None if self.total.is_some() || self.started.elapsed() >= HEARTBEAT => {}
            Some((at, done)) if done < self.done && (is_complete || at.elapsed() >= MIN_GAP) => {}
            Some((at, _)) if !is_complete && at.elapsed() >= HEARTBEAT => self.beats += 1,
            _ => return None,
        }
        self.last_sent = Some((Instant::now(), self.done));
        let beats = f64::from(self.beats);
        let mut params = json!({"progressToken": token, "progress": self.done as f64 + beats / (beats + 30.0)});
        if let Some(total) = self.total {
            params["total"] = total.into();
        }
        if let Some(subject) = &self.subject {
            params["message"] = format!("{subject} is done").into();
        }
        Some(Message::notification(messages::PROGRESS, params))
    }
}
