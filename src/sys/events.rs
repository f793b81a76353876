//! Defines the events that running work reports before its result is ready. A front end shows or ignores each one.

use std::time::Duration;

use serde_json::{Map, Value};

use crate::error::Error;

/// Receives events. There is only one method, so a wrapper cannot drop a kind of event by forgetting to forward it.
pub trait Events: Sync {
    fn emit(&self, event: &Event);
}

/// Something that happened, as plain data.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Warning(&'a str),
    /// A line about what chime is doing, for which there is no more specific event.
    Info(&'a str),
    Progress(Progress<'a>),
    /// The next piece of a model's answer.
    AnswerText(&'a str),
    /// The next piece of a model's reasoning, which is not part of its answer.
    Thinking(&'a str),
    /// The next piece of the JSON of a tool call that a model is writing.
    CallArguments(&'a str),
    /// A model's reply has ended, whether or not it is complete.
    AnswerEnded,
    TurnStarted {
        tier: &'a str,
        model: &'a str,
    },
    ToolStarted {
        /// The provider's id for the call, if it gave one.
        id: Option<&'a str>,
        name: &'a str,
        arguments: &'a Map<String, Value>,
        /// The call on one line, without long arguments such as a file's content.
        summary: &'a str,
    },
    /// A tool call has ended. `error` is set if the model got an error in place of a result.
    ToolFinished {
        id: Option<&'a str>,
        name: &'a str,
        error: Option<&'a Error>,
        /// The text that the model reads.
        output: &'a str,
        /// The command's report, as `--json` prints it.
        report: &'a Value,
    },
    /// A model has edited a file, and added and removed this many lines.
    FileEdited {
        path: &'a str,
        added: usize,
        removed: usize,
        excerpt: &'a EditExcerpt,
    },
    /// The next piece of a running command's output. It is sent only to a front end that shows it as it arrives.
    CommandOutput(&'a [u8]),
    /// A request to a provider failed, and is sent again after `wait`.
    Retrying {
        reason: &'a str,
        wait: Duration,
    },
    /// A call to a model has been charged. `input_tokens` includes cached tokens.
    Usage {
        model: &'a str,
        input_tokens: u64,
        output_tokens: u64,
        cost_usd: f64,
    },
    /// An event from the subagent that runs this job.
    Subagent {
        job: &'a str,
        event: &'a Event<'a>,
    },
    /// An event from an agent that `chime run` started.
    Unattended(&'a Event<'a>),
}

impl Event<'_> {
    /// Returns the event itself, without the wrappers that say which agent it came from.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Subagent { event, .. } | Self::Unattended(event) => event.innermost(),
            _ => self,
        }
    }
}

/// The lines that an edit touched and their neighbours, before and after it.
#[derive(Clone)]
pub struct EditExcerpt {
    /// The number, from 1, of the first line in both versions.
    pub first_number: usize,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// A report of how far the work has come.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// Work on this many items begins.
    Started { total: usize },
    /// The item named `subject` is done.
    Advanced { subject: &'a str },
    /// A long step begins. `total_bytes` is how much it will read or write, if that is known.
    Step { name: &'a str, total_bytes: Option<u64> },
    /// The current step has read or written this many more bytes.
    Transferred { bytes: u64 },
    /// The state of the current step, in words.
    Detail(&'a str),
}

/// Short forms of `emit` for the most common events.
impl dyn Events + '_ {
    pub fn warn(&self, message: &str) {
        self.emit(&Event::Warning(message));
    }

    pub fn inform(&self, activity: &str) {
        self.emit(&Event::Info(activity));
    }

    pub fn start_items(&self, total: usize) {
        self.emit(&Event::Progress(Progress::Started { total }));
    }

    pub fn finish_item(&self, subject: &str) {
        self.emit(&Event::Progress(Progress::Advanced { subject }));
    }

    pub fn start_step(&self, name: &str, total_bytes: Option<u64>) {
        self.emit(&Event::Progress(Progress::Step { name, total_bytes }));
    }

    pub fn add_bytes(&self, bytes: u64) {
        self.emit(&Event::Progress(Progress::Transferred { bytes }));
    }

    pub fn set_detail(&self, text: &str) {
        self.emit(&Event::Progress(Progress::Detail(text)));
    }

    pub fn answer_text(&self, piece: &str) {
        self.emit(&Event::AnswerText(piece));
    }

    pub fn end_answer(&self) {
        self.emit(&Event::AnswerEnded);
    }
}

/// Ignores every event.
pub struct NoEvents;

impl Events for NoEvents {
    fn emit(&self, _: &Event) {}
}
