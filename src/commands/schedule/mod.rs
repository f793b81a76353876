//! The job that runs `chime run`.

pub mod install;
pub mod remove;
pub mod show;

use std::time::Duration;

use crate::{
    capability::Context,
    commands::scheduling::{Runner, Timing},
    config::{Kind, SETTINGS, SettingSpec},
    error::Result,
    sys::{
        env, redact,
        schedule::{Job, Slot, plain_text},
    },
};

const PROXIES: [&str; 4] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"];

fn slot<'a>(runner: &Runner, cx: &'a Context) -> Result<Slot<'a>> {
    let (scheduler, work) = (runner.scheduler.unwrap_or_default(), cx.control(Duration::from_secs(60)));
    Ok(Slot { scheduler, name: "chime-run".to_owned(), user_home: cx.settings.home()?, work })
}

/// A cap or an address that is set only in this shell must hold at night too. Others can read the job, so it has no key.
fn job(slot: &Slot, timing: &Timing, cx: &Context) -> Result<Job> {
    let (paths, others): (Vec<&SettingSpec>, Vec<&SettingSpec>) =
        SETTINGS.iter().partition(|setting| matches!(setting.kind, Kind::Path));
    let folders =
        Vec::from_iter(["CHIME_HOME", "XDG_CONFIG_HOME"].into_iter().chain(paths.iter().map(|it| it.variable)));
    let mut job = timing.job("chime works through its task list".to_owned(), &["run"], &folders, slot, cx)?;
    let is_carried = |name: &String| {
        others.iter().any(|setting| setting.variable == name)
            || name.ends_with("_BASE_URL")
            || PROXIES.contains(&name.to_uppercase().as_str())
    };
    let mut names = Vec::from_iter(env::names().filter(is_carried));
    names.sort();
    for (name, value) in names.into_iter().filter_map(|name| env::text(&name).map(|value| (name, value))) {
        if redact::urls(&value) == value && !value.contains('@') {
            job.environment.push((name, plain_text(value)?));
        } else {
            cx.events.warn(&format!("the job does not get {name}, which holds a credential"));
        }
    }
    Ok(job)
}
