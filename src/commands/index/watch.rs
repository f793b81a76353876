use std::{path::Path, thread};

use super::build::{BuildArgs, Report, Verb};
use crate::{
    agent::RunCap,
    capability::{Capability, Context, Effect, Outcome, ToolPolicy},
    error::Result,
    search::index::{Round, Watcher},
    sys::{cancel::Cancel, events::NoEvents, task_control::TaskControl},
};

/// Keep the index fresh until Ctrl-C, with a line for each change
///
/// More than 50 files changed at once pause the embedding until `chime index update`. --max-cost is for each change.
#[derive(clap::Args)]
pub struct Watch {
    #[command(flatten)]
    terms: BuildArgs,
}

impl Capability for Watch {
    const NAME: &'static str = "index watch";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().open_world();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Beside your editor", "chime index watch")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let first = self.terms.run(Verb::Watch, cx)?;
        if first.failure.is_some() {
            return Ok(first);
        }
        cx.prompt.show_line(&Outcome::of(Ok(first)));
        cx.events.inform("watching; Ctrl-C ends it");
        let mut watcher = Watcher::new(self.terms.which.named(cx)?, cx.settings);
        (watcher.provider, watcher.cap) = (self.terms.embeddings.embeddings, self.terms.max_cost);
        let is_news = |round: &Round| {
            round.failure.is_some() || round.refreshed.changed.len() + round.refreshed.removed + round.embedded > 0
        };
        loop {
            if let Some(Round { index, refreshed, embedded, cost, failure }) =
                watcher.look(super::work(cx)?)?.filter(is_news)
            {
                let settings = cx.settings.reloaded();
                let mut report = Report::of(&index, &refreshed, index.embedder(watcher.provider, &settings)?.as_ref())?;
                (report.embedded, report.cost_usd, report.failure) = (embedded, cost, failure);
                cx.prompt.show_line(&Outcome::of(Ok(report)));
            }
        }
    }
}

/// Keeps the index fresh while `session` runs, if there is one. It says nothing: a search tells what is missing.
pub fn during<T>(root: &Path, cx: &Context, session: impl FnOnce() -> T) -> T {
    struct Stop<'a>(&'a Cancel, Option<thread::Thread>);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.request();
            self.1.iter().for_each(thread::Thread::unpark);
        }
    }
    let (cancel, mut watcher) = (Cancel::default(), Watcher::new(root.to_owned(), cx.settings));
    let Ok(TaskControl { timeout, .. }) = super::work(cx) else { return session() };
    (watcher.is_unasked, watcher.cap) = (true, cx.state.get::<RunCap>().get());
    let watch = || {
        while !cancel.requested() {
            let _ = watcher.look(TaskControl { cancel: &cancel, events: &NoEvents, timeout });
        }
    };
    thread::scope(|threads| {
        let watching = thread::Builder::new().spawn_scoped(threads, watch);
        let _stop = Stop(&cancel, watching.ok().map(|it| it.thread().clone()));
        session()
    })
}
