//! `chime memory show`: prints a project's notebook and the repository's `PROJECT_MEMORY.md`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    search::notes::{self, Note, Notebook},
    sys::paths,
};

/// Show a project's notebook, and the repository's own PROJECT_MEMORY.md if it has one
#[derive(clap::Args)]
pub struct Show {
    /// A registry name or a path [default: the repository around the current folder]
    #[arg(value_name = "PROJECT", value_hint = clap::ValueHint::DirPath)]
    name: Option<PathBuf>,

    /// The same as PROJECT
    #[arg(long, conflicts_with = "name", value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    project: String,
    /// The project's notebook. Null until the first note is added.
    notebook: Option<NotebookView>,
    /// The repository's own PROJECT_MEMORY.md, which chime never changes.
    project_memory: Option<NotebookView>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Notebook")]
struct NotebookView {
    path: String,
    text: String,
    notes: Vec<Note>,
}

impl NotebookView {
    fn new(path: &Path, notebook: &Notebook) -> Self {
        let notes = notebook.notes().into_iter().filter(|note| note.is_bullet).collect();
        Self { path: paths::to_text(path), text: notebook.text().replace("\r\n", "\n").replace('\r', "\n"), notes }
    }
}

impl Capability for Show {
    const NAME: &'static str = "memory show";
    const ALIASES: &'static [&'static str] = &["list"];
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Show what is known about a project", "chime memory show web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (store, project) = super::open(self.name.or(self.project).as_deref(), cx)?;
        let notebook =
            store.read(&project.name)?.map(|notebook| NotebookView::new(&store.path(&project.name), &notebook));
        if notebook.is_none() && project.path.is_none() {
            let names = store.names()?;
            let hint = "start its notebook with `chime memory add TEXT --project NAME`";
            return Err(Error::unknown(
                Code::UnknownProject,
                "project or notebook",
                &project.name,
                names.iter().map(String::as_str),
                hint,
            ));
        }

        let project_memory = match &project.path {
            Some(path) => notes::read_project_memory(path, cx.events)?,
            None => None,
        };
        Ok(Report {
            project: project.name,
            notebook,
            project_memory: project_memory.map(|(path, notebook)| NotebookView::new(&path, &notebook)),
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.notebook.is_none() {
            page.paragraph(&format!("no notes for {} yet: add one with `chime memory add TEXT`", self.project));
        }
        for view in self.notebook.iter().chain(&self.project_memory) {
            page.gap();
            page.line(page.path(&view.path).faint());
            for line in view.text.trim_end().lines().map(|line| line.replace('\t', "    ")) {
                page.line(if line.starts_with('#') { line.strong() } else { line.plain() });
            }
        }
    }
}
