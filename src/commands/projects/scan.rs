use std::{collections::HashSet, path::PathBuf};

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
    project::{self, Addition, DEFAULT_DEPTH, Project, Registry, Request, Root, Saved},
    sys::{
        paths,
        words::{count, shortened},
    },
};

/// Find the projects under a folder, and infer each one's kind, remotes, version source and gate
///
/// With --save, new projects are registered and known ones get the keys that they lack. Nothing
/// that you wrote is changed. A registered gate runs without --infer, so save only code that you trust.
/// The folder is remembered: `status --all` names new clones there, and `--at-risk` covers them.
#[derive(clap::Args)]
pub struct Scan {
    /// The folder to search [default: each that was saved before]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// How many levels to go down [default: as the last time, or 3]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    depth: Option<usize>,

    /// Write what was found to the registry, and remember the folder
    #[arg(long)]
    save: bool,

    /// Stop remembering the folder; its projects stay registered
    #[arg(long, requires = "dir", conflicts_with_all = ["save", "depth"])]
    forget: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<Scanned>>,
    saved: bool,
    /// The folders that were searched, or with --forget the one that is no longer remembered.
    roots: Vec<String>,
    #[serde(skip)]
    is_forgotten: bool,
}

#[derive(Serialize, JsonSchema)]
struct Scanned {
    /// What --save does to its row.
    row: Saved,
    /// The row as it is after --save.
    #[serde(flatten)]
    card: ProjectSummary,
}

impl Capability for Scan {
    const NAME: &'static str = "projects scan";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["save", "forget"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Register everything under a folder", "chime projects scan ~/Developer --save"),
        ("Later, register the new clones there", "chime projects scan --save"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let roots = self.roots(cx)?;
        let root_names = roots.iter().map(|root| paths::text(&root.path)).collect();
        if self.forget {
            forget(&roots[0], cx)?;
            return Ok(Report { projects: Vec::new(), saved: false, roots: root_names, is_forgotten: true });
        }
        let chosen = self.search(&roots, cx)?;
        let home = cx.settings.home()?;
        let mut rows = rows::examine(&chosen, cx, |project, folder| {
            Ok(Addition { folder: project.path.clone(), entry: project::infer(&project.name, folder, home)? })
        })?;
        let additions = rows.iter_mut().filter_map(|row| row.found.take()).collect();
        let mut merged = Registry::merge(cx.settings, cx.cancel, additions, self.save)?.into_iter();
        let projects = rows.into_iter().map(|Row { name, path, error, .. }| {
            match error.is_none().then(|| merged.next()).flatten() {
                Some((entry, change)) => Row {
                    name: entry.name.clone(),
                    path,
                    peer: None,
                    found: Some(Scanned { row: change, card: entry.into() }),
                    error,
                },
                None => Row { name, path, peer: None, found: None, error },
            }
        });
        for root in roots.iter().filter(|_| self.save) {
            root.remember(cx.settings, cx.cancel)?;
        }
        Ok(Report { projects: projects.collect(), saved: self.save, roots: root_names, is_forgotten: false })
    }
}

impl Scan {
    fn roots(&self, cx: &Context) -> Result<Vec<Root>> {
        cx.authorize(Action::NamePath, "search a folder", "chime projects scan")?;
        let mut roots = Root::all(cx.settings)?;
        if let Some(written) = &self.dir {
            let path = if written.as_os_str().is_empty() {
                written.clone()
            } else {
                paths::canonical_or_same(&paths::resolve(written, cx.folder, cx.settings.home().ok()))
            };
            let depth = roots.iter().find(|root| root.path == path).map_or(DEFAULT_DEPTH, |root| root.depth);
            roots = vec![Root { path, depth }];
        }
        if roots.is_empty() {
            let hint = "name one, as in `chime projects scan ~/src --save`";
            return Err(Error::new(Code::Usage, "no folder is given, and none was saved before", hint));
        }
        Ok(roots.into_iter().map(|root| Root { depth: self.depth.unwrap_or(root.depth), ..root }).collect())
    }

    /// A remembered folder that has gone is a row with an error, so that the others are still searched.
    fn search(&self, roots: &[Root], cx: &Context) -> Result<Vec<Project>> {
        let mut projects = Vec::new();
        for root in roots {
            match root.require_folder() {
                Err(problem) if self.dir.is_none() => {
                    projects.push(Project { problem: Some(problem), ..Project::at(root.path.clone()) });
                }
                _ => {
                    let request = Request {
                        roots: std::slice::from_ref(&root.path),
                        depth: Some(root.depth),
                        ..Request::default()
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

fn forget(root: &Root, cx: &Context) -> Result<()> {
    if Root::forget(&root.path, cx.settings, cx.cancel)? {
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
            return page.paragraph(&format!("chime no longer looks for new clones in {roots}."));
        }
        if self.projects.is_empty() {
            return page.paragraph(&format!("no projects yet: no repository or manifest was found in {roots}"));
        }
        let cells = rows::found(&self.projects).map(|(row, Scanned { row: change, card })| {
            let change = match (change, self.saved) {
                (Saved::Unchanged, _) => "known".faint(),
                (Saved::Added, false) => "new".good(),
                (Saved::Updated, false) => "has gaps".warn(),
                (change, true) => change.to_string().good(),
            };
            [
                row.name.strong(),
                card.kind.as_deref().unwrap_or("-").plain(),
                change,
                card.check_text().map_or("-".to_owned(), |gate| shortened(&gate, 36)).plain(),
            ]
        });
        page.table(["PROJECT", "KIND", "ROW", "GATE"], cells);
        rows::show_errors(page, &self.projects);
        let changed = rows::found(&self.projects).filter(|(_, scanned)| scanned.row != Saved::Unchanged).count();
        page.gap();
        page.paragraph(&match (changed, self.saved) {
            (0, _) => "The registry has nothing to learn from this.".to_owned(),
            (_, true) => format!("Saved {}.", count(changed, "row")),
            (_, false) => {
                format!("Nothing was saved. Add --save to write {}.", count(changed, "row"))
            }
        });
    }
}
