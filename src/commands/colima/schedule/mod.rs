//! The `chime colima schedule` commands, `install`, `show` and `remove`, which manage the job that runs `colima clean`.

pub mod install;
pub mod remove;
pub mod show;

use super::ProfileArgs;
use crate::{
    capability::Context,
    colima::Profile,
    commands::scheduling::{Runner, Timing},
    error::Result,
    sys::schedule::{Job, Slot},
};

/// The environment variables that locate Colima's and chime's files. The job keeps the values that they have at
/// installation.
const FOLDER_VARIABLES: [&str; 4] = ["COLIMA_HOME", "LIMA_HOME", "XDG_CONFIG_HOME", "CHIME_HOME"];

#[derive(clap::Args)]
struct JobArgs {
    #[command(flatten)]
    runner: Runner,

    #[command(flatten)]
    profile_args: ProfileArgs,
}

impl JobArgs {
    /// Returns the profile, and the place that its job has in the scheduler.
    fn open<'a>(&self, cx: &'a Context) -> Result<(Profile, Slot<'a>)> {
        let profile = self.profile_args.profile(cx)?;
        let scheduler = self.runner.scheduler.unwrap_or_default();
        let name = format!("chime-{}-clean", profile.id);
        Ok((profile, Slot { scheduler, name, user_home: cx.settings.home()?, work: self.profile_args.control(cx) }))
    }
}

/// Builds the scheduled job that cleans `profile`.
fn job(profile: &Profile, slot: &Slot, timing: &Timing, cx: &Context) -> Result<Job> {
    let description = format!("chime cleans the Colima profile {}", profile.name);
    timing.job(description, &["colima", "clean", "--profile", &profile.name], &FOLDER_VARIABLES, slot, cx)
}
