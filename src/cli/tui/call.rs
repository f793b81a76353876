//! Draws one tool call: its rows while it runs, and its block once it has ended.

use std::{sync::LazyLock, time::Duration};

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    command_log::CommandLog,
    diff::Diff,
    folded::{self, Content, Folded},
    scrollback::Scrollback,
};
use crate::{
    capability::{Line, Styled, TextRole},
    error::{Code, Error},
    sys::words::{count, ellipsize},
};

pub const TAIL_LINES: usize = 5;
/// A failed command shows more, because the cause is usually in its last lines.
const FAILURE_TAIL_LINES: usize = 12;
const DIFF_LINES: usize = 20;
const DIFF_LINE_CHARS: usize = 300;
const RESULT_LINES: usize = 3;
const HEADING_ROWS: usize = 3;
const MAX_SUBJECT_CHARS: usize = 2000;

/// The tools whose result is not shown, because the heading or the pinned list says enough.
const SILENT_TOOLS: [&str; 2] = ["file_read", "todo"];

/// Matches the anchor at the start of a result's line, of which the user needs only the number.
static ANCHOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(\d+):[0-9a-f]{4}\b").expect("the pattern is valid"));

pub struct Call {
    name: String,
    /// What the call does, such as "Edit src/main.rs".
    pub title: Line,
    pub output: CommandLog,
    pub diff: Option<Diff>,
    /// What chime has said about the call while it ran.
    pub notes: Vec<String>,
    /// Whether the user was asked about the call, and so has seen its diff.
    pub was_asked_about: bool,
}

/// How a call ended.
pub struct Ending<'a> {
    pub error: Option<&'a Error>,
    /// The text that the model reads.
    pub output: &'a str,
    pub report: &'a Value,
}

/// The fields of a command's report that a block shows.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    ok: Option<bool>,
    stale: bool,
    exit_code: Option<i32>,
    duration_ms: Option<u64>,
    timed_out: bool,
    background: Option<serde::de::IgnoredAny>,
    total_lines: usize,
}

impl Call {
    pub fn new(name: &str, arguments: &Map<String, Value>) -> Self {
        let title = title(name, arguments);
        Self {
            name: name.to_owned(),
            title,
            output: CommandLog::default(),
            diff: None,
            notes: Vec::new(),
            was_asked_about: false,
        }
    }

    pub fn live_rows(&self) -> Vec<Line> {
        let mut rows = vec!["○ ".accent() + self.title.clone()];
        rows.extend(tail_rows(&self.output, TAIL_LINES));
        rows
    }

    /// Prints the call's block, and keeps what that leaves out.
    pub fn finish(mut self, ending: &Ending, out: &mut Scrollback, folded: &mut Folded) {
        let report = Report::deserialize(ending.report).unwrap_or_default();
        let is_command = self.name == "shell" && report.background.is_none() && report.duration_ms.is_some();
        // A stop and a subagent's question end a call, but neither is a failure of the tool.
        let failure = ending.error.filter(|error| !matches!(error.code, Code::Interrupted | Code::AwaitsReply));
        let is_stopped = ending.error.is_some() && failure.is_none();
        let has_failed =
            failure.is_some() || report.stale || (self.name == "shell" && report.ok == Some(false) && !is_stopped);
        let role = match report.ok {
            _ if has_failed => TextRole::Bad,
            Some(false) => TextRole::Warning,
            _ => TextRole::Good,
        };

        if let Some(diff) = &self.diff {
            self.title = self.title + "  " + diff.counts();
        } else if self.name == "file_read" && report.total_lines > 0 {
            self.title = self.title + format!("  {}", count(report.total_lines, "line")).faint();
        }
        let bullet = if has_failed { "✗ " } else { "● " }.styled(role);
        let heading = bullet.clone() + self.title.clone();
        let mut rows = self.title.hanging(bullet, out.width);
        let is_heading_cut = rows.len() > HEADING_ROWS;
        if is_heading_cut {
            rows.truncate(HEADING_ROWS - 1);
            rows.push(folded::hint("more"));
        }
        out.block(rows);

        let hidden = if is_command {
            let hidden = print_tail(self.output, if has_failed { FAILURE_TAIL_LINES } else { TAIL_LINES }, out);
            out.lines([command_ending(&report, role)]);
            hidden
        } else if let Some(diff) = self.diff {
            if self.was_asked_about { None } else { print_diff(diff, out) }
        } else if ending.error.is_none()
            && !report.stale
            && report.background.is_none()
            && !SILENT_TOOLS.contains(&self.name.as_str())
        {
            print_result(&ANCHOR.replace_all(ending.output, "$1"), out)
        } else {
            None
        };
        if let Some(content) = hidden.or(is_heading_cut.then(|| Content::Text(String::new()))) {
            folded.add(heading, content);
        }

        let note_role = if has_failed { TextRole::Bad } else { TextRole::Faint };
        self.notes.extend(failure.map(|error| ellipsize(&error.message, MAX_SUBJECT_CHARS)));
        self.notes.extend((is_stopped && !is_command).then(|| "stopped".to_owned()));
        for note in self.notes.iter().flat_map(|note| note.lines()) {
            out.lines(note.trim().styled(note_role).hanging("  ".plain(), out.width));
        }
    }
}

