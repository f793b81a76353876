//! The `chime colima schedule` commands, `install`, `show` and `remove`, which manage the job that runs `colima clean`.

pub mod install;
pub mod remove;
pub mod show;

use super::ProfileArgs;
use crate::{
    capability::Context,
    colima::Profile,
    commands::scheduling::{SchedulerArgs, TimingArgs},
    error::Result,
    sys::schedule::{JobSlot, ScheduledJob},
};

/// The environment variables that locate Colima's and chime's files. The job keeps the values that they have at
/// installation.
const FOLDER_VARIABLES: [&str; 4] = ["COLIMA_HOME", "LIMA_HOME", "XDG_CONFIG_HOME", "CHIME_HOME"];

#[derive(clap::Args)]
struct JobArgs {
    #[command(flatten)]
    runner: SchedulerArgs,

    #[command(flatten)]
    profile_args: ProfileArgs,
}

impl JobArgs {
    /// Returns the profile, and the place that its job has in the scheduler.
    fn open<'a>(&self, cx: &'a Context) -> Result<(Profile, JobSlot<'a>)> {
        let profile = self.profile_args.profile(cx)?;
        let scheduler = self.runner.scheduler.unwrap_or_default();
        let name = format!("chime-{}-clean", profile.id);
        Ok((
            profile,
            JobSlot { scheduler, name, user_home: cx.settings.home()?, control: self.profile_args.control(cx) },
        ))
    }
}

/// Builds the scheduled job that cleans `profile`.
fn job(profile: &Profile, slot: &JobSlot, timing: &TimingArgs, cx: &Context) -> Result<ScheduledJob> {
    let description = format!("chime cleans the Colima profile {}", profile.name);
    timing.build_job(description, &["colima", "clean", "--profile", &profile.name], &FOLDER_VARIABLES, slot, cx)
}
