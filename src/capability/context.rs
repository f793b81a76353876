//! What a running capability may lean on.

use std::{
    io,
    path::{Component, Path, PathBuf},
    time::Duration,
};

use super::{Access, Action, Caller, Catalog, Prompt, Rights, StateMap, Toolset};
use crate::{
    config::{HANDOFF_DIR, Settings},
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, paths, task_control::TaskControl},
};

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
    /// Behind the door that edits.
    pub rights: Option<&'a Rights>,
    pub state: &'a StateMap,
    /// `--json` was given, which a command that talks on stdout must refuse.
    pub is_json: bool,
    pub catalog: &'a Catalog,
}

impl<'a> Context<'a> {
    /// Returns a context in which calls have the coding toolset, within these rights.
    pub fn with_rights(self, rights: &'a Rights) -> Self {
        Self { rights: Some(rights), ..self }
    }

    /// Returns a context with these rights, that runs as if started at their project's root.
    pub fn in_project(self, rights: &'a Rights) -> Self {
        Self { folder: &rights.path_policy.root, ..self.with_rights(rights) }
    }

    pub fn with_author(self, author: &'a str) -> Self {
        Self { author, ..self }
    }

    pub fn with_cancel(self, cancel: &'a Cancel) -> Self {
        Self { cancel, ..self }
    }

    pub fn with_events(self, events: &'a dyn Events) -> Self {
        Self { events, ..self }
    }

    pub fn with_prompt(self, prompt: &'a dyn Prompt) -> Self {
        Self { prompt, ..self }
    }

    pub fn with_settings(self, settings: &'a Settings) -> Self {
        Self { settings, ..self }
    }

    pub fn with_state(self, state: &'a StateMap) -> Self {
        Self { state, ..self }
    }

    /// Where a path that the caller wrote points.
    pub fn resolve(&self, written: &Path) -> Result<PathBuf> {
        let path = paths::resolve(written, self.folder, self.settings.home().ok());
        if self.caller == Caller::Remote && !self.is_in_ledger(&path)? {
            self.authorize(Action::NamePath, &format!("name the path `{}`", written.display()), "chime")?;
        }
        if self.rights.is_some() {
            self.open(&path, Access::Read)?;
        }
        Ok(path)
    }

    pub fn toolset(&self) -> Toolset {
        if self.rights.is_some() { Toolset::Coding } else { Toolset::General }
    }

    /// The text is judged first, so that the answer tells nothing of what lies outside.
    fn is_in_ledger(&self, path: &Path) -> Result<bool> {
        let folder = self.settings.get(&HANDOFF_DIR)?;
        Ok(folder.is_some_and(|folder| {
            path.strip_prefix(&folder).is_ok_and(|inner| inner.components().all(|part| part != Component::ParentDir))
                && path.canonicalize().is_ok_and(|real| real.starts_with(paths::canonical_or_same(&folder)))
        }))
    }

    /// With no more than a model's rights.
    pub fn as_tool(&self) -> Self {
        Self { caller: if self.caller == Caller::Person { Caller::Model } else { self.caller }, ..*self }
    }

    pub fn control(&self, timeout: Duration) -> TaskControl<'_> {
        TaskControl { cancel: self.cancel, events: self.events, timeout }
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
}
