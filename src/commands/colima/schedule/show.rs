use schemars::JsonSchema;
use serde::Serialize;

use super::{Place, Timing};
use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint},
    error::Result,
    schedule::{JobFile, Scheduler},
};

/// Print the job that runs `colima clean`
///
/// With none installed, or with --at or --every, it prints the job that `install` would write.
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    timing: Timing,

    #[command(flatten)]
    place: Place,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    profile: String,
    scheduler: Scheduler,
    installed: bool,
    /// The scheduler says that it has the job.
    active: bool,
    /// The files are what `install` would write, and not what is installed.
    preview: bool,
    files: Vec<JobFile>,
}

impl Capability for Show {
    const NAME: &'static str = "colima schedule show";
    const EFFECT: Effect = Effect::Read;
    const EXPOSURE: Exposure = Exposure::OnDemand;
    const PEOPLE_ONLY: &'static [&'static str] = &["at", "every"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read the job", "chime colima schedule show")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (profile, slot) = self.place.open(cx)?;
        let present = slot.installed_files()?;
        let installed = !present.is_empty();
        let preview = !installed || self.timing.chosen().is_some();
        let files = if preview { slot.files(&super::job(&profile, &slot, &self.timing, cx)?)? } else { present };
        Ok(Report {
            profile: profile.name,
            scheduler: slot.scheduler,
            installed,
            active: installed && slot.is_active(),
            preview,
            files,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let state = match (self.installed, self.active) {
            (true, true) => "is installed and active",
            (true, false) => "is installed, but not active; install it again",
            (false, _) => "is not installed",
        };
        let lead = if self.preview { " `chime colima schedule install` would write:" } else { "" };
        page.paragraph(&format!("The {} job for profile {} {state}.{lead}", self.scheduler, self.profile));
        for file in &self.files {
            page.gap();
            page.line(format!("# {}", page.path(&file.path)).faint());
            page.payload(&file.text);
        }
    }
}
