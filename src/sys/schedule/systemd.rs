//! Writes, loads and unloads a systemd user service and the timer that starts it.

use super::{JobSlot, Recurrence, ScheduledJob};
use crate::{
    error::{Code, Error, Result},
    sys::process::Process,
};

/// Returns the text of the job's `.service` file.
pub fn service_unit(job: &ScheduledJob) -> Result<String> {
    let (program, arguments) = match job.argv.as_slice() {
        [program, arguments @ ..] => (program.as_str(), arguments),
        [] => ("", &[][..]),
    };
    if program.contains(['"', '\'', '\\']) {
        let message = format!("systemd does not run a program with a quote or a backslash in its path: {program}");
        return Err(Error::new(Code::BadSetting, message, "install chime in another folder"));
    }

    let mut command = vec![quote(program)];
    // systemd expands variables in the arguments, but not in the program's path.
    command.extend(arguments.iter().map(|argument| quote(&argument.replace('$', "$$"))));
    let mut environment = String::new();
    for (name, value) in &job.environment {
        let assignment = quote(&format!("{name}={value}"));
        environment += &format!("Environment={assignment}\n");
    }
    Ok(format!(
        "[Unit]\nDescription={}\n\n[Service]\nType=oneshot\n{environment}ExecStart={}\n",
        job.description,
        command.join(" ")
    ))
}

/// Returns the text of the job's `.timer` file.
pub fn timer_unit(job: &ScheduledJob) -> String {
    let when = match job.when {
        Recurrence::Daily { hour, minute } => format!("OnCalendar=*-*-* {hour:02}:{minute:02}:00\nPersistent=true"),
        Recurrence::Every { seconds } => format!("OnActiveSec={seconds}s\nOnUnitActiveSec={seconds}s"),
    };
    format!(
        "[Unit]\nDescription={}, {}\n\n[Timer]\n{when}\n\n[Install]\nWantedBy=timers.target\n",
        job.description, job.when
    )
}

/// Quotes one word for a unit file, in which `%` starts a specifier.
fn quote(word: &str) -> String {
    let word = word.replace('%', "%%");
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:=@+,%".contains(c)) {
        return word;
    }
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

fn timer_command<'a>(slot: &JobSlot, args: &[&str]) -> Process<'a> {
    slot.control.process("systemctl").args(["--user"]).args(args).args([format!("{}.timer", slot.name)])
}

/// Returns a command that succeeds if the timer is active.
pub fn status_command<'a>(slot: &JobSlot) -> Process<'a> {
    timer_command(slot, &["is-active", "--quiet"])
}

/// Returns a command that succeeds if the user has a service manager.
pub fn manager_command<'a>(slot: &JobSlot) -> Process<'a> {
    slot.control.process("systemctl").args(["--user", "show", "--property=Version"])
}

/// Makes systemd read the unit files again.
pub fn reload(slot: &JobSlot) -> Result<()> {
    slot.run_command(slot.control.process("systemctl").args(["--user", "daemon-reload"]))
}

pub fn load(slot: &JobSlot) -> Result<()> {
    reload(slot)?;
    slot.run_command(timer_command(slot, &["enable", "--now"]))
}

pub fn unload(slot: &JobSlot) -> Result<()> {
    slot.run_command(timer_command(slot, &["disable", "--now"]))
}
