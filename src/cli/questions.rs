//! What chime reads from the person.
#![expect(clippy::disallowed_methods, reason = "the one place that listens to the person")]

use std::{
    io::{self, IsTerminal, Write},
    os::fd::AsFd,
    sync::atomic::Ordering,
};

use rustix::termios::{LocalModes, OptionalActions, QueueSelector, tcflush, tcgetattr, tcsetattr};

use super::{editor, terminal::Terminal, typing};
use crate::{
    capability::{ConsentRequest, LineEditorOptions, Outcome, Page, Prompt, Styled},
    error::{Error, Result},
    sys::{cancel::Cancel, input, text},
};

const MAX_LINE_BYTES: usize = 1 << 20;

impl Prompt for Terminal {
    fn stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
        if io::stdin().is_terminal() {
            self.diagnose(["Paste the text, then press Ctrl-D on a line of its own.".faint()]);
        }
        input::read(io::stdin().as_fd(), limit, cancel)
    }

    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String> {
        // Holding stdin keeps two questions from being asked at once.
        let stdin = self.is_interactive().then(|| io::stdin().lock())?;
        self.clear_progress();
        let usual = tcgetattr(&stdin).ok()?;
        let (mut modes, is_keywise) = (usual.clone(), self.is_listening.load(Ordering::Relaxed));
        modes.local_modes.set(LocalModes::ECHO, !is_secret && !is_keywise);
        // What was typed before the question is no answer to it.
        let _ = (tcsetattr(&stdin, OptionalActions::Now, &modes), tcflush(&stdin, QueueSelector::IFlush));
        let answer = io::stderr().write_all(question.as_bytes()).and_then(|()| {
            if is_keywise { Ok(typing::answer(cancel)) } else { input::line(stdin.as_fd(), MAX_LINE_BYTES, cancel) }
        });
        let _ = tcsetattr(&stdin, OptionalActions::Now, &usual);
        let answer = answer.ok().flatten();
        if is_secret || answer.is_none() {
            self.diagnose(["".plain()]);
        }
        Some(String::from_utf8_lossy(&answer?).trim().to_owned())
    }

    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<String> {
        // Else one request's diff could be printed under another's question.
        let _one_at_a_time = self.asking.lock();
        request.put_to(self, cancel)
    }

    fn message(&self, editing: &LineEditorOptions, cancel: &Cancel) -> Result<Option<String>> {
        self.clear_progress();
        if self.is_interactive() {
            self.diagnose(["".plain(), editing.status.faint()]);
            let (line, draft) = {
                let mut typing = self.typing.lock();
                typing.take_line().map_or_else(|| (None, typing.take_draft()), |line| (Some(line), String::new()))
            };
            return line.map_or_else(|| editor::message(editing, &draft, cancel), |line| Ok(Some(line)));
        }
        let line = input::line(io::stdin().as_fd(), MAX_LINE_BYTES, cancel);
        let line = cancel.check().and(line.map_err(|cause| Error::io("read a line of", "stdin".as_ref(), &cause)))?;
        Ok(line.map(|bytes| text::decode(&bytes).text.into_owned()))
    }

    fn show(&self, outcome: &Outcome) {
        self.conclude(outcome);
    }

    fn present(&self, draw: &dyn Fn(&mut Page)) {
        self.draw_aside(draw);
    }

    fn listening(&self, cancel: &Cancel, work: &mut dyn FnMut()) {
        if self.is_interactive() { self.listen_during(cancel, work) } else { work() }
    }

    fn typed(&self) -> Vec<String> {
        self.typing.lock().take_messages()
    }

    fn show_line(&self, outcome: &Outcome) {
        self.is_one_a_line.store(true, Ordering::Relaxed);
        self.conclude(outcome);
    }
}
