//! Defines the `--project` and `--research` flags, which say what a new task applies to.

use std::path::PathBuf;

use crate::{
    capability::Context,
    error::{Code, Result},
    fleet::selection,
    project::{Project, SelectionRequest},
    unattended::{cycle, imports::project_reference, tasks::TaskDraft},
};

#[derive(Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct TargetArgs {
    /// The project to change: a registry name or a path [default: the repository around the current folder]
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,

    /// Make it a research task, which writes a wiki note and changes no project
    #[arg(long, conflicts_with = "project")]
    research: bool,
}

impl TargetArgs {
    pub fn is_given(&self) -> bool {
        self.project.is_some() || self.research
    }

    /// Makes a task from `text` and these flags. Fails if a cycle could not work on the project.
    pub fn draft(&self, text: &str, cx: &Context) -> Result<TaskDraft> {
        let draft = TaskDraft::new(text)?;
        if self.research {
            return Ok(TaskDraft { research: true, ..draft });
        }
        let project = self.select_project(cx)?;
        cycle::repository_of(&project, cx)?;
        Ok(TaskDraft { project: Some(project_reference(&project)), ..draft })
    }

    fn select_project(&self, cx: &Context) -> Result<Project> {
        // A model that works in a clone means the user's own project by `.` or by default. The selection therefore
        // starts from that project, and runs no git in the clone.
        let original = cx.rights.map(|rights| rights.path_policy.project());
        let name = self.project.as_deref().or(original);
        let names: Vec<PathBuf> = name.into_iter().map(PathBuf::from).collect();
        let request = SelectionRequest { names: &names, ..SelectionRequest::default() };
        let folder = original.unwrap_or(cx.folder);
        match selection::select(&request, &cx.without_rights_in(folder)) {
            Ok(mut selected) => Ok(selected.projects.swap_remove(0)),
            Err(error) if error.code == Code::NoSelection => Err(error.with_hint("give --project or --research")),
            Err(error) => Err(error),
        }
    }
}
