//! Turns events and the final outcome into the JSON lines of `--events`. Scripts rely on the names here.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    capability::{Outcome, json_text},
    error::Error,
    sys::{clock, events::Event},
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Body<'a> {
    Warning {
        message: &'a str,
    },
    Info {
        message: &'a str,
    },
    Text {
        text: &'a str,
    },
    Thinking {
        text: &'a str,
    },
    ReplyEnded,
    TurnStarted {
        tier: &'a str,
        model: &'a str,
    },
    ToolStarted {
        id: Option<&'a str>,
        name: &'a str,
        arguments: &'a Map<String, Value>,
    },
    ToolFinished {
        id: Option<&'a str>,
        name: &'a str,
        ok: bool,
        output: &'a str,
        report: &'a Value,
        error: Option<&'a Error>,
    },
    FileEdited {
        path: &'a str,
        added: usize,
        removed: usize,
    },
    Retrying {
        reason: &'a str,
        wait_ms: u64,
    },
    Usage {
        model: &'a str,
        input_tokens: u64,
        output_tokens: u64,
        cost_usd: f64,
    },
    Result(&'a Outcome),
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(flatten)]
    body: Body<'a>,
    /// The subagents that the event passed through, starting with the outermost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    jobs: Vec<&'a str>,
}

/// Returns the line for an event, or `None` for one that only changes what a terminal shows for the moment.
pub fn event_line(event: &Event) -> Option<String> {
    let mut jobs = Vec::new();
    let body = to_body(event, &mut jobs)?;
    Some(on_one_line(&json_text(&JsonLine { body, jobs })))
}

pub fn result_line(outcome: &Outcome) -> String {
    on_one_line(&json_text(&Body::Result(outcome)))
}

/// Joins the lines of indented JSON.
pub fn on_one_line(json: &str) -> String {
    json.lines().map(str::trim_start).chain(["\n"]).collect()
}

fn to_body<'a>(event: &Event<'a>, jobs: &mut Vec<&'a str>) -> Option<Body<'a>> {
    Some(match *event {
        Event::Subagent { job, event } => {
            jobs.push(job);
            return to_body(event, jobs);
        }
        Event::Unattended(event) => return to_body(event, jobs),
        Event::Progress(_) | Event::AnswerText("") | Event::CommandOutput(_) | Event::CallArguments(_) => return None,
        Event::Warning(message) => Body::Warning { message },
        Event::Info(message) => Body::Info { message: message.trim_start() },
        Event::AnswerText(text) => Body::Text { text },
        Event::Thinking(text) => Body::Thinking { text },
        Event::AnswerEnded => Body::ReplyEnded,
        Event::TurnStarted { tier, model } => Body::TurnStarted { tier, model },
        Event::ToolStarted { id, name, arguments, .. } => Body::ToolStarted { id, name, arguments },
        Event::ToolFinished { id, name, error, output, report } => {
            Body::ToolFinished { id, name, ok: error.is_none() && report["ok"] != false, output, report, error }
        }
        Event::FileEdited { path, added, removed, .. } => Body::FileEdited { path, added, removed },
        Event::Retrying { reason, wait } => Body::Retrying { reason, wait_ms: clock::millis(wait) },
        Event::Usage { model, input_tokens, output_tokens, cost_usd } => {
            Body::Usage { model, input_tokens, output_tokens, cost_usd }
        }
    })
}
