//! `Context`: everything that a running command receives besides its arguments.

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

/// The caller, its rights, and the services that a command may use. Copy it with a `with_` method to change one part.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The folder that relative paths start from. `-C` sets it; the process's own current folder never changes.
    pub folder: &'a Path,
    pub settings: &'a Settings,
    pub cancel: &'a Cancel,
    pub events: &'a dyn Events,
    pub prompt: &'a dyn Prompt,
    pub caller: Caller,
    /// The name under which a tool call writes on the board and in the ledger.
    pub author: &'a str,
    /// What a coding agent may touch. It is `None` for a caller that has only the general toolset.
    pub rights: Option<&'a Rights>,
    pub state: &'a StateMap,
    /// Whether `--json` was given. An interactive command must refuse it.
    pub is_json: bool,
    /// Whether this is a call in a conversation, whose report the model reads as text. The fields of a report may then
    /// hold only what that text needs.
    pub is_in_conversation: bool,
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

    /// Returns a context with the general toolset, that runs as if started in `folder`.
    pub fn without_rights_in(self, folder: &'a Path) -> Self {
        Self { folder, rights: None, ..self }
    }

    pub fn in_conversation(self) -> Self {
        Self { is_in_conversation: true, ..self }
    }

    pub fn with_caller(self, caller: Caller) -> Self {
        Self { caller, ..self }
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

    /// Resolves a path that the caller wrote, and checks that the caller may name it.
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

    /// Returns whether `path` is in the ledger folder. The path is checked as text before the disk is read, so that a
    /// remote caller learns nothing about files outside that folder.
    fn is_in_ledger(&self, path: &Path) -> Result<bool> {
        let Some(folder) = self.settings.get(&HANDOFF_DIR)? else { return Ok(false) };
        let Ok(inner) = path.strip_prefix(&folder) else { return Ok(false) };
        if inner.components().any(|part| part == Component::ParentDir) {
            return Ok(false);
        }
        Ok(path.canonicalize().is_ok_and(|real| real.starts_with(paths::canonical_or_same(&folder))))
    }

    /// Returns a context with no more than a model's rights.
    pub fn as_tool(&self) -> Self {
        let caller = if self.caller == Caller::User { Caller::Model } else { self.caller };
        Self { caller, ..*self }
    }

    /// Returns what an engine needs from the context: cancellation, events and a timeout.
    pub fn control(&self, timeout: Duration) -> TaskControl<'_> {
        TaskControl { cancel: self.cancel, events: self.events, timeout }
    }

    /// Resolves the path of a file to read. A tool call has no stdin, so it may not name a pipe or a device.
    pub fn input_file(&self, written: &Path) -> Result<PathBuf> {
        let path = self.resolve(written)?;
        let is_stream = path.starts_with("/dev") || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        if self.caller != Caller::User && is_stream {
            return Err(Error::new(Code::Usage, format!("{} is not a regular file", path.display()), "name a file"));
        }
        Ok(path)
    }

    /// Reads stdin. Returns `Err` for a tool call, which has no stdin, and `Ok(Err(_))` if reading fails.
    pub fn stdin(&self, limit: u64) -> Result<io::Result<Vec<u8>>> {
        match self.caller {
            Caller::User => Ok(self.prompt.read_stdin(limit, self.cancel)),
            _ => Err(Error::new(Code::Usage, "a tool call has no stdin", "pass the text as an argument")),
        }
    }
}
