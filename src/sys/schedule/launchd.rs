//! A launch agent.

use std::{collections::BTreeMap, path::Path, time::Duration};

use serde::Serialize;

use super::{Job, Slot, When};
use crate::{
    error::{Code, Error, Result},
    sys::process::Process,
};

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Agent<'a> {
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

pub fn property_list(label: &str, job: &Job) -> Result<String> {
    let agent = Agent {
        label,
        program_arguments: &job.words,
        environment_variables: job.environment.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect(),
        start: match job.when {
            When::Daily { hour, minute } => Start::StartCalendarInterval { hour, minute },
            When::Every { seconds } => Start::StartInterval(seconds),
        },
        standard_out_path: &job.log,
        standard_error_path: &job.log,
    };
    let mut xml = Vec::new();
    plist::to_writer_xml(&mut xml, &agent).map_err(|cause| {
        Error::new(Code::Io, format!("cannot write the job: {cause}"), "report this as a bug in chime")
    })?;
    Ok(String::from_utf8_lossy(&xml).into_owned() + "\n")
}

fn domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn about_job<'a>(slot: &Slot, verb: &str) -> Process<'a> {
    slot.work.program("launchctl").args([verb, &format!("{}/{}", domain(), slot.name)])
}

pub fn is_loaded<'a>(slot: &Slot) -> Process<'a> {
    about_job(slot, "print")
}

pub fn load(slot: &Slot, property_list: &Path) -> Result<()> {
    let bootstrap = || slot.tell(slot.work.program("launchctl").args(["bootstrap", &domain()]).args([property_list]));
    let was_loaded = unload(slot).is_ok();
    // `bootout` returns before the job is gone.
    bootstrap().or_else(|error| {
        if !was_loaded {
            return Err(error);
        }
        std::thread::sleep(Duration::from_secs(1));
        bootstrap()
    })
}

pub fn unload(slot: &Slot) -> Result<()> {
    slot.tell(about_job(slot, "bootout"))
}
