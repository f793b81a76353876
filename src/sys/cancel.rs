//! Lets Ctrl-C and other signals cancel running work, which polls a shared flag.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc::{Receiver, RecvTimeoutError, channel},
};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::raw_mode;
use crate::error::{Error, Result};

/// The interval at which blocked work checks for a cancellation.
pub const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// A cancellation token. Its clones share one state.
#[derive(Clone, Default)]
pub struct Cancel {
    is_requested: Arc<AtomicBool>,
    /// Whether a signal other than Ctrl-C arrived, after which work may not resume.
    is_final: Arc<AtomicBool>,
}

impl Cancel {
    /// Returns a token that the first `SIGINT`, `SIGTERM` or `SIGHUP` cancels. A second signal exits chime.
    pub fn on_signals() -> Self {
        let cancel = Self::default();
        let mut signals = vec![SIGINT, SIGTERM];
        if !is_under_nohup() {
            signals.push(SIGHUP);
        }
        for signal in signals {
            // If registration fails, the signal keeps its default action, which also stops chime.
            let _ = request_or_exit_on(signal, cancel.is_requested.clone());
            if signal != SIGINT {
                let _ = signal_hook::flag::register(signal, cancel.is_final.clone());
            }
        }
        cancel
    }

    pub fn request(&self) {
        self.is_requested.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
    }

    /// Runs a blocking call that needs no clean-up. A signal during the call counts as the second, and so exits chime.
    pub fn with_immediate_exit<T>(&self, wait: impl FnOnce() -> T) -> T {
        let was_requested = self.is_requested.swap(true, Ordering::Relaxed);
        let result = wait();
        self.is_requested.store(was_requested, Ordering::Relaxed);
        result
    }

    /// Clears a cancellation by Ctrl-C. Returns false, and stays cancelled, if any other signal has arrived.
    pub fn try_resume(&self) -> bool {
        let is_final = self.is_final.load(Ordering::Relaxed);
        self.is_requested.store(is_final, Ordering::Relaxed);
        !is_final
    }

    /// Fails with an interruption error if cancellation was requested.
    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Sleeps for `duration`, or fails when cancelled. Unparking the thread makes it check at once.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let started = Instant::now();
        while let Some(remaining) = duration.checked_sub(started.elapsed()) {
            self.check()?;
            std::thread::park_timeout(remaining.min(POLL_INTERVAL));
        }
        self.check()
    }

    /// Runs `work` with a child token, which is cancelled when this token is or when `timeout` has passed.
    pub fn with_timeout<T>(&self, timeout: Duration, work: impl FnOnce(&Self) -> T) -> T {
        let child = Self::default();
        child.is_requested.store(self.is_requested(), Ordering::Relaxed);
        let started = Instant::now();
        let (done_sender, done_receiver) = channel::<()>();
        let watched_child = child.clone();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while done_receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.is_requested() || started.elapsed() > timeout {
                        watched_child.request();
                    }
                }
            });
            // The sender is dropped when `work` returns or panics, which ends the thread.
            let _done_sender = done_sender;
            work(&child)
        })
    }

    /// Waits for the next message, or fails when cancelled. Returns `None` once every sender is gone.
    pub fn receive<T>(&self, channel: &Receiver<T>) -> Result<Option<T>> {
        loop {
            self.check()?;
            match channel.recv_timeout(POLL_INTERVAL) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

/// Exits at once, with the terminal restored and no other clean-up.
pub fn exit_interrupted() -> ! {
    raw_mode::leave();
    signal_hook::low_level::exit(130)
}

/// Makes `signal` set the flag, or exit chime if the flag is set already.
#[expect(unsafe_code)]
fn request_or_exit_on(signal: i32, is_requested: Arc<AtomicBool>) -> std::io::Result<signal_hook::SigId> {
    let handle = move || {
        if is_requested.swap(true, Ordering::SeqCst) {
            exit_interrupted();
        }
    };
    // SAFETY: the handler makes only system calls and atomic operations, which are safe during a signal.
    unsafe { signal_hook::low_level::register(signal, handle) }
}

/// Returns whether `SIGHUP` is ignored, as `nohup` arranges.
#[expect(unsafe_code)]
fn is_under_nohup() -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
