//! Turns events into finished blocks for the scrollback, and into the rows of the work that is still going on.

use std::{collections::VecDeque, mem, time::Instant};

use super::{
    call::{self, Call, Ending},
    command_log::CommandLog,
    diff::Diff,
    folded::{self, Content, Folded},
    scrollback::Scrollback,
    unfinished_call,
};
use crate::{
    capability::{Line, Styled},
    cli::markdown::Markdown,
    sys::{
        events::{Event, Progress},
        size,
        words::count,
    },
};

const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];
const SPINNER_STEP_MS: u128 = 100;
const THINKING_ROWS: usize = 3;
/// How much of the end of the reasoning is wrapped to find its last rows.
const THINKING_TAIL_BYTES: usize = 1500;
/// The size from which the spinner shows how much of a reply has arrived.
const NOTABLE_BYTES: u64 = 1024;

pub struct Transcript {
    pub out: Scrollback,
    folded: Folded,
    answer: Option<Markdown>,
    thinking: String,
    /// The JSON so far of the calls in the reply that is arriving.
    call_arguments: String,
    /// The calls that are running. They end in the order in which they began.
    calls: VecDeque<Call>,
    subagents: Vec<Subagent>,
    /// The output of a command that is no tool call, as after `!`.
    own_output: CommandLog,
    step: Option<Step>,
}

/// What chime is waiting for.
struct Step {
    name: String,
    detail: String,
    bytes: u64,
    started: Instant,
}

/// A subagent that a running call has started.
struct Subagent {
    name: String,
    calls: VecDeque<Call>,
    call_count: usize,
}

