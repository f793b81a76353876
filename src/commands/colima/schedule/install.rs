use schemars::JsonSchema;
use serde::Serialize;

use super::{Place, Timing};
use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint},
    colima::Vm,
    error::Result,
    schedule::{JobFile, Scheduler},
    sys::shell,
};

/// Have launchd or systemd run `colima clean`, daily at 03:00 unless told otherwise
///
/// It replaces the profile's earlier job. The job gets today's PATH, and the variables that move Colima's files.
#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    timing: Timing,

    #[command(flatten)]
    place: Place,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    profile: String,
    scheduler: Scheduler,
    /// Such as "daily at 03:00" or "every 6h".
    when: String,
    command: Vec<String>,
    files: Vec<JobFile>,
    /// The file that gets the output, or the command that shows it.
    log: String,
}

impl Capability for Install {
    const NAME: &'static str = "colima schedule install";
    const EFFECT: Effect = Effect::Record;
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Clean every day at lunch", "chime colima schedule install --at 12:30"),
        ("Clean one profile four times a day", "chime colima schedule install --every 6h --profile work"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (profile, slot) = self.place.open(cx)?;
        let job = super::job(&profile, &slot, &self.timing, cx)?;
        let files = slot.install(&job)?;
        // A machine may be set up in any order.
        if let Err(error) = (Vm { profile: &profile, work: slot.work }).listing() {
            cx.events.warn(&format!("the job would fail today: {error}; {}", error.hint));
        }
        let log = match slot.scheduler {
            Scheduler::Launchd => job.log,
            Scheduler::Systemd => format!("journalctl --user -u {}", slot.name),
        };
        Ok(Report {
            profile: profile.name,
            scheduler: slot.scheduler,
            when: job.when.to_string(),
            command: job.words,
            files,
            log,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(format!("{} cleans profile {} {}", self.scheduler, self.profile, self.when).strong());
        let files: Vec<String> = self.files.iter().map(|file| page.path(&file.path)).collect();
        page.fields([
            ("runs", Some(shell::join(&self.command))),
            ("files", Some(files.join("\n"))),
            ("output", Some(page.path(&self.log))),
        ]);
    }
}
