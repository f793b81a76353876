//! The job that runs `colima clean`.

pub mod install;
pub mod remove;
pub mod show;

use std::path::PathBuf;

use super::Target;
use crate::{
    capability::Context,
    colima::Profile,
    error::Result,
    schedule::{Job, Scheduler, Slot, When, plain_text},
    sys::env,
};

const DEFAULT_TIME: When = When::Daily { hour: 3, minute: 0 };
/// These say where Colima's and chime's files are.
const FOLDER_VARIABLES: [&str; 4] = ["COLIMA_HOME", "LIMA_HOME", "XDG_CONFIG_HOME", "CHIME_HOME"];

#[derive(clap::Args)]
struct Place {
    /// Who runs the job [default: launchd on macOS, or else systemd]
    #[arg(long)]
    scheduler: Option<Scheduler>,

    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
struct Timing {
    /// Run daily at this local time [default: 03:00]
    #[arg(long, value_name = "HH:MM", value_parser = When::parse_time_of_day)]
    at: Option<When>,

    /// Run at this interval instead, such as 6h
    #[arg(long, value_name = "TIME", value_parser = When::parse_interval, conflicts_with = "at")]
    every: Option<When>,
}

impl Timing {
    fn chosen(&self) -> Option<When> {
        self.at.or(self.every)
    }
}

impl Place {
    fn open<'a>(&self, cx: &'a Context) -> Result<(Profile, Slot<'a>)> {
        let profile = self.target.profile(cx)?;
        let (scheduler, name) = (self.scheduler.unwrap_or_default(), format!("chime-{}-clean", profile.id));
        Ok((profile, Slot { scheduler, name, user_home: cx.settings.home()?, work: self.target.work(cx) }))
    }
}

fn job(profile: &Profile, slot: &Slot, timing: &Timing, cx: &Context) -> Result<Job> {
    let words = [&plain_text(env::own_program()?)?, "colima", "clean", "--profile", &profile.name];
    let folders = FOLDER_VARIABLES.into_iter().filter_map(|name| Some((name, cx.resolve(env::value(name)?.as_ref()))));
    let variables = env::value("PATH").map(|path| ("PATH", Ok(PathBuf::from(path)))).into_iter().chain(folders);
    Ok(Job {
        description: format!("chime cleans the Colima profile {}", profile.name),
        words: words.map(str::to_owned).into(),
        environment: variables.map(|(name, value)| Ok((name, plain_text(value?)?))).collect::<Result<_>>()?,
        when: timing.chosen().unwrap_or(DEFAULT_TIME),
        log: plain_text(cx.settings.own_file(&format!("logs/{}.log", slot.name))?)?,
    })
}
