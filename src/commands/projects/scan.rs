//! `chime projects scan`: finds the projects under a folder, and with `--save` registers them.

use std::{collections::HashSet, path::PathBuf};

use clap::builder::NonEmptyStringValueParser;
use schemars::JsonSchema;
use serde::Serialize;

use super::summary::ProjectSummary;
use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::parse_count,
    error::{Code, Error, Result},
    fleet::{
        rows::{self, Row},
        selection,
    },
    project::{
        self, DEFAULT_DEPTH, MergedRow, NewRow, Project, Registry, RegistryEntry, SaveOutcome, SavedRoot,
        SelectionRequest,
    },
    sys::{
        paths,
        words::{count, ellipsize},
    },
};

/// The width to which the table shortens a gate.
const MAX_GATE_CHARS: usize = 36;

/// Find the projects under a folder, and infer each one's kind, remotes, version source and gate
///
/// With --save, new projects are registered, and registered ones get any keys that they lack. Values that you wrote
/// are never changed, apart from the path of a folder that has moved. A registered gate runs without --infer, so save
/// only code that you trust. chime also remembers the folder, so `status --all` lists new clones in it and `--at-risk`
/// covers them.
#[derive(clap::Args)]
pub struct Scan {
    /// The folder to search [default: every remembered folder]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// Folder levels to search [default: the remembered depth, or 3]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    depth: Option<usize>,

    /// Register the projects that were found, and remember the folder
    #[arg(long)]
    save: bool,

    /// Give every project that is found this tag; repeatable
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    tag: Vec<String>,

    /// Stop remembering the folder; its projects stay registered
    #[arg(long, requires = "dir", conflicts_with_all = ["save", "depth", "tag"])]
    forget: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<ScannedProject>>,
    saved: bool,
    /// The folders that were searched, or with --forget the folder that was forgotten.
    roots: Vec<String>,
    #[serde(skip)]
    is_forgotten: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Scanned")]
struct ScannedProject {
    /// What --save does to the project's row in the registry.
    #[serde(rename = "row")]
    change: SaveOutcome,
    /// The folder that the row had, if the project has moved.
    #[serde(rename = "movedFrom", skip_serializing_if = "Option::is_none")]
    moved_from: Option<String>,
    /// The project's row as it is after --save.
    #[serde(flatten)]
    summary: ProjectSummary,
}

impl Capability for Scan {
    const NAME: &'static str = "projects scan";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["save", "tag", "forget"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Register everything under a folder", "chime projects scan ~/Developer --save"),
        ("Register new clones in the remembered folders", "chime projects scan --save"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let roots = self.roots_to_search(cx)?;
        let root_names = roots.iter().map(|root| paths::to_text(&root.path)).collect();
        if self.forget {
            forget(&roots[0], cx)?;
            return Ok(Report { projects: Vec::new(), saved: false, roots: root_names, is_forgotten: true });
        }

        let discovered = self.search(&roots, cx)?;
        let home = cx.settings.home()?;
        let mut rows = rows::examine(&discovered, cx, |project, files| {
            let entry = RegistryEntry { tags: self.tag.clone(), ..project::infer_entry(&project.name, files, home)? };
            Ok(NewRow { folder: project.path.clone(), entry })
        })?;
        let additions = rows.iter_mut().filter_map(|row| row.data.take()).collect();

        // The merged entries are in the order of the rows that have no error.
        let mut merged = Registry::merge(cx.settings, cx.cancel, additions, self.save)?.into_iter();
        let mut projects = Vec::new();
        for Row { name, path, error, .. } in rows {
            if let Some(error) = error {
                projects.push(Row::named(name, path, Err(error)));
            } else if let Some(MergedRow { entry, outcome, moved_from }) = merged.next() {
                let registered_name = entry.name.clone();
                let moved_from = moved_from.as_deref().map(paths::to_text);
                let scanned = ScannedProject { change: outcome, moved_from, summary: entry.into() };
                projects.push(Row::named(registered_name, path, Ok(scanned)));
            }
        }

        if self.save {
            for root in &roots {
                root.save(cx.settings, cx.cancel)?;
            }
        }
        Ok(Report { projects, saved: self.save, roots: root_names, is_forgotten: false })
    }
}

impl Scan {
    /// Returns the folder that was named, or else every remembered folder, each with its search depth.
    fn roots_to_search(&self, cx: &Context) -> Result<Vec<SavedRoot>> {
        cx.authorize(Action::NamePath, "search a folder", "chime projects scan")?;
        let mut roots = SavedRoot::read_all(cx.settings)?;
        if let Some(dir) = &self.dir {
            let path = if dir.as_os_str().is_empty() {
                dir.clone()
            } else {
                paths::canonical_or_same(&paths::resolve(dir, cx.folder, cx.settings.home().ok()))
            };
            let depth = roots.iter().find(|root| root.path == path).map_or(DEFAULT_DEPTH, |root| root.depth);
            roots = vec![SavedRoot { path, depth }];
        }

        if roots.is_empty() {
            let hint = "name one, as in `chime projects scan ~/src --save`";
            return Err(Error::new(Code::Usage, "no folder is given, and none was saved before", hint));
        }
        Ok(roots.into_iter().map(|root| SavedRoot { depth: self.depth.unwrap_or(root.depth), ..root }).collect())
    }

