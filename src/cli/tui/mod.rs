//! The screen of a conversation. Finished output goes to the terminal's own scrollback, and a small live region below
//! it holds the work in progress, the editor and the status bar.
//!
//! The command runs on the main thread, and changes the shared `State` through the traits in `prompt.rs`. The thread in
//! `event_loop.rs` applies keys to the same state, and draws it through `view.rs` and `live_region.rs`.
//! `transcript.rs` turns events into blocks, and `editor.rs` holds what the user types.

mod call;
mod command_log;
mod completion;
mod dialog;
mod diff;
mod draft;
mod editor;
mod event_loop;
mod external_editor;
mod folded;
mod history;
mod input;
mod live_region;
mod looks;
mod picker;
mod prompt;
mod scrollback;
mod state;
mod status_bar;
mod transcript;
mod unfinished_call;
mod view;

use std::{
    io::{self, Write},
    os::unix::net::UnixStream,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

use parking_lot::{Condvar, Mutex};
use signal_hook::consts::{SIGTSTP, SIGWINCH};

use self::{
    live_region::{LiveRegion, Size},
    looks::Looks,
    state::State,
};
use super::terminal::Terminal;
use crate::{
    capability::{ColourDepth, Context},
    config::UI_PLAIN,
    error::{Error, Result},
    sys::{cancel::Cancel, raw_mode},
};

struct Tui<'a> {
    terminal: &'a Terminal,
    cancel: &'a Cancel,
    depth: ColourDepth,
    started: Instant,
    state: Mutex<State>,
    /// Is notified after each key, for the threads that wait for the user.
    changed: Condvar,
    /// Whoever holds this may read and write the terminal. It is locked before `state`.
    region: Mutex<LiveRegion>,
    /// Held while a dialog is open.
    dialog_lock: Mutex<()>,
    /// A byte written here wakes the event loop.
    waker: UnixStream,
    /// Whether the event loop has been woken since its last frame.
    is_awake: AtomicBool,
    is_resized: Arc<AtomicBool>,
    /// Whether another process has sent the signal of Ctrl-Z.
    is_stop_requested: Arc<AtomicBool>,
    is_finished: AtomicBool,
}

/// Returns whether the terminal can have a screen, and the user has not asked for plain output.
pub fn is_wanted(cx: &Context) -> Result<bool> {
    Ok(!cx.is_json && super::terminal::can_redraw() && raw_mode::is_foreground() && !cx.settings.get(&UI_PLAIN)?)
}

/// Calls `command` with a context whose events and questions go to a screen. The terminal is restored afterwards.
pub fn run<T>(terminal: &Terminal, cx: &Context, command: impl FnOnce(&Context) -> T) -> Result<T> {
    let terminal_error = |cause| Error::io("use", "the terminal".as_ref(), &cause);
    let depth = terminal.colour_depth();
    let (waker, wake_ups) = UnixStream::pair().map_err(terminal_error)?;
    let tui = Tui {
        terminal,
        cancel: cx.cancel,
        depth,
        started: Instant::now(),
        state: Mutex::new(State::new(Looks::load(cx.settings, depth)?, Size::measure().columns)),
        changed: Condvar::new(),
        region: Mutex::default(),
        dialog_lock: Mutex::default(),
        waker,
        is_awake: AtomicBool::new(false),
        is_resized: Arc::default(),
        is_stop_requested: Arc::default(),
        is_finished: AtomicBool::new(false),
    };
    tui.watch_signals().and_then(|()| raw_mode::enter()).map_err(terminal_error)?;

    thread::scope(|scope| {
        let _close = CloseOnDrop(&tui);
        let event_loop = || {
            let _stop = StopOnDrop(&tui);
            tui.run_event_loop(&wake_ups)
        };
        thread::Builder::new().spawn_scoped(scope, event_loop).map_err(terminal_error)?;
        Ok(command(&cx.with_events(&tui).with_prompt(&tui)))
    })
}

impl Tui<'_> {
    fn watch_signals(&self) -> io::Result<()> {
        self.waker.set_nonblocking(true)?;
        for (signal, flag) in [(SIGWINCH, &self.is_resized), (SIGTSTP, &self.is_stop_requested)] {
            signal_hook::flag::register(signal, Arc::clone(flag))?;
            signal_hook::low_level::pipe::register(signal, self.waker.try_clone()?)?;
        }
        Ok(())
    }

    /// Changes the state, and asks for a frame.
    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        if !self.is_awake.swap(true, Relaxed) {
            self.wake();
        }
        result
    }

    /// Prints the last output, with anything that the user typed and did not send, and restores the terminal.
    fn close(&self, region: &mut LiveRegion) {
        let mut state = self.state.lock();
        state.transcript.end_work();
        state.print_unsent();
        state.ring_bell();
        if raw_mode::is_on() {
            let _ = region.draw(&state.transcript.out.pending, Vec::new());
        }
        raw_mode::leave();
    }

    fn wake(&self) {
        // A full socket means that the event loop has wake-ups to read already.
        let _ = (&self.waker).write(&[0]);
    }
}

/// Ends the event loop and closes the screen, even if the command panics.
struct CloseOnDrop<'a>(&'a Tui<'a>);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        let tui = self.0;
        let mut region = tui.region.lock();
        tui.is_finished.store(true, Relaxed);
        tui.wake();
        tui.close(&mut region);
    }
}

/// Stops the command if the event loop ends first, because nobody could then see or answer it.
struct StopOnDrop<'a>(&'a Tui<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        if !self.0.is_finished.load(Relaxed) {
            self.0.state.lock().is_closed = true;
            self.0.cancel.request();
        }
    }
}
