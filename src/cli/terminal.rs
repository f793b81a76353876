//! What chime prints: results, answers as they come, diagnostics and progress.
#![expect(clippy::disallowed_methods, reason = "the one place that talks to the person")]

use std::{
    io::{self, IsTerminal, Write},
    os::fd::AsFd,
    path::Path,
    sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed},
    thread,
    time::Duration,
};

use clap::{ColorChoice, builder::StyledStr};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;

use super::{markdown::Markdown, typing::Typing};
use crate::{
    capability::{Line, Outcome, OutputOptions, Page, Styled, Theme},
    error::Error,
    sys::{env, events::Progress, paths, text::printable},
};

const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const PREVIEW_CHARS: usize = 60;
const DRAFT_CHARS: usize = 40;
const PROGRESS_TICK: Duration = Duration::from_millis(100);

pub struct Terminal {
    colour: ColorChoice,
    is_json: bool,
    pub(super) is_one_a_line: AtomicBool,
    /// Of the reply that is coming.
    answer: Mutex<Option<Answer>>,
    pub(super) typing: Mutex<Typing>,
    pub(super) asking: Mutex<()>,
    /// While keys are read one by one.
    pub(super) is_listening: AtomicBool,
    /// What a failure to print calls for.
    least_exit_code: AtomicU8,
    progress: std::sync::Arc<Mutex<Option<ProgressBar>>>,
}

enum Answer {
    Rendered(Markdown),
    /// A pipe gets the model's own bytes.
    Raw {
        is_mid_line: bool,
    },
}

pub fn is_all_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
}

impl Terminal {
    pub fn new(colour: ColorChoice, is_json: bool) -> Self {
        Self {
            colour,
            is_json,
            is_one_a_line: AtomicBool::new(false),
            answer: Mutex::default(),
            typing: Mutex::default(),
            asking: Mutex::default(),
            is_listening: AtomicBool::new(false),
            least_exit_code: AtomicU8::new(0),
            progress: std::sync::Arc::default(),
        }
    }

    /// Prints the outcome, and gives the exit code.
    pub fn conclude(&self, outcome: &Outcome) -> u8 {
        self.clear_progress();
        let mut page = self.page(&io::stdout());
        if self.is_json {
            outcome.json(&mut page)
        } else {
            outcome.text(&mut page)
        }
        if self.is_json && self.is_one_a_line.load(Relaxed) {
            page.text = page.text.lines().map(str::trim_start).chain(["\n"]).collect();
        }
        let exit_code = outcome.exit_code().max(self.print(&page.text));
        self.draw_aside(&|aside| aside.payload(&page.asides));
        self.diagnose(page.refusals.iter().map(|why| "refused: ".bad() + why));
        if let Some(error) = outcome.error() {
            self.complain(error);
        }
        exit_code
    }

    pub fn show_help(&self, help: &StyledStr, is_refusal: bool) -> u8 {
        let is_coloured = if is_refusal { self.is_coloured(&io::stderr()) } else { self.is_coloured(&io::stdout()) };
        let text = if is_coloured { help.ansi().to_string() } else { help.to_string() };
        if is_refusal {
            let _ = io::stderr().write_all(text.as_bytes());
            return 2;
        }
        self.print(&text)
    }

