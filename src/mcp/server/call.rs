//! Runs one tool for a client and reports its progress, until the tool ends or the client cancels.

use std::{
    sync::mpsc::{RecvTimeoutError, Sender, channel},
    thread,
};

use serde_json::{Value, json};

use super::{mode::ProtocolMode, progress::ProgressTracker};
use crate::{
    capability::{CommandSpec, Context, NonInteractive, Outcome},
    config::Settings,
    mcp::messages::{Id, Message, Object, RpcError},
    sys::{
        cancel::{Cancel, POLL_INTERVAL},
        events::{self, Event, Events},
    },
};

/// The most warnings that are added to one result.
const MAX_WARNINGS: usize = 20;

/// A `tools/call` request that is ready to run.
pub struct ToolCall<'a> {
    pub command: &'a CommandSpec,
    pub arguments: Object,
    /// The name under which the call writes on the board and in the ledger.
    pub author: String,
    pub progress_token: Option<Id>,
    pub mode: ProtocolMode,
}

/// A running call's link to its client, which each transport implements.
pub trait ProgressSink {
    fn notify(&mut self, message: Message);

    /// Returns whether the client has cancelled the call or disconnected.
    fn is_cancelled(&self) -> bool;
}

/// A message from the thread that runs the tool to the thread that talks to the client.
enum Update {
    Warning(String),
    Start(usize),
    Advance(String),
}

/// An event sink that forwards the events that MCP can express.
struct EventForwarder(Sender<Update>);

impl Events for EventForwarder {
    fn emit(&self, event: &Event) {
        let update = match *event {
            Event::Warning(message) => Update::Warning(message.to_owned()),
            Event::Subagent { job, event: Event::Warning(message) } => Update::Warning(format!("{job}: {message}")),
            Event::Progress(events::Progress::Started { total }) => Update::Start(total),
            Event::Progress(events::Progress::Advanced { subject }) => Update::Advance(subject.to_owned()),
            // MCP has a place only for warnings and for a count of finished items.
            _ => return,
        };
        // Sending fails only if the receiver is gone, and then nobody wants the update.
        let _ = self.0.send(update);
    }
}

impl ToolCall<'_> {
    /// Runs the tool on a new thread. Returns `None` if the call was cancelled, because MCP then allows no response.
    pub fn run(self, server_cx: &Context, sink: &mut impl ProgressSink) -> Option<Result<Value, RpcError>> {
        // Each call reads the settings again, because they may have changed since the server started.
        let settings = Settings::new(server_cx.folder);
        let cancel = Cancel::default();
        let (sender, updates) = channel();
        let mut progress = ProgressTracker::new(self.progress_token.clone());
        let mut warnings = Vec::new();

        let outcome = thread::scope(|scope| {
            let run_tool = || {
                let events = EventForwarder(sender);
                let cx = server_cx
                    .with_settings(&settings)
                    .with_cancel(&cancel)
                    .with_events(&events)
                    .with_prompt(&NonInteractive)
                    .with_author(self.author.as_str());
                self.command.call(&self.arguments, &cx)
            };
            let worker = thread::Builder::new().spawn_scoped(scope, run_tool).ok()?;
            loop {
                match updates.recv_timeout(POLL_INTERVAL) {
                    Ok(Update::Warning(warning)) => warnings.push(warning),
                    Ok(Update::Start(count)) => progress.start(count),
                    Ok(Update::Advance(subject)) => progress.advance(subject),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return worker.join().ok(),
                }
                if cancel.is_requested() || server_cx.cancel.is_requested() || sink.is_cancelled() {
                    cancel.request();
                } else if let Some(notification) = progress.take_due_notification() {
                    sink.notify(notification);
                }
            }
        });

        if cancel.is_requested() || sink.is_cancelled() {
            return None;
        }
        Some(match outcome {
            Some(outcome) => Ok(self.mode.finish_result(tool_result(&outcome, &warnings))),
            // The thread panicked, or could not be started.
            None => Err(RpcError::new(RpcError::INTERNAL, "chime failed inside; its stderr says where")),
        })
    }
}

/// Builds the result of `tools/call`: the report both as text and as structured content, and a block for each warning.
fn tool_result(outcome: &Outcome, warnings: &[String]) -> Value {
    let text_block = |text: String| json!({"type": "text", "text": text});
    let report = json!(outcome);
    let mut content = vec![text_block(report.to_string())];
    for warning in warnings.iter().take(MAX_WARNINGS) {
        content.push(text_block(format!("warning: {warning}")));
    }

    // Exit code 1 is a complete answer that happens to be negative, so it is not an error.
    let mut result = json!({"content": content, "isError": outcome.exit_code() >= 2});
    result["structuredContent"] = report;
    result
}
