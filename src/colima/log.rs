//! Runs the steps that must finish even if chime is killed, and logs their output.
//!
//! A step holds a lock on the log while it runs, so recovery can wait for it.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::Instant,
};

use crate::{
    error::{Code, Error, Result},
    sys::{cancel::POLL_INTERVAL, process::Process, store, task_control::TaskControl},
};

/// The `steps.log` file in a run's manifest folder.
pub struct StepLog(PathBuf);

impl StepLog {
    pub fn in_folder(manifests: &Path) -> Self {
        Self(manifests.join("steps.log"))
    }

    /// Runs `step`, and appends its output to the log. Ctrl-C takes effect only after the step has ended.
    pub fn run(&self, step: Process, control: TaskControl) -> Result<()> {
        let command_line = step.command_line();
        let write_error = |cause: io::Error| Error::io("write", &self.0, &cause);
        store::create_folder_for(&self.0)?;
        let mut file =
            File::options().read(true).append(true).create(true).mode(0o600).open(&self.0).map_err(write_error)?;
        // These errors are ignored: neither a full disk nor a daemon that still holds the lock may keep the VM down.
        let _ = writeln!(file, "$ {command_line}");
        let _ = file.try_lock();

        let output_start = file.metadata().map_err(write_error)?.len();
        let output = step.log_to(file.try_clone().map_err(write_error)?).run(control.uncancellable().cancel);
        let _ = file.unlock();
        let mut output = output?;
        if output.succeeded() {
            return Ok(());
        }

        let _ = file.seek(SeekFrom::Start(output_start)).and_then(|_| file.read_to_end(&mut output.stderr_tail));
        let remedy = if output.status.is_some() { "fix the cause" } else { "raise --timeout" };
        Err(output.to_error(&command_line).with_hint(format!("see {}, {remedy}, and try again", self.0.display())))
    }

    /// Waits for a step that a killed chime left running.
    pub fn wait_for_last_step(&self, control: TaskControl) -> Result<()> {
        let started = Instant::now();
        control.events.start_step("Waiting for the last step", None);
        while store::is_locked(&self.0) {
            if started.elapsed() > control.timeout {
                let message = format!("the last step in {} is still running", self.0.display());
                return Err(Error::new(
                    Code::Locked,
                    message,
                    "let it finish; if only a daemon holds that file, delete the file",
                ));
            }
            control.cancel.check()?;
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }
}
