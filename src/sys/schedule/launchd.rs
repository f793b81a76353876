//! Writes, loads and unloads a launchd agent.

use std::{collections::BTreeMap, path::Path, time::Duration};

use serde::Serialize;

use super::{JobSlot, Recurrence, ScheduledJob};
use crate::{
    error::{Code, Error, Result},
    sys::process::Process,
};

/// The keys of a launch agent's property list.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct LaunchAgent<'a> {
    label: &'a str,
    program_arguments: &'a [String],
    environment_variables: BTreeMap<&'a str, &'a str>,
    #[serde(flatten)]
    start: Start,
    standard_out_path: &'a str,
    standard_error_path: &'a str,
}

#[derive(Serialize)]
enum Start {
    #[serde(rename_all = "PascalCase")]
    StartCalendarInterval {
        hour: u8,
        minute: u8,
    },
    StartInterval(u64),
}

/// Returns the XML of the job's `.plist` file.
pub fn property_list(label: &str, job: &ScheduledJob) -> Result<String> {
    let agent = LaunchAgent {
        label,
        program_arguments: &job.argv,
        environment_variables: job.environment.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect(),
        start: match job.when {
            Recurrence::Daily { hour, minute } => Start::StartCalendarInterval { hour, minute },
            Recurrence::Every { seconds } => Start::StartInterval(seconds),
        },
        standard_out_path: &job.log_path,
        standard_error_path: &job.log_path,
    };

    let mut xml = Vec::new();
    plist::to_writer_xml(&mut xml, &agent).map_err(|cause| {
        Error::new(Code::Io, format!("cannot write the job: {cause}"), "report this as a bug in chime")
            .with_source(cause)
    })?;
    Ok(String::from_utf8_lossy(&xml).into_owned() + "\n")
}

fn user_domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn job_command<'a>(slot: &JobSlot, subcommand: &str) -> Process<'a> {
    slot.control.process("launchctl").args([subcommand, &format!("{}/{}", user_domain(), slot.name)])
}

/// Returns a command that succeeds if the job is loaded.
pub fn status_command<'a>(slot: &JobSlot) -> Process<'a> {
    job_command(slot, "print")
}

/// Returns a command that succeeds if the user is logged in at the screen.
pub fn domain_command<'a>(slot: &JobSlot) -> Process<'a> {
    slot.control.process("launchctl").args(["print", &user_domain()])
}

/// Loads the job, replacing any loaded job of the same name.
pub fn load(slot: &JobSlot, property_list: &Path) -> Result<()> {
    let bootstrap = || {
        let command = slot.control.process("launchctl").args(["bootstrap", &user_domain()]).args([property_list]);
        slot.run_command(command)
    };
    let was_loaded = unload(slot).is_ok();
    let result = bootstrap();
    if result.is_err() && was_loaded {
        // `bootout` returns before the old job is gone, so the first attempt may have been too early.
        std::thread::sleep(Duration::from_secs(1));
        return bootstrap();
    }
    result
}

pub fn unload(slot: &JobSlot) -> Result<()> {
    slot.run_command(job_command(slot, "bootout"))
}
