//! Reads the keyboard while a turn runs on a plain terminal. A line becomes a message to the model, and Esc stops the
//! turn.
#![expect(clippy::disallowed_methods, reason = "this file reads the terminal")]

use std::{
    collections::VecDeque,
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr},
};

use super::terminal::Terminal;
use crate::{
    capability::{Mode, Styled},
    sys::{
        cancel::{Cancel, POLL_INTERVAL},
        raw_mode,
    },
};

const ESC: u8 = 0x1B;
const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7F;
const CTRL_D: u8 = 0x04;
const CTRL_U: u8 = 0x15;

/// What the user has typed during a turn.
#[derive(Default)]
pub struct Typing {
    /// The line that has not been sent yet.
    draft: Vec<u8>,
    /// The bytes so far of an escape sequence, such as an arrow key's, which is ignored.
    sequence: Vec<u8>,
    /// The lines that the user has ended with Enter, and that nothing has taken yet.
    sent: VecDeque<String>,
}

impl Typing {
    /// Handles one byte of input. Returns the line that it ends, if any.
    fn press(&mut self, byte: u8) -> Option<String> {
        if byte == ESC || !self.sequence.is_empty() {
            self.sequence.push(byte);
            let is_unfinished =
                matches!(self.sequence[..], [ESC] | [ESC, ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', .., 0x20..=0x3F]);
            if !is_unfinished {
                self.sequence.clear();
            }
            return None;
        }
        match byte {
            b'\r' | b'\n' => {
                let line = self.take_draft().trim().to_owned();
                if !line.is_empty() {
                    self.sent.push_back(line.clone());
                    return Some(line);
                }
            }
            // A character may be several bytes, so UTF-8 continuation bytes are removed with the byte that starts it.
            DELETE | BACKSPACE => while self.draft.pop().is_some_and(|byte| byte & 0xC0 == 0x80) {},
            CTRL_U => self.draft.clear(),
            b'\t' | b' '.. => self.draft.push(byte),
            _ => {}
        }
        None
    }

    /// Handles a pause in the input. An escape byte that nothing followed was the Esc key, which stops the turn.
    fn pause(&mut self, cancel: &Cancel) {
        if matches!(std::mem::take(&mut self.sequence)[..], [ESC] | [ESC, ESC]) {
            cancel.request();
        }
    }

    pub fn draft(&self) -> String {
        String::from_utf8_lossy(&self.draft).into_owned()
    }

    pub fn take_draft(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.draft)).into_owned()
    }

    /// Takes the lines that are messages for the model. A slash command, and every line after it, waits for the turn to
    /// end.
    pub fn take_messages(&mut self) -> Vec<String> {
        let first_command = self.sent.iter().position(|line| is_command(line));
        self.sent.drain(..first_command.unwrap_or(self.sent.len())).collect()
    }

    /// Returns the mode that the last waiting `/mode` command names.
    pub fn waiting_mode(&self) -> Option<Mode> {
        self.sent.iter().rev().find_map(|line| parse_mode_command(line))
    }

    pub fn take_line(&mut self) -> Option<String> {
        self.sent.pop_front()
    }
}

pub(super) fn parse_mode_command(line: &str) -> Option<Mode> {
    clap::ValueEnum::from_str(line.strip_prefix("/mode ")?.trim(), true).ok()
}

pub(super) fn is_command(line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    matches!(line, "exit" | "quit") || word.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']))
}

/// Reads the answer to a question that is asked during a turn. Keys are read one by one so that Esc works, which means
/// that this function must echo them itself.
pub fn answer(cancel: &Cancel) -> Option<Vec<u8>> {
    let mut typing = Typing::default();
    let mut byte = [0];
    while !cancel.is_requested() {
        if !is_ready(POLL_INTERVAL) {
            typing.pause(cancel);
            continue;
        }
        let length = rustix::io::read(io::stdin(), &mut byte).ok()?;
        if length == 0 || byte == [CTRL_D] {
            return None;
        }
        if matches!(byte, [b'\r' | b'\n']) {
            let _ = io::stderr().write_all(b"\n");
            return Some(typing.draft);
        }

        let bytes_before = typing.draft.len();
        let chars_before = typing.draft().chars().count();
        typing.press(byte[0]);
        let echo = match typing.draft.get(bytes_before..) {
            Some(added) => added.to_vec(),
            None => b"\x08 \x08".repeat(chars_before.saturating_sub(typing.draft().chars().count())),
        };
        let _ = io::stderr().write_all(&echo);
    }
    None
}

/// Returns whether stdin has input within `timeout`.
pub(super) fn is_ready(timeout: Duration) -> bool {
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Timespec::try_from(timeout).ok().as_ref())
        .is_ok_and(|ready| ready > 0)
}

impl Terminal {
    /// Runs `work` while another thread reads the keyboard.
    pub(super) fn listen_during(&self, cancel: &Cancel, work: &mut dyn FnMut()) {
        let Some(original_modes) = tcgetattr(io::stdin()).ok().filter(|_| raw_mode::is_foreground()) else {
            return work();
        };
        let mut key_modes = original_modes.clone();
        key_modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        key_modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        key_modes.special_codes[SpecialCodeIndex::VTIME] = 0;
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &key_modes);
        self.is_listening.store(true, Relaxed);
        let is_working = AtomicBool::new(true);
        thread::scope(|scope| {
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                while is_working.load(Relaxed) && !cancel.is_requested() {
                    if !self.take_keys(cancel) {
                        break;
                    }
                }
                // The modes are restored as soon as the turn is cancelled, because a second Ctrl-C exits at once.
                let _stdin = io::stdin().lock();
                let _ = tcsetattr(io::stdin(), OptionalActions::Now, &original_modes);
            });
            let _done = ClearOnDrop(&is_working);
            work();
        });
        self.is_listening.store(false, Relaxed);
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &original_modes);
    }

    /// Reads the keys that are waiting. Returns false once the terminal is closed.
    fn take_keys(&self, cancel: &Cancel) -> bool {
        if !is_ready(POLL_INTERVAL) {
            self.typing.lock().pause(cancel);
            return true;
        }
        // This waits while a question holds stdin, so that the answer is not read here.
        let stdin = io::stdin().lock();
        let mut bytes = [0; 1024];
        let length = match is_ready(Duration::ZERO).then(|| rustix::io::read(&stdin, &mut bytes)) {
            Some(Ok(0)) => return false,
            Some(Ok(length)) => length,
            _ => return true,
        };
        for byte in &bytes[..length] {
            let sent = self.typing.lock().press(*byte);
            if let Some(line) = sent {
                let note = match parse_mode_command(&line) {
                    Some(Mode::Yolo) => "  (after this turn)",
                    Some(_) => "  (at once, if it allows less)",
                    None if is_command(&line) => "  (after this turn)",
                    None => "",
                };
                self.print_diagnostic("> ".faint() + &line + note.faint());
            }
        }
        self.show_draft();
        true
    }
}

/// Sets the flag to false when it is dropped, so that the reading thread ends even if the work panics.
struct ClearOnDrop<'a>(&'a AtomicBool);

impl Drop for ClearOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}
