//! `chime tasks import doctor`: queues a task for each doctor finding that an edit can safely fix.

use super::import_report::{Report, Skipped, queue_new};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    fleet::{
        rows,
        selection::{self, ProjectArgs},
    },
    unattended::imports,
};

/// Queue a task for each of the doctor's readme, gitignore and ci findings, unless it was queued before
#[derive(clap::Args)]
pub struct ImportDoctor {
    #[command(flatten)]
    projects: ProjectArgs,
}

impl Capability for ImportDoctor {
    const NAME: &'static str = "tasks import doctor";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Import the findings of every project", "chime tasks import doctor --all")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let projects = selection::select(&self.projects.request(), cx)?.projects;
        let rows = rows::examine(&projects, cx, |project, files| imports::drafts_for(project, files, cx))?;

        let mut drafts = Vec::new();
        let mut skipped = Vec::new();
        for row in rows {
            drafts.extend(row.data.unwrap_or_default());
            if let Some(error) = row.error {
                skipped.push(Skipped { name: row.name, error });
            }
        }
        if drafts.is_empty() {
            cx.events.inform("only the findings readme, gitignore and ci are imported, and no project has one");
        }
        queue_new(drafts, skipped, cx)
    }
}
