//! Cooperative cancellation.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc::{Receiver, RecvTimeoutError, channel},
};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{Error, Result};

/// How long blocked work may take to notice a cancellation.
pub const TICK: Duration = Duration::from_millis(25);

#[derive(Clone, Default)]
pub struct Cancel {
    is_requested: Arc<AtomicBool>,
    /// By a signal other than Ctrl-C.
    is_final: Arc<AtomicBool>,
}

impl Cancel {
    /// The first Ctrl-C, termination or hang-up cancels the work. A second one exits.
    pub fn on_signals() -> Self {
        let cancel = Self::default();
        for signal in [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup()).then_some(SIGHUP)) {
            // If this fails the signal keeps its default action, which also stops chime.
            let _ = signal_hook::flag::register_conditional_shutdown(signal, 130, cancel.is_requested.clone())
                .and_then(|_| signal_hook::flag::register(signal, cancel.is_requested.clone()));
            if signal != SIGINT {
                let _ = signal_hook::flag::register(signal, cancel.is_final.clone());
            }
        }
        cancel
    }

    pub fn request(&self) {
        self.is_requested.store(true, Ordering::Relaxed);
    }

    pub fn requested(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
    }

    /// Runs something that blocks and has nothing to tidy up. A signal meanwhile counts as the second.
    pub fn exiting_at_once<T>(&self, wait: impl FnOnce() -> T) -> T {
        let was_requested = self.is_requested.swap(true, Ordering::Relaxed);
        let result = wait();
        self.is_requested.store(was_requested, Ordering::Relaxed);
        result
    }

    /// Lets work go on after a Ctrl-C, and gives whether it may.
    pub fn resume(&self) -> bool {
        let is_final = self.is_final.load(Ordering::Relaxed);
        self.is_requested.store(is_final, Ordering::Relaxed);
        !is_final
    }

    pub fn check(&self) -> Result<()> {
        if self.requested() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Unparking the thread makes it look at once.
    pub fn sleep(&self, time: Duration) -> Result<()> {
        let started = Instant::now();
        while let Some(left) = time.checked_sub(started.elapsed()) {
            self.check()?;
            std::thread::park_timeout(left.min(TICK));
        }
        self.check()
    }

    /// Runs `work` with one of its own, which is requested when this is, or after `limit`.
    pub fn within<T>(&self, limit: Duration, work: impl FnOnce(&Self) -> T) -> T {
        let (inner, started, (working, ended)) = (Self::default(), Instant::now(), channel::<()>());
        inner.is_requested.store(self.requested(), Ordering::Relaxed);
        let watched = inner.clone();
        std::thread::scope(|threads| {
            threads.spawn(move || {
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if self.requested() || started.elapsed() > limit {
                        watched.request();
                    }
                }
            });
            let _working = working;
            work(&inner)
        })
    }

    /// The next message, or `None` once every sender is gone.
    pub fn receive<T>(&self, channel: &Receiver<T>) -> Result<Option<T>> {
        loop {
            self.check()?;
            match channel.recv_timeout(TICK) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

#[expect(unsafe_code)]
fn is_under_nohup() -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
