//! Prints everything: outcomes and answers on stdout, and errors, warnings and progress on stderr.
#![expect(clippy::disallowed_methods, reason = "this is the one place that prints")]

use std::{
    io::{self, IsTerminal, Write},
    os::fd::AsFd,
    path::Path,
    sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed},
};

use clap::{ColorChoice, builder::StyledStr};
use parking_lot::Mutex;

use super::{json_events, markdown::Markdown, progress::ProgressDisplay, typing::Typing};
use crate::{
    capability::{Line, Outcome, OutputOptions, Page, Styled, Theme},
    error::{Code, Error},
    sys::{
        env,
        events::{Event, Progress},
        paths,
    },
};

/// How much of an answer's unfinished line shows beside the spinner.
const PREVIEW_CHARS: usize = 60;
/// How much of what the user is typing shows before the spinner.
const DRAFT_CHARS: usize = 40;

/// The process's standard streams, whether they lead to a terminal, a pipe or a file.
pub struct Terminal {
    colour: ColorChoice,
    is_json: bool,
    /// Whether stdout gets each event as a line of JSON, and the outcome as the last of them.
    prints_events: bool,
    /// Whether `--json` prints each object on one line, as commands that keep running do.
    pub(super) is_json_lines: AtomicBool,
    /// The model's answer that is being printed, if any.
    answer: Mutex<Option<Answer>>,
    /// The end of the model's reasoning in the current reply.
    thinking: Mutex<String>,
    pub(super) progress: ProgressDisplay,
    pub(super) typing: Mutex<Typing>,
    /// Held while a request for consent is on the screen.
    pub(super) consent_lock: Mutex<()>,
    /// Whether keys are being read one by one, during a turn.
    pub(super) is_listening: AtomicBool,
    /// The exit code for an earlier failure to write to stdout, or 0.
    write_failure_code: AtomicU8,
}

enum Answer {
    Rendered(Markdown),
    /// A pipe gets the model's own bytes.
    Raw {
        is_mid_line: bool,
    },
}

/// Returns whether stdin, stdout and stderr are all terminals.
pub fn is_all_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
}

impl Terminal {
    pub fn new(colour: ColorChoice, is_json: bool) -> Self {
        Self {
            colour,
            is_json,
            prints_events: false,
            is_json_lines: AtomicBool::new(false),
            answer: Mutex::default(),
            thinking: Mutex::default(),
            progress: ProgressDisplay::new(supports_escapes(&io::stderr())),
            typing: Mutex::default(),
            consent_lock: Mutex::default(),
            is_listening: AtomicBool::new(false),
            write_failure_code: AtomicU8::new(0),
        }
    }

    pub fn printing_events(self, prints_events: bool) -> Self {
        Self { prints_events, is_json: self.is_json || prints_events, ..self }
    }

    pub(super) fn print_event_line(&self, event: &Event) {
        if self.prints_events
            && let Some(line) = json_events::event_line(event)
        {
            self.write_stdout(&line);
        }
    }

    /// Prints a command's outcome, and returns the exit code.
    pub fn print_outcome(&self, outcome: &Outcome) -> u8 {
        self.progress.clear();
        let mut page = self.page_for(&io::stdout());
        if self.prints_events {
            page.document(&json_events::result_line(outcome));
        } else if self.is_json {
            outcome.json(&mut page);
        } else {
            outcome.text(&mut page);
        }
        if self.is_json && self.is_json_lines.load(Relaxed) {
            page.text = json_events::on_one_line(&page.text);
        }
        self.write_stdout(&page.text);

        self.draw_on_stderr(&|stderr| stderr.untrusted_text(&page.stderr));
        for reason in &page.refusals {
            self.print_diagnostic("refused: ".bad() + reason);
        }
        if let Some(error) = outcome.error() {
            self.print_error(error);
        }
        outcome.exit_code().max(self.write_failure_code.load(Relaxed))
    }

    /// Prints help that the user asked for, and returns the exit code.
    pub fn print_help(&self, help: &StyledStr) -> u8 {
        self.write_stdout(&self.help_text(help, &io::stdout()));
        self.write_failure_code.load(Relaxed)
    }

    /// Prints help to stderr because the command line was incomplete, and returns the exit code.
    pub fn print_help_as_error(&self, help: &StyledStr) -> u8 {
        write_stderr(&self.help_text(help, &io::stderr()));
        Code::Usage.exit_code()
    }

    fn help_text(&self, help: &StyledStr, stream: &impl IsTerminal) -> String {
        if self.is_coloured(stream) { help.ansi().to_string() } else { help.to_string() }
    }

    /// Writes to stdout, and reports the first failure. A closed pipe is not a failure.
    fn write_stdout(&self, text: &str) {
        let written = self.progress.suspend(|| {
            let mut stdout = io::stdout().lock();
            stdout.write_all(text.as_bytes())?;
            stdout.flush()
        });
        let Err(cause) = written else { return };
        if cause.kind() == io::ErrorKind::BrokenPipe {
            return;
        }
        let error = Error::io("write to", Path::new("standard output"), &cause);
        let is_first_failure = self.write_failure_code.swap(error.code.exit_code(), Relaxed) == 0;
        if is_first_failure {
            self.print_error(&error);
        }
    }

