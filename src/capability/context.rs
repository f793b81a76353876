//! What a running capability may lean on.

use std::{
    io,
    path::{Component, Path, PathBuf},
    time::Duration,
};

use super::{
    Caller, Catalog, Kept, Need, Outcome,
    permission::{Decision, decide},
};
use crate::{
    config::{HANDOFF_DIR, Settings},
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        events::Events,
        paths,
        text::{printable, with_hidden_shown},
        work::Work,
    },
};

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

    /// The same for one that goes on under `--json`, which from here on has one object a line.
    fn show_line(&self, outcome: &Outcome);
}

/// For a caller with no person behind it, whatever terminal the process has.
pub struct Nobody;

impl Prompt for Nobody {
    fn stdin(&self, _: u64, _: &Cancel) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn is_there(&self) -> bool {
        false
    }

    fn ask(&self, _: &str, _: bool, _: &Cancel) -> Option<String> {
        None
    }

    fn message(&self, _: &Editing, _: &Cancel) -> Result<Option<String>> {
        Ok(None)
    }

    fn show(&self, _: &Outcome) {}

    fn show_line(&self, _: &Outcome) {}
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
    /// What a tool's caller is called on the board and in the ledger.
    pub author: &'a str,
    pub kept: &'a Kept,
    /// `--json` was given, which a command that talks on stdout must refuse.
    pub is_json: bool,
    pub catalog: &'a Catalog,
}

impl Context<'_> {
    /// Where a path that the caller wrote points.
    pub fn resolve(&self, written: &Path) -> Result<PathBuf> {
        let path = paths::resolve(written, self.folder, self.settings.home().ok());
        if self.caller == Caller::Remote && !self.is_in_ledger(&path)? {
            self.permit(Need::NamePath, &format!("name the path `{}`", written.display()), "chime")?;
        }
        Ok(path)
    }

    /// The text is judged first, so that the answer tells nothing of what lies outside.
    fn is_in_ledger(&self, path: &Path) -> Result<bool> {
        let folder = self.settings.text(&HANDOFF_DIR)?.map(|_| self.settings.path(&HANDOFF_DIR)).transpose()?;
        Ok(folder.is_some_and(|folder| {
            path.strip_prefix(&folder).is_ok_and(|inner| inner.components().all(|part| part != Component::ParentDir))
                && path.canonicalize().is_ok_and(|real| real.starts_with(paths::real(&folder)))
        }))
    }

    /// With no more than a model's rights.
    pub fn as_tool(&self) -> Self {
        Self { caller: if self.caller == Caller::Person { Caller::Model } else { self.caller }, ..*self }
    }

    pub fn work(&self, timeout: Duration) -> Work<'_> {
        Work { cancel: self.cancel, events: self.events, timeout }
    }

    /// Where a file to read is. A tool call has no stdin, so it may not name a pipe or a device.
    pub fn input_file(&self, written: &Path) -> Result<PathBuf> {
        let path = self.resolve(written)?;
        let is_stream = path.starts_with("/dev") || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        if self.caller != Caller::Person && is_stream {
            return Err(Error::new(Code::Usage, format!("{} is not a regular file", path.display()), "name a file"));
        }
        Ok(path)
    }

    /// The outer error is that this caller has none.
    pub fn stdin(&self, limit: u64) -> Result<io::Result<Vec<u8>>> {
        match self.caller {
            Caller::Person => Ok(self.prompt.stdin(limit, self.cancel)),
            _ => Err(Error::new(Code::Usage, "a tool call has no stdin", "pass the text as an argument")),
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
            Decision::Deny if self.caller == Caller::Remote => {
                let hint =
                    "it has only the registered projects, their declared gates and addresses, and the ledger folder";
                return Err(Error::new(Code::NeedsConsent, format!("a caller over HTTP may not {plan}"), hint));
            }
            Decision::Deny if self.caller == Caller::Client => format!("an MCP client may not {plan}"),
            Decision::Deny => format!("only a person may {plan}"),
            Decision::Ask if !self.prompt.is_there() => format!("it takes a person's consent to {plan}"),
            Decision::Ask => {
                match self.prompt.ask(
                    &format!("Allow chime to {}? [y/N] ", printable(&with_hidden_shown(plan))),
                    false,
                    self.cancel,
                ) {
                    Some(answer) if matches!(answer.to_lowercase().as_str(), "y" | "yes") => return Ok(()),
                    _ => self.cancel.check().map(|()| format!("the person declined to {plan}"))?,
                }
            }
        };
        Err(Error::new(Code::NeedsConsent, refusal, format!("a person can run `{by_hand}`")))
    }
}
