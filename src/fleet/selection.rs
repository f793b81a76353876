//! Chooses the projects that a command works on.

use std::path::{Path, PathBuf};

use crate::{
    capability::{Action, Caller, Context},
    config::parse_count,
    error::Result,
    project::{ProjectRef, Request, Selection},
    workspace::permissions,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing projects", about = None, long_about = None)]
pub struct ProjectArgs {
    /// Registry names or paths [default: the repository here]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    projects: Vec<PathBuf>,

    /// Every registered project, or with no registry all under ~/Developer
    #[arg(long)]
    all: bool,

    /// The projects under DIR; repeatable
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    root: Vec<PathBuf>,

    /// Levels to search [default: 3]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    depth: Option<usize>,

    /// Only registered projects with this tag; repeatable
    #[arg(long)]
    tag: Vec<String>,
}

impl ProjectArgs {
    pub fn is_empty(&self) -> bool {
        !self.all && self.projects.is_empty() && self.root.is_empty() && self.tag.is_empty()
    }

    pub fn request(&self) -> Request<'_> {
        Request {
            names: &self.projects,
            all: self.all,
            roots: &self.root,
            tags: &self.tag,
            depth: self.depth,
            ..Request::default()
        }
    }
}

pub fn select(request: &Request, cx: &Context) -> Result<Selection> {
    for root in request.roots {
        cx.authorize(Action::NamePath, &format!("search `{}`", root.display()), "chime")?;
    }
    let selection = match cx.caller {
        Caller::Remote => request.select_registered(cx.settings, cx.cancel)?,
        Caller::Person | Caller::Model | Caller::Client => request.select(cx.folder, cx.settings, cx.cancel)?,
    };
    selection.projects.iter().try_for_each(|it| permissions::authorize_git(&it.path, it.entry.is_some(), cx))?;
    for warning in &selection.warnings {
        cx.events.warn(warning);
    }
    Ok(selection)
}

pub fn mention(written: Option<&Path>, cx: &Context, is_known_elsewhere: impl Fn(&str) -> bool) -> Result<ProjectRef> {
    let original =
        cx.rights.and_then(|rights| rights.path_policy.shared_folders.as_ref()).map(|it| it.project.as_path());
    let written = written.or(original);
    match cx.caller {
        Caller::Remote => ProjectRef::registered(written, cx.settings),
        Caller::Person | Caller::Model | Caller::Client => {
            ProjectRef::find(written, cx.folder, cx.settings, cx.cancel, is_known_elsewhere)
        }
    }
}
