use super::imported::{Report, Skipped};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    fleet::{
        doctor::{self, FindingId, Options},
        rows,
        selection::{self, ProjectArgs},
    },
    sys::clock::Time,
    unattended::{
        cycle,
        tasks::{Source, TaskDraft},
    },
};

/// The findings that an edit can safely mend.
const TASKS: [(FindingId, &str); 3] = [
    (FindingId::Gitignore, "Add a .gitignore for build output, dependencies and secrets"),
    (FindingId::Readme, "Write a short README: what the project is, and how to run it"),
    (FindingId::Ci, "Set up continuous integration that runs the gate on every push"),
];

/// Queue the doctor's readme, gitignore and ci findings, once each
#[derive(clap::Args)]
pub struct ImportDoctor {
    #[command(flatten)]
    choice: ProjectArgs,
}

impl Capability for ImportDoctor {
    const NAME: &'static str = "tasks import doctor";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("For every project", "chime tasks import doctor --all")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let skipped = FindingId::all().filter(|id| TASKS.iter().all(|(mendable, _)| mendable != id)).collect();
        let options = Options { skipped, repo_ignores: true, now: Time::now()? };
        let projects = selection::select(&self.choice.request(), cx)?.projects;
        let rows = rows::examine(&projects, cx, |project, folder| {
            cycle::repository_of(project, cx)?;
            let findings = doctor::examine(project, folder, &options, cx.events)?.findings;
            let found = TASKS.iter().filter(|(id, _)| findings.iter().any(|finding| finding.id == *id));
            let wish = |(id, text): &(FindingId, &str)| TaskDraft {
                text: (*text).to_owned(),
                project: Some(super::reference(project)),
                source: Some(Source::Doctor(*id)),
                ..TaskDraft::default()
            };
            Ok(Vec::from_iter(found.map(wish)))
        })?;
        let (mut wishes, mut skipped) = (Vec::new(), Vec::new());
        for row in rows {
            wishes.extend(row.found.into_iter().flatten());
            skipped.extend(row.error.map(|error| Skipped { name: row.name, error }));
        }
        if wishes.is_empty() {
            cx.events.inform("only the findings readme, gitignore and ci are imported, and no project has one");
        }
        Report::by_queueing(wishes, skipped, cx)
    }
}
