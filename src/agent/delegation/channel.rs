//! Connects a running subagent to the outside: to its parent's terminal, or else to its job's record.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};

use super::POLL_INTERVAL;
use crate::{
    agent::jobs::{Job, JobStore, Question, QuestionKind, State},
    capability::{Answer, ConsentRequest, Context, LineEditorOptions, Mode, Outcome, Page, Prompt, UserInput},
    error::Result,
    sys::{
        cancel::Cancel,
        events::{Event, Events},
        text::escape_invisible,
    },
};

/// How long a background job waits for consent. The request then counts as refused, so that no process waits for ever.
const CONSENT_TIMEOUT: Duration = Duration::from_secs(86_400);

/// The reason why a subagent was cancelled.
pub enum StopReason {
    Interrupted,
    Stopped,
    TimeLimit,
}

/// A subagent's `Prompt` and `Events`. It also watches for a reason to cancel the subagent.
pub struct JobChannel<'a> {
    job: &'a Job,
    store: &'a JobStore,
    /// The parent's context.
    parent_cx: &'a Context<'a>,
    prompt_lock: &'a RwLock<()>,
    /// Whether the user talks directly to this one subagent, as with `chime code`.
    is_direct: bool,
    /// The lock that makes this subagent's parallel tool calls ask one at a time.
    ask_lock: Mutex<()>,
    /// Whether the subagent is waiting for the user, which does not count against its time limit.
    is_waiting: AtomicBool,
}

/// A guard that tells the watchdog thread to exit when it is dropped, even during a panic.
struct WatchdogGuard<'a> {
    is_finished: &'a AtomicBool,
    watchdog: thread::Thread,
}

impl Drop for WatchdogGuard<'_> {
    fn drop(&mut self) {
        self.is_finished.store(true, Relaxed);
        self.watchdog.unpark();
    }
}

impl<'a> JobChannel<'a> {
    pub fn new(
        job: &'a Job,
        store: &'a JobStore,
        prompt_lock: &'a RwLock<()>,
        is_direct: bool,
        parent_cx: &'a Context,
    ) -> Self {
        Self {
            job,
            store,
            parent_cx,
            prompt_lock,
            is_direct,
            ask_lock: Mutex::default(),
            is_waiting: AtomicBool::new(false),
        }
    }