fn title(name: &str, arguments: &Map<String, Value>) -> Line {
    let shown = |text: &str| ellipsize(text.trim(), MAX_SUBJECT_CHARS).replace('\n', " ↵ ").replace('\t', " ");
    let (verb, keys): (&str, &[&str]) = match name {
        "shell" => ("$", &["command"]),
        "file_read" => ("Read", &["path"]),
        "file_write" => ("Write", &["path"]),
        "file_replace" | "file_insert" => ("Edit", &["path"]),
        "file_grep" => ("Search", &["pattern", "path"]),
        "file_find" => ("Find", &["pattern", "path"]),
        "subagent" => ("Subagent", &["agent", "task"]),
        "todo" => ("Update the to-do list", &[]),
        "show_plan" => ("Show a plan", &[]),
        _ => {
            let pairs = arguments.iter().map(|(key, value)| {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                format!(" {key}=").faint() + shown(&ellipsize(&text, 80))
            });
            return pairs.fold(shown(name).replace('_', " ").strong(), |title, pair| title + pair);
        }
    };
    let subjects = keys.iter().filter_map(|key| arguments.get(*key)?.as_str());
    subjects.fold(verb.strong(), |title, subject| title + " " + shown(subject))
}

/// Returns a command's last lines, after a row that counts the earlier ones.
pub fn tail_rows(output: &CommandLog, lines: usize) -> Vec<Line> {
    let (tail, earlier) = output.tail(lines);
    let hint = (earlier > 0).then(|| folded::hint(&count(earlier, "earlier line")));
    hint.into_iter().chain(tail.iter().map(|line| format!("  {line}").faint())).collect()
}

fn print_tail(output: CommandLog, lines: usize, out: &mut Scrollback) -> Option<Content> {
    let rows = tail_rows(&output, lines);
    let is_cut = output.tail(lines).1 > 0 || rows.iter().any(|row| row.width() > out.width);
    let width = out.width;
    out.lines(rows.into_iter().map(|row| row.truncated(width)));
    is_cut.then_some(Content::Output(output))
}

fn command_ending(report: &Report, role: TextRole) -> Line {
    let ending = match report.exit_code {
        Some(code) => format!("  exit {code}"),
        None if report.timed_out => "  timed out".to_owned(),
        None => "  stopped".to_owned(),
    };
    ending.styled(role)
        + format!(" · {}", format_elapsed(Duration::from_millis(report.duration_ms.unwrap_or(0)))).faint()
}

pub fn format_elapsed(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        0..60 => format!("{:.1} s", elapsed.as_secs_f64()),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

fn print_diff(diff: Diff, out: &mut Scrollback) -> Option<Content> {
    out.lines(diff.rows(DIFF_LINES, DIFF_LINE_CHARS, &out.theme, out.width));
    let more = diff.line_count().saturating_sub(DIFF_LINES);
    out.lines((more > 0).then(|| folded::hint(&count(more, "more line"))));
    (more > 0 || diff.has_line_over(DIFF_LINE_CHARS)).then_some(Content::Diff(diff))
}

fn print_result(output: &str, out: &mut Scrollback) -> Option<Content> {
    let width = out.width;
    let rows: Vec<Line> =
        output.lines().take(RESULT_LINES).map(|line| format!("  {}", line.replace('\t', "    ")).faint()).collect();
    let more = output.lines().count() - rows.len();
    let is_cut = more > 0 || rows.iter().any(|row| row.width() > width);
    out.lines(rows.into_iter().map(|row| row.truncated(width)));
    out.lines((more > 0).then(|| folded::hint(&count(more, "more line"))));
    is_cut.then(|| Content::Text(output.to_owned()))
}
