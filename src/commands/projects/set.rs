//! `chime projects set`: changes registered projects.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::summary::{self, ProjectSummary};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::{Code, Error, Result},
    fleet::rows::Row,
    project::{Registry, RowChange, files},
    sys::{paths, shell, words::glob_matches},
};

/// Change registered projects: their tags, URL, name, folder, gate or tests
///
/// An empty URL or command removes it. A command with shell syntax, such as `&&`, is run with `sh -c`.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("changes").required(true).multiple(true))]
pub struct Set {
    /// Registry names, or patterns such as 'api-*'
    #[arg(required = true)]
    names: Vec<String>,

    /// Add a tag; repeatable
    #[arg(long, group = "changes", value_parser = parse_word)]
    tag: Vec<String>,

    /// Remove a tag; repeatable
    #[arg(long, group = "changes", value_name = "TAG", value_parser = parse_word)]
    untag: Vec<String>,

    /// The address of the deployed site, which `chime health` checks
    #[arg(long, group = "changes", value_parser = parse_url)]
    url: Option<String>,

    /// A new name
    #[arg(long, group = "changes", value_parser = parse_word)]
    name: Option<String>,

    /// The folder that the project is now in; nothing is moved
    #[arg(long, group = "changes", value_hint = clap::ValueHint::DirPath)]
    path: Option<PathBuf>,

    /// The gate, such as 'make lint'
    #[arg(long, group = "changes", value_name = "CMD")]
    check: Option<String>,

    /// The command that runs the tests
    #[arg(long, group = "changes", value_name = "CMD")]
    test: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The projects as they are now.
    projects: Vec<Row<ProjectSummary>>,
}

fn parse_word(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it must not be empty") } else { Ok(text.trim().to_owned()) }
}

fn parse_url(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_web_address = url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    if is_web_address || text.is_empty() {
        Ok(text.to_owned())
    } else {
        Err("write a site's address, such as https://example.com")
    }
}

impl Capability for Set {
    const NAME: &'static str = "projects set";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Put two projects in a group", "chime projects set api web --tag work"),
        ("Choose a project's gate", "chime projects set web --check 'npm run lint'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut names = self.matching_names(&Registry::read(cx.settings)?)?;
        if names.len() > 1 && (self.name.is_some() || self.path.is_some()) {
            return Err(Error::new(Code::Usage, "--name and --path fit only one project", "name just one"));
        }
        let folder = self.path.as_ref().map(|path| cx.resolve(path)).transpose()?;
        let change = RowChange {
            name: self.name,
            folder: folder.map(|folder| paths::canonical_or_same(&folder)),
            deployed_url: self.url,
            check: self.check.as_deref().map(|line| parse_command("--check", line)).transpose()?,
            test: self.test.as_deref().map(|line| parse_command("--test", line)).transpose()?,
            added_tags: self.tag,
            removed_tags: self.untag,
            accepted: None,
        };
        if let Some(folder) = &change.folder {
            files::require_folder(folder).map_err(|error| error.with_hint("move the folder first; chime does not"))?;
        }
        Registry::update(cx.settings, cx.cancel, &names, &change)?;

        if let Some(name) = change.name.filter(|name| *name != names[0]) {
            cx.events.warn(&format!("any notes, tasks and proposals about `{}` keep that name", names[0]));
            names = vec![name];
        }
        let registry = Registry::read(cx.settings)?;
        let changed = registry.projects.iter().filter(|project| names.contains(&project.name));
        Ok(Report {
            projects: changed.map(|project| Row::new(project, project.entry_or_default().map(Into::into))).collect(),
        })
    }
}

fn parse_command(flag: &str, line: &str) -> Result<Vec<String>> {
    let to_error = |why| Error::new(Code::Usage, format!("{flag} cannot be `{line}`: {why}"), "write it as in a shell");
    shell::parse_command(line).map_err(to_error)
}

impl Set {
    /// Returns the name of each row that an argument names or matches, each once.
    fn matching_names(&self, registry: &Registry) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for written in &self.names {
            let all = registry.projects.iter().map(|project| &project.name);
            let matched: Vec<String> = all.filter(|name| glob_matches(written, name)).cloned().collect();
            if matched.is_empty() || registry.row_named(written).is_some() {
                registry.require_row_named(written)?;
                names.push(written.clone());
            } else {
                names.extend(matched);
            }
        }
        names.sort();
        names.dedup();
        Ok(names)
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        for row in &self.projects {
            page.gap();
            summary::show(page, row);
        }
    }
}