    /// The exit code that a failure to print calls for. A reader that has left is no failure.
    fn print(&self, text: &str) -> u8 {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                let error = Error::io("write to", Path::new("standard output"), &cause);
                if self.least_exit_code.swap(error.code.exit_code(), Relaxed) == 0 {
                    self.complain(&error);
                }
            }
            _ => {}
        }
        self.least_exit_code.load(Relaxed)
    }

    fn complain(&self, error: &Error) {
        let hints = error.hint.lines().map(|hint| "hint: ".command() + hint);
        self.diagnose(["error: ".bad() + &error.message].into_iter().chain(hints));
    }

    pub(super) fn diagnose(&self, lines: impl IntoIterator<Item = Line>) {
        let lines = Vec::from_iter(lines);
        self.draw_aside(&|page| lines.iter().for_each(|line| page.line(line.clone())));
    }

    pub(super) fn draw_aside(&self, draw: &dyn Fn(&mut Page)) {
        let mut page = self.page(&io::stderr());
        draw(&mut page);
        if page.text.is_empty() {
            return;
        }
        // With stderr gone, there is nowhere left to say so.
        let write = || drop(io::stderr().write_all(page.text.as_bytes()));
        match &*self.progress.lock() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn page(&self, stream: &(impl IsTerminal + AsFd)) -> Page {
        Page::new(self.medium(stream), env::home().map(|home| paths::canonical_or_same(&home)).as_deref())
    }

    fn medium(&self, stream: &(impl IsTerminal + AsFd)) -> OutputOptions {
        let measured = || rustix::termios::tcgetwinsize(stream).ok().map(|size| size.ws_col);
        let width = env::text("COLUMNS").and_then(|columns| columns.parse().ok()).or_else(measured);
        let theme = self.is_coloured(stream).then_some(&Theme::DEFAULT);
        OutputOptions { width: width.filter(|width| *width > 0), theme, is_terminal: stream.is_terminal() }
    }

    fn is_coloured(&self, stream: &impl IsTerminal) -> bool {
        match self.colour {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => env::value("NO_COLOR").is_none() && is_capable(stream),
        }
    }

    /// Once a bar has appeared, the next takes its place at once.
    fn show_progress(&self, template: &str, total: Option<u64>, message: &str) {
        let is_showing = self.progress.lock().as_ref().is_some_and(|bar| !bar.is_hidden());
        self.clear_progress();
        let Some(style) =
            ProgressStyle::with_template(&format!("{{prefix}}{template}")).ok().filter(|_| is_capable(&io::stderr()))
        else {
            return;
        };
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        *self.progress.lock() = Some(bar.with_style(style.progress_chars("=> ")).with_message(message.to_owned()));
        self.show_draft();
        let progress = std::sync::Arc::clone(&self.progress);
        // Without the thread there is no bar, which harms nothing.
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(if is_showing { Duration::ZERO } else { PROGRESS_DELAY });
            if let Some(bar) = progress.lock().as_ref().filter(|bar| bar.is_hidden()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(PROGRESS_TICK);
            }
        });
    }

    /// What the person is typing stands before the spinner.
    pub(super) fn show_draft(&self) {
        let draft = self.typing.lock().draft();
        let start = draft.char_indices().rev().nth(DRAFT_CHARS).map_or(0, |(at, _)| at);
        if let Some(bar) = &*self.progress.lock() {
            bar.set_prefix(if draft.is_empty() { draft } else { format!("> {}  ", printable(&draft[start..])) });
        }
    }

    pub(super) fn clear_progress(&self) {
        if let Some(bar) = self.progress.lock().take() {
            bar.finish_and_clear();
        }
    }
}

fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::value("TERM").is_none_or(|term| term != "dumb")
}

impl Terminal {
    pub(super) fn update_progress(&self, progress: Progress) {
        match progress {
            Progress::Started { total } => {
                self.show_progress("{spinner} [{bar:24}] {pos}/{len} {elapsed} {wide_msg}", Some(total as u64), "");
            }
            Progress::Step { name, total_bytes: Some(total) } => {
                self.show_progress("{spinner} {msg} [{bar:16}] {bytes}/{total_bytes}, {eta} left", Some(total), name);
            }
            Progress::Step { name, total_bytes: None } => {
                self.show_progress("{spinner} {elapsed} {wide_msg}", None, name)
            }
            Progress::Advanced { subject } => self.update_bar(|bar| {
                bar.set_message(printable(subject).into_owned());
                bar.inc(1);
            }),
            Progress::Moved { bytes } => self.update_bar(|bar| bar.inc(bytes)),
            Progress::Detail(text) => self.update_bar(|bar| bar.set_message(printable(text).into_owned())),
        }
    }

    fn update_bar(&self, update: impl FnOnce(&ProgressBar)) {
        if let Some(bar) = &*self.progress.lock() {
            update(bar);
        }
    }

    pub(super) fn show_answer(&self, piece: &str) {
        if self.is_json || piece.is_empty() {
            return;
        }
        let mut answer = self.answer.lock();
        let begin = || {
            if io::stdout().is_terminal() {
                Answer::Rendered(Markdown::default())
            } else {
                Answer::Raw { is_mid_line: false }
            }
        };
        match answer.get_or_insert_with(begin) {
            Answer::Raw { is_mid_line } => {
                // The pipe may end on the same terminal.
                self.clear_progress();
                *is_mid_line = !piece.ends_with('\n');
                self.print(piece);
            }
            Answer::Rendered(markdown) => {
                let lines = markdown.feed(piece, self.medium(&io::stdout()));
                let bar = self.progress.lock().clone().unwrap_or_else(ProgressBar::hidden);
                // The end of a line that is not whole yet shows beside the spinner.
                let start = markdown.partial.char_indices().rev().nth(PREVIEW_CHARS).map_or(0, |(at, _)| at);
                bar.set_message(printable(&markdown.partial[start..]).into_owned());
                if !lines.is_empty() {
                    bar.suspend(|| self.print(&lines));
                }
            }
        }
    }

    pub(super) fn end_answer(&self) {
        self.clear_progress();
        match self.answer.lock().take() {
            Some(Answer::Rendered(markdown)) => self.print(&markdown.finish(self.medium(&io::stdout()))),
            Some(Answer::Raw { is_mid_line: true }) => self.print("\n"),
            _ => return,
        };
    }
}
