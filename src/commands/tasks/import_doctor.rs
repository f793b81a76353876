//! `chime tasks import doctor`: queues a task for each doctor finding that an edit can safely fix.

use super::{
    import_report::{Report, Skipped, queue_new},
    target_args::project_reference,
};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    fleet::{
        doctor::{self, DoctorOptions, Finding, FindingId},
        rows,
        selection::{self, ProjectArgs},
    },
    project::Project,
    unattended::{
        cycle,
        tasks::{Source, TaskDraft},
    },
};

/// The findings that an edit can safely fix, each with the text of its task.
const FIXABLE_FINDINGS: [(FindingId, &str); 3] = [
    (FindingId::Gitignore, "Add a .gitignore for build output, dependencies and secrets"),
    (FindingId::Readme, "Write a short README: what the project is, and how to run it"),
    (FindingId::Ci, "Set up continuous integration that runs the gate on every push"),
];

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
        let options = DoctorOptions::only(FIXABLE_FINDINGS.map(|(id, _)| id).into(), cx.cancel)?;
        let projects = selection::select(&self.projects.request(), cx)?.projects;
        let rows = rows::examine(&projects, cx, |project, files| {
            cycle::repository_of(project, cx)?;
            let findings = doctor::examine(project, files, &options, cx.events)?.findings;
            Ok(drafts_for(project, &findings))
        })?;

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

/// Makes a task for each of a project's findings that can be fixed.
fn drafts_for(project: &Project, findings: &[Finding]) -> Vec<TaskDraft> {
    FIXABLE_FINDINGS
        .into_iter()
        .filter(|(id, _)| findings.iter().any(|finding| finding.id == *id))
        .map(|(id, text)| TaskDraft {
            text: text.to_owned(),
            project: Some(project_reference(project)),
            source: Some(Source::Doctor(id)),
            ..TaskDraft::default()
        })
        .collect()
}
