//! Reads the keys while a turn runs: a line steers it, and Esc stops it.
#![expect(clippy::disallowed_methods, reason = "the one place that listens to the person")]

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
    capability::Styled,
    sys::cancel::{Cancel, TICK},
};

const ESC: u8 = 0x1B;

#[derive(Default)]
pub struct Typing {
    /// The line that has not been sent yet.
    draft: Vec<u8>,
    /// The start of a key's escape sequence.
    sequence: Vec<u8>,
    sent: VecDeque<String>,
}

impl Typing {
    /// Gives the line that this byte sends.
    fn press(&mut self, byte: u8) -> Option<String> {
        if byte == ESC || !self.sequence.is_empty() {
            self.sequence.push(byte);
            if !matches!(self.sequence[..], [ESC] | [ESC, ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', .., 0x20..=0x3F]) {
                self.sequence.clear();
            }
            return None;
        }
        match byte {
            b'\r' | b'\n' => {
                let line = Some(self.take_draft().trim().to_owned()).filter(|line| !line.is_empty());
                self.sent.extend(line.clone());
                return line;
            }
            0x7F | 0x08 => while self.draft.pop().is_some_and(|byte| byte & 0xC0 == 0x80) {},
            // Ctrl-U.
            0x15 => self.draft.clear(),
            b'\t' | b' '.. => self.draft.push(byte),
            _ => {}
        }
        None
    }

    /// No sequence has gone on from an Esc, so it was the key itself.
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

    /// A command of the chat waits for the prompt, with all that was typed after it.
    pub fn take_messages(&mut self) -> Vec<String> {
        self.sent.drain(..self.sent.iter().position(|line| is_command(line)).unwrap_or(self.sent.len())).collect()
    }

    pub fn take_line(&mut self) -> Option<String> {
        self.sent.pop_front()
    }
}

fn is_command(line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    matches!(line, "exit" | "quit") || word.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']))
}

/// The answer to a question within a turn, where Esc must work too. The terminal echoes nothing by itself.
pub fn answer(cancel: &Cancel) -> Option<Vec<u8>> {
    let (mut typing, mut byte) = (Typing::default(), [0]);
    while !cancel.requested() {
        if !is_ready(TICK) {
            typing.pause(cancel);
            continue;
        }
        // Ctrl-D.
        rustix::io::read(io::stdin(), &mut byte).ok().filter(|length| *length > 0 && byte != [4])?;
        if matches!(byte, [b'\r' | b'\n']) {
            let _ = io::stderr().write_all(b"\n");
            return Some(typing.draft);
        }
        let (bytes, chars) = (typing.draft.len(), typing.draft().chars().count());
        typing.press(byte[0]);
        let erased = b"\x08 \x08".repeat(chars.saturating_sub(typing.draft().chars().count()));
        let _ = io::stderr().write_all(typing.draft.get(bytes..).unwrap_or(&erased));
    }
    None
}

fn is_ready(patience: Duration) -> bool {
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Timespec::try_from(patience).ok().as_ref())
        .is_ok_and(|ready| ready > 0)
}

impl Terminal {
    pub(super) fn listen_during(&self, cancel: &Cancel, work: &mut dyn FnMut()) {
        // In the background, touching the terminal would stop chime.
        let is_in_front =
            rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group == rustix::process::getpgrp());
        let Some(usual) = tcgetattr(io::stdin()).ok().filter(|_| is_in_front) else { return work() };
        let mut keywise = usual.clone();
        keywise.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        (keywise.special_codes[SpecialCodeIndex::VMIN], keywise.special_codes[SpecialCodeIndex::VTIME]) = (1, 0);
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &keywise);
        self.is_listening.store(true, Relaxed);
        let is_working = AtomicBool::new(true);
        thread::scope(|scope| {
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                while is_working.load(Relaxed) && !cancel.requested() {
                    if !self.take_keys(cancel) {
                        break;
                    }
                }
                // At once, since a second Ctrl-C exits without tidying up.
                let _turn = io::stdin().lock();
                let _ = tcsetattr(io::stdin(), OptionalActions::Now, &usual);
            });
            let _done = Lowered(&is_working);
            work();
        });
        self.is_listening.store(false, Relaxed);
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &usual);
    }

    /// Gives false once the terminal is gone.
    fn take_keys(&self, cancel: &Cancel) -> bool {
        if !is_ready(TICK) {
            self.typing.lock().pause(cancel);
            return true;
        }
        // A question holds stdin, and its answer is not ours.
        let stdin = io::stdin().lock();
        let mut bytes = [0; 1024];
        let length = match is_ready(Duration::ZERO).then(|| rustix::io::read(&stdin, &mut bytes)) {
            Some(Ok(0)) => return false,
            Some(Ok(length)) => length,
            _ => return true,
        };
        for byte in &bytes[..length] {
            let sent = self.typing.lock().press(*byte);
            self.diagnose(
                sent.map(|line| {
                    "> ".faint() + &line + if is_command(&line) { "  (after this turn)" } else { "" }.faint()
                }),
            );
        }
        self.show_draft();
        true
    }
}

/// Also when the work panics.
struct Lowered<'a>(&'a AtomicBool);

impl Drop for Lowered<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}