impl Transcript {
    pub fn new(out: Scrollback) -> Self {
        Self {
            out,
            folded: Folded::default(),
            answer: None,
            thinking: String::new(),
            call_arguments: String::new(),
            calls: VecDeque::new(),
            subagents: Vec::new(),
            own_output: CommandLog::default(),
            step: None,
        }
    }

    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::Subagent { job, event } => self.handle_subagent(job, event.innermost()),
            Event::Unattended(event) => self.handle(event),
            Event::Warning(message) => self.warn(message),
            Event::Info(text) => self.inform(text),
            Event::Retrying { reason, wait } => {
                self.inform(&format!("{reason}; trying again in {}", call::format_elapsed(wait)));
            }
            Event::Progress(progress) => self.update_step(progress),
            Event::TurnStarted { .. } => self.folded.start_turn(),
            Event::Thinking(piece) => self.thinking += piece,
            Event::AnswerText(piece) => self.add_to_answer(piece),
            Event::CallArguments(piece) => {
                self.start_writing();
                self.call_arguments += piece;
            }
            Event::AnswerEnded => self.end_answer(),
            Event::ToolStarted { name, arguments, .. } => {
                self.calls.push_back(Call::new(name, arguments));
                self.start_step("Working");
            }
            Event::CommandOutput(bytes) => {
                self.calls.front_mut().map_or(&mut self.own_output, |call| &mut call.output).push(bytes);
            }
            Event::FileEdited { path, excerpt, .. } => {
                if let Some(call) = self.calls.front_mut() {
                    call.diff = Some(Diff::new(path, excerpt));
                }
            }
            Event::ToolFinished { error, output, report, .. } => {
                self.subagents.clear();
                if let Some(call) = self.calls.pop_front() {
                    call.finish(&Ending { error, output, report }, &mut self.out, &mut self.folded);
                    self.out.gap();
                }
            }
            Event::Usage { .. } => {}
        }
    }

    /// Shows a subagent as one live row. Only its edits and its warnings go to the scrollback.
    fn handle_subagent(&mut self, job: &str, event: &Event) {
        let index = self.subagents.iter().position(|known| known.name == job).unwrap_or_else(|| {
            self.subagents.push(Subagent { name: job.to_owned(), calls: VecDeque::new(), call_count: 0 });
            self.subagents.len() - 1
        });
        let subagent = &mut self.subagents[index];
        match *event {
            Event::Warning(message) => self.warn(&format!("{job}: {message}")),
            Event::ToolStarted { name, arguments, .. } => {
                subagent.calls.push_back(Call::new(name, arguments));
                subagent.call_count += 1;
            }
            Event::FileEdited { path, excerpt, .. } => {
                if let Some(call) = subagent.calls.back_mut() {
                    call.diff = Some(Diff::new(path, excerpt));
                }
            }
            Event::ToolFinished { error, output, report, .. } => {
                if let Some(mut call) = subagent.calls.pop_back().filter(|call| call.diff.is_some()) {
                    call.title = format!("{job}: ").faint() + call.title;
                    call.finish(&Ending { error, output, report }, &mut self.out, &mut self.folded);
                }
            }
            _ => {}
        }
    }

    fn warn(&mut self, message: &str) {
        self.out.lines(message.plain().hanging("warning: ".warn(), self.out.width));
    }

    fn inform(&mut self, text: &str) {
        match self.calls.front_mut() {
            Some(call) => call.notes.push(text.to_owned()),
            None => self.out.lines(text.trim().faint().wrapped(self.out.width)),
        }
    }

    fn start_step(&mut self, name: &str) {
        self.step = Some(Step { name: name.to_owned(), detail: String::new(), bytes: 0, started: Instant::now() });
    }

    fn update_step(&mut self, progress: Progress) {
        match (progress, &mut self.step) {
            (Progress::Step { name, .. }, _) => self.start_step(name),
            (Progress::Started { .. }, _) => self.start_step("Working"),
            (Progress::Advanced { subject: text } | Progress::Detail(text), Some(step)) => {
                text.clone_into(&mut step.detail)
            }
            (Progress::Transferred { bytes }, Some(step)) => step.bytes += bytes,
            (_, None) => {}
        }
    }

    pub fn add_to_answer(&mut self, piece: &str) {
        if piece.is_empty() {
            return;
        }
        self.start_writing();
        if self.answer.is_none() {
            self.out.gap();
        }
        let rows = self.answer.get_or_insert_with(Markdown::with_code_labels).feed(piece, self.out.width);
        self.out.lines(rows);
    }

    fn start_writing(&mut self) {
        self.end_thinking();
        if let Some(step) = &mut self.step {
            "Writing".clone_into(&mut step.name);
        }
    }

    pub fn end_answer(&mut self) {
        self.call_arguments.clear();
        self.end_thinking();
        if let Some(answer) = self.answer.take() {
            self.out.lines(answer.finish(self.out.width));
            self.out.gap();
        }
    }

    fn end_thinking(&mut self) {
        let thinking = mem::take(&mut self.thinking);
        let mut rows = folded::thinking_rows(&thinking, self.out.width);
        if rows.len() > THINKING_ROWS {
            let more = rows.split_off(THINKING_ROWS - 1).len();
            rows.push(folded::hint(&format!("{} of thinking", count(more, "more line"))));
            self.folded.add("Thinking".faint(), Content::Thinking(thinking));
        }
        if !rows.is_empty() {
            self.out.block(rows);
            self.out.gap();
        }
    }

    /// Records that the user has been asked about the running call.
    pub fn mark_asked_about(&mut self) {
        if let Some(call) = self.calls.front_mut() {
            call.was_asked_about = true;
        }
    }

    /// Removes the spinner, and whatever a failure has left running.
    pub fn end_work(&mut self) {
        self.end_answer();
        self.calls.clear();
        self.subagents.clear();
        self.own_output = CommandLog::default();
        self.step = None;
    }

    pub fn is_working(&self) -> bool {
        self.step.is_some()
    }

    /// Prints all that is folded, and what a running command or the model's reasoning has come to so far.
    pub fn unfold(&mut self) {
        let mut has_any = self.folded.unfold(&mut self.out);
        let running = self.calls.front().map(|call| (call.title.clone(), &call.output));
        let (title, output) = running.unwrap_or(("The output".strong(), &self.own_output));
        if output.size() > 0 {
            self.out.block([title + ", so far".faint()]);
            folded::print_output(output, &mut self.out);
            has_any = true;
        }
        if !self.thinking.is_empty() {
            self.out.block(folded::thinking_rows(&self.thinking, self.out.width));
            has_any = true;
        }
        if !has_any {
            self.out.block(["Nothing is folded.".faint()]);
        }
        self.out.gap();
    }

    /// Returns the rows of the unfinished answer, and moves those that are final to the scrollback.
    pub fn answer_rows(&mut self) -> Vec<Line> {
        let Some(answer) = &mut self.answer else { return Vec::new() };
        self.out.lines(answer.take_finished_rows(self.out.width));
        answer.preview(self.out.width)
    }

    /// Returns the rows of the reasoning, the running calls and the spinner.
    pub fn activity_rows(&self, stop_hint: &str) -> Vec<Line> {
        let Some(Step { name, detail, bytes, started }) = &self.step else { return Vec::new() };
        let spinner = SPINNER[(started.elapsed().as_millis() / SPINNER_STEP_MS) as usize % SPINNER.len()];

        let tail_start = self.thinking.floor_char_boundary(self.thinking.len().saturating_sub(THINKING_TAIL_BYTES));
        let mut rows = folded::thinking_rows(&self.thinking[tail_start..], self.out.width);
        rows.drain(..rows.len().saturating_sub(THINKING_ROWS));
        rows.extend(unfinished_call::rows(&self.call_arguments));
        rows.extend(self.calls.iter().flat_map(Call::live_rows));
        rows.extend(call::tail_rows(&self.own_output, call::TAIL_LINES));
        for Subagent { name, calls, call_count } in &self.subagents {
            let doing = calls.back().map_or("thinking".faint(), |call| call.title.clone());
            rows.push("  ".plain() + name.accent() + format!(" · {} · ", count(*call_count, "call")).faint() + doing);
        }

        let mut facts = vec![format!("{} s", started.elapsed().as_secs())];
        facts.extend((*bytes >= NOTABLE_BYTES).then(|| size::format(*bytes)));
        facts.extend([detail.as_str(), stop_hint].into_iter().filter(|fact| !fact.is_empty()).map(str::to_owned));
        rows.push(spinner.accent() + " " + name + " " + facts.join(" · ").faint());
        rows
    }
}
