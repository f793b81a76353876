//! The `chime index` commands: `search`, `build`, `update`, `status`, `estimate`, `tags`, `watch` and `clear`.
//!
//! This file has the flags that they share, and decides which project a caller may index.

pub mod build;
pub mod clear;
pub mod estimate;
pub mod search;
pub mod status;
pub mod tags;
pub mod watch;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    capability::{Access, Action, Caller, Context},
    config::{MODEL_TIMEOUT, Settings},
    error::{Code, Error, Result},
    fleet::selection,
    project::{Registry, git},
    search::{
        embed::Provider,
        index::{Index, RefreshSummary, Scope},
    },
    sys::{cancel::Cancel, env, paths, shell, task_control::TaskControl},
    workspace::permissions,
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct ProjectArg {
    /// A registry name or a path [default: the repository around the current folder]
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct EmbeddingsArg {
    /// The embeddings provider [default: the one last used, or else builtin]
    #[arg(long, value_name = "PROVIDER", ignore_case = true)]
    embeddings: Option<Provider>,
}

/// Returns a control with the timeout for model calls.
fn model_control<'a>(cx: &'a Context) -> Result<TaskControl<'a>> {
    Ok(cx.control(cx.settings.get(&MODEL_TIMEOUT)?))
}

impl ProjectArg {
    /// Returns the project's root. The folder need not exist, so that a deleted project's index can be cleared.
    fn root(&self, cx: &Context) -> Result<PathBuf> {
        cx.authorize(Action::Search, "read a project's code", "chime index")?;
        let Some(given) = &self.project else { return permissions::project_root(cx) };
        let registry = Registry::read(cx.settings)?;
        let path = paths::resolve(given, cx.folder, cx.settings.home().ok());
        let is_registered = given.to_str().is_some_and(|name| registry.require_row_named(name).is_ok());
        if !is_registered && !path.exists() && Index::path_for(&path, cx.settings)?.exists() {
            return Ok(path);
        }
        let project = selection::resolve_project(Some(given), cx, |_| false)?;
        let Some(path) = project.path else {
            let message = format!("no project is called `{}`", project.name);
            return Err(Error::new(Code::UnknownProject, message, "give a registry name, or the project's folder"));
        };
        Ok(paths::canonical_or_same(&path))
    }

    /// Opens the project's index and refreshes it. `open` is [`Index::open`] or [`Index::open_or_temporary`].
    fn open_and_refresh(
        &self,
        open: fn(&Path, &Settings, &Cancel) -> Result<Index>,
        cx: &Context,
    ) -> Result<(Index, RefreshSummary)> {
        let scope = scope(self.root(cx)?, cx)?;
        let mut index = open(&scope.root, cx.settings, cx.cancel)?;
        index.is_elsewhere = is_elsewhere(&scope.root);
        let refreshed = index.refresh(&scope, cx.control(Duration::ZERO))?;
        Ok((index, refreshed))
    }
}

/// Returns whether a hint must name the project. Hints are pasted into the shell, whose folder `-C` did not change.
fn is_elsewhere(root: &Path) -> bool {
    !env::current_dir().is_ok_and(|here| git::enclosing_root(&here).unwrap_or(&here) == root)
}

/// Returns the scope for `root`, after checking that it can be indexed and that the caller may read it.
fn scope(root: PathBuf, cx: &Context) -> Result<Scope> {
    if cx.settings.home()?.starts_with(&root) {
        let message = format!("{} holds your home folder, which is too much to index", root.display());
        return Err(Error::new(Code::NoSelection, message, "change to a project's folder, or name one with --project"));
    }
    if !root.is_dir() {
        let hint = format!(
            "`{}` removes its index",
            shell::join(["chime", "index", "clear", "--project", &paths::to_text(&root)])
        );
        return Err(Error::new(Code::MissingFolder, format!("there is no folder at {}", root.display()), hint));
    }
    if cx.caller != Caller::User {
        authorize_reading(&root, cx)?;
    }
    Scope::new(root, cx.settings, cx.cancel)
}

/// Checks that a model may read `root`. With the coding toolset, the path policy decides. Otherwise the model may read
/// the current repository and the projects that the user has registered or built, and needs consent for any other.
fn authorize_reading(root: &Path, cx: &Context) -> Result<()> {
    if cx.rights.is_some() {
        cx.open(root, Access::Read)?;
        return Ok(());
    }
    let is_allowed = (root == permissions::project_root(cx)? && git::is_repository(root))
        || Index::is_built(root, cx.settings, cx.cancel)?
        || Registry::read(cx.settings)?.projects.iter().any(|project| project.path == root);
    let build_command = shell::join(["chime", "index", "build", "--project", &paths::to_text(root)]);
    if is_allowed {
        Ok(())
    } else {
        cx.authorize(Action::ReturnFileContent, &format!("read the code in {}", root.display()), &build_command)
    }
}
