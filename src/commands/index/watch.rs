//! `chime index watch`: keeps the index fresh until it is interrupted. `chime code` does the same in the background.

use std::{path::Path, thread};

use super::build::{BuildArgs, Report, Verb};
use crate::{
    agent::RunCap,
    capability::{Capability, Context, Effect, Outcome, ToolPolicy},
    error::Result,
    search::index::{WatchUpdate, Watcher},
    sys::{cancel::Cancel, events::NoEvents, task_control::TaskControl},
};

/// Keep the index fresh until Ctrl-C, and print a line for each change
///
/// If more than 50 files change at once, embedding pauses until `chime index update`. --max-cost applies to each change
/// separately.
#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    args: BuildArgs,
}

impl Capability for Watch {
    const NAME: &'static str = "index watch";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().open_world();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Keep the index fresh while you edit", "chime index watch")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let first = self.args.run(Verb::Watch, cx)?;
        if first.failure.is_some() {
            return Ok(first);
        }
        cx.prompt.show_outcome_as_json_line(&Outcome::of(Ok(first)));
        cx.events.inform("watching; Ctrl-C ends it");

        let mut watcher = Watcher::new(self.args.project.root(cx)?, cx.settings);
        watcher.provider = self.args.embeddings.embeddings;
        watcher.cap = self.args.max_cost;
        loop {
            let Some(update) = watcher.poll(super::model_control(cx)?)? else { continue };
            let WatchUpdate { index, refreshed, embedded, cost, failure } = update;
            let has_changes = refreshed.changed.len() + refreshed.removed + embedded > 0;
            if has_changes || failure.is_some() {
                let settings = cx.settings.reloaded();
                let embedder = index.embedder(watcher.provider, &settings)?;
                let mut report = Report::new(&index, &refreshed, embedder.as_ref())?;
                report.embedded = embedded;
                report.cost_usd = cost;
                report.failure = failure;
                cx.prompt.show_outcome_as_json_line(&Outcome::of(Ok(report)));
            }
        }
    }
}

/// Cancels and wakes the watcher's thread when dropped, so that it also stops if the session panics.
struct StopOnDrop<'a> {
    cancel: &'a Cancel,
    thread: Option<thread::Thread>,
}

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.cancel.request();
        if let Some(thread) = &self.thread {
            thread.unpark();
        }
    }
}

/// Runs `session`, and meanwhile keeps the project's index fresh if it has one. The watcher reports nothing, because a
/// search says what is missing.
pub fn keep_fresh_during<T>(root: &Path, cx: &Context, session: impl FnOnce() -> T) -> T {
    let Ok(TaskControl { timeout, .. }) = super::model_control(cx) else { return session() };
    let cancel = Cancel::default();
    let mut watcher = Watcher::new(root.to_owned(), cx.settings);
    watcher.is_background = true;
    watcher.cap = cx.state.get::<RunCap>().get();
    let watch = || {
        while !cancel.is_requested() {
            let _ = watcher.poll(TaskControl { cancel: &cancel, events: &NoEvents, timeout });
        }
    };
    thread::scope(|threads| {
        let watching = thread::Builder::new().spawn_scoped(threads, watch);
        let _stop = StopOnDrop { cancel: &cancel, thread: watching.ok().map(|handle| handle.thread().clone()) };
        session()
    })
}
