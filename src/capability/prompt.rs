//! How a capability talks with the person, if there is one.

use std::{io, path::Path};

use super::{Outcome, Page};
use crate::{
    error::Result,
    sys::{
        cancel::Cancel,
        text::{printable, with_hidden_shown},
    },
};

/// The person's side of the call.
pub trait Prompt: Sync {
    /// All of standard input, or `FileTooLarge` past the limit.
    fn stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>>;

    fn is_interactive(&self) -> bool;

    /// The trimmed answer, or `None` when nobody is there or none came. A secret is not shown as it is typed.
    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String>;

    /// Their answer to a request for consent.
    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<String> {
        request.put_to(self, cancel)
    }

    /// The next message of a conversation, or `None` at its end.
    fn message(&self, editing: &LineEditorOptions, cancel: &Cancel) -> Result<Option<String>>;

    /// For a command that goes on afterwards.
    fn show(&self, outcome: &Outcome);

    /// The same for one that goes on under `--json`, which from here on has one object a line.
    fn show_line(&self, outcome: &Outcome);

    /// Something to look at that is no part of the result, such as a diff to judge.
    fn present(&self, _draw: &dyn Fn(&mut Page)) {}

    /// Runs `work` while the person may type, and may stop it with Esc.
    fn listening(&self, _cancel: &Cancel, work: &mut dyn FnMut()) {
        work();
    }

    /// The messages that were typed since the last call.
    fn typed(&self) -> Vec<String> {
        Vec::new()
    }
}

pub struct ConsentRequest<'a> {
    /// A subagent.
    pub asker: Option<&'a str>,
    /// It starts with a verb.
    pub plan: &'a str,
    pub detail: &'a dyn Fn(&mut Page),
}

impl ConsentRequest<'_> {
    pub fn put_to(&self, prompt: &(impl Prompt + ?Sized), cancel: &Cancel) -> Option<String> {
        prompt.present(self.detail);
        let question = format!("Allow {} to {}? [y/N] ", self.asker.unwrap_or("chime"), self.plan);
        prompt.ask(&printable(&with_hidden_shown(&question)), false, cancel)
    }
}

/// For a caller with no person behind it, whatever terminal the process has.
pub struct NonInteractive;

impl Prompt for NonInteractive {
    fn stdin(&self, _: u64, _: &Cancel) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn is_interactive(&self) -> bool {
        false
    }

    fn ask(&self, _: &str, _: bool, _: &Cancel) -> Option<String> {
        None
    }

    fn message(&self, _: &LineEditorOptions, _: &Cancel) -> Result<Option<String>> {
        Ok(None)
    }

    fn show(&self, _: &Outcome) {}

    fn show_line(&self, _: &Outcome) {}
}

/// What helps a person at a terminal to write a message.
pub struct LineEditorOptions<'a> {
    pub status: &'a str,
    pub history: &'a Path,
    pub commands: &'a [&'a str],
}
