//! Chooses the projects that a command works on.

use std::path::{Path, PathBuf};

use crate::{
    capability::{Action, Caller, Context},
    config::parse_count,
    error::Result,
    project::{Project, ProjectRef, Selection, SelectionRequest},
    workspace::permissions,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing projects", about = None, long_about = None)]
pub struct ProjectArgs {
    /// Registry names, patterns such as 'api-*', or paths [default: the repository here]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    projects: Vec<PathBuf>,

    /// Use all registered projects (no registry: all in ~/Developer)
    #[arg(long)]
    all: bool,

    /// Use the projects under DIR; repeatable
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    root: Vec<PathBuf>,

    /// Search depth [default: 3]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    depth: Option<usize>,

    /// Only registered projects with this tag; repeatable
    #[arg(long)]
    tag: Vec<String>,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct JobsArg {
    /// How many projects to work on at once
    #[arg(long, short, value_name = "N", value_parser = parse_count)]
    jobs: Option<usize>,
}

impl JobsArg {
    pub fn or(&self, default: usize) -> usize {
        self.jobs.unwrap_or(default)
    }
}

impl ProjectArgs {
    /// Returns whether the user chose no project. `--depth` alone chooses none.
    pub fn is_empty(&self) -> bool {
        !self.all && self.projects.is_empty() && self.root.is_empty() && self.tag.is_empty()
    }

    pub fn request(&self) -> SelectionRequest<'_> {
        SelectionRequest {
            names: &self.projects,
            all: self.all,
            roots: &self.root,
            tags: &self.tag,
            depth: self.depth,
            allows_patterns: true,
            ..SelectionRequest::default()
        }
    }

    /// Returns the chosen projects. A folder of repositories stands for the repositories in it, as in `chime status`.
    pub fn select(&self, cx: &Context) -> Result<Vec<Project>> {
        Ok(select(&SelectionRequest { searches_folders: true, ..self.request() }, cx)?.projects)
    }
}

/// Returns the projects that `request` chooses, after checking that the caller may read them, and prints any warnings.
///
/// A remote caller can choose only registered projects.
pub fn select(request: &SelectionRequest, cx: &Context) -> Result<Selection> {
    for root in request.roots {
        cx.authorize(Action::NamePath, &format!("search `{}`", root.display()), "chime")?;
    }
    let selection = match cx.caller {
        Caller::Remote => request.select_registered(cx.settings, cx.cancel)?,
        Caller::User | Caller::Model | Caller::Client => request.select(cx.folder, cx.settings, cx.cancel)?,
    };

    for project in &selection.projects {
        permissions::authorize_git(&project.path, project.entry.is_some(), cx)?;
    }
    for warning in &selection.warnings {
        cx.events.warn(warning);
    }
    Ok(selection)
}

/// Resolves a name or path to one project, for a command that stores data about it. The default is the current project.
///
/// `is_known_elsewhere` lets the command accept a name that the registry lacks, such as that of an existing notebook.
pub fn resolve_project(
    name_or_path: Option<&Path>,
    cx: &Context,
    is_known_elsewhere: impl Fn(&str) -> bool,
) -> Result<ProjectRef> {
    // For an agent that works in a private copy, the default is the original project.
    let shared_folders = cx.rights.and_then(|rights| rights.path_policy.shared_folders.as_ref());
    let name_or_path = name_or_path.or(shared_folders.map(|folders| folders.project.as_path()));
    match cx.caller {
        Caller::Remote => ProjectRef::find_registered(name_or_path, cx.settings),
        Caller::User | Caller::Model | Caller::Client => {
            ProjectRef::find(name_or_path, cx.folder, cx.settings, cx.cancel, is_known_elsewhere)
        }
    }
}
