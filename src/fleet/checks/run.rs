//! Defines the result of running a gate, and builds it from the output of the process.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::{clock, process::Output, redact, words::display_as_json};

const MAX_TAIL_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 1000;

/// How a gate ended.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Outcome")]
pub enum GateOutcome {
    Pass,
    Fail,
    Timeout,
    Skipped,
}
display_as_json!(GateOutcome);

/// The result of running a gate once.
pub struct GateRun {
    pub outcome: GateOutcome,
    pub exit_code: Option<i32>,
    pub duration_ms: u64,
    /// The last lines of the output, for display. Credentials in URLs are redacted.
    pub tail: Vec<String>,
    /// At least the last 64 KiB of the output, without colours. It is not redacted, so it may hold credentials.
    pub output: String,
}

impl GateRun {
    /// Builds the result of a run in the sandbox, and adds what the sandbox prevented to the tail.
    ///
    /// `forbidden_paths` are protected paths that the command created and that the sandbox then moved out of the
    /// project. Any such path fails the run.
    pub fn from_sandboxed(output: Output, blocked_hosts: &[String], forbidden_paths: &[String]) -> Self {
        let mut run = Self::from(output);
        run.tail.extend(blocked_hosts.iter().map(|host| format!("[the sandbox has no grant for {host}]")));
        if !forbidden_paths.is_empty() {
            run.outcome = GateOutcome::Fail;
            run.tail.push(format!("[no command may make {}]", forbidden_paths.join(", ")));
        }
        run
    }
}

impl From<Output> for GateRun {
    fn from(output: Output) -> Self {
        let plain_text = output.merged_text();
        Self {
            outcome: match output.status {
                None => GateOutcome::Timeout,
                Some(status) if status.success() => GateOutcome::Pass,
                Some(_) => GateOutcome::Fail,
            },
            exit_code: output.exit_code(),
            duration_ms: clock::millis(output.elapsed),
            tail: last_lines(&plain_text),
            output: plain_text,
        }
    }
}

/// Returns the last lines as a terminal would show them, without the text that a progress bar overwrote.
fn last_lines(output: &str) -> Vec<String> {
    let as_displayed = |line: &str| {
        let visible = line.trim_end().rsplit('\r').next().unwrap_or_default();
        redact::urls(visible).chars().take(MAX_LINE_CHARS).collect()
    };
    let mut lines: Vec<String> = output.trim_end().lines().rev().take(MAX_TAIL_LINES).map(as_displayed).collect();
    lines.reverse();
    lines
}
