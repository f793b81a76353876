//! The interface through which a command reads input from the user and asks them questions.

use std::{io, path::Path};

use super::{Answer, CommandHelp, ConsentRequest, Line, Menu, Mode, Outcome, Page, Screen};
use crate::{error::Result, sys::cancel::Cancel};

/// Talks with the user. The terminal implements it, and so does the channel to a subagent.
pub trait Prompt: Sync {
    /// Reads all of stdin, or fails with `FileTooLarge` if it has more than `limit` bytes.
    fn read_stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>>;

    /// Returns whether a user is there to answer questions.
    fn is_interactive(&self) -> bool;

    /// Asks a question. Returns the trimmed answer, or `None` if there was none. A secret is not shown as it is typed.
    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String>;

    /// Returns whether the user sees stdout too, and can answer `ask_for_key`.
    fn has_keyboard(&self) -> bool {
        false
    }

    /// Shows `question`, and returns the first of `keys` that the user then presses. Returns `None` if they leave.
    fn ask_for_key(&self, _question: Line, _keys: &str, _cancel: &Cancel) -> Option<char> {
        None
    }

    /// Asks a yes-or-no question. `choices` follows it where the answer is typed as a line.
    fn confirm(&self, question: &str, choices: &str, cancel: &Cancel) -> Option<Answer> {
        self.ask(&format!("{question} {choices} "), false, cancel).map(|typed| Answer::parse(&typed))
    }

    /// Asks the user for consent, and returns their answer.
    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<Answer> {
        request.ask_through(self, cancel)
    }

    /// Returns the index of the item that the user picks, if they pick one.
    fn choose(&self, menu: &Menu, cancel: &Cancel) -> Option<usize> {
        menu.ask_through(self, cancel)
    }

    /// Reads the user's next message in a conversation. Returns `None` at the end of the input.
    fn read_message(&self, options: &LineEditorOptions, cancel: &Cancel) -> Result<Option<UserInput>>;

    /// Returns the terminal's editor and status bar, unless it is plain or there is none.
    fn screen(&self) -> Option<&dyn Screen> {
        None
    }

    /// Runs `work` with the terminal in its usual state, so that another program can use it.
    fn lend_terminal(&self, work: &mut dyn FnMut()) {
        work();
    }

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
    fn take_typed_messages(&self) -> Vec<UserInput> {
        Vec::new()
    }

    /// Returns a mode that the user has asked for during the turn, and that is not in force yet.
    fn typed_mode(&self) -> Option<Mode> {
        None
    }
}

/// What the user has entered in a conversation.
#[derive(Default)]
pub struct UserInput {
    pub text: String,
    /// The paths that they typed after `@`, as they wrote them.
    pub mentions: Vec<String>,
    /// Whether the text starts with a folded paste. It is then never a command, as the user could not see that it was.
    pub starts_with_paste: bool,
}

impl From<String> for UserInput {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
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

    fn read_message(&self, _: &LineEditorOptions, _: &Cancel) -> Result<Option<UserInput>> {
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
    pub commands: &'a [CommandHelp],
    /// Brings the status up to date, and announces what has ended. An idle screen calls it now and then.
    pub refresh: &'a dyn Fn(),
}
