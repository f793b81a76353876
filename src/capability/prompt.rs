//! The interface through which a command reads input from the user and asks them questions.

use std::{io, path::Path};

use super::{Mode, Outcome, Page};
use crate::{
    error::Result,
    sys::{
        cancel::Cancel,
        text::{escape_invisible, escape_unprintable},
    },
};

/// Talks with the user. The terminal implements it, and so does the channel to a subagent.
pub trait Prompt: Sync {
    /// Reads all of stdin, or fails with `FileTooLarge` if it has more than `limit` bytes.
    fn read_stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>>;

    /// Returns whether a user is there to answer questions.
    fn is_interactive(&self) -> bool;

    /// Asks a question. Returns the trimmed answer, or `None` if there was none. A secret is not shown as it is typed.
    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String>;

    /// Asks the user for consent, and returns their answer.
    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<String> {
        request.ask_through(self, cancel)
    }

    /// Reads the user's next message in a conversation. Returns `None` at the end of the input.
    fn read_message(&self, options: &LineEditorOptions, cancel: &Cancel) -> Result<Option<String>>;

    /// Prints an outcome in the middle of a command that keeps running.
    fn show_outcome(&self, outcome: &Outcome);

    /// Does the same as `show_outcome`, and makes `--json` print one object a line from here on.
    fn show_outcome_as_json_line(&self, outcome: &Outcome);

    /// Shows something that is not part of the result, such as a diff to approve.
    fn show_on_stderr(&self, _draw: &dyn Fn(&mut Page)) {}

    /// Runs `work` while the user may type messages, or stop it with Esc.
    fn while_listening(&self, _cancel: &Cancel, work: &mut dyn FnMut()) {
        work();
    }

    /// Returns the messages that the user has typed since this was last called.
    fn take_typed_messages(&self) -> Vec<String> {
        Vec::new()
    }

    /// Returns the mode of a `/mode` command that the user has typed, and that waits for the turn to end.
    fn typed_mode(&self) -> Option<Mode> {
        None
    }
}

/// A yes-or-no question about an action.
pub struct ConsentRequest<'a> {
    /// The name of the subagent that asks, if it is not chime itself.
    pub asker: Option<&'a str>,
    /// What would be done, starting with a verb.
    pub plan: &'a str,
    /// Draws what the user should see before they answer.
    pub detail: &'a dyn Fn(&mut Page),
}

impl ConsentRequest<'_> {
    pub fn ask_through(&self, prompt: &(impl Prompt + ?Sized), cancel: &Cancel) -> Option<String> {
        prompt.show_on_stderr(self.detail);
        let question = format!("Allow {} to {}? [y/N] ", self.asker.unwrap_or("chime"), self.plan);
        prompt.ask(&escape_unprintable(&escape_invisible(&question)), false, cancel)
    }
}

/// The prompt of a caller with no user behind it. It never asks, even if the process has a terminal.
pub struct NonInteractive;

impl Prompt for NonInteractive {
    fn read_stdin(&self, _: u64, _: &Cancel) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn is_interactive(&self) -> bool {
        false
    }

    fn ask(&self, _: &str, _: bool, _: &Cancel) -> Option<String> {
        None
    }

    fn read_message(&self, _: &LineEditorOptions, _: &Cancel) -> Result<Option<String>> {
        Ok(None)
    }

    fn show_outcome(&self, _: &Outcome) {}

    fn show_outcome_as_json_line(&self, _: &Outcome) {}
}

/// What the line editor needs to read a message.
pub struct LineEditorOptions<'a> {
    /// The line to show above the prompt.
    pub status: &'a str,
    /// The file of earlier messages.
    pub history: &'a Path,
    /// The slash commands that Tab completes.
    pub commands: &'a [String],
}
