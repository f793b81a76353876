use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::card::Card;
use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint, Verdict},
    commands::survey::{self, Row},
    error::Result,
    projects::{self, Addition, Registry, Request, Saved},
    sys::words::{count, shortened},
};

/// Find the projects under a folder, and infer each one's kind, remotes, version source and gate
///
/// With --save, new projects are registered and known ones get the keys that they lack. Nothing
/// that you wrote is changed. A registered gate runs without --infer, so save only code that you trust.
#[derive(clap::Args)]
pub struct Scan {
    /// The folder to search, up to three levels down
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,

    /// Write what was found to the registry
    #[arg(long)]
    save: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<Scanned>>,
    saved: bool,
}

#[derive(Serialize, JsonSchema)]
struct Scanned {
    /// What --save does to its row.
    row: Saved,
    /// The row as it is after --save.
    #[serde(flatten)]
    card: Card,
}

impl Capability for Scan {
    const NAME: &'static str = "projects scan";
    const EFFECT: Effect = Effect::Record;
    const EXPOSURE: Exposure = Exposure::OnDemand;
    const PEOPLE_ONLY: &'static [&'static str] = &["save"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Register everything under a folder", "chime projects scan ~/Developer --save")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let chosen = survey::select(&Request { roots: &[self.dir], ..Request::default() }, cx)?.projects;
        let home = cx.settings.home()?;
        let mut rows = survey::examine(&chosen, cx, |project, folder| {
            Ok(Addition { folder: project.path.clone(), entry: projects::infer(&project.name, folder, home)? })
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
        Ok(Report { projects: projects.collect(), saved: self.save })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        survey::verdict(&self.projects, Verdict::Yes)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            return page
                .paragraph("no projects yet: there is no repository or manifest within three levels of that folder");
        }
        let cells = survey::found(&self.projects).map(|(row, Scanned { row: change, card })| {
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
        survey::show_errors(page, &self.projects);
        let changed = survey::found(&self.projects).filter(|(_, scanned)| scanned.row != Saved::Unchanged).count();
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
