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
    capability::{ColourDepth, Line, Outcome, OutputOptions, Page, Styled, Theme},
    config::{Palette, Settings, UI_THEME},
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
    /// The theme, once the settings have been read.
    theme: Mutex<Option<Theme>>,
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

/// Returns whether all three streams are a terminal that can move its cursor.
pub(super) fn can_redraw() -> bool {
    is_all_terminal() && supports_escapes(&io::stdout())
}

impl Terminal {
    pub fn new(colour: ColorChoice, is_json: bool) -> Self {
        Self {
            colour,
            theme: Mutex::default(),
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

    /// Paints all further output in the user's theme. If that cannot be read, warns and keeps the terminal's colours.
    pub fn load_theme(&self, settings: &Settings) {
        // A `config.json` that cannot be read is reported by the command.
        let is_wanted = self.is_coloured(&io::stdout()) || self.is_coloured(&io::stderr());
        if !is_wanted || settings.get(&UI_THEME).is_err() {
            return;
        }
        match settings.palette() {
            Ok(palette) => self.set_theme(Theme::new(&palette, supported_colours())),
            Err(error) => self.print_diagnostic("warning: ".warn() + format!("ui.theme: {error}; {}", error.hint)),
        }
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

        self.draw_on_stderr(&|stderr| draw_diagnostics(stderr, &page.stderr, &page.refusals, outcome));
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
            self.draw_on_stderr(&|page| draw_error(page, &error));
        }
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
        let theme = self
            .is_coloured(stream)
            .then(|| *self.theme.lock().get_or_insert_with(|| Theme::new(&Palette::auto(), supported_colours())));
        OutputOptions { width: width.filter(|width| *width > 0), theme, is_terminal: stream.is_terminal() }
    }

    /// Returns the colours that a screen may use. Without any, it still needs reversed text for its cursor.
    pub(super) fn colour_depth(&self) -> ColourDepth {
        if self.is_coloured(&io::stdout()) { supported_colours() } else { ColourDepth::Monochrome }
    }

    pub(super) fn set_theme(&self, theme: Theme) {
        *self.theme.lock() = Some(theme);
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
                let lines = markdown.feed(piece, self.answer_width());
                self.progress.set_message(last_chars(&markdown.partial, PREVIEW_CHARS));
                self.print_answer_lines(lines);
            }
        }
    }

    fn answer_width(&self) -> usize {
        self.options_for(&io::stdout()).width.map_or(usize::MAX, |width| usize::from(width).max(20))
    }

    fn print_answer_lines(&self, lines: Vec<Line>) {
        if lines.is_empty() {
            return;
        }
        let mut page = self.page_for(&io::stdout());
        for line in lines {
            page.line(line);
        }
        self.write_stdout(&page.text);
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
            Some(Answer::Rendered(markdown)) => self.print_answer_lines(markdown.finish(self.answer_width())),
            Some(Answer::Raw { is_mid_line: true }) => self.write_stdout("\n"),
            Some(Answer::Raw { is_mid_line: false }) | None => {}
        }
    }
}

/// Writes what belongs on stderr after an outcome's text: a child's own stderr, the reasons for a no, and the error.
pub(super) fn draw_diagnostics(page: &mut Page, stderr: &str, refusals: &[String], outcome: &Outcome) {
    page.untrusted_text(stderr);
    for reason in refusals {
        page.line("refused: ".bad() + reason);
    }
    if let Some(error) = outcome.error() {
        draw_error(page, error);
    }
}

fn draw_error(page: &mut Page, error: &Error) {
    page.line("error: ".bad() + &error.message);
    for hint in error.hint.lines() {
        page.line("hint: ".command() + hint);
    }
}

fn write_stderr(text: &str) {
    // If stderr is gone, there is nowhere left to report that.
    let _ = io::stderr().write_all(text.as_bytes());
}

fn supports_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::value("TERM").is_none_or(|term| term != "dumb")
}

fn supported_colours() -> ColourDepth {
    let term = env::text("TERM").unwrap_or_default();
    if matches!(env::text("COLORTERM").as_deref(), Some("truecolor" | "24bit")) || term.ends_with("-direct") {
        ColourDepth::True
    } else if ["256", "kitty", "ghostty", "alacritty", "wezterm", "foot"].iter().any(|name| term.contains(name)) {
        ColourDepth::Indexed
    } else {
        ColourDepth::Sixteen
    }
}

/// Returns the end of `text`: its last character, and at most `count` before that.
fn last_chars(text: &str, count: usize) -> &str {
    let start = text.char_indices().rev().nth(count).map_or(0, |(offset, _)| offset);
    &text[start..]
}
