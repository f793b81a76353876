//! Builds the scheduled job that starts `chime run`, and chooses the environment variables that it gets.

use std::time::Duration;

use crate::{
    capability::Context,
    commands::scheduling::{SchedulerArgs, TimingArgs},
    config::{Kind, SETTINGS, SettingSpec},
    error::Result,
    sys::{
        env, redact,
        schedule::{JobSlot, ScheduledJob, require_plain_text},
    },
};

const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"];
const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns the job's place in the chosen scheduler.
pub fn slot<'a>(args: &SchedulerArgs, cx: &'a Context) -> Result<JobSlot<'a>> {
    Ok(JobSlot {
        scheduler: args.scheduler.unwrap_or_default(),
        name: "chime-run".to_owned(),
        user_home: cx.settings.home()?,
        control: cx.control(COMMAND_TIMEOUT),
    })
}

/// Builds the job with this shell's settings, base URLs and proxies, because a cap or an address that is set only here
/// must apply to scheduled runs too. The job gets no credential, because others can read its files.
pub fn build(slot: &JobSlot, timing: &TimingArgs, cx: &Context) -> Result<ScheduledJob> {
    let (path_settings, other_settings): (Vec<&SettingSpec>, Vec<&SettingSpec>) =
        SETTINGS.iter().partition(|setting| matches!(setting.kind, Kind::Path));
    let mut path_variables = vec!["CHIME_HOME", "XDG_CONFIG_HOME"];
    path_variables.extend(path_settings.iter().map(|setting| setting.variable));
    let mut job =
        timing.build_job("chime works through its task list".to_owned(), &["run"], &path_variables, slot, cx)?;

    let is_passed_on = |name: &String| {
        other_settings.iter().any(|setting| setting.variable == name)
            || name.ends_with("_BASE_URL")
            || PROXY_VARIABLES.contains(&name.to_uppercase().as_str())
    };
    let mut names: Vec<String> = env::variable_names().filter(is_passed_on).collect();
    names.sort();
    for name in names {
        let Some(value) = env::text(&name) else { continue };
        let holds_credential = redact::urls(&value) != value || value.contains('@');
        if holds_credential {
            cx.events.warn(&format!("the job does not get {name}, which holds a credential"));
        } else {
            job.environment.push((name, require_plain_text(value)?));
        }
    }
    Ok(job)
}
