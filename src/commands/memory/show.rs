use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    search::notes::{self, Note, Notebook},
    sys::paths,
};

/// Show a project's notebook, and the repository's own PROJECT_MEMORY.md where there is one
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
    /// Null until the first note.
    notebook: Option<Shown>,
    /// The repository's own file, which chime never changes.
    project_memory: Option<Shown>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Notebook")]
struct Shown {
    path: String,
    text: String,
    notes: Vec<Note>,
}

impl Shown {
    fn new(path: &Path, notebook: &Notebook) -> Self {
        let notes = notebook.notes().into_iter().filter(|note| note.is_bullet).collect();
        Self { path: paths::text(path), text: notebook.text().replace("\r\n", "\n").replace('\r', "\n"), notes }
    }
}

impl Capability for Show {
    const NAME: &'static str = "memory show";
    const ALIASES: &'static [&'static str] = &["list"];
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("What do we know about this project?", "chime memory show web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (shelf, project) = super::open(self.name.or(self.project).as_deref(), cx)?;
        let notebook = shelf.read(&project.name)?.map(|notebook| Shown::new(&shelf.path(&project.name), &notebook));
        if notebook.is_none() && project.path.is_none() {
            let (names, hint) = (shelf.names()?, "start its notebook with `chime memory add TEXT --project NAME`");
            return Err(Error::unknown(
                Code::UnknownProject,
                "project or notebook",
                &project.name,
                names.iter().map(String::as_str),
                hint,
            ));
        }
        let own = project.path.as_deref().map(|path| notes::in_repository(path, cx.events)).transpose()?.flatten();
        Ok(Report {
            project: project.name,
            notebook,
            project_memory: own.map(|(path, notebook)| Shown::new(&path, &notebook)),
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.notebook.is_none() {
            page.paragraph(&format!("no notes for {} yet: add one with `chime memory add TEXT`", self.project));
        }
        for shown in self.notebook.iter().chain(&self.project_memory) {
            page.gap();
            page.line(page.path(&shown.path).faint());
            for line in shown.text.trim_end().lines().map(|line| line.replace('\t', "    ")) {
                page.line(if line.starts_with('#') { line.strong() } else { line.plain() });
            }
        }
    }
}
