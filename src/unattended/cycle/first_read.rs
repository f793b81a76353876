//! Reads each project's folder once, with a time limit, before a cycle depends on it.
//!
//! On macOS a scheduled job's first read of a guarded folder waits for a click that nobody gives at night. Such a read
//! cannot be cancelled, and neither can one of a network disk that has gone, so it is left behind in a thread.

use std::{
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use crate::{
    capability::Context,
    error::{Code, Error, PRIVACY_HINT, Result},
    project::Registry,
    sys::cancel::{Cancel, POLL_INTERVAL},
};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Fails if the registry, or the folder of a registered project, does not answer in time. Any other error is left to
/// the task that needs the project.
pub fn require_answers(cx: &Context) -> Result<()> {
    let settings = cx.settings.reloaded();
    read_in_time(TIMEOUT, cx.cancel, move |subjects| {
        for project in Registry::read(&settings).map(|registry| registry.projects).unwrap_or_default() {
            let _ = subjects.send(project.path.display().to_string());
            let _ = project.path.read_dir();
        }
    })
}

/// Runs `read` in a thread. `read` sends the name of each folder before it reads it, and then has `timeout` for it.
fn read_in_time(timeout: Duration, cancel: &Cancel, read: impl FnOnce(Sender<String>) + Send + 'static) -> Result<()> {
    let (sender, subjects) = mpsc::channel();
    thread::spawn(move || read(sender));
    let mut subject = "a project's folder".to_owned();
    let mut started = Instant::now();
    while started.elapsed() < timeout {
        cancel.check()?;
        match subjects.recv_timeout(POLL_INTERVAL) {
            Ok(next) => (subject, started) = (next, Instant::now()),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }

    let hint = if cfg!(target_os = "macos") {
        PRIVACY_HINT
    } else {
        "check its disk, or take it out with `chime projects remove`"
    };
    Err(Error::new(Code::Io, format!("reading {subject} did not end in {} seconds", timeout.as_secs()), hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_that_never_ends_is_given_up() {
        let read_for_ever = |subjects: Sender<String>| {
            subjects.send("web".to_owned()).unwrap();
            subjects.send("app".to_owned()).unwrap();
            loop {
                thread::park();
            }
        };
        let error = read_in_time(Duration::from_secs(2), &Cancel::default(), read_for_ever).unwrap_err();
        assert_eq!(error.message, "reading app did not end in 2 seconds");
        read_in_time(TIMEOUT, &Cancel::default(), drop).unwrap();
    }
}
