//! Clones a registered project whose folder is missing.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::user_git::UserGit;
use crate::{
    error::{Error, Result},
    project::{Project, RegistryEntry, git},
    sys::{cancel::Cancel, memo::Memo, paths, redact, words::display_as_json},
};

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CloneResult {
    Cloned,
    /// The repository is there already.
    Unchanged,
    Skipped,
    Failed,
}
display_as_json!(CloneResult);

#[derive(Clone, Serialize, JsonSchema)]
pub struct CloneOutcome {
    pub result: CloneResult,
    /// Why the project was skipped or failed, or what is missing from its clone.
    pub reason: Option<String>,
}

impl CloneOutcome {
    pub fn new(result: CloneResult, reason: impl Into<String>) -> Self {
        Self { result, reason: Some(reason.into()) }
    }
}

pub struct Cloner<'a> {
    timeout: Duration,
    is_dry_run: bool,
    cancel: &'a Cancel,
    /// The result for each repository, which several projects may share.
    results: Memo<Result<CloneOutcome>>,
}

/// Returns the folder of the project's repository, which is above the project if that is part of a larger one.
pub fn target_folder(project: &Project) -> PathBuf {
    let subfolder = project.entry.as_ref().and_then(|entry| entry.subfolder.as_deref()).map(Path::new);
    let levels = subfolder.filter(|subfolder| project.path.ends_with(subfolder)).map_or(0, |path| path.iter().count());
    project.path.ancestors().nth(levels).unwrap_or(&project.path).to_owned()
}

impl<'a> Cloner<'a> {
    pub fn new(timeout: Duration, is_dry_run: bool, cancel: &'a Cancel) -> Self {
        Self { timeout, is_dry_run, cancel, results: Memo::new() }
    }

    pub fn clone_project(&self, project: &Project) -> Result<CloneOutcome> {
        let entry = project.entry_or_default()?;
        let target = target_folder(project);
        self.results.get(&target, || self.clone_into(&target, &entry))
    }

    fn clone_into(&self, target: &Path, entry: &RegistryEntry) -> Result<CloneOutcome> {
        let skipped = |reason: String| Ok(CloneOutcome::new(CloneResult::Skipped, reason));
        if git::is_repository(target) {
            return Ok(CloneOutcome { result: CloneResult::Unchanged, reason: None });
        }
        let is_empty_folder = !target.is_symlink() && target.read_dir().is_ok_and(|mut names| names.next().is_none());
        if target.symlink_metadata().is_ok() && !is_empty_folder {
            return skipped("something else is at its path".to_owned());
        }
        if let Some(main) = &entry.worktree_of {
            return skipped(format!("a worktree of {main}; make it with `git worktree add`"));
        }
        let mut remotes = entry.named_remotes();
        remotes.sort_by_key(|(name, _)| name != "origin");
        let Some(((main_name, main_url), others)) = remotes.split_first() else {
            return skipped("its row has no remote".to_owned());
        };
        if self.is_dry_run {
            return skipped(format!("would clone {}", redact::urls(main_url)));
        }

        // The clone gets its name only when it is whole, so that a second run does not take half of one for done.
        let parent = target.parent().unwrap_or(target);
        fs::create_dir_all(parent).map_err(|cause| Error::io("create", parent, &cause))?;
        let staging = tempfile::Builder::new().prefix(".chime-clone-").tempdir_in(parent);
        let staging = staging.map_err(|cause| Error::io("write in", parent, &cause))?;
        let draft = staging.path().join(paths::file_name(target));
        let origin = format!("--origin={main_name}");
        let args = ["clone", &origin, "--", main_url].map(OsStr::new);
        self.git_in(parent).run(&[&args[..], &[draft.as_os_str()]].concat())?;

        let mut unfetched = Vec::new();
        for (name, url) in others {
            self.git_in(&draft).run(&["remote", "add", "--", name, url])?;
            if let Err(error) = self.git_in(&draft).run(&["fetch", "--", name]) {
                self.cancel.check()?;
                unfetched.push(format!("{name} was not fetched: {}", error.message));
            }
        }
        // A rename replaces an empty folder, and fails on any other.
        fs::rename(&draft, target).map_err(|cause| Error::io("create", target, &cause))?;
        Ok(CloneOutcome { result: CloneResult::Cloned, reason: (!unfetched.is_empty()).then(|| unfetched.join("; ")) })
    }

    fn git_in<'b>(&'b self, folder: &'b Path) -> UserGit<'b> {
        UserGit { folder, timeout: self.timeout, cancel: self.cancel }
    }
}
