//! Reads from the user: answers to questions, a conversation's messages, and stdin.
#![expect(clippy::disallowed_methods, reason = "this file reads the terminal")]

use std::{
    io::{self, IsTerminal, Write},
    os::fd::AsFd,
    sync::atomic::Ordering,
};

use rustix::termios::{LocalModes, OptionalActions, QueueSelector, SpecialCodeIndex, tcflush, tcgetattr, tcsetattr};

use super::{editor, terminal::Terminal, typing};
use crate::{
    capability::{Answer, ConsentRequest, Line, LineEditorOptions, Mode, Outcome, Page, Prompt, Styled, UserInput},
    error::{Error, Result},
    sys::{cancel::Cancel, input, text},
};

const ESCAPE: u8 = 0x1b;
const END_OF_INPUT: u8 = 0x04;
const MAX_LINE_BYTES: usize = 1 << 20;

impl Prompt for Terminal {
    fn read_stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
        if io::stdin().is_terminal() {
            self.print_diagnostic("Paste the text, then press Ctrl-D on a line of its own.".faint());
        }
        input::read(io::stdin().as_fd(), limit, cancel)
    }

    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String> {
        if !self.is_interactive() {
            return None;
        }
        // Holding stdin keeps two questions from being asked at once.
        let stdin = io::stdin().lock();
        self.progress.clear();

        let original_modes = tcgetattr(&stdin).ok()?;
        let is_listening = self.is_listening.load(Ordering::Relaxed);
        let mut modes = original_modes.clone();
        modes.local_modes.set(LocalModes::ECHO, !is_secret && !is_listening);
        let _ = tcsetattr(&stdin, OptionalActions::Now, &modes);
        // Anything typed before the question appeared is dropped, so that it cannot be taken as the answer.
        let _ = tcflush(&stdin, QueueSelector::IFlush);

        let answer = io::stderr().write_all(question.as_bytes()).and_then(|()| {
            if is_listening {
                Ok(typing::answer(cancel))
            } else {
                input::read_line(stdin.as_fd(), MAX_LINE_BYTES, cancel)
            }
        });
        let _ = tcsetattr(&stdin, OptionalActions::Now, &original_modes);

        let answer = answer.ok().flatten();
        if is_secret || answer.is_none() {
            self.print_diagnostic("".plain());
        }
        Some(String::from_utf8_lossy(&answer?).trim().to_owned())
    }

    fn has_keyboard(&self) -> bool {
        super::terminal::is_all_terminal()
    }

    fn ask_for_key(&self, question: Line, keys: &str, cancel: &Cancel) -> Option<char> {
        let stdin = io::stdin().lock();
        self.progress.clear();
        let original_modes = tcgetattr(&stdin).ok()?;
        let mut modes = original_modes.clone();
        modes.local_modes.remove(LocalModes::ECHO | LocalModes::ICANON);
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        // `Flush` drops anything that was typed before the question appeared.
        tcsetattr(&stdin, OptionalActions::Flush, &modes).ok()?;
        self.print_diagnostic(question);

        let key = loop {
            // An arrow key or a paste comes as several bytes at once, none of which is an answer.
            match input::read_available(stdin.as_fd(), cancel).unwrap_or_default()[..] {
                [] | [ESCAPE | END_OF_INPUT] => break None,
                [byte] if keys.contains(char::from(byte)) => break Some(char::from(byte)),
                _ => {}
            }
        };
        let _ = tcsetattr(&stdin, OptionalActions::Flush, &original_modes);
        key
    }

    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<Answer> {
        // Without the lock, one request's diff could be printed under another's question.
        let _one_at_a_time = self.consent_lock.lock();
        request.ask_through(self, cancel)
    }

    fn read_message(&self, options: &LineEditorOptions, cancel: &Cancel) -> Result<Option<UserInput>> {
        self.progress.clear();
        if self.is_interactive() {
            self.print_diagnostic("".plain());
            self.print_diagnostic(options.status.faint());
            // What the user typed during the last turn comes first: a whole line is the message, and a draft is edited.
            let line = self.typing.lock().take_line();
            let draft = match line {
                // A line that would run as a shell command may be part of a paste, so it waits for Enter.
                Some(line) if line.starts_with('!') => line,
                Some(line) => return Ok(Some(line.into())),
                None => self.typing.lock().take_draft(),
            };
            return Ok(editor::message(options, &draft, cancel)?.map(|line| line.trim().to_owned().into()));
        }

        let line = input::read_line(io::stdin().as_fd(), MAX_LINE_BYTES, cancel);
        cancel.check()?;
        let line = line.map_err(|cause| Error::io("read a line of", "stdin".as_ref(), &cause))?;
        Ok(line.map(|bytes| text::decode(&bytes).text.trim().to_owned().into()))
    }

    fn show_outcome(&self, outcome: &Outcome) {
        self.print_outcome(outcome);
    }

    fn show_on_stderr(&self, draw: &dyn Fn(&mut Page)) {
        self.draw_on_stderr(draw);
    }

    fn while_listening(&self, cancel: &Cancel, work: &mut dyn FnMut()) {
        if self.is_interactive() { self.listen_during(cancel, work) } else { work() }
    }

    fn take_typed_messages(&self) -> Vec<UserInput> {
        self.typing.lock().take_messages().into_iter().map(UserInput::from).collect()
    }

    fn typed_mode(&self) -> Option<Mode> {
        self.typing.lock().waiting_mode()
    }

    fn show_outcome_as_json_line(&self, outcome: &Outcome) {
        self.is_json_lines.store(true, Ordering::Relaxed);
        self.print_outcome(outcome);
    }
}
