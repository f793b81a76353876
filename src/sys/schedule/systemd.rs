//! A user service, and the timer that starts it.

use super::{Job, Slot, When};
use crate::{
    error::{Code, Error, Result},
    sys::process::Process,
};

pub fn service(job: &Job) -> Result<String> {
    let (program, arguments) = job.words.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
    if program.contains(['"', '\'', '\\']) {
        let message = format!("systemd does not run a program with a quote or a backslash in its path: {program}");
        return Err(Error::new(Code::BadSetting, message, "install chime in another folder"));
    }
    // Variables are expanded in arguments only.
    let arguments = arguments.iter().map(|word| quote(&word.replace('$', "$$")));
    let command: Vec<String> = [quote(program)].into_iter().chain(arguments).collect();
    let variables =
        job.environment.iter().map(|(name, value)| format!("Environment={}\n", quote(&format!("{name}={value}"))));
    Ok(format!(
        "[Unit]\nDescription={}\n\n[Service]\nType=oneshot\n{}ExecStart={}\n",
        job.description,
        variables.collect::<String>(),
        command.join(" ")
    ))
}

pub fn timer(job: &Job) -> String {
    let when = match job.when {
        When::Daily { hour, minute } => format!("OnCalendar=*-*-* {hour:02}:{minute:02}:00\nPersistent=true"),
        When::Every { seconds } => format!("OnActiveSec={seconds}s\nOnUnitActiveSec={seconds}s"),
    };
    format!(
        "[Unit]\nDescription={}, {}\n\n[Timer]\n{when}\n\n[Install]\nWantedBy=timers.target\n",
        job.description, job.when
    )
}

fn quote(word: &str) -> String {
    let word = word.replace('%', "%%");
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:=@+,%".contains(c)) {
        return word;
    }
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

fn about_timer<'a>(slot: &Slot, words: &[&str]) -> Process<'a> {
    slot.work.program("systemctl").args(["--user"]).args(words).args([format!("{}.timer", slot.name)])
}

pub fn is_active<'a>(slot: &Slot) -> Process<'a> {
    about_timer(slot, &["is-active", "--quiet"])
}

pub fn reload(slot: &Slot) -> Result<()> {
    slot.tell(slot.work.program("systemctl").args(["--user", "daemon-reload"]))
}

pub fn load(slot: &Slot) -> Result<()> {
    reload(slot).and_then(|()| slot.tell(about_timer(slot, &["enable", "--now"])))
}

pub fn unload(slot: &Slot) -> Result<()> {
    slot.tell(about_timer(slot, &["disable", "--now"]))
}
