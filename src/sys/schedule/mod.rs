//! Installs and removes chime commands in the system's scheduler: launchd on macOS, and systemd elsewhere.
//!
//! This file has the steps that both share. `launchd.rs` and `systemd.rs` write each one's files and run its commands.

mod job;
mod launchd;
mod systemd;
mod when;

use std::{
    fs,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    job::{JobFile, ScheduledJob, require_plain_text},
    when::Recurrence,
};
use super::{env, process::Process, store, task_control::TaskControl, text, words};
use crate::error::{Code, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Scheduler {
    Launchd,
    Systemd,
}

words::display_as_json!(Scheduler);

impl Default for Scheduler {
    fn default() -> Self {
        if cfg!(target_os = "macos") { Self::Launchd } else { Self::Systemd }
    }
}

/// A job's name in one scheduler, through which the job is installed, inspected and removed.
pub struct JobSlot<'a> {
    pub scheduler: Scheduler,
    /// The job's name, made of letters, digits, `.`, `_` and `-`.
    pub name: String,
    pub user_home: &'a Path,
    pub control: TaskControl<'a>,
}

impl JobSlot<'_> {
    fn file_paths(&self) -> Vec<PathBuf> {
        match self.scheduler {
            Scheduler::Launchd => vec![self.user_home.join(format!("Library/LaunchAgents/{}.plist", self.name))],
            Scheduler::Systemd => {
                let configured = env::value("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
                let folder = configured.unwrap_or_else(|| self.user_home.join(".config")).join("systemd/user");
                ["service", "timer"].map(|kind| folder.join(format!("{}.{kind}", self.name))).into()
            }
        }
    }

    /// Returns the files that `install` would write.
    pub fn render_files(&self, job: &ScheduledJob) -> Result<Vec<JobFile>> {
        let texts = match self.scheduler {
            Scheduler::Launchd => vec![launchd::property_list(&self.name, job)?],
            Scheduler::Systemd => vec![systemd::service_unit(job)?, systemd::timer_unit(job)],
        };
        Ok(self.file_paths().into_iter().zip(texts).map(|(path, text)| JobFile { path, text }).collect())
    }

    /// Reads those of the job's files that exist.
    pub fn installed_files(&self) -> Result<Vec<JobFile>> {
        let mut files = Vec::new();
        for path in self.file_paths() {
            if let Some(text) = text::read(&path)? {
                files.push(JobFile { path, text });
            }
        }
        Ok(files)
    }

    /// Returns whether the scheduler reports that it has the job.
    pub fn is_active(&self) -> bool {
        let command = match self.scheduler {
            Scheduler::Launchd => launchd::status_command(self),
            Scheduler::Systemd => systemd::status_command(self),
        };
        self.run_command(command).is_ok()
    }

    /// Fails unless the scheduler answers this user.
    pub fn require_scheduler(&self) -> Result<()> {
        self.run_command(match self.scheduler {
            Scheduler::Launchd => launchd::domain_command(self),
            Scheduler::Systemd => systemd::manager_command(self),
        })
    }

    /// Writes the job's files and loads it. If that fails, restores the job that was installed before.
    pub fn install(&self, job: &ScheduledJob) -> Result<Vec<JobFile>> {
        let files = self.render_files(job)?;
        let previous_files = self.installed_files()?;
        if self.scheduler == Scheduler::Launchd {
            store::create_folder_for(job.log_path.as_ref())?;
        }
        let Err(error) = self.write_and_load(&files) else { return Ok(files) };

        let uncancellable = JobSlot { control: self.control.uncancellable(), name: self.name.clone(), ..*self };
        if previous_files.is_empty() {
            let _ = uncancellable.remove();
        } else {
            let _ = uncancellable.write_and_load(&previous_files);
        }
        Err(error)
    }

    fn write_and_load(&self, files: &[JobFile]) -> Result<()> {
        for JobFile { path, text } in files {
            let folder = path.parent().unwrap_or(path);
            fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
            store::publish_owner_writable(path, text.as_bytes())?;
        }
        match self.scheduler {
            Scheduler::Launchd => launchd::load(self, &files[0].path),
            Scheduler::Systemd => systemd::load(self),
        }
    }

    /// Unloads the job and deletes its files. Returns the files that it deleted.
    pub fn remove(&self) -> Result<Vec<JobFile>> {
        let files = self.installed_files()?;
        if files.is_empty() {
            return Ok(files);
        }

        let unloaded = match self.scheduler {
            Scheduler::Launchd => launchd::unload(self),
            Scheduler::Systemd => systemd::unload(self),
        };
        // Unloading also fails if the job is not loaded, or if there is no user session. Neither case is an error.
        if unloaded.is_err() && self.is_active() {
            unloaded?;
        }

        self.control.cancel.check()?;
        for file in &files {
            store::remove(&file.path)?;
        }
        if self.scheduler == Scheduler::Systemd {
            let _ = systemd::reload(self);
        }
        Ok(files)
    }

    /// Runs a `launchctl` or `systemctl` command. Any failure but Ctrl-C is reported as an unavailable scheduler.
    fn run_command(&self, command: Process) -> Result<()> {
        let Err(error) = command.read_stdout(self.control.cancel) else { return Ok(()) };
        if error.code == Code::Interrupted {
            return Err(error);
        }
        let hint = match self.scheduler {
            Scheduler::Launchd => "run this on a Mac, logged in at its screen",
            Scheduler::Systemd => {
                "run this in a systemd user session (see `loginctl enable-linger`), or call chime from cron"
            }
        };
        Err(Error::new(Code::NoScheduler, error.message, hint))
    }
}
