//! The output of the steps that must finish even if chime is killed. A step holds a lock on it while it runs.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::Instant,
};

use crate::{
    error::{Code, Error, Result},
    sys::{cancel::TICK, process::Process, store, task_control::TaskControl},
};

pub struct Log(PathBuf);

impl Log {
    pub fn in_folder(manifests: &Path) -> Self {
        Self(manifests.join("steps.log"))
    }

    /// Ctrl-C takes effect when the step is over.
    pub fn run(&self, step: Process, work: TaskControl) -> Result<()> {
        let (line, failed) = (step.command_line(), |cause: io::Error| Error::io("write", &self.0, &cause));
        store::create_folder_for(&self.0)?;
        let mut file =
            File::options().read(true).append(true).create(true).mode(0o600).open(&self.0).map_err(failed)?;
        // Neither a full disk nor a daemon that still holds the lock may keep the VM down.
        let _ = (writeln!(file, "$ {line}"), file.try_lock());
        let start = file.metadata().map_err(failed)?.len();
        let output = step.logged(file.try_clone().map_err(failed)?).run(work.to_the_end().cancel);
        let _ = file.unlock();
        let mut output = output?;
        if output.succeeded() {
            return Ok(());
        }
        let _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut output.tail));
        let remedy = if output.status.is_some() { "mend the cause" } else { "raise --timeout" };
        Err(output.failure(&line).with_hint(format!("see {}, {remedy}, and try again", self.0.display())))
    }

    /// Waits for a step that a killed chime left running.
    pub fn await_last_step(&self, work: TaskControl) -> Result<()> {
        let started = Instant::now();
        work.events.step("Waiting for the last step", None);
        while store::is_locked(&self.0) {
            if started.elapsed() > work.timeout {
                let message = format!("the last step in {} is still running", self.0.display());
                return Err(Error::new(
                    Code::Locked,
                    message,
                    "let it finish; if only a daemon holds that file, delete the file",
                ));
            }
            work.cancel.check()?;
            std::thread::sleep(TICK);
        }
        Ok(())
    }
}
