//! What a running capability may lean on.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Caller, Catalog, Need, Outcome,
    permission::{Decision, decide},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, paths, text::printable, work::Work},
};

pub const MODEL_AUTHOR: &str = "chime";

/// The person's side of the call.
pub trait Prompt: Sync {
    /// All of standard input, or `FileTooLarge` past the limit.
    fn stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>>;

    fn is_there(&self) -> bool;

    /// The trimmed answer, or `None` when nobody is there or none came. A secret is not shown as it is typed.
    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String>;

    /// The next message of a conversation, or `None` at its end.
    fn message(&self, editing: &Editing, cancel: &Cancel) -> Result<Option<String>>;

    /// For a command that goes on afterwards.
    fn show(&self, outcome: &Outcome);
}

/// What helps a person at a terminal to write a message.
pub struct Editing<'a> {
    pub status: &'a str,
    pub history: &'a Path,
    pub commands: &'a [&'a str],
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Where the command runs as if started. The process's own folder never changes.
    pub folder: &'a Path,
    pub settings: &'a Settings,
    pub cancel: &'a Cancel,
    pub events: &'a dyn Events,
    pub prompt: &'a dyn Prompt,
    pub caller: Caller,
    pub catalog: &'a Catalog,
}

impl Context<'_> {
    /// Where a path that the caller wrote points.
    pub fn resolve(&self, written: &Path) -> PathBuf {
        paths::resolve(written, self.folder, self.settings.home().ok())
    }

    pub fn work(&self, timeout: Duration) -> Work<'_> {
        Work { cancel: self.cancel, events: self.events, timeout }
    }

    /// Where a file to read is. A tool call has no stdin, so it may not name a pipe or a device.
    pub fn input_file(&self, written: &Path) -> Result<PathBuf> {
        let path = self.resolve(written);
        let is_stream = path.starts_with("/dev") || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        if self.caller == Caller::Model && is_stream {
            return Err(Error::new(Code::Usage, format!("{} is not a regular file", path.display()), "name a file"));
        }
        Ok(path)
    }

    /// The outer error is that this caller has none.
    pub fn stdin(&self, limit: u64) -> Result<io::Result<Vec<u8>>> {
        match self.caller {
            Caller::Person => Ok(self.prompt.stdin(limit, self.cancel)),
            Caller::Model => Err(Error::new(Code::Usage, "a tool call has no stdin", "pass the text as an argument")),
        }
    }

    /// A model is `chime`. To put another name to its words it needs the person's consent.
    pub fn permit_writing_as(&self, author: &str, by_hand: &str) -> Result<()> {
        if author == MODEL_AUTHOR {
            Ok(())
        } else {
            self.permit(Need::Impersonate, &format!("write as `{author}`"), by_hand)
        }
    }

    /// `plan` says what would be done, starting with a verb. `by_hand` is the person's own way to do it.
    pub fn permit(&self, need: Need, plan: &str, by_hand: &str) -> Result<()> {
        let refusal = match decide(need, self.caller) {
            Decision::Allow => return Ok(()),
            Decision::Deny if self.caller == Caller::Person => {
                let message = "nothing was changed: that takes --confirm";
                return Err(Error::new(Code::NeedsConsent, message, format!("run `{by_hand}`")));
            }
            Decision::Deny => format!("only a person may {plan}"),
            Decision::Ask if !self.prompt.is_there() => format!("it takes a person's consent to {plan}"),
            Decision::Ask => {
                match self.prompt.ask(&format!("Allow chime to {}? [y/N] ", printable(plan)), false, self.cancel) {
                    Some(answer) if matches!(answer.to_lowercase().as_str(), "y" | "yes") => return Ok(()),
                    _ => self.cancel.check().map(|()| format!("the person declined to {plan}"))?,
                }
            }
        };
        Err(Error::new(Code::NeedsConsent, refusal, format!("a person can run `{by_hand}`")))
    }
}
