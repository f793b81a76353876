//! A running child's wire to the outside: its parent's terminal, or else the record of its job.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};

use super::PAUSE;
use crate::{
    agent::jobs::{Job, JobStore, Question, QuestionKind, State},
    capability::{ConsentRequest, Context, LineEditorOptions, Outcome, Page, Prompt},
    error::Result,
    sys::{
        cancel::Cancel,
        events::{Event, Events},
        text::with_hidden_shown,
    },
};

/// Then it counts as a no, so that no process waits for ever.
const CONSENT_TIMEOUT: Duration = Duration::from_secs(86_400);

/// Why a child was made to end.
pub enum StopReason {
    Interrupted,
    Stopped,
    TimeLimit,
}

pub struct JobChannel<'a> {
    job: &'a Job,
    records: &'a JobStore,
    outer: &'a Context<'a>,
    floor: &'a RwLock<()>,
    /// The person talks with this child alone, as with `chime code`.
    is_direct: bool,
    asking: Mutex<()>,
    is_waiting: AtomicBool,
}

impl<'a> JobChannel<'a> {
    pub fn new(
        job: &'a Job,
        records: &'a JobStore,
        floor: &'a RwLock<()>,
        is_direct: bool,
        outer: &'a Context,
    ) -> Self {
        Self { job, records, outer, floor, is_direct, asking: Mutex::default(), is_waiting: AtomicBool::new(false) }
    }

    /// Runs `work`, and cancels it if need be. Time spent waiting for a person does not count.
    pub fn supervise<T>(&self, cancel: &Cancel, work: impl FnOnce() -> T) -> (T, Option<StopReason>) {
        struct Over<'a>(&'a AtomicBool, thread::Thread);
        impl Drop for Over<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
                self.1.unpark();
            }
        }
        let is_over = AtomicBool::new(false);
        let watch = || {
            let (mut worked, mut looked) = (Duration::ZERO, Instant::now());
            while !is_over.load(Relaxed) {
                let lap = std::mem::replace(&mut looked, Instant::now()).elapsed();
                worked += if self.is_waiting.load(Relaxed) { Duration::ZERO } else { lap };
                if let Some(halt) = self.halt(worked) {
                    cancel.request();
                    return Some(halt);
                }
                thread::park_timeout(PAUSE);
            }
            None
        };
        thread::scope(|threads| {
            let watching = threads.spawn(watch);
            let over = Over(&is_over, watching.thread().clone());
            let outcome = work();
            drop(over);
            (outcome, watching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn halt(&self, worked: Duration) -> Option<StopReason> {
        if self.outer.cancel.requested() {
            Some(StopReason::Interrupted)
        } else if self.records.progress(self.job.id).is_ok_and(|progress| progress.is_stopping) {
            Some(StopReason::Stopped)
        } else {
            (worked > self.job.spec.time_limit()).then_some(StopReason::TimeLimit)
        }
    }

    fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        let _one_at_a_time = self.asking.lock();
        self.is_waiting.store(true, Relaxed);
        let _floor = self.floor.write();
        let answer = wait();
        self.is_waiting.store(false, Relaxed);
        answer
    }

    fn await_consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Result<Option<String>> {
        let (id, started) = (self.job.id, Instant::now());
        let plan = request.asker.map_or_else(|| request.plan.to_owned(), |it| format!("let {it} {}", request.plan));
        let detail = Some(Page::plain(request.detail)).filter(|detail| !detail.is_empty());
        let question = Question { kind: QuestionKind::Consent, text: with_hidden_shown(&plan), detail };
        self.records.update(id, |progress| progress.wait_for(question))?;
        while self.records.progress(id)?.answer.is_none() && started.elapsed() < CONSENT_TIMEOUT {
            cancel.sleep(PAUSE)?;
        }
        let mut answer = None;
        self.records.update(id, |progress| {
            answer = progress.answer.take();
            progress.move_to(State::Running);
        })?;
        Ok(answer)
    }
}

impl Prompt for JobChannel<'_> {
    fn stdin(&self, _: u64, _: &Cancel) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn is_interactive(&self) -> bool {
        self.job.spec.is_background || self.outer.prompt.is_interactive()
    }

    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String> {
        self.is_direct.then(|| self.waiting(|| self.outer.prompt.ask(question, is_secret, cancel)))?
    }

    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<String> {
        self.waiting(|| {
            cancel.check().ok()?;
            if self.job.spec.is_background {
                return self.await_consent(request, cancel).ok()?;
            }
            let name = self.job.name();
            self.outer.prompt.consent(&ConsentRequest { asker: request.asker.or(Some(&name)), ..*request }, cancel)
        })
    }

    fn message(&self, _: &LineEditorOptions, _: &Cancel) -> Result<Option<String>> {
        Ok(None)
    }

    fn show(&self, _: &Outcome) {}

    fn show_line(&self, _: &Outcome) {}

    fn typed(&self) -> Vec<String> {
        let mut messages = Vec::new();
        if self.records.progress(self.job.id).is_ok_and(|progress| !progress.inbox.is_empty()) {
            let _ = self.records.update(self.job.id, |progress| messages = std::mem::take(&mut progress.inbox));
        }
        messages.extend(self.is_direct.then(|| self.outer.prompt.typed()).into_iter().flatten());
        messages
    }
}

impl Events for JobChannel<'_> {
    fn emit(&self, event: &Event) {
        // Output would garble a question to the user. A warning waits for the answer, and progress is dropped.
        let _no_question = match event {
            Event::AnswerText(_) | Event::AnswerEnded => None,
            _ if event.is_warning() => Some(self.floor.read()),
            _ => match self.floor.try_read() {
                Some(guard) => Some(guard),
                None => return,
            },
        };
        if self.is_direct {
            self.outer.events.emit(event);
        } else {
            self.outer.events.emit(&Event::Subagent { job: &self.job.name(), event });
        }
    }
}
