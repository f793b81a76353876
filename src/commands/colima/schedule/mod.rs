//! The job that runs `colima clean`.

pub mod install;
pub mod remove;
pub mod show;

use super::Target;
use crate::{
    capability::Context,
    colima::Profile,
    commands::scheduling::{Runner, Timing},
    error::Result,
    sys::schedule::{Job, Slot},
};

/// These say where Colima's and chime's files are.
const FOLDER_VARIABLES: [&str; 4] = ["COLIMA_HOME", "LIMA_HOME", "XDG_CONFIG_HOME", "CHIME_HOME"];

#[derive(clap::Args)]
struct Place {
    #[command(flatten)]
    runner: Runner,

    #[command(flatten)]
    target: Target,
}

impl Place {
    fn open<'a>(&self, cx: &'a Context) -> Result<(Profile, Slot<'a>)> {
        let profile = self.target.profile(cx)?;
        let (scheduler, name) = (self.runner.scheduler.unwrap_or_default(), format!("chime-{}-clean", profile.id));
        Ok((profile, Slot { scheduler, name, user_home: cx.settings.home()?, work: self.target.work(cx) }))
    }
}

fn job(profile: &Profile, slot: &Slot, timing: &Timing, cx: &Context) -> Result<Job> {
    let description = format!("chime cleans the Colima profile {}", profile.name);
    timing.job(description, &["colima", "clean", "--profile", &profile.name], &FOLDER_VARIABLES, slot, cx)
}
