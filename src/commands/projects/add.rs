//! `chime projects add`: registers one folder as a project.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use schemars::JsonSchema;
use serde::Serialize;

use super::show;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    fleet::rows::Row,
    project::{self, NewRow, Project, Registry, RegistryEntry, git::Git},
    sys::paths,
};

/// Register a folder, inferring its kind, remotes, version source and gate
#[derive(clap::Args)]
pub struct Add {
    /// The project's folder
    #[arg(value_hint = clap::ValueHint::DirPath)]
    path: PathBuf,

    /// The project's name in the registry [default: the folder's name]
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    name: Option<String>,

    /// Tag the project, so that other commands can choose it with --tag; repeatable
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    tag: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report(show::Report);

impl Capability for Add {
    const NAME: &'static str = "projects add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Register a folder under another name", "chime projects add ~/src/website --name web --tag work")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut project = Project::at(paths::canonical_or_same(&cx.resolve(&self.path)?));
        if !project.path.is_dir() {
            let message = format!("there is no folder at `{}`", self.path.display());
            let hint = paths::hint_for_missing(&project.path, "give the folder of the project");
            return Err(Error::new(Code::MissingFolder, message, hint));
        }
        if let Some(name) = self.name.filter(|name| !name.trim().is_empty()) {
            project.name = name;
        }

        let git = Git::new(cx.settings, cx.cancel)?;
        let inferred = project::infer_entry(&project.name, &project.open(&git)?, cx.settings.home()?)?;
        let addition = NewRow { folder: project.path.clone(), entry: RegistryEntry { tags: self.tag, ..inferred } };
        Registry::add(cx.settings, cx.cancel, &addition)?;

        let row = Row::new(&project, Ok(addition.entry.into()));
        Ok(Report(show::Report { projects: [row] }))
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line("Registered:".good());
        self.0.text(page);
    }
}