    fn print_error(&self, error: &Error) {
        self.draw_on_stderr(&|page| {
            page.line("error: ".bad() + &error.message);
            for hint in error.hint.lines() {
                page.line("hint: ".command() + hint);
            }
        });
    }

    /// Prints one line to stderr.
    pub(super) fn print_diagnostic(&self, line: Line) {
        self.draw_on_stderr(&|page| page.line(line.clone()));
    }

    pub(super) fn draw_on_stderr(&self, draw: &dyn Fn(&mut Page)) {
        let mut page = self.page_for(&io::stderr());
        draw(&mut page);
        if !page.text.is_empty() {
            self.progress.suspend(|| write_stderr(&page.text));
        }
    }

    fn page_for(&self, stream: &(impl IsTerminal + AsFd)) -> Page {
        let home = env::home().map(|home| paths::canonical_or_same(&home));
        Page::new(self.options_for(stream), home.as_deref())
    }

    fn options_for(&self, stream: &(impl IsTerminal + AsFd)) -> OutputOptions {
        let measured = || rustix::termios::tcgetwinsize(stream).ok().map(|size| size.ws_col);
        let width = env::text("COLUMNS").and_then(|columns| columns.parse().ok()).or_else(measured);
        let theme = self.is_coloured(stream).then_some(&Theme::DEFAULT);
        OutputOptions { width: width.filter(|width| *width > 0), theme, is_terminal: stream.is_terminal() }
    }

    fn is_coloured(&self, stream: &impl IsTerminal) -> bool {
        match self.colour {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => env::value("NO_COLOR").is_none() && supports_escapes(stream),
        }
    }

    pub(super) fn update_progress(&self, progress: Progress) {
        self.progress.update(progress);
        if matches!(progress, Progress::Started { .. } | Progress::Step { .. }) {
            self.show_draft();
        }
    }

    /// Shows the end of what the user is typing, in front of the spinner.
    pub(super) fn show_draft(&self) {
        let draft = self.typing.lock().draft();
        if draft.is_empty() {
            self.progress.set_prefix("");
        } else {
            self.progress.set_prefix(&format!("> {}  ", last_chars(&draft, DRAFT_CHARS)));
        }
    }

    /// Prints the next piece of a model's answer: as Markdown on a terminal, and unchanged in a pipe.
    pub(super) fn show_answer(&self, piece: &str) {
        if self.is_json || piece.is_empty() {
            return;
        }
        let mut answer = self.answer.lock();
        let answer = answer.get_or_insert_with(|| {
            if io::stdout().is_terminal() {
                Answer::Rendered(Markdown::default())
            } else {
                Answer::Raw { is_mid_line: false }
            }
        });
        match answer {
            Answer::Raw { is_mid_line } => {
                // The pipe may lead to the same terminal, where the spinner would garble the text.
                self.progress.clear();
                *is_mid_line = !piece.ends_with('\n');
                self.write_stdout(piece);
            }
            Answer::Rendered(markdown) => {
                let lines = markdown.feed(piece, self.options_for(&io::stdout()));
                self.progress.set_message(last_chars(&markdown.partial, PREVIEW_CHARS));
                if !lines.is_empty() {
                    self.write_stdout(&lines);
                }
            }
        }
    }

    /// Shows the end of the model's reasoning beside the spinner, which only a terminal has.
    pub(super) fn show_thinking(&self, piece: &str) {
        let mut thinking = self.thinking.lock();
        let joined = thinking.clone() + &piece.replace('\n', " ");
        *thinking = last_chars(&joined, PREVIEW_CHARS).to_owned();
        self.progress.set_message(&format!("Thinking: {}", thinking.trim_start()));
    }

    pub(super) fn end_answer(&self) {
        self.thinking.lock().clear();
        self.progress.clear();
        match self.answer.lock().take() {
            Some(Answer::Rendered(markdown)) => self.write_stdout(&markdown.finish(self.options_for(&io::stdout()))),
            Some(Answer::Raw { is_mid_line: true }) => self.write_stdout("\n"),
            Some(Answer::Raw { is_mid_line: false }) | None => {}
        }
    }
}

fn write_stderr(text: &str) {
    // If stderr is gone, there is nowhere left to report that.
    let _ = io::stderr().write_all(text.as_bytes());
}

fn supports_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::value("TERM").is_none_or(|term| term != "dumb")
}

/// Returns the end of `text`: its last character, and at most `count` before that.
fn last_chars(text: &str, count: usize) -> &str {
    let start = text.char_indices().rev().nth(count).map_or(0, |(offset, _)| offset);
    &text[start..]
}
