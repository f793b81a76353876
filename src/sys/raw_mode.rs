//! Switches the terminal into raw mode, and back again however chime ends.
//!
//! The state is global, because a signal handler and the panic hook must be able to reach it.
#![expect(clippy::disallowed_methods, reason = "the terminal's modes belong to the process's standard streams")]

use std::{
    io, panic,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use signal_hook::consts::{SIGABRT, SIGQUIT, SIGTSTP};

/// Hides the cursor, and asks for bracketed pastes and for keys such as Shift-Enter, in kitty's way and in xterm's.
const ENTER: &[u8] = b"\x1b[?25l\x1b[?2004h\x1b[>1u\x1b[>4;1m";
/// Erases the screen from the cursor's row on, and reverses `ENTER` and what a half-written frame may have set.
const LEAVE: &[u8] = b"\x1b[0m\r\x1b[2K\x1b[C\x1b[J\r\x1b[?2026l\x1b[?7h\x1b[>4m\x1b[<u\x1b[?2004l\x1b[?25h";

static ORIGINAL_MODES: OnceLock<Termios> = OnceLock::new();
static IS_ON: AtomicBool = AtomicBool::new(false);

/// Returns whether chime is the terminal's foreground job. The system stops any other job that reads it.
pub fn is_foreground() -> bool {
    tcgetpgrp(io::stdin()).is_ok_and(|group| group == rustix::process::getpgrp())
}

pub fn is_on() -> bool {
    IS_ON.load(SeqCst)
}

pub fn enter() -> io::Result<()> {
    let current = tcgetattr(io::stdin())?;
    let original = ORIGINAL_MODES.get_or_init(|| {
        leave_before_crashing();
        current
    });
    let mut raw = original.clone();
    raw.make_raw();
    raw.output_modes = original.output_modes;
    tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    IS_ON.store(true, SeqCst);
    rustix::io::write(io::stdout(), ENTER)?;
    Ok(())
}

/// Leaves raw mode, if it is on. It takes no lock and allocates nothing, so a signal handler may call it.
pub fn leave() {
    if let (true, Some(original)) = (IS_ON.swap(false, SeqCst), ORIGINAL_MODES.get()) {
        // If the terminal is gone, there is nothing to restore.
        let _ = rustix::io::write(rustix::stdio::stdout(), LEAVE);
        let _ = tcsetattr(rustix::stdio::stdin(), OptionalActions::Now, original);
    }
}

#[expect(unsafe_code)]
fn leave_before_crashing() {
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        leave();
        report_panic(info);
    }));
    for signal in [SIGQUIT, SIGABRT] {
        let handle = move || {
            leave();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        };
        // SAFETY: the handler makes only system calls and atomic operations, which are safe during a signal.
        let _ = unsafe { signal_hook::low_level::register(signal, handle) };
    }
}

/// Stops chime's job as Ctrl-Z does, and returns once it is continued.
pub fn suspend() {
    // The rest of the job is signalled apart from this thread, because only `raise` is sure to stop before it returns.
    let _ =
        with_stop_action(libc::SIG_IGN, || rustix::process::kill_current_process_group(rustix::process::Signal::TSTP));
    let _ = while_stoppable(|| signal_hook::low_level::raise(SIGTSTP));
}

/// Runs `work` without chime's own handler for Ctrl-Z, so that chime stops along with a program that it waits for.
pub fn while_stoppable<T>(work: impl FnOnce() -> T) -> T {
    with_stop_action(libc::SIG_DFL, work)
}

#[expect(unsafe_code)]
fn with_stop_action<T>(handler: libc::sighandler_t, work: impl FnOnce() -> T) -> T {
    // SAFETY: all zeroes are a valid `sigaction`, and the callers pass only the default action or none.
    let earlier = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        let mut earlier = action;
        action.sa_sigaction = handler;
        libc::sigaction(SIGTSTP, &raw const action, &raw mut earlier);
        earlier
    };
    let result = work();
    // SAFETY: `earlier` is the action that the system gave above.
    unsafe { libc::sigaction(SIGTSTP, &raw const earlier, std::ptr::null_mut()) };
    result
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use rustix::termios::LocalModes;

    use super::*;
    use crate::sys::env;

    /// The test runs itself again on a pseudo-terminal, where it panics in raw mode.
    #[test]
    fn a_panic_restores_the_terminal_before_it_is_reported() {
        if env::value("PANIC_IN_RAW_MODE").is_some() {
            enter().unwrap();
            panic!("on purpose");
        }
        let (mut master, slave) = pty_process::blocking::open().unwrap();
        let this_test = pty_process::blocking::Command::new(std::env::current_exe().unwrap())
            .args(["a_panic_restores_the_terminal", "--nocapture"])
            .env("PANIC_IN_RAW_MODE", "1");
        let mut child = this_test.spawn(slave).unwrap();
        let mut output = Vec::new();
        // Linux ends the output with an error.
        let _ = master.read_to_end(&mut output);

        assert!(!child.wait().unwrap().success());
        let position = |wanted: &[u8]| memchr::memmem::find(&output, wanted).unwrap();
        assert!(position(ENTER) < position(LEAVE) && position(LEAVE) < position(b"on purpose"));
        assert!(tcgetattr(&master).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
    }
}
