use schemars::JsonSchema;
use serde::Serialize;

use super::Place;
use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render},
    error::Result,
    schedule::{JobFile, Scheduler},
};

/// Stop running `colima clean` on a schedule
///
/// It exits 0 also when there was no job.
#[derive(clap::Args)]
pub struct Remove {
    #[command(flatten)]
    place: Place,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    profile: String,
    scheduler: Scheduler,
    removed: bool,
    /// The files that were deleted.
    files: Vec<JobFile>,
}

impl Capability for Remove {
    const NAME: &'static str = "colima schedule remove";
    const EFFECT: Effect = Effect::Record;
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Remove the job", "chime colima schedule remove")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (profile, slot) = self.place.open(cx)?;
        let files = slot.remove()?;
        Ok(Report { profile: profile.name, scheduler: slot.scheduler, removed: !files.is_empty(), files })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if !self.removed {
            page.line(format!("Profile {} has no {} job.", self.profile, self.scheduler));
        }
        self.files.iter().for_each(|file| page.line(format!("Removed {}", page.path(&file.path))));
    }
}
