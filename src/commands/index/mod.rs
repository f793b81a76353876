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
        index::{Index, Refreshed, Scope},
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
struct Embeddings {
    /// Who makes the vectors [default: whoever did last, and at first builtin]
    #[arg(long, value_name = "PROVIDER", ignore_case = true)]
    embeddings: Option<Provider>,
}

fn work<'a>(cx: &'a Context) -> Result<TaskControl<'a>> {
    cx.settings.get(&MODEL_TIMEOUT).map(|timeout| cx.control(timeout))
}

impl ProjectArg {
    /// Whether or not there is such a folder.
    fn named(&self, cx: &Context) -> Result<PathBuf> {
        cx.authorize(Action::Search, "read a project's code", "chime index")?;
        let Some(written) = &self.project else { return permissions::root(cx) };
        let registry = Registry::read(cx.settings)?;
        let path = paths::resolve(written, cx.folder, cx.settings.home().ok());
        let is_registered = written.to_str().is_some_and(|name| registry.position(name).is_ok());
        if !is_registered && !path.exists() && Index::place(&path, cx.settings)?.exists() {
            return Ok(path);
        }
        let mention = selection::mention(Some(written), cx, |_| false)?;
        let unknown = format!("no project is called `{}`", mention.name);
        let path = mention.path.map(|path| paths::canonical_or_same(&path));
        path.ok_or_else(|| Error::new(Code::UnknownProject, unknown, "give a registry name, or the project's folder"))
    }

    /// `open` is one of `Index`'s two ways.
    fn refreshed(
        &self,
        open: fn(&Path, &Settings, &Cancel) -> Result<Index>,
        cx: &Context,
    ) -> Result<(Index, Refreshed)> {
        let scope = scope(self.named(cx)?, cx)?;
        let mut index = open(&scope.root, cx.settings, cx.cancel)?;
        index.is_elsewhere = is_elsewhere(&scope.root);
        index.refresh(&scope, cx.control(Duration::ZERO)).map(|refreshed| (index, refreshed))
    }
}

/// A hint is pasted into the shell, whose folder `-C` did not change.
fn is_elsewhere(root: &Path) -> bool {
    !env::current_dir().is_ok_and(|here| git::enclosing_root(&here).unwrap_or(&here) == root)
}

fn scope(root: PathBuf, cx: &Context) -> Result<Scope> {
    if cx.settings.home()?.starts_with(&root) {
        let message = format!("{} holds your home folder, which is too much to index", root.display());
        return Err(Error::new(Code::NoSelection, message, "change to a project's folder, or name one with --project"));
    }
    if !root.is_dir() {
        let hint = format!(
            "`{}` removes its index",
            shell::join(["chime", "index", "clear", "--project", &paths::text(&root)])
        );
        return Err(Error::new(Code::MissingFolder, format!("there is no folder at {}", root.display()), hint));
    }
    if cx.caller != Caller::Person {
        permit_reading(&root, cx)?;
    }
    Scope::new(root, cx.settings, cx.cancel)
}

/// Without the door that edits, a model has the repository here and those that the person has registered or built.
fn permit_reading(root: &Path, cx: &Context) -> Result<()> {
    if cx.rights.is_some() {
        return cx.open(root, Access::Read).map(drop);
    }
    let is_given = root == permissions::root(cx)? && git::is_repository(root)
        || Index::is_built(root, cx.settings, cx.cancel)?
        || Registry::read(cx.settings)?.projects.iter().any(|project| project.path == root);
    let by_hand = shell::join(["chime", "index", "build", "--project", &paths::text(root)]);
    if is_given {
        Ok(())
    } else {
        cx.authorize(Action::ReturnFileContent, &format!("read the code in {}", root.display()), &by_hand)
    }
}
