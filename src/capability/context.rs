//! What a running capability may lean on.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Caller, Catalog, Need,
    permission::{Decision, decide},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, paths, work::Work},
};

/// The person's side of the call.
pub trait Prompt: Sync {
    /// All of standard input, or `FileTooLarge` past the limit.
    fn stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>>;

    /// `None` when nobody is there.
    fn confirm(&self, plan: &str) -> Option<bool>;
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

    /// `plan` says what would be done, starting with a verb. `by_hand` is the person's own way to do it.
    pub fn permit(&self, need: Need, plan: &str, by_hand: &str) -> Result<()> {
        let refusal = match decide(need, self.caller) {
            Decision::Allow => return Ok(()),
            Decision::Deny if self.caller == Caller::Person => {
                let message = "nothing was changed: that takes --confirm";
                return Err(Error::new(Code::NeedsConsent, message, format!("run `{by_hand}`")));
            }
            Decision::Deny => format!("only a person may {plan}"),
            Decision::Ask => match self.prompt.confirm(plan) {
                Some(true) => return Ok(()),
                Some(false) => format!("the person declined to {plan}"),
                None => format!("it takes a person's consent to {plan}"),
            },
        };
        Err(Error::new(Code::NeedsConsent, refusal, format!("a person can run `{by_hand}`")))
    }
}
