//! What the Colima commands share.

pub mod clean;
pub mod compact;
mod lines;
pub mod preview;
pub mod recover;
pub mod schedule;
pub mod status;

use std::time::Duration;

use crate::{
    capability::Context,
    colima::{Journals, Profile, Vm},
    error::Result,
    sys::{clock::parse_duration, task_control::TaskControl},
};

#[derive(clap::Args)]
pub struct Target {
    /// The Colima profile [default: $COLIMA_PROFILE, or else default]
    #[arg(short, long, value_name = "NAME")]
    profile: Option<String>,

    /// How long each program that chime calls may take
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "10m")]
    timeout: Duration,
}

impl Target {
    fn profile(&self, cx: &Context) -> Result<Profile> {
        Profile::locate(self.profile.as_deref(), cx.settings.home()?, cx.folder)
    }

    fn work<'a>(&self, cx: &'a Context) -> TaskControl<'a> {
        cx.control(self.timeout)
    }

    fn with_vm<T>(&self, cx: &Context, act: impl FnOnce(Vm, &Journals) -> Result<T>) -> Result<T> {
        act(Vm { profile: &self.profile(cx)?, work: self.work(cx) }, &Journals::new(cx.settings)?)
    }
}