    /// Runs `work`, and requests `cancel` if the parent is interrupted, the job is stopped or its time runs out.
    pub fn supervise<T>(&self, cancel: &Cancel, work: impl FnOnce() -> T) -> (T, Option<StopReason>) {
        let is_finished = AtomicBool::new(false);
        thread::scope(|threads| {
            let watchdog = threads.spawn(|| self.watch(&is_finished, cancel));
            let guard = WatchdogGuard { is_finished: &is_finished, watchdog: watchdog.thread().clone() };
            let outcome = work();
            drop(guard);
            (outcome, watchdog.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Polls for a reason to cancel until `is_finished` is set. Time spent waiting for the user does not count.
    fn watch(&self, is_finished: &AtomicBool, cancel: &Cancel) -> Option<StopReason> {
        let mut worked = Duration::ZERO;
        let mut last_poll = Instant::now();
        while !is_finished.load(Relaxed) {
            let elapsed = std::mem::replace(&mut last_poll, Instant::now()).elapsed();
            if !self.is_waiting.load(Relaxed) {
                worked += elapsed;
            }
            if let Some(reason) = self.stop_reason(worked) {
                cancel.request();
                return Some(reason);
            }
            thread::park_timeout(POLL_INTERVAL);
        }
        None
    }

    fn stop_reason(&self, worked: Duration) -> Option<StopReason> {
        if self.parent_cx.cancel.is_requested() {
            Some(StopReason::Interrupted)
        } else if self.store.progress(self.job.id).is_ok_and(|progress| progress.is_stopping) {
            Some(StopReason::Stopped)
        } else {
            (worked > self.job.spec.time_limit()).then_some(StopReason::TimeLimit)
        }
    }

    /// Runs `wait` with the prompt locked and the time limit paused.
    fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        let _ask_guard = self.ask_lock.lock();
        self.is_waiting.store(true, Relaxed);
        let _prompt_guard = self.prompt_lock.write();
        let answer = wait();
        self.is_waiting.store(false, Relaxed);
        answer
    }

    /// Puts a consent request in the job's record, and polls for the answer. Returns `None` on a timeout.
    fn await_consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Result<Option<Answer>> {
        let id = self.job.id;
        let started = Instant::now();
        let plan = match request.asker {
            Some(asker) => format!("let {asker} {}", request.plan),
            None => request.plan.to_owned(),
        };
        let detail = Some(Page::plain(request.detail)).filter(|detail| !detail.is_empty());
        let question = Question { kind: QuestionKind::Consent, text: escape_invisible(&plan), detail };
        self.store.update(id, |progress| progress.wait_for(question))?;

        while self.store.progress(id)?.answer.is_none() && started.elapsed() < CONSENT_TIMEOUT {
            cancel.sleep(POLL_INTERVAL)?;
        }

        let mut answer = None;
        self.store.update(id, |progress| {
            answer = progress.answer.take();
            progress.move_to(State::Running);
        })?;
        Ok(answer.as_deref().map(Answer::parse))
    }
}

impl Prompt for JobChannel<'_> {
    fn read_stdin(&self, _: u64, _: &Cancel) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn is_interactive(&self) -> bool {
        self.job.spec.is_background || self.parent_cx.prompt.is_interactive()
    }

    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String> {
        if !self.is_direct {
            return None;
        }
        self.while_waiting(|| self.parent_cx.prompt.ask(question, is_secret, cancel))
    }

    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<Answer> {
        self.while_waiting(|| {
            cancel.check().ok()?;
            if self.job.spec.is_background {
                return self.await_consent(request, cancel).ok()?;
            }
            let name = self.job.name();
            self.parent_cx
                .prompt
                .consent(&ConsentRequest { asker: request.asker.or(Some(&name)), prefix: None, ..*request }, cancel)
        })
    }

    fn read_message(&self, _: &LineEditorOptions, _: &Cancel) -> Result<Option<UserInput>> {
        Ok(None)
    }

    fn show_outcome(&self, _: &Outcome) {}

    fn show_outcome_as_json_line(&self, _: &Outcome) {}

    fn take_typed_messages(&self) -> Vec<UserInput> {
        let mut messages = Vec::new();
        if self.store.progress(self.job.id).is_ok_and(|progress| !progress.inbox.is_empty()) {
            let _ = self.store.update(self.job.id, |progress| messages = std::mem::take(&mut progress.inbox));
        }
        let mut messages: Vec<UserInput> = messages.into_iter().map(UserInput::from).collect();
        if self.is_direct {
            messages.extend(self.parent_cx.prompt.take_typed_messages());
        }
        messages
    }

    fn typed_mode(&self) -> Option<Mode> {
        self.parent_cx.prompt.typed_mode()
    }
}

impl Events for JobChannel<'_> {
    fn emit(&self, event: &Event) {
        // Output would garble a question to the user, so progress is dropped while one is open, and other lines wait.
        let _no_question = match event.innermost() {
            Event::AnswerText(_)
            | Event::AnswerEnded
            | Event::CallArguments(_)
            | Event::Usage { .. }
            | Event::ToolFinished { error: None, .. } => None,
            Event::Info(_) | Event::Progress(_) => match self.prompt_lock.try_read() {
                Some(guard) => Some(guard),
                None => return,
            },
            _ => Some(self.prompt_lock.read()),
        };
        if self.is_direct {
            self.parent_cx.events.emit(event);
        } else {
            self.parent_cx.events.emit(&Event::Subagent { job: &self.job.name(), event });
        }
    }
}