    /// Returns the projects under `roots`, each once. A remembered folder that is missing becomes a project with an
    /// error, so that the other folders are still searched.
    fn search(&self, roots: &[SavedRoot], cx: &Context) -> Result<Vec<Project>> {
        let mut projects = Vec::new();
        for root in roots {
            match root.require_folder() {
                Err(problem) if self.dir.is_none() => {
                    projects.push(Project { problem: Some(problem), ..Project::at(root.path.clone()) });
                }
                _ => {
                    let request = SelectionRequest {
                        roots: std::slice::from_ref(&root.path),
                        depth: Some(root.depth),
                        ..SelectionRequest::default()
                    };
                    projects.extend(selection::select(&request, cx)?.projects);
                }
            }
        }

        let mut seen = HashSet::new();
        projects.retain(|project| seen.insert(project.path.clone()));
        Ok(projects)
    }
}

fn forget(root: &SavedRoot, cx: &Context) -> Result<()> {
    if SavedRoot::forget(&root.path, cx.settings, cx.cancel)? {
        return Ok(());
    }
    let message = format!("{} is not a folder that chime remembers", root.path.display());
    Err(Error::new(Code::MissingFolder, message, "`chime projects scan --json` lists them under `roots`"))
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        rows::verdict(&self.projects, Verdict::Yes)
    }

    fn text(&self, page: &mut Page) {
        let roots = self.roots.iter().map(|root| page.path(root)).collect::<Vec<_>>().join(", ");
        if self.is_forgotten {
            page.paragraph(&format!("chime no longer looks for new clones in {roots}."));
            return;
        }
        if self.projects.is_empty() {
            page.paragraph(&format!("no projects yet: no repository or manifest was found in {roots}"));
            return;
        }

        let cells = rows::successful(&self.projects).map(|(row, ScannedProject { change, moved_from, summary })| {
            let change = match change {
                _ if moved_from.is_some() => "moved".good(),
                SaveOutcome::Unchanged => "known".faint(),
                _ if self.saved => change.to_string().good(),
                SaveOutcome::Added => "new".good(),
                SaveOutcome::Updated => "has gaps".warn(),
            };
            let gate = summary.gate_text().map_or("-".to_owned(), |gate| ellipsize(&gate, MAX_GATE_CHARS));
            [row.name.strong(), summary.kind.as_deref().unwrap_or("-").plain(), change, gate.plain()]
        });
        page.table(["PROJECT", "KIND", "ROW", "GATE"], cells);
        rows::show_errors(page, &self.projects);

        let changed =
            rows::successful(&self.projects).filter(|(_, project)| project.change != SaveOutcome::Unchanged).count();
        page.gap();
        if changed == 0 {
            page.paragraph("The registry has nothing to learn from this.");
        } else if self.saved {
            page.paragraph(&format!("Saved {}.", count(changed, "row")));
        } else {
            page.paragraph(&format!("Nothing was saved. Add --save to write {}.", count(changed, "row")));
        }
    }
}
