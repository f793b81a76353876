//! Checks what chime needs from the user's own set-up: git, the settings, a key and the scheduler.
//!
//! An error about a setting may quote its value, so these probes name the command that shows the error instead.

use std::time::Duration;

use super::probe::Probe;
use crate::{
    capability::{Context, Verdict},
    commands::{schedule, scheduling::SchedulerArgs},
    error::{Code, Result},
    llm::Backend,
    sys::{env, process::Process},
};

const TIMEOUT: Duration = Duration::from_secs(30);
const OLDEST_GIT: [u32; 2] = [2, 31];

pub fn git(cx: &Context) -> Probe {
    let remedy = format!("install git {}.{} or newer", OLDEST_GIT[0], OLDEST_GIT[1]);
    let output = match Process::new("git", "/".as_ref(), TIMEOUT).args(["--version"]).read_stdout(cx.cancel) {
        Ok(output) => output,
        Err(error) => return Probe::fail("git", &error.message, &remedy),
    };
    let version = output.split_whitespace().nth(2).unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    if numbers[..] >= OLDEST_GIT[..] {
        Probe::pass("git", output.trim())
    } else {
        Probe::fail("git", output.trim(), &remedy)
    }
}

pub fn settings(cx: &Context) -> Probe {
    let remedy = "run `chime config check`, which names each problem";
    match cx.catalog.run_line(&["config", "check"], cx).verdict() {
        Verdict::Yes => Probe::pass("settings", "every setting is usable"),
        Verdict::No => Probe::fail("settings", "a setting or a row of the registry is not usable", remedy),
        Verdict::Incomplete(_) => Probe::fail("settings", "the settings or the registry cannot be read", remedy),
    }
}

/// Says whether the chosen backend has a credential. It does not try the credential, as that could cost money.
pub fn key(cx: &Context) -> Probe {
    let backend = match Backend::choose(None, cx.settings) {
        Ok(backend) => backend,
        Err(error) if error.code == Code::NoBackend => {
            return Probe::skipped("key", "no model is set up").with_remedy("for the agents, run `chime setup`");
        }
        Err(error) => {
            let detail = format!("no backend can be chosen ({})", error.code);
            return Probe::fail("key", &detail, "run `chime config check`, which names the problem");
        }
    };

    let name = &backend.name;
    if backend.uses_gcloud() {
        return match env::find_on_path("gcloud").next() {
            Some(_) => Probe::skipped("key", &format!("{name} signs in through gcloud; `chime ping` tries that")),
            None => {
                Probe::fail("key", &format!("{name} signs in through gcloud"), "install gcloud, and run `chime login`")
            }
        };
    }
    match (backend.key_variable(), backend.missing_key_variable()) {
        (Some(_), _) => Probe::pass("key", &format!("{name} has a key, which was not tried")),
        (None, Some(_)) => Probe::fail("key", &format!("{name} has no key"), &format!("run `chime login {name}`")),
        (None, None) => Probe::pass("key", &format!("{name} needs no key")),
    }
}

pub fn scheduler(cx: &Context) -> Probe {
    read_scheduler(cx).unwrap_or_else(|error| Probe::stopped_by("scheduler", &error))
}

fn read_scheduler(cx: &Context) -> Result<Probe> {
    let slot = schedule::job::slot(&SchedulerArgs { scheduler: None }, cx)?;
    let (name, scheduler) = ("scheduler", slot.scheduler);
    let has_job = !slot.installed_files()?.is_empty();
    Ok(match slot.require_scheduler() {
        Err(error) if has_job => {
            Probe::fail(name, &format!("a job is installed, but {scheduler} does not answer"), &error.hint)
        }
        Err(error) => Probe::skipped(name, &format!("{scheduler} does not answer, and has no job"))
            .with_remedy(&format!("for `chime schedule`, {}", error.hint)),
        Ok(()) if !has_job => Probe::pass(name, &format!("{scheduler} answers, and has no job for `chime run`")),
        Ok(()) if slot.is_active() => Probe::pass(name, &format!("{scheduler} has the job for `chime run`")),
        Ok(()) => Probe::fail(
            name,
            "the job for `chime run` is installed, but not active",
            "run `chime schedule install` again",
        ),
    })
}
