//! Reads each project's folder once, with a time limit, before a cycle depends on it.
//!
//! On macOS a scheduled job's first read of a guarded folder waits for a click that nobody gives at night. Such a read
//! cannot be cancelled, and neither can one of a network disk that has gone, so it is left behind in a thread.

use std::{sync::mpsc, thread, time::Duration};

use crate::{
    capability::Context,
    error::{Code, Error, PRIVACY_HINT, Result},
    project::Registry,
    sys::cancel::Cancel,
};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Fails if the registry, or the folder of a registered project, does not answer in time. Any other error is left to
/// the task that needs the project.
pub fn require_answers(cx: &Context) -> Result<()> {
    let settings = cx.settings.reloaded();
    let read_registry = move || Registry::read(&settings).map(|registry| registry.projects).unwrap_or_default();
    let projects = read_in_time("a project's folder", TIMEOUT, cx.cancel, read_registry)?;
    for folder in projects.into_iter().map(|project| project.path) {
        read_in_time(&folder.display().to_string(), TIMEOUT, cx.cancel, move || folder.read_dir().is_ok())?;
    }
    Ok(())
}

fn read_in_time<T: Send + 'static>(
    subject: &str,
    timeout: Duration,
    cancel: &Cancel,
    read: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read()).ok());
    if let Ok(Some(answer)) = cancel.with_timeout(timeout, |limited| limited.receive(&receiver)) {
        return Ok(answer);
    }
    cancel.check()?;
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
        let (_sender, never) = mpsc::channel::<()>();
        let error = read_in_time("app", Duration::ZERO, &Cancel::default(), move || never.recv()).unwrap_err();
        assert_eq!(error.message, "reading app did not end in 0 seconds");
        assert_eq!(read_in_time("app", TIMEOUT, &Cancel::default(), || 1).unwrap(), 1);
    }
}
