//! The progress bar or spinner on stderr. It appears only on a terminal, and only for work that takes a while.

use std::{sync::Arc, thread, time::Duration};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;

use crate::sys::{events::Progress, text::escape_unprintable};

/// How long work must run before a bar appears.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

const ITEMS_TEMPLATE: &str = "{prefix}{spinner} [{bar:24}] {pos}/{len} {elapsed} {wide_msg}";
const BYTES_TEMPLATE: &str = "{prefix}{spinner} {msg} [{bar:16}] {bytes}/{total_bytes}, {eta} left";
const SPINNER_TEMPLATE: &str = "{prefix}{spinner} {elapsed} {wide_msg}";

/// Holds the bar that is showing or about to show, if there is one.
pub struct ProgressDisplay {
    bar: Arc<Mutex<Option<ProgressBar>>>,
    /// Whether stderr is a terminal that can redraw a line.
    is_enabled: bool,
}

impl ProgressDisplay {
    pub fn new(is_enabled: bool) -> Self {
        Self { bar: Arc::default(), is_enabled }
    }

    pub fn update(&self, progress: Progress) {
        match progress {
            Progress::Started { total } => self.start(ITEMS_TEMPLATE, Some(total as u64), ""),
            Progress::Step { name, total_bytes: Some(total) } => self.start(BYTES_TEMPLATE, Some(total), name),
            Progress::Step { name, total_bytes: None } => self.start(SPINNER_TEMPLATE, None, name),
            Progress::Advanced { subject } => {
                self.set_message(subject);
                self.with_bar(|bar| bar.inc(1));
            }
            Progress::Transferred { bytes } => self.with_bar(|bar| bar.inc(bytes)),
            Progress::Detail(text) => self.set_message(text),
        }
    }

    /// Sets the text after the bar.
    pub fn set_message(&self, text: &str) {
        self.with_bar(|bar| bar.set_message(escape_unprintable(text).into_owned()));
    }

    /// Sets the text before the spinner.
    pub fn set_prefix(&self, text: &str) {
        self.with_bar(|bar| bar.set_prefix(escape_unprintable(text).into_owned()));
    }

    /// Hides the bar while `write` prints, so that the two do not overwrite each other. The bar is locked meanwhile, so
    /// `write` must not use this display.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*self.bar.lock() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.bar.lock().take() {
            bar.finish_and_clear();
        }
    }

    fn with_bar(&self, change: impl FnOnce(&ProgressBar)) {
        if let Some(bar) = &*self.bar.lock() {
            change(bar);
        }
    }

    /// Replaces the current bar. The new one appears after a delay, or at once if the old one was already showing.
    fn start(&self, template: &str, total: Option<u64>, message: &str) {
        if !self.is_enabled {
            return;
        }
        let was_showing = self.bar.lock().as_ref().is_some_and(|bar| !bar.is_hidden());
        self.clear();

        let style =
            ProgressStyle::with_template(template).expect("the templates above are valid").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        *self.bar.lock() = Some(bar.with_style(style).with_message(message.to_owned()));

        let current = Arc::clone(&self.bar);
        // If no thread can be started, the bar never appears, which harms nothing.
        let _ = thread::Builder::new().spawn(move || {
            if !was_showing {
                thread::sleep(DELAY);
            }
            if let Some(bar) = current.lock().as_ref().filter(|bar| bar.is_hidden()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(TICK);
            }
        });
    }
}
