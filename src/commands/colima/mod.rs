//! The `chime colima` commands: `status`, `preview`, `clean`, `compact`, `recover` and `schedule`.
//!
//! This file holds the flags that they all share.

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
pub struct ProfileArgs {
    /// The Colima profile to act on [default: $COLIMA_PROFILE, or else default]
    #[arg(short, long, value_name = "NAME")]
    profile: Option<String>,

    /// The time limit for each program that chime runs
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "10m")]
    timeout: Duration,
}

impl ProfileArgs {
    fn profile(&self, cx: &Context) -> Result<Profile> {
        Profile::locate(self.profile.as_deref(), cx.settings.home()?, cx.folder)
    }

    fn control<'a>(&self, cx: &'a Context) -> TaskControl<'a> {
        cx.control(self.timeout)
    }

    fn with_vm<T>(&self, cx: &Context, action: impl FnOnce(Vm, &Journals) -> Result<T>) -> Result<T> {
        action(Vm { profile: &self.profile(cx)?, control: self.control(cx) }, &Journals::new(cx.settings)?)
    }
}
